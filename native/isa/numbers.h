// JavaScript's meaning of what the CPU does otherwise, or not at all.
#pragma once

#include "isa/isa.h"

namespace lanewise {
namespace {

template <size_t W>
LANEWISE_INLINE Vec truth(Flags<W> flags) {
  return pick<W>(flags, ~Vec{}, Vec{});
}

template <size_t W>
LANEWISE_INLINE Vec magnitude(Vec v) {
  return v & ~splat_word(kTopBits<W>);
}

template <size_t W>
LANEWISE_INLINE Vec nan_as_zero(Vec v) {
  return pick<W>(compare_floats<W, Relation::kEqual>(v, v), v, Vec{});
}

// The two orders differ only for zeros and NaNs, and their bits together are then -0 or a NaN.
template <size_t W>
LANEWISE_INLINE Vec minimum_floats(Vec a, Vec b) {
  return lesser_floats<W>(a, b) | lesser_floats<W>(b, a);
}

template <size_t W>
LANEWISE_INLINE Vec maximum_floats(Vec a, Vec b) {
  const Vec one = greater_floats<W>(a, b);
  const Vec other = greater_floats<W>(b, a);
  return pick_bits(splat_word(kTopBits<W>), one & other, one | other);
}

template <class T>
LANEWISE_INLINE Vec minimum(Vec a, Vec b) {
  if constexpr (std::is_floating_point_v<T>) return minimum_floats<sizeof(T)>(a, b);
  return bits_of(as<T>(a) < as<T>(b) ? as<T>(a) : as<T>(b));
}

template <class T>
LANEWISE_INLINE Vec maximum(Vec a, Vec b) {
  if constexpr (std::is_floating_point_v<T>) return maximum_floats<sizeof(T)>(a, b);
  return bits_of(as<T>(a) > as<T>(b) ? as<T>(a) : as<T>(b));
}

// The whole part, less the nearest multiple of 2^32, which is exact. Infinities and NaN give 0.
template <size_t W>
LANEWISE_INLINE Vec within_int32(Vec v) {
  using F = Float<W>;
  const auto whole = as<F>(round_floats<W, Rounding::kTrunc>(v));
  const auto turns = as<F>(round_floats<W, Rounding::kNearest>(bits_of(whole * F{0x1p-32})));
  const Vec rest = nan_as_zero<W>(bits_of(whole - turns * F{0x1p32}));
  return pick<W>(equal<W>(rest, splat_float<W>(0x1p31)), splat_float<W>(-0x1p31), rest);
}

// Each double as the float that it equals, or else as the odd one of the two around it.
LANEWISE_INLINE Vec odd_floats_from_doubles(Vec low, Vec high) {
  const Vec nearest = demote<float>(low, high);
  const Vec back[] = {promote<float, double, 0>(nearest), promote<float, double, 1>(nearest)};
  const auto is_smaller = [](Vec a, Vec b) {
    return truth<8>(compare_floats<8, Relation::kLess>(magnitude<8>(a), magnitude<8>(b)));
  };
  const Vec grew = narrow<4>(is_smaller(low, back[0]), is_smaller(high, back[1]));
  const Vec shrank = narrow<4>(is_smaller(back[0], low), is_smaller(back[1], high));
  return add<4>(nearest, grew) | ((grew | shrank) & splat<4>(1));
}

// a % b for a >= 0 and a quotient under 2^24. The divisor is split, so that both products and differences are
// exact.
LANEWISE_INLINE Vec short_remainder(Vec a, Vec b) {
  const auto quotient = as<double>(round_floats<8, Rounding::kTrunc>(bits_of(as<double>(a) / as<double>(b))));
  const auto high = as<double>(b & splat<8>(~low_bits(27)));
  const auto rest = as<double>(a) - quotient * high - quotient * (as<double>(b) - high);
  // The division may have rounded up to a whole number.
  return bits_of(rest +
                 as<double>(pick<8>(compare_floats<8, Relation::kLess>(bits_of(rest), Vec{}), b, Vec{})));
}

// Long division, with 24 bits of the quotient for a digit.
LANEWISE_INLINE Vec remainder_of_doubles(Vec a, Vec b) {
  const Vec infinity = splat_float<8>(__builtin_inf());
  const auto is_less = [](Vec x, Vec y) { return compare_floats<8, Relation::kLess>(x, y); };
  const auto is_defined = is_less(magnitude<8>(a), infinity) & is_less(Vec{}, magnitude<8>(b));
  const auto divides = is_defined & is_less(magnitude<8>(b), infinity);
  Vec rest = pick<8>(divides, magnitude<8>(a), Vec{});
  const Vec divisor = pick<8>(divides, magnitude<8>(b), splat_float<8>(1));

  Vec scaled = divisor;
  size_t digits = 1;
  for (;; ++digits) {
    const Vec next = bits_of(as<double>(scaled) * 0x1p24);
    // WebAssembly cannot leave flush-to-zero, under which a denormal divisor would never grow.
    const auto fits = compare_floats<8, Relation::kLessOrEqual>(next, rest) & is_less(scaled, next);
    if (!any_lane<8>(fits)) break;
    scaled = pick<8>(fits, next, scaled);
  }
  for (; digits > 0; --digits) {
    rest = short_remainder(rest, scaled);
    scaled = greater_floats<8>(bits_of(as<double>(scaled) * 0x1p-24), divisor);
  }
  const Vec sign = a & splat_word(kTopBits<8>);
  return pick<8>(divides, rest | sign, pick<8>(is_defined, a, splat_float<8>(__builtin_nan(""))));
}

}  // namespace
}  // namespace lanewise
