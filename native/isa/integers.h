// Arithmetic that stays within lanes of integers, where a wider type would be needed otherwise. `T` is a
// lane.
#pragma once

#include "isa/numbers.h"

namespace lanewise {
namespace {

template <size_t W>
LANEWISE_INLINE Vec integer_magnitude(Vec v) {
  return maximum<Int<W>>(v, subtract<W>(Vec{}, v));
}

// `result`, or where `overflows` has its top bit the end of the range on the side of `a`.
template <size_t W>
LANEWISE_INLINE Vec unless_overflow(Vec overflows, Vec a, Vec result) {
  return pick<W>(has_top_bit<W>(overflows), spread_top_bit<W>(a) ^ ~splat_word(kTopBits<W>), result);
}

template <class T, size_t W = sizeof(T)>
LANEWISE_INLINE Vec add_saturated(Vec a, Vec b) {
  if constexpr (std::is_unsigned_v<T>) return add<W>(a, minimum<T>(b, ~a));
  const Vec sum = add<W>(a, b);
  return unless_overflow<W>((sum ^ a) & (sum ^ b), a, sum);
}

template <class T, size_t W = sizeof(T)>
LANEWISE_INLINE Vec subtract_saturated(Vec a, Vec b) {
  if constexpr (std::is_unsigned_v<T>) return subtract<W>(maximum<T>(a, b), b);
  const Vec difference = subtract<W>(a, b);
  return unless_overflow<W>((a ^ b) & (difference ^ a), a, difference);
}

template <size_t W>
LANEWISE_INLINE Vec average_unsigned(Vec a, Vec b) {
  return subtract<W>(a | b, shift_words_right(a ^ b, 1) & ~splat_word(kTopBits<W>));
}

// The even lanes and the odd ones each make their whole products, in lanes twice as wide.
template <class T, size_t W = sizeof(T)>
LANEWISE_INLINE Vec multiply_high(Vec a, Vec b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, Int<2 * W>, Uint<2 * W>>;
  const auto odd = [](Vec v) { return as<Wide>(v) >> 8 * W; };
  const auto even = [=](Vec v) { return odd(bits_of(as<Uint<2 * W>>(v) << 8 * W)); };
  return pick_bits(splat<2 * W>(low_bits(8 * W)), bits_of(even(a) * even(b) >> 8 * W),
                   bits_of(odd(a) * odd(b)));
}

// The same for unsigned lanes of 64 bits, from the four products of their halves.
LANEWISE_INLINE Vec multiply_high_words(Vec left, Vec right) {
  constexpr uint64_t kLow = 0xffffffff;
  const auto a = as<uint64_t>(left), b = as<uint64_t>(right);
  const auto first = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
  const auto second = (a & kLow) * (b >> 32) + (first & kLow);
  return bits_of((a >> 32) * (b >> 32) + (first >> 32) + (second >> 32));
}

// Half number `kHalf` of the lanes, twice as wide.
template <class T, size_t kHalf, size_t W = sizeof(T)>
LANEWISE_INLINE Vec extend(Vec v) {
  const Vec sign = splat<2 * W>(std::is_signed_v<T> ? 1 << (8 * W - 1) : 0);
  const Vec wide = load_widened<2 * W, W>(reinterpret_cast<const uint8_t*>(&v) + kHalf * kVectorBytes / 2);
  return subtract<2 * W>(wide ^ sign, sign);
}

// From signed lanes that are twice as wide.
template <class T, size_t W = sizeof(T)>
LANEWISE_INLINE Vec saturate(Vec low, Vec high) {
  constexpr int64_t kLeast = std::is_signed_v<T> ? -(1 << (8 * W - 1)) : 0;
  const auto clamped = [](Vec v) {
    return minimum<Int<2 * W>>(maximum<Int<2 * W>>(v, splat<2 * W>(kLeast)),
                               splat<2 * W>(kLeast + low_bits(8 * W)));
  };
  return narrow<W>(clamped(low), clamped(high));
}

}  // namespace
}  // namespace lanewise
