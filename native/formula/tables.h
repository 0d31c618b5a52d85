// Looks bytes up in a table of 4-byte entries, which stands for a costly function of them.
#pragma once

#include "contract/specialize.h"
#include "formula/forms.h"
#include "formula/program.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

template <size_t L, Access kAccess>
constexpr Stage kLookUp = stage_of<L, 4>([](const Step& step, Frame&, Accumulator& v) {
  constexpr size_t kVectors = kTableWords / kLanes<4>;
  const Operands<1, static_cast<size_t>(kAccess)> operands(step);
  const uint8_t* entries = step.table;
  if constexpr (kVectors <= kTableVectors<4>) {
    Vec table[kVectors];
    for_each_index<kVectors>(0, [&](size_t i) { table[i] = load(entries + i * kVectorBytes); });
    for_each_of<L, 4>([&](size_t i) {
      v[i] = operands.apply([&](Vec bytes) { return look_up<4, kVectors>(table, bytes); }, v, i);
    });
  } else {
    uint8_t lanes[kSlotBytes];
    for_each_of<L, 4>([&](size_t i) {
      store(lanes + i * kVectorBytes, operands.apply([](Vec bytes) { return bytes; }, v, i));
    });
    asm("" : "+m"(lanes));  // Loading each byte beats extracting it.
    for_each_of<L, 4>([&](size_t i) {
      v[i] = gather<4>([&](size_t lane) { return entries + 4 * lanes[i * kVectorBytes + 4 * lane]; });
    });
  }
});

template <size_t L>
constexpr Stage kLookUps[] = {kLookUp<L, Access::kMemory>, kLookUp<L, Access::kHeld>, nullptr};

template <size_t L>
constexpr Form kLookUpForm{1, 4, kLookUps<L>};

}  // namespace
}  // namespace lanewise
