// Chooses how many vectors a lap takes.
#pragma once

#include "program/ports.h"
#include "x86/lap.h"

namespace lanewise::x86 {

// A longer lap would leave the CPU's cache of decoded instructions.
constexpr size_t kMaxUnrolledOps = 600;

struct Laps {
  Lap shortest;  // Of one vector.
  // Several vectors at a time hide the wait for each result, as long as their values fit the registers. A
  // call spills them anyway, and its own cost wants the longest lap.
  std::optional<Lap> longer;
};

Laps laps_for(const Program& program, const Steps& steps, const Ports& ports, size_t vector_bytes);

}  // namespace lanewise::x86
