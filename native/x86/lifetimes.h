// When each value of a lap is needed.
#pragma once

#include "x86/lap.h"

namespace lanewise::x86 {

constexpr size_t kNever = SIZE_MAX;

// Takes out the ops that nothing needs, as those for all but one register of a shared value.
void drop_unused(Lap& lap);

// Finishes the new value of one register of a variable before it starts on the next, so that few values wait,
// and each is made just before its kAssign. The CPU overlaps them by itself.
void order_by_assignments(Lap& lap);

struct Lifetimes {
  explicit Lifetimes(const Lap& lap);

  // The first use after op `position`, or kNever. What a loop takes from outside lasts until after that loop.
  size_t next_use(Id value, size_t position) const;

  std::vector<std::vector<uint32_t>> uses;
  std::map<size_t, size_t> loop_ends;  // From the position of each kLoop to that of its kAgain.
  // The most that need a register at once, invariants apart.
  size_t vectors = 0;
  size_t masks = 0;
  // The same within the innermost loops, without the values that only wait for their end.
  size_t looping_vectors = 0;
};

}  // namespace lanewise::x86
