// Advice to the system about memory that is about to be written.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lanewise {

// Faulting in small pages costs several times more than any kernel. The contents stay as they are.
void advise_huge_pages(uint8_t* data, size_t byte_length);

}  // namespace lanewise
