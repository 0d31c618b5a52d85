// Chooses the instructions for one lap of a program.
#pragma once

#include "program/ports.h"
#include "x86/lap.h"

namespace lanewise::x86 {

// Fills `lap`, which says how long its vectors are, and how many items it has.
void select_instructions(Lap& lap, const Program& program, const Steps& steps, const Ports& ports);

}  // namespace lanewise::x86
