// Gathers rows of varying length, as Arrow stores strings and lists: row i spans the values from offsets[i]
// up to offsets[i + 1].
#pragma once

#include "kernels/columnar/chunks.h"

namespace lanewise {
namespace {

struct Span {
  uint64_t start;
  uint64_t length;

  struct Clipped {
    size_t start;
    size_t length;
  };
  Clipped clipped_to(size_t limit) const {
    const size_t clipped_start = lesser(start, limit);
    return {clipped_start, lesser(length, limit - clipped_start)};
  }
};

// Empty if there is no such row, or if its offsets run backwards.
template <size_t W>
LANEWISE_INLINE Span span_at(Whole offsets, uint64_t row) {
  if (row + 1 >= offsets.byte_length / W) return {};
  const uint8_t* pair = offsets.part(row * W, 2 * W).data;
  const uint64_t start = read_once<Uint<W>>(pair);
  const uint64_t end = read_once<Uint<W>>(pair + W);
  return {start, end > start ? end - start : 0};
}

// Writes where each picked span starts in its chunk, and where it ends once they are laid side by side.
// Returns their total length.
inline uint64_t measure_spans(Items items, size_t width, size_t chunk_count, Sink starts, Sink ends,
                              Planes<Whole> offsets, Source chunks, Array rows) {
  return specialize<4, 8>(width, [=]<size_t W> {
    return with_buffers(chunks, chunk_count, offsets, [&](auto offsets_at) {
      uint64_t total = 0;
      for (size_t i = 0; i < items.count; ++i) {
        const Span span = span_at<W>(offsets_at(i), index_at(rows, i));
        write<Uint<W>>(starts.data + i * W, span.start);
        write<Uint<W>>(ends.data + i * W, total += span.length);
      }
      return total;
    });
  });
}

// Lays the measured spans side by side, and writes all of `out`.
inline void take_spans(Items items, size_t width, size_t value_bytes, size_t chunk_count, Whole out,
                       Planes<Whole> values, Source chunks, Array starts, Array ends) {
  specialize<4, 8>(width, [=]<size_t W> {
    with_buffers(chunks, chunk_count, values, [&](auto values_at) {
      constexpr size_t kShortBytes = 32;
      size_t used = 0;
      for (size_t i = 0; i < items.count; ++i) {
        const Whole from = values_at(i);
        const size_t end = lesser(read_once<Uint<W>>(ends.at(i * W)) * value_bytes, out.byte_length);
        const auto [start, bytes] =
            Span{read_once<Uint<W>>(starts.at(i * W)) * value_bytes, end - lesser(used, end)}.clipped_to(
                from.byte_length);
        // Most strings are short. Moving too much costs nothing, and the next one overwrites the excess.
        if (bytes <= kShortBytes && used + kShortBytes <= out.byte_length &&
            start + kShortBytes <= from.byte_length) {
          move_bytes<kShortBytes>(out.data + used, from.part(start, kShortBytes).data);
        } else if (bytes != 0) {
          const Bytes row = from.part(start, bytes);
          memcpy(out.data + used, row.data, row.length);
        }
        used += bytes;
      }
      if (used < out.byte_length) memset(out.data + used, 0, out.byte_length - used);
    });
  });
}

constexpr auto kOffsetWidth = power_of_two(4, 8);
constexpr Kernel kMeasureSpans =
    in_one_piece(describe<measure_spans>("measureSpans", kOffsetWidth, kChunkCount, kOutput, kOutput,
                                         kPickedInput.planes_counted_by(1), kChunkIndices, kRowIndices));
constexpr Kernel kTakeSpans =
    in_one_piece(describe<take_spans>("takeSpans", kOffsetWidth, kSize, kChunkCount, kWholeOutput,
                                      kPickedInput.planes_counted_by(2), kChunkIndices, kInput, kInput));

}  // namespace
}  // namespace lanewise
