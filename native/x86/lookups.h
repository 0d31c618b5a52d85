// Lookups in a list of entries: permutes where those are few enough for registers, and else a gather.
#pragma once

#include "x86/operands.h"

namespace lanewise::x86 {

// With as many items in each register as `Lap::lanes_of` says. Empty if a call must do.
Parts look_up(Lap& lap, const Program& program, Operands& operands, const Node& node);

}  // namespace lanewise::x86
