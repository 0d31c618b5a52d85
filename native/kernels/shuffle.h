// OpenCL's shuffle and shuffle2 with indices of their own for every group. A scalar y means x alone.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

struct Shuffle {
  size_t groups;
  size_t lanes;
  size_t out_lanes;
  size_t index_width;
  Sink out;
  Array x;
  Source y;
  Array indices;

  size_t sources() const { return y.is_scalar() ? 1 : 2; }
};

// Each step loads a table, of one group or of as many as share a vector, and looks its outputs up.
// Returns the groups done: it stops where a whole vector would no longer fit.
template <size_t W, size_t kVectors>
LANEWISE_INLINE size_t shuffle_by_table(Shuffle s, size_t step_groups) {
  const size_t step_outputs = step_groups * s.out_lanes;
  const size_t outputs_touched = divide_up(step_outputs, kLanes<W>) * kLanes<W>;
  const size_t groups_touched =
      greater(divide_up(outputs_touched, s.out_lanes), divide_up(kLanes<W>, s.lanes));
  const Sink out{s.out.data, s.out.streams && step_outputs == outputs_touched};

  Uint<W> group_starts[kLanes<W>] = {};
  for (size_t lane = 0; lane < lesser(step_outputs, kLanes<W>); ++lane)
    group_starts[lane] = lane / s.out_lanes * s.lanes;
  const Vec group_start = load(reinterpret_cast<const uint8_t*>(group_starts));
  const Vec lane_bits = splat<W>(s.lanes - 1);
  // In the table, y starts a whole vector after x even when a group is shorter.
  const Vec y_bit = splat<W>(s.y.is_scalar() ? 0 : s.lanes);
  const unsigned y_shift = lowest_one(divide_up(kLanes<W>, s.lanes));

  size_t group = 0;
  for (; group + groups_touched <= s.groups; group += step_groups) {
    constexpr size_t kHalf = kVectors / 2;
    const uint8_t* low = s.x.at(group * s.lanes * W);
    const uint8_t* high = s.y.is_scalar() ? low + kHalf * kVectorBytes : s.y.at(group * s.lanes * W);
    Vec table[kVectors];
    LANEWISE_UNROLL
    for (size_t i = 0; i < kVectors; ++i)
      table[i] = load(i < kHalf ? low + i * kVectorBytes : high + (i - kHalf) * kVectorBytes);

    for (size_t at = group * s.out_lanes, end = at + step_outputs; at < end; at += kLanes<W>) {
      const Vec indices = load_indices<W>(s.indices.at(at * s.index_width), s.index_width);
      const Vec in_table = group_start | (indices & lane_bits) | shift_words_left(indices & y_bit, y_shift);
      out.put(at * W, look_up<W, kVectors>(table, in_table));
    }
  }
  return group;
}

template <size_t W>
size_t shuffle_vectors(const Shuffle& s) {
  const size_t step_groups = greater(1, kLanes<W> / greater(s.lanes, s.out_lanes));
  const size_t table_vectors = divide_up(s.lanes, kLanes<W>) * s.sources();
  // A table that is large, or that yields few outputs, costs more than a load per lane.
  if (table_vectors > lesser(kTableVectors<W>, step_groups * s.out_lanes)) return 0;
  return specialize<1, 2, 4, 8, 16>(table_vectors, [=]<size_t kVectors>() -> size_t {
    if constexpr (kVectors <= kTableVectors<W>) return shuffle_by_table<W, kVectors>(s, step_groups);
    return 0;
  });
}

template <size_t W>
LANEWISE_INLINE void shuffle_elements(Shuffle s, size_t first_group) {
  // The copy joins x and y into one table, and lets `out` replace either.
  uint8_t table[128 * W];
  const size_t group_bytes = s.lanes * W;
  const size_t index_mask = s.lanes * s.sources() - 1;
  for (size_t group = first_group; group < s.groups; ++group) {
    memcpy(table, s.x.at(group * group_bytes), group_bytes);
    if (!s.y.is_scalar()) memcpy(table + group_bytes, s.y.at(group * group_bytes), group_bytes);
#pragma GCC unroll 4
    for (size_t at = group * s.out_lanes; at < (group + 1) * s.out_lanes; ++at) {
      write(s.out.data + at * W, read<Uint<W>>(table + (*s.indices.at(at * s.index_width) & index_mask) * W));
    }
  }
}

inline void shuffle(Items groups, size_t width, size_t lanes, size_t out_lanes, size_t index_width, Sink out,
                    Array x, Source y, Array indices) {
  const Shuffle s{groups.count, lanes, out_lanes, index_width, out, x, y, indices};
  for_width(width, [=]<size_t W> { shuffle_elements<W>(s, shuffle_vectors<W>(s)); });
}

constexpr Kernel kShuffle = describe<shuffle>("shuffle", kWidth, power_of_two(2, 64), number(1, 64), kWidth,
                                              kOutput.times(2), kInput.times(1), kInput.times(1).or_scalar(),
                                              kInput.sized_by(3).times(2).never_in_place());

}  // namespace
}  // namespace lanewise
