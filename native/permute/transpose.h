// Turns rows that lie apart into the lanes of vectors.
#pragma once

#include "loops/vector_loop.h"

namespace lanewise {
namespace {

// In each cell, the lanes of the low or the high halves of two vectors take turns.
template <size_t W, size_t kHalf>
LANEWISE_INLINE Vec zip_cells(Vec a, Vec b) {
  return rearrange<W, [](size_t lane) {
    constexpr size_t kInCell = kCellBytes / W;
    const size_t within = lane % kInCell;
    return lane - within + kHalf * kInCell / 2 + within / 2 + within % 2 * kLanes<W>;
  }>(a, b);
}

// Takes a cell from `offset` on in each row of a vector's lanes. Loading puts each cell where its lanes will
// be, so no shuffle has to cross cells.
template <size_t W>
LANEWISE_INLINE void transpose_cells(uint8_t* to, size_t pitch, const uint8_t* const* rows, size_t offset) {
  constexpr size_t kInCell = kCellBytes / W;
  Vec v[kInCell];
  for_each_index<kInCell>(0, [&](size_t i) {
    const uint8_t* cells[kCells];
    for_each_index<kCells>(0, [&](size_t cell) { cells[cell] = rows[cell * kInCell + i]; });
    v[i] = load_cells(cells, ptrdiff_t(offset));
  });
  for_each_index<lowest_one(kInCell)>(0, [&](size_t) {
    Vec zipped[kInCell];
    for_each_index<kInCell / 2>(0, [&](size_t i) {
      zipped[2 * i] = zip_cells<W, 0>(v[i], v[i + kInCell / 2]);
      zipped[2 * i + 1] = zip_cells<W, 1>(v[i], v[i + kInCell / 2]);
    });
    for_each_index<kInCell>(0, [&](size_t i) { v[i] = zipped[i]; });
  });
  for_each_index<kInCell>(0, [&](size_t i) { store(to + i * pitch, v[i]); });
}

// `count` rows of `bytes` each, which start `stride` apart.
struct RowsApart {
  const uint8_t* first;
  ptrdiff_t stride;
  size_t count;
  size_t bytes;
  bool are_far;  // They are unlikely to be in the cache.

  // Beyond the last row, that one stands for all.
  const uint8_t* at(size_t row) const { return first + stride * ptrdiff_t(lesser(row, count - 1)); }
};

// Element `i` of a row becomes element `i * lanes + row` of `to`, which needs a vector to spare.
template <size_t W>
void transpose(uint8_t* to, size_t lanes, const RowsApart& from) {
  if constexpr (kVectorBytes >= kCellBytes) {
    // The CPU does not foresee so many short streams, so each line asks for its like in the next rows. At a
    // stride of whole pages, those would evict the rows at hand.
    const ptrdiff_t ahead = from.stride * ptrdiff_t{kLanes<W>};
    const bool looks_ahead = from.are_far && from.bytes >= 4 * kCacheLineBytes && from.stride % 4096 != 0;
    for (size_t lane = 0; lane < lanes && from.bytes >= kCellBytes; lane += kLanes<W>) {
      const uint8_t* rows[kLanes<W>];
      for_each_index<kLanes<W>>(0, [&](size_t i) { rows[i] = from.at(lane + i); });
      for (size_t done = 0; done < from.bytes; done += kCellBytes) {
        const size_t offset = lesser(done, from.bytes - kCellBytes);
        if (looks_ahead && done % kCacheLineBytes == 0)
          for_each_index<kLanes<W>>(0, [&](size_t i) { prefetch(rows[i] + offset + ahead); });
        transpose_cells<W>(to + offset * lanes + lane * W, lanes * W, rows, offset);
      }
    }
    if (from.bytes >= kCellBytes) return;
  }
  for (size_t lane = 0; lane < lanes; ++lane) {
    for (size_t offset = 0; offset < from.bytes; offset += W)
      memcpy(to + offset * lanes + lane * W, from.at(lane) + offset, W);
  }
}

}  // namespace
}  // namespace lanewise
