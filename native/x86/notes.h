// Lines of a listing that say what its instructions are meant to do. test/support/allocation.mjs reads them,
// and proves that the instructions do that.
#pragma once

#include <string>

#include "program/ports.h"
#include "x86/lap.h"

namespace lanewise::x86 {

// The frame's offset of the ports' pointers, the bytes of each port's, and the offset of the first spill.
// Then a line for each value: its number, its bytes, whether it is invariant, and its home.
std::string note_on_values(const Lap& lap, const Ports& ports);

// By port, how far a lap's items lie beyond the pointer.
std::string note_on_lap(const std::vector<size_t>& displacements);

// The op's kind, result and four operands, whether it commutes, and the addresses that it names.
std::string note_on_op(const Lap& lap, const Op& op, Address address);

}  // namespace lanewise::x86
