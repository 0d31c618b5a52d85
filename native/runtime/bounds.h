// The one bounds check, driven by a kernel's parameters.
#pragma once

#include "runtime/call.h"

namespace lanewise {

// Narrows every array to exactly the bytes that the call's items cover.
// Throws std::out_of_range for a number that the kernel cannot take, or an array that is too short.
void check_bounds(Call& call);

}  // namespace lanewise
