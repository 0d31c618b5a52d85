// Finishes a reduction whose results have several runs.
#pragma once

#include "contract/describe.h"
#include "formula/scratch.h"
#include "reduce/layout.h"
#include "reduce/results.h"

namespace lanewise {
namespace {

// Each item has `runs` times the partial results that `reduce` gives for a grain, and gets `components`
// results.
inline size_t join_partials(Items items, size_t runs, size_t planes, size_t components, ElementType type,
                            Ending ending, bool is_of_integers, Finish finish, uint64_t entries, Sink out,
                            Array partials) {
  const size_t longest = lesser(components, kTileEntries);
  const size_t ring_bytes = 8 * Rings::room_for(runs, longest);
  Scratch scratch(kMaxRings * ring_bytes + Scratch::rounded(16 * longest));
  if (!scratch.exists()) return kNoMemory;
  const Rings rings{{scratch.take<uint8_t>(ring_bytes), scratch.take<uint8_t>(ring_bytes)},
                    {combiner_for(ending, is_of_integers ? ElementType::kInt64 : ElementType::kFloat64),
                     planes == 2 ? combiner_for(Ending::kSum, ElementType::kFloat64) : &kNoCombiner}};
  uint8_t* spare = scratch.take<uint8_t>(16 * longest);
  if (rings.count() != planes) return kMalformed;

  for (size_t item = 0; item < items.count; ++item) {
    for (size_t first = 0; first < components; first += longest) {
      const size_t count = lesser(longest, components - first);
      join_runs(rings, 0, runs, 0, count, [&](size_t run, size_t start) {
        for (size_t i = 0; i < planes; ++i)
          memcpy(rings.data[i] + 8 * start,
                 partials.at(8 * (((item * runs + run) * planes + i) * components + first)), 8 * count);
      });
      uint8_t* to = out.data + (item * components + first) * width_of(type);
      if (rings.has_positions()) convert(to, type, rings.data[1], ElementType::kInt64, count);
      if (!rings.has_positions()) write_values(to, type, rings, count, finish, double(entries), spare);
    }
  }
  return 0;
}

constexpr Kernel kJoinPartials = describe<join_partials>(
    "joinPartials", kSize, number(1, kMaxRings), number(1, kMaxRingEntries), kNumberType,
    choice_up_to(Ending::kFirstGreatest), kFlag, choice_up_to(Finish::kMeanOfHalves),
    number<uint64_t>(0, low_bits(53)), kOutput.sized_by(2).times(3),
    kInput.never_in_place().bytes_each(8).times(0).times(1).times(2));

}  // namespace
}  // namespace lanewise
