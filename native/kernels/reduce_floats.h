// The sum or an extreme of a few floats. They are lanes as they stand, and starting a program would take
// longer than all their work. The ring is that of one run, so a sum has the same bits either way.
#pragma once

#include "contract/describe.h"
#include "formula/absorb.h"
#include "reduce/results.h"

namespace lanewise {
namespace {

template <class Rule, bool kWidens = false>
[[gnu::flatten]] double reduced(size_t count, Array x) {
  using T = typename Rule::Value;
  // A fold may read one vector more.
  alignas(kCacheLineBytes) uint8_t entries[kSummedItems * sizeof(T) + kVectorBytes];
  uint8_t* const ring[] = {entries};
  RingsOf<Rule>::clear(ring, 0, kSummedItems);
  Absorber<Rule, kWidens, false>::absorb(ring, {x.at(0), nullptr, count}, {0, 0, kSummedItems, 0}, nullptr);
  size_t left = lesser(count, kSummedItems);
  for (; left > 1; left -= left / 2) RingsOf<Rule>::merge(ring, {0, left - left / 2, left / 2});
  return read<T>(entries);
}

template <class T>
double reduced(Ending ending, size_t count, Array x) {
  if (ending == Ending::kLeast) return reduced<Plain<T, Ending::kLeast>>(count, x);
  if (ending == Ending::kGreatest) return reduced<Plain<T, Ending::kGreatest>>(count, x);
  return reduced<Plain<double, Ending::kSum>, sizeof(T) == 4>(count, x);
}

inline void reduce_floats(Items items, size_t width, Ending ending, Whole result, Array x) {
  if (result.byte_length < 8) return;
  write(result.data,
        width == 4 ? reduced<float>(ending, items.count, x) : reduced<double>(ending, items.count, x));
}

constexpr Kernel kReduceFloats = in_one_piece(describe<reduce_floats>(
    "reduceFloats", power_of_two(4, 8), choice_up_to(Ending::kGreatest), kWholeOutput, kInput));

}  // namespace
}  // namespace lanewise
