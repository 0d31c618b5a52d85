// Gathers items of varying length, as Arrow stores strings and lists: item i is the values from offsets[i]
// up to offsets[i + 1].
#pragma once

#include "kernels/describe.h"
#include "kernels/movers.h"

namespace lanewise {
namespace {

struct Range {
  size_t start;
  size_t length;

  Range clipped_to(size_t limit) const {
    const size_t clipped_start = lesser(start, limit);
    return {clipped_start, lesser(length, limit - clipped_start)};
  }
};

// Empty if there is no such item, or if its offsets run backwards.
template <size_t W>
LANEWISE_INLINE Range range_at(Whole offsets, size_t item) {
  if (item + 1 >= offsets.byte_length / W) return {};
  const size_t start = read_once<Uint<W>>(offsets.data + item * W);
  const size_t end = read_once<Uint<W>>(offsets.data + (item + 1) * W);
  return {start, end - lesser(start, end)};
}

inline size_t take_offsets(Items items, size_t width, Sink ends, Whole offsets, Array indices) {
  return specialize<4, 8>(width, [=]<size_t W> {
    size_t total = 0;
    for (size_t i = 0; i < items.count; ++i) {
      total += range_at<W>(offsets, read<uint32_t>(indices.at(4 * i))).length;
      write<Uint<W>>(ends.data + i * W, total);
    }
    return total;
  });
}

inline void take_ranges(Items items, size_t width, size_t value_bytes, Whole out, Whole values, Whole offsets,
                        Array indices) {
  specialize<4, 8>(width, [=]<size_t W> {
    constexpr size_t kShortBytes = 32;
    const size_t value_count = values.byte_length / value_bytes;
    size_t used = 0;
    for (size_t i = 0; i < items.count; ++i) {
      const Range range =
          range_at<W>(offsets, read_once<uint32_t>(indices.at(4 * i))).clipped_to(value_count);
      const size_t start = range.start * value_bytes;
      const size_t bytes = lesser(range.length * value_bytes, out.byte_length - used);
      // Most strings are short. Moving too much costs nothing, and the next one overwrites the excess.
      if (bytes <= kShortBytes && used + kShortBytes <= out.byte_length &&
          start + kShortBytes <= values.byte_length) {
        move_bytes<kShortBytes>(out.data + used, values.data + start);
      } else if (bytes != 0) {
        memcpy(out.data + used, values.data + start, bytes);
      }
      used += bytes;
    }
    if (used < out.byte_length) memset(out.data + used, 0, out.byte_length - used);
  });
}

constexpr Spec kOffsetWidth = power_of_two(4, 8);
constexpr Kernel kTakeOffsets =
    in_one_piece(describe<take_offsets>("takeOffsets", kOffsetWidth, kOutput, kWholeInput, kRowIndices));
constexpr Kernel kTakeRanges = in_one_piece(describe<take_ranges>(
    "takeRanges", kOffsetWidth, kSize, kWholeOutput, kWholeInput, kWholeInput, kRowIndices));

}  // namespace
}  // namespace lanewise
