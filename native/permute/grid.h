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

struct Grid {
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
inline void copy_by_tiles(Grid grid) {
  with_mover(grid.item_bytes, [grid]<size_t W, Cover kCover>(Mover<W, kCover> move) {
    constexpr ptrdiff_t kTileRows = 256;
    const bool is_transposed = __builtin_llabs(grid.rows.in_stride) < __builtin_llabs(grid.columns.in_stride);
    const ptrdiff_t tile_columns =
        is_transposed ? ptrdiff_t(greater(8, 64 / move.bytes())) : grid.columns.size;
    for (ptrdiff_t top = 0; top < grid.rows.size; top += kTileRows) {
      for (ptrdiff_t left = 0; left < grid.columns.size; left += tile_columns) {
        const auto count = ptrdiff_t(lesser(tile_columns, grid.columns.size - left));
        for (ptrdiff_t row = top; row < ptrdiff_t(lesser(top + kTileRows, grid.rows.size)); ++row) {
          uint8_t* to = grid.out_at(row, left);
          const uint8_t* from = grid.in_at(row, left);
          ptrdiff_t i = 0;
          if constexpr (kCover == Cover::kOneChunk && (W == 4 || W == 8)) {
            for (; grid.has_dense_rows() && i + ptrdiff_t{kLanes<W>} <= count; i += kLanes<W>) {
              store(to + i * W,
                    gather<W>([&](ptrdiff_t lane) { return from + (i + lane) * grid.columns.in_stride; }));
            }
          }
#pragma GCC unroll 4
          for (; i < count; ++i)
            move(to + i * grid.columns.out_stride, Array{from + i * grid.columns.in_stride});
        }
      }
    }
  });
}

// Short rows that are a permutation's groups: channels interleaved, reversed, repeated or picked out.
inline bool copy_short_rows(Grid grid) {
  const ptrdiff_t reach = (grid.columns.size - 1) * grid.columns.in_stride;
  const bool joins_planes = grid.rows.in_stride == grid.item_bytes && reach != 0;
  const bool is_within_group =
      __builtin_llabs(reach) + grid.item_bytes <= grid.rows.in_stride && grid.rows.in_stride <= 64;
  const bool is_in_lanes = (grid.rows.in_stride | grid.columns.in_stride) % grid.item_bytes == 0;
  if (!is_in_lanes || grid.rows.out_stride != grid.columns.size * grid.item_bytes ||
      (!joins_planes && !is_within_group))
    return false;

  // The last group could reach past the input.
  Permutation permutation(grid.item_bytes, grid.rows.size - 1, grid.rows.in_stride, grid.columns.size);
  permutation.outputs[0] = cached(grid.out);
  for (ptrdiff_t column = 0; column < grid.columns.size; ++column)
    permutation.inputs[column] = permutation.origins[column] = grid.in_at(0, column);
  if (joins_planes) permutation.input_count = grid.columns.size;
  if (!joins_planes && reach < 0) permutation.inputs[0] = grid.in + reach;
  run_permutation(permutation);
  copy_by_tiles({grid.out_at(grid.rows.size - 1),
                 grid.in_at(grid.rows.size - 1),
                 grid.item_bytes,
                 {1, 0, 0},
                 grid.columns});
  return true;
}

// A few long rows that are the channels of interleaved frames, or one row with gaps between its items.
inline bool copy_channels(Grid grid) {
  const bool are_adjacent = grid.rows.size == 1 || grid.rows.in_stride == grid.item_bytes;
  if (!are_adjacent || grid.columns.in_stride < grid.rows.size * grid.item_bytes ||
      grid.columns.in_stride > 8 * grid.item_bytes || grid.columns.in_stride % grid.item_bytes != 0)
    return false;

  Permutation permutation(grid.item_bytes, grid.columns.size - 1, grid.columns.in_stride, 1);
  permutation.inputs[0] = grid.in;
  permutation.output_count = grid.rows.size;
  for (ptrdiff_t row = 0; row < grid.rows.size; ++row) {
    permutation.outputs[row] = cached(grid.out_at(row));
    permutation.origins[row] = grid.in_at(row);
  }
  run_permutation(permutation);
  copy_by_tiles({grid.out_at(0, grid.columns.size - 1),
                 grid.in_at(0, grid.columns.size - 1),
                 grid.item_bytes,
                 grid.rows,
                 {1, 0, 0}});
  return true;
}

inline void fill_rows(Grid grid) {
  for_width(grid.item_bytes, [grid]<size_t W> {
    for (ptrdiff_t row = 0; row < grid.rows.size; ++row) {
      const Vec v = splat<W>(read<Uint<W>>(grid.in_at(row)));
      for_each_vector(grid.columns.size * W, [&](auto part) { part.store(cached(grid.out_at(row)), v); });
    }
  });
}

inline void copy_grid(Grid grid) {
  constexpr ptrdiff_t kShortRow = 8;
  constexpr ptrdiff_t kWorthPlanning = 512;
  if (grid.has_lanes() && grid.has_dense_rows()) {
    if (grid.columns.size <= kShortRow && grid.rows.size >= kWorthPlanning && copy_short_rows(grid)) return;
    if (grid.columns.size >= kWorthPlanning && grid.rows.size <= kShortRow && copy_channels(grid)) return;
    if (grid.columns.in_stride == 0 && grid.columns.size * grid.item_bytes >= 128) return fill_rows(grid);
  }
  if (grid.has_dense_rows() && grid.columns.in_stride == -grid.item_bytes &&
      grid.columns.size >= kWorthPlanning) {
    const auto count = size_t(grid.columns.size);
    for (ptrdiff_t row = 0; row < grid.rows.size; ++row)
      copy_backwards(count, grid.item_bytes, cached(grid.out_at(row)), grid.in_at(row));
    return;
  }
  copy_by_tiles(grid);
}

}  // namespace
}  // namespace lanewise
