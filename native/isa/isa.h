// The instruction set of the tier being compiled, and the operations that every tier builds from its own.
#pragma once

#if defined(LANEWISE_TIER_SCALAR)
#include "isa/scalar.h"
#elif defined(LANEWISE_TIER_AVX2)
#include "isa/avx2.h"
#else
#include "isa/avx512.h"
#endif

namespace lanewise {
namespace {

template <size_t W>
constexpr size_t kLanes = kVectorBytes / W;

template <size_t W>
LANEWISE_INLINE Vec splat(uint64_t lane) {
  return splat_word(repeat<W>(lane));
}

template <size_t W>
struct LaneNumbers {
  Uint<W> lanes[kLanes<W>] = {};
  constexpr LaneNumbers() {
    for (size_t lane = 0; lane < kLanes<W>; ++lane) lanes[lane] = lane;
  }
};

// 0, 1, 2 and so on.
template <size_t W>
LANEWISE_INLINE Vec lane_numbers() {
  static constexpr LaneNumbers<W> kNumbers;
  return load(reinterpret_cast<const uint8_t*>(kNumbers.lanes));
}

template <size_t W>
LANEWISE_INLINE bool any_lane(auto flags) {
  return word_from_flags<W>([&](size_t) { return flags; }) != 0;
}

// Shifts every lane by one `count`, which is less than its width. Whole words move, and the bits that
// crossed into a neighbour are cleared, so bytes need no instruction of their own.
template <size_t W, bool kLeft>
LANEWISE_INLINE Vec shift_all(Vec v, unsigned count) {
  if constexpr (kLeft) return shift_words_left(v, count) & splat<W>(~uint64_t{0} << count);
  return shift_words_right(v, count) & splat<W>(low_bits(8 * W) >> count);
}

// Shifts each lane by its own count. Lanes too narrow for the instruction go as the halves of wider ones.
template <size_t W, bool kLeft>
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  if constexpr (W >= kNarrowestShift) {
    return shift_wide_lanes<W, kLeft>(v, counts);
  } else {
    const Vec even = splat<2 * W>(low_bits(8 * W));
    return pick_bits(
        even, shift_each<2 * W, kLeft>(kLeft ? v : v & even, counts & even),
        shift_each<2 * W, kLeft>(kLeft ? v & ~even : v, shift_words_right(counts, 8 * W) & even));
  }
}

// Rotates each lane left by its own count, modulo its width.
template <size_t W>
LANEWISE_INLINE Vec rotate_each(Vec v, Vec counts) {
  if constexpr (W >= kNarrowestRotate) {
    return rotate_wide_lanes<W>(v, counts);
  } else {
    const Vec left = counts & splat<W>(8 * W - 1);
    return shift_each<W, true>(v, left) | shift_each<W, false>(v, subtract<W>(splat<W>(8 * W), left));
  }
}

// Rotates every lane left by one `count`, which is less than its width.
template <size_t W>
LANEWISE_INLINE Vec rotate_all(Vec v, unsigned count) {
  if constexpr (W >= kNarrowestRotate) {
    return rotate_wide_lanes<W>(v, splat<W>(count));
  } else {
    return pick_bits(splat<W>(low_bits(count)), shift_words_right(v, -count % (8 * W)),
                     shift_words_left(v, count));
  }
}

}  // namespace
}  // namespace lanewise
