// The ops that end a lap: its stores, and its additions to rings.
#pragma once

#include "x86/operands.h"

namespace lanewise::x86 {

void store_outputs(Lap& lap, const Program& program, const Ports& ports, Operands& operands);

}  // namespace lanewise::x86
