// What AVX2 and AVX-512 do alike, a cell of 16 bytes at a time.
#pragma once

#include <immintrin.h>

#include "isa/words.h"

namespace lanewise {
namespace {

LANEWISE_INLINE void store_cell(uint8_t* to, __m128i v, bool streams) {
  streams ? _mm_stream_si128(reinterpret_cast<__m128i*>(to), v) : write(to, v);
}

// Stands in for the gather instructions, which Zen microcodes and Intel has slowed since Downfall.
// On Zen 3, vpgatherdd takes 1.8 times as long as these inserts, and broadcasts with blends 1.1 times.
template <size_t W>
LANEWISE_INLINE __m128i gather_cell(auto& address_of, size_t cell) {
  const auto lane = [&](size_t i) { return read<Int<W>>(address_of(cell * (16 / W) + i)); };
  if constexpr (W == 4) return _mm_setr_epi32(lane(0), lane(1), lane(2), lane(3));
  if constexpr (W == 8) return _mm_set_epi64x(lane(1), lane(0));
}

}  // namespace
}  // namespace lanewise
