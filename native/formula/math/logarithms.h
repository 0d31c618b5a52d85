// log and its kin, and pow. Each writes x as 2^e (1 + f), with 1 + f within a factor of √2 from 1.
// Then log(1 + f) = 2 atanh(s), for s = f / (2 + f).
#pragma once

#include "formula/math/exponentials.h"

namespace lanewise {
namespace {

template <class V>
struct Logarithm {
  using F = Lane<V>;
  using C = Coefficients<F>;

  V e;
  V f;

  // Of any positive, finite `x`.
  LANEWISE_INLINE explicit Logarithm(V x) {
    const auto is_denormal = x < F(sizeof(F) == 4 ? 0x1p-126 : 0x1p-1022);
    const auto least = bits(all<V>(0x1.6a09e667f3bcdp-1));
    // The exponent's bits now step up at √2, instead of at 2.
    const auto moved = bits(is_denormal ? x * F(0x1p64) : x) + (bits(all<V>(1)) - least);
    const V biased = real<V>(moved >> kFractionBits<F> | bits(all<V>(kRounder<F>)));
    e = biased -
        (is_denormal ? all<V>(kRounder<F> + kExponentBias<F> + 64) : all<V>(kRounder<F> + kExponentBias<F>));
    f = real<V>((moved & Uint<sizeof(F)>(low_bits(kFractionBits<F>))) + least) - 1;
  }

  // As 2s = f - sf, the term that matters most has no error.
  LANEWISE_INLINE V of_fraction() const {
    const V s = f / (2 + f);
    return f - s * (f - s * s * polynomial(s * s, C::kLog));
  }

  LANEWISE_INLINE V natural(V correction) const {
    return e * C::kLn2[0] + (of_fraction() + (e * C::kLn2[1] + correction));
  }
};

// `ordinary`, or the logarithm of an `x` that is not positive and finite.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V with_ends_of_logarithm(V x, V ordinary) {
  const V at_ends = x == 0 ? all<V>(-kInfinity<F>) : x < 0 ? all<V>(kNaN<F>) : x;
  return ((x > 0) & (x < kInfinity<F>)) ? ordinary : at_ends;
}

// Within 0.95 and 1.22 ULP.
template <class V>
LANEWISE_INLINE V logarithm(V x) {
  return with_ends_of_logarithm(x, Logarithm<V>(x).natural(all<V>(-0.0)));
}

// What rounding took from 1 + x goes back in by the slope. Within 1.44 and 1.44 ULP.
template <class V>
LANEWISE_INLINE V logarithm_of_one_more(V x) {
  const V sum = 1 + x;
  return sum == 1 ? x : with_ends_of_logarithm(sum, Logarithm<V>(sum).natural((x - (sum - 1)) / sum));
}

// Exact for a power of two. Within 1.91 and 1.64 ULP.
template <class V>
LANEWISE_INLINE V binary_logarithm(V x) {
  const Logarithm<V> parts(x);
  return with_ends_of_logarithm(x, parts.e + parts.of_fraction() * Lane<V>(kLog2OfE));
}

// One step of Halley's method, from a guess so short that its square is exact. So is the root of a cube.
// Within 0.78 and 0.83 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V cube_root(V x) {
  const V size = absolute(x);
  const V rough = exponential(Logarithm<V>(size).natural(V{}) * F(1.0 / 3));
  const V spread = rough * F(sizeof(F) == 4 ? 0x1p12 + 1 : 0x1p29 + 1);
  const V guess = spread - (spread - rough);
  const V other = size / (guess * guess);
  const V ordinary = guess + guess * ((other - guess) / (guess + guess + other));
  return ((size > 0) & (size < kInfinity<F>)) ? flipped(ordinary, sign_of(x)) : x;
}

// A sum that is good to 63 bits, of which `high` has 26.
struct Extended {
  Doubles high;
  Doubles low;
};

// 2s + 2s^3 / 3 + s^5 tail(s^2). The head of s is so short that the first two terms are exact for it.
LANEWISE_INLINE Extended extended_logarithm(Doubles x) {
  using C = Coefficients<double>;
  const auto [e, f] = Logarithm<Doubles>(x);
  const Doubles inverse = 1 / (2 + f);
  const Doubles s = f * inverse;
  const Doubles head = leading(s, 13);
  const Doubles f_head = leading(f, 40);
  const Doubles rest = (f - 2 * head - head * f_head - head * (f - f_head)) * inverse;
  const Doubles square = s * s;
  const Doubles cube = head * head * head;
  const Doubles small = square * square * s * polynomial(square, C::kLogTail) + cube * kTwoThirds[1] +
                        rest * (2 + (2.0 / 3) * (square + head * (s + head)));

  // Each sum's rounding error is recovered, since its first term is the larger or zero.
  const Doubles whole = e * C::kLn2[0];
  const Doubles linear = whole + 2 * head;
  const Doubles cubic = linear + cube * kTwoThirds[0];
  const Doubles errors =
      (whole - linear + 2 * head) + (linear - cubic + cube * kTwoThirds[0]) + e * C::kLn2[1];
  const Doubles high = leading(cubic + small, 26);
  return {high, cubic - high + small + errors};
}

// Exact for a power of ten, which callers take the floor of. Within 0.50 and 0.50 ULP.
template <class V>
LANEWISE_INLINE V decimal_logarithm(V x) {
  constexpr double kWhole = kLog10OfE[0] + kLog10OfE[1];
  if constexpr (sizeof(Lane<V>) == 4) {
    return in_doubles([](Doubles wide) { return logarithm(wide) * kWhole; }, x);
  } else {
    const auto [high, low] = extended_logarithm(x);
    return with_ends_of_logarithm(x, high * kLog10OfE[0] + (high * kLog10OfE[1] + low * kWhole));
  }
}

LANEWISE_INLINE Doubles whole_part(Doubles x) {
  return as<double>(round_floats<8, Rounding::kTrunc>(bits_of(x)));
}

// exp(y log |x|), where the product needs ten more bits than its exponential has. Within 0.50 and 1.95 ULP.
template <class V>
LANEWISE_INLINE V power(V x, V y) {
  if constexpr (sizeof(Lane<V>) == 4) {
    return in_doubles([](Doubles base, Doubles exponent) { return power(base, exponent); }, x, y);
  } else {
    constexpr double kLimit = Exponential<V>::kLimit;
    const auto [high, low] = extended_logarithm(absolute(x));
    const V rough = y * with_ends_of_logarithm(absolute(x), high);
    const V y_head = leading(y, 26);
    const auto is_moderate = absolute(rough) < kLimit;
    const V size = Exponential<V>(is_moderate ? y_head * high : at_least(at_most(rough, kLimit), -kLimit),
                                  is_moderate ? (y - y_head) * high + y * low : V{})
                       .value();

    const auto is_whole = whole_part(y) == y;
    const auto is_odd = is_whole & (whole_part(y * 0.5) != y * 0.5);
    const auto is_complex = (x < 0) & (x > -kInfinity<double>)&~is_whole;
    return y == 0 ? all<V>(1) : is_complex ? all<V>(kNaN<double>) : is_odd ? flipped(size, sign_of(x)) : size;
  }
}

}  // namespace
}  // namespace lanewise
