// The sum or an extreme of a few floats. They are lanes as they stand, and starting a program would take
// longer than all their work. The ring is that of one run, so a sum has the same bits either way.
#pragma once

#include "contract/describe.h"
#include "formula/absorb.h"

namespace lanewise {
namespace {

inline void reduce_floats(Items items, size_t width, Ending wanted, Whole result, Array x) {
  if (result.byte_length < 8) return;
  const bool is_sum = wanted != Ending::kLeast && wanted != Ending::kGreatest;
  const Ending ending = !is_sum ? wanted : width == 4 ? Ending::kWideSum : Ending::kSum;
  const ElementType type = width == 4 ? ElementType::kFloat32 : ElementType::kFloat64;
  // A fold may read one vector more.
  alignas(kCacheLineBytes) uint8_t entries[8 * kSummedItems + kVectorBytes];
  const Rings ring{{entries}, {combiner_for(ending, type), &kNoCombiner}};
  ring.clear(0, kSummedItems);
  absorb_for(ending, type, false)(ring.data, {x.at(0), nullptr, items.count}, {0, 0, kSummedItems, 0},
                                  nullptr);
  ring.fold(lesser(items.count, kSummedItems), 1);
  write(result.data, ring.lane(0) == ElementType::kFloat32 ? read<float>(entries) : read<double>(entries));
}

constexpr Kernel kReduceFloats = in_one_piece(describe<reduce_floats>(
    "reduceFloats", power_of_two(4, 8), choice_up_to(Ending::kGreatest), kWholeOutput, kInput));

}  // namespace
}  // namespace lanewise
