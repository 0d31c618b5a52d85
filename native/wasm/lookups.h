// Lookups in a list of entries: swizzles where those are few, and else a load for each lane.
#pragma once

#include "wasm/places.h"

namespace lanewise::wasm {

void push_looked_up(Encoder& out, const Program& program, Places& places, const Node& node, size_t half);

}  // namespace lanewise::wasm
