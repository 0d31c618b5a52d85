// Compresses and expands by table, eight lanes at a time.
#pragma once

#include <immintrin.h>

#include "isa/packing_table.h"

namespace lanewise {
namespace {

// Eight lanes of one or two bytes.
template <size_t W>
LANEWISE_INLINE __m128i load_eight(const uint8_t* from) {
  return W == 1 ? _mm_loadu_si64(from) : _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}

// Compresses the 16 bytes of `v`, and returns the end of what it kept.
template <size_t W>
LANEWISE_INLINE uint8_t* store_compressed_by_table(uint8_t* to, uint64_t keep, __m128i v) {
  LANEWISE_UNROLL
  for (size_t eight = 0; eight < 2 / W; ++eight, keep >>= 8, v = _mm_unpackhi_epi64(v, v)) {
    const __m128i packed = _mm_shuffle_epi8(v, load_eight<W>(kPacking<8, W>.compress[keep & 0xff]));
    memcpy(to, &packed, 8 * W);
    to += W * count_ones(keep & 0xff);
  }
  return to;
}

// Expands into 16 bytes, with zeros in the gaps, and moves `from` past what it used.
template <size_t W>
LANEWISE_INLINE __m128i load_expanded_by_table(const uint8_t*& from, uint64_t keep) {
  const auto expand_eight = [&](uint8_t bits) {
    const __m128i v = _mm_shuffle_epi8(load_eight<W>(from), load_eight<W>(kPacking<8, W>.expand[bits]));
    from += W * count_ones(bits);
    return v;
  };
  const __m128i low = expand_eight(keep);
  return W == 2 ? low : _mm_unpacklo_epi64(low, expand_eight(keep >> 8));
}

}  // namespace
}  // namespace lanewise
