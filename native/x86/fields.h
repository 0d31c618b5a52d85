// Between items of two to four short fields in memory, and registers for each field.
#pragma once

#include "x86/lap.h"

namespace lanewise::x86 {

std::vector<Parts> load_fields(Lap& lap, Address items, LaneType type, size_t count);

// The registers to store, one after another. A single field stays as it is.
Parts store_fields(Lap& lap, const std::vector<Parts>& fields, LaneType type);

}  // namespace lanewise::x86
