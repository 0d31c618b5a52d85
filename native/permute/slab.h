// Copies the last two axes of a strided array, by the best loop that their strides allow.
#pragma once

#include "permute/run.h"

namespace lanewise {
namespace {

// Strides are in bytes.
struct Axis {
  ptrdiff_t size;
  ptrdiff_t out_stride;
  ptrdiff_t in_stride;
};

struct Slab {
  uint8_t* out;
  const uint8_t* in;
  ptrdiff_t item_bytes;
  Axis rows;
  Axis columns;

  uint8_t* out_at(ptrdiff_t row, ptrdiff_t column = 0) const {
    return out + row * rows.out_stride + column * columns.out_stride;
  }
  const uint8_t* in_at(ptrdiff_t row, ptrdiff_t column = 0) const {
    return in + row * rows.in_stride + column * columns.in_stride;
  }
  bool has_lanes() const { return size_t(item_bytes) == alignment_of(item_bytes, 8); }
  bool has_dense_rows() const { return columns.out_stride == item_bytes; }
};

// Tiles keep the cache lines of a transposed input until all their items are used.
inline void copy_by_tiles(Slab s) {
  with_mover(s.item_bytes, [s]<size_t W, Cover kCover>(Mover<W, kCover> move) {
    constexpr ptrdiff_t kTileRows = 256;
    const bool is_transposed = __builtin_llabs(s.rows.in_stride) < __builtin_llabs(s.columns.in_stride);
    const ptrdiff_t tile_columns = is_transposed ? ptrdiff_t(greater(8, 64 / move.bytes())) : s.columns.size;
    for (ptrdiff_t top = 0; top < s.rows.size; top += kTileRows) {
      for (ptrdiff_t left = 0; left < s.columns.size; left += tile_columns) {
        const auto count = ptrdiff_t(lesser(tile_columns, s.columns.size - left));
        for (ptrdiff_t row = top; row < ptrdiff_t(lesser(top + kTileRows, s.rows.size)); ++row) {
          uint8_t* to = s.out_at(row, left);
          const uint8_t* from = s.in_at(row, left);
          ptrdiff_t i = 0;
          if constexpr (kCover == Cover::kOneChunk && (W == 4 || W == 8)) {
            for (; s.has_dense_rows() && i + ptrdiff_t{kLanes<W>} <= count; i += kLanes<W>) {
              store(to + i * W,
                    gather<W>([&](ptrdiff_t lane) { return from + (i + lane) * s.columns.in_stride; }));
            }
          }
#pragma GCC unroll 4
          for (; i < count; ++i) move(to + i * s.columns.out_stride, Array{from + i * s.columns.in_stride});
        }
      }
    }
  });
}

// Short rows that are a permutation's groups: channels interleaved, reversed, repeated or picked out.
inline bool copy_short_rows(Slab s) {
  const ptrdiff_t reach = (s.columns.size - 1) * s.columns.in_stride;
  const bool joins_planes = s.rows.in_stride == s.item_bytes && reach != 0;
  const bool is_within_group =
      __builtin_llabs(reach) + s.item_bytes <= s.rows.in_stride && s.rows.in_stride <= 64;
  const bool is_in_lanes = (s.rows.in_stride | s.columns.in_stride) % s.item_bytes == 0;
  if (!is_in_lanes || s.rows.out_stride != s.columns.size * s.item_bytes ||
      (!joins_planes && !is_within_group))
    return false;

  // The last group could reach past the input.
  Permutation permutation(s.item_bytes, s.rows.size - 1, s.rows.in_stride, s.columns.size);
  permutation.outputs[0] = cached(s.out);
  for (ptrdiff_t column = 0; column < s.columns.size; ++column)
    permutation.inputs[column] = permutation.origins[column] = s.in_at(0, column);
  if (joins_planes) permutation.input_count = s.columns.size;
  if (!joins_planes && reach < 0) permutation.inputs[0] = s.in + reach;
  run_permutation(permutation);
  copy_by_tiles({s.out_at(s.rows.size - 1), s.in_at(s.rows.size - 1), s.item_bytes, {1, 0, 0}, s.columns});
  return true;
}

// A few long rows that are the channels of interleaved frames, or one row with gaps between its items.
inline bool copy_channels(Slab s) {
  const bool are_adjacent = s.rows.size == 1 || s.rows.in_stride == s.item_bytes;
  if (!are_adjacent || s.columns.in_stride < s.rows.size * s.item_bytes ||
      s.columns.in_stride > 8 * s.item_bytes || s.columns.in_stride % s.item_bytes != 0)
    return false;

  Permutation permutation(s.item_bytes, s.columns.size - 1, s.columns.in_stride, 1);
  permutation.inputs[0] = s.in;
  permutation.output_count = s.rows.size;
  for (ptrdiff_t row = 0; row < s.rows.size; ++row) {
    permutation.outputs[row] = cached(s.out_at(row));
    permutation.origins[row] = s.in_at(row);
  }
  run_permutation(permutation);
  copy_by_tiles(
      {s.out_at(0, s.columns.size - 1), s.in_at(0, s.columns.size - 1), s.item_bytes, s.rows, {1, 0, 0}});
  return true;
}

inline void fill_rows(Slab s) {
  for_width(s.item_bytes, [s]<size_t W> {
    for (ptrdiff_t row = 0; row < s.rows.size; ++row) {
      const Vec v = splat<W>(read<Uint<W>>(s.in_at(row)));
      for_each_vector(s.columns.size * W, [&](auto part) { part.store(cached(s.out_at(row)), v); });
    }
  });
}

inline void copy_slab(Slab s) {
  constexpr ptrdiff_t kShortRow = 8;
  constexpr ptrdiff_t kWorthPlanning = 512;
  if (s.has_lanes() && s.has_dense_rows()) {
    if (s.columns.size <= kShortRow && s.rows.size >= kWorthPlanning && copy_short_rows(s)) return;
    if (s.columns.size >= kWorthPlanning && s.rows.size <= kShortRow && copy_channels(s)) return;
    if (s.columns.in_stride == 0 && s.columns.size * s.item_bytes >= 128) return fill_rows(s);
  }
  if (s.has_dense_rows() && s.columns.in_stride == -s.item_bytes && s.columns.size >= kWorthPlanning) {
    const auto count = size_t(s.columns.size);
    for (ptrdiff_t row = 0; row < s.rows.size; ++row)
      copy_backwards(count, s.item_bytes, cached(s.out_at(row)), s.in_at(row));
    return;
  }
  copy_by_tiles(s);
}

}  // namespace
}  // namespace lanewise
