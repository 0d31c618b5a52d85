// Stands in for the gather instructions, which Zen microcodes and Intel has slowed since Downfall.
#pragma once

#include <immintrin.h>

#include "isa/words.h"

namespace lanewise {
namespace {

// 32 bytes of lanes, from lane `first` on. A broadcast from memory is a plain load, and a constant blend
// runs on any port, where inserts would queue for the shuffle unit.
template <size_t W, size_t kCount = 32 / W>
LANEWISE_INLINE __m256i gather_by_loads(auto& address_of, size_t first) {
  if constexpr (kCount == 1) {
    const auto lane = read<Int<W>>(address_of(first));
    return W == 4 ? _mm256_set1_epi32(lane) : _mm256_set1_epi64x(lane);
  } else {
    constexpr size_t kHalfBytes = W * kCount / 2;
    constexpr int kUpperHalves = kHalfBytes == 4 ? 0b10101010 : kHalfBytes == 8 ? 0b11001100 : 0b11110000;
    const __m256i low = gather_by_loads<W, kCount / 2>(address_of, first);
    const __m256i high = gather_by_loads<W, kCount / 2>(address_of, first + kCount / 2);
    return _mm256_blend_epi32(low, high, kUpperHalves);
  }
}

}  // namespace
}  // namespace lanewise
