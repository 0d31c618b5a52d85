// Looks lanes up in a table that sits in registers. Whatever the indices hold, no address depends on them.
#pragma once

#include "isa/isa.h"

namespace lanewise {
namespace {

// A vector of W-byte indices, zero-extended or truncated from kFrom-byte ones.
template <size_t W, size_t kFrom>
LANEWISE_INLINE Vec load_resized(const uint8_t* from) {
  if constexpr (kFrom == W) {
    return load(from);
  } else if constexpr (kFrom < W) {
    return load_widened<W, kFrom>(from);
  } else {
    return narrow<W>(load_resized<2 * W, kFrom>(from),
                     load_resized<2 * W, kFrom>(from + kLanes<2 * W> * kFrom));
  }
}

// A predictable branch per vector, in place of four copies of every loop.
template <size_t W>
LANEWISE_INLINE Vec load_indices(const uint8_t* from, size_t index_width) {
  if (index_width == 1) return load_resized<W, 1>(from);
  if (index_width == 4) return load_resized<W, 4>(from);
  return index_width == 2 ? load_resized<W, 2>(from) : load_resized<W, 8>(from);
}

// Lane i is lane `indices[i]` of the table, by a tree with two-source permutes for leaves.
template <size_t W, size_t kVectors>
LANEWISE_INLINE Vec look_up(const Vec* table, Vec indices) {
  if constexpr (kVectors == 1) {
    return permute<W>(table[0], indices);
  } else if constexpr (kVectors == 2) {
    return permute2<W>(table[0], table[1], indices);
  } else {
    constexpr size_t kHalf = kVectors / 2;
    const Vec within_half = W == 1 && kHalf * kLanes<W> == 128 ? indices & splat<1>(127) : indices;
    return pick_by_index_bit<W>(indices, lowest_one(kHalf * kLanes<W>),
                                look_up<W, kHalf>(table + kHalf, within_half),
                                look_up<W, kHalf>(table, within_half));
  }
}

}  // namespace
}  // namespace lanewise
