// Chooses how many vectors a lap takes.
#pragma once

#include "program/ports.h"
#include "x86/lap.h"

namespace lanewise::x86 {

// A longer lap would leave the CPU's cache of decoded instructions.
constexpr size_t kMaxUnrolledOps = 600;

struct Laps {
  Lap shortest;  // Of one vector of 32-bit lanes, but of 16 items if there are short lanes.
  // Several vectors at a time hide the wait for each result, as long as their values fit the registers. A
  // call spills them anyway, and its own cost wants the longest lap.
  std::optional<Lap> longer;

  bool are_two() const { return longer.has_value(); }
  const Lap& longest() const { return longer ? *longer : shortest; }
};

Laps laps_for(const Program& program, const Steps& steps, const Ports& ports, Target target, Sums sums);

}  // namespace lanewise::x86
