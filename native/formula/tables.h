// Looks bytes up in a table of 4-byte entries, which stands for a costly function of them.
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
  const Operands<1, static_cast<size_t>(kAccess)> operands(step);
  for_each_of<L, 4>([&](size_t i) { v[i] = operands.apply([](Vec bytes) { return bytes; }, v, i); });
  if constexpr (kVectorsOfTable <= kTableVectors<4>) look_up_in_registers<L>(step.table, v);
  if constexpr (kVectorsOfTable > kTableVectors<4>) look_up_in_memory<L>(step.table, v);
});

template <size_t L>
constexpr Stage kLookUps[] = {kLookUp<L, Access::kMemory>, kLookUp<L, Access::kHeld>, nullptr};

template <size_t L>
constexpr Form kLookUpForm{1, 4, kLookUps<L>};

}  // namespace
}  // namespace lanewise
