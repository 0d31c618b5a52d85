// What stands for a costly function of a byte: a table of 4-byte entries, or a line through them all.
#pragma once

#include "contract/specialize.h"
#include "formula/forms.h"
#include "formula/program.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

constexpr size_t kVectorsOfTable = kTableWords / kLanes<4>;

template <size_t L>
LANEWISE_INLINE void look_up_in_registers(const uint8_t* entries, Accumulator& v) {
  Vec table[kVectorsOfTable];
  for_each_index<kVectorsOfTable>(0, [&](size_t i) { table[i] = load(entries + i * kVectorBytes); });
  for_each_of<L, 4>([&](size_t i) { v[i] = look_up<4, kVectorsOfTable>(table, v[i]); });
}

template <size_t L>
LANEWISE_INLINE void look_up_in_memory(const uint8_t* entries, Accumulator& v) {
  uint8_t lanes[kSlotBytes];
  for_each_of<L, 4>([&](size_t i) { store(lanes + i * kVectorBytes, v[i]); });
  asm("" : "+m"(lanes));  // Loading each byte beats extracting it.
  for_each_of<L, 4>([&](size_t i) {
    v[i] = gather<4>([&](size_t lane) { return entries + 4 * lanes[i * kVectorBytes + 4 * lane]; });
  });
}

template <size_t L, Access kAccess>
constexpr Stage kLookUp = stage_of<L, 4>([](const Step& step, Frame&, Accumulator& v) {
  const Operands<1, static_cast<size_t>(kAccess)> operands(step, true);
  for_each_of<L, 4>([&](size_t i) { v[i] = operands.apply(kAsItIs, v, i); });
  if constexpr (kVectorsOfTable <= kTableVectors<4>) look_up_in_registers<L>(step.table, v);
  if constexpr (kVectorsOfTable > kTableVectors<4>) look_up_in_memory<L>(step.table, v);
});

template <size_t L>
constexpr Stage kLookUps[] = {kLookUp<L, Access::kMemory>, kLookUp<L, Access::kHeld>, nullptr};

template <size_t L>
constexpr Form kLookUpForm{1, 4, kLookUps<L>};

template <size_t L, Access kAccess>
constexpr Stage kLine = stage_of<L, 4>([](const Step& step, Frame&, Accumulator& v) {
  const Operands<1, static_cast<size_t>(kAccess)> operands(step, true);
  const auto t = [&](size_t i) { return read<float>(step.table + 4 * i); };
  const auto line = [t0 = t(0), t1 = t(1), t2 = t(2), t3 = t(3)](Vec bytes) {
    const auto x = as<float>(convert_lanes<int32_t, float>(bytes));
    return bits_of((x * t0 + t1) + (x * t2 + t3));
  };
  for_each_of<L, 4>([&](size_t i) { v[i] = operands.apply(line, v, i); });
});

template <size_t L>
constexpr Stage kLines[] = {kLine<L, Access::kMemory>, kLine<L, Access::kHeld>, nullptr};

template <size_t L>
constexpr Form kLineForm{1, 4, kLines<L>};

}  // namespace
}  // namespace lanewise
