// Vectors of floats as the elementary functions use them.
//
// Those are built from the operations that round alike everywhere, so every tier gives the same bits. Each
// states the greatest error that test/native/accuracy.cc finds, in units in the last place (ULP), for float
// and then for double.
#pragma once

#include "formula/math/coefficients.h"
#include "isa/isa.h"

namespace lanewise {
namespace {

template <class V>
using Lane = std::remove_reference_t<decltype(V{}[0])>;
template <class V>
using Bits = Lanes<Uint<sizeof(Lane<V>)>>;
using Doubles = Lanes<double>;

template <class F>
constexpr int kFractionBits = sizeof(F) == 4 ? 23 : 52;
template <class F>
constexpr int kExponentBias = sizeof(F) == 4 ? 127 : 1023;
template <class F>
constexpr F kInfinity = F(__builtin_inf());
template <class F>
constexpr F kNaN = F(__builtin_nan(""));

// Adding this leaves no room for a fraction, and a small whole number in the low bits.
template <class F>
constexpr F kRounder = F(uint64_t{3} << (kFractionBits<F> - 1));

template <class V>
LANEWISE_INLINE Bits<V> bits(V x) {
  return __builtin_bit_cast(Bits<V>, x);
}

template <class V>
LANEWISE_INLINE V real(Bits<V> x) {
  return __builtin_bit_cast(V, x);
}

template <class V>
LANEWISE_INLINE V all(double value) {
  return as<Lane<V>>(splat_float<sizeof(Lane<V>)>(value));
}

template <class V>
LANEWISE_INLINE Bits<V> sign_of(V x) {
  return bits(x) & bits(all<V>(-0.0));
}

template <class V>
LANEWISE_INLINE V flipped(V x, Bits<V> sign) {
  return real<V>(bits(x) ^ sign);
}

template <class V>
LANEWISE_INLINE V absolute(V x) {
  return real<V>(bits(x) & ~bits(all<V>(-0.0)));
}

template <class V>
LANEWISE_INLINE V root(V x) {
  return as<Lane<V>>(square_root<sizeof(Lane<V>)>(bits_of(x)));
}

// Both keep a NaN.
template <class V>
LANEWISE_INLINE V at_most(V x, double bound) {
  return as<Lane<V>>(lesser_floats<sizeof(Lane<V>)>(bits_of(all<V>(bound)), bits_of(x)));
}
template <class V>
LANEWISE_INLINE V at_least(V x, double bound) {
  return as<Lane<V>>(greater_floats<sizeof(Lane<V>)>(bits_of(all<V>(bound)), bits_of(x)));
}

// The leading digits of `x`, whose products with other short numbers are exact.
LANEWISE_INLINE Doubles leading(Doubles x, int digits) {
  return real<Doubles>(bits(x) & ~low_bits(53 - digits));
}

// For a whole `n` that is a normal float's exponent.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V power_of_two(V n) {
  return real<V>(bits(n + (kRounder<F> + kExponentBias<F>)) << kFractionBits<F>);
}

// As two chains, for the even and the odd powers, which halves the wait for each product.
template <class V, size_t kTerms>
LANEWISE_INLINE V polynomial(V x, const Lane<V> (&coefficients)[kTerms]) {
  const V square = x * x;
  V chains[] = {all<V>(coefficients[0]), all<V>(coefficients[1])};
  LANEWISE_UNROLL
  for (size_t i = 2; i < kTerms; ++i) chains[i % 2] = chains[i % 2] * square + coefficients[i];
  return chains[kTerms % 2] * x + chains[1 - kTerms % 2];
}

// `function` of floats, by way of doubles.
template <class... Floats>
LANEWISE_INLINE Lanes<float> in_doubles(auto function, Floats... x) {
  return as<float>(demote<float>(bits_of(function(as<double>(promote<float, double, 0>(bits_of(x)))...)),
                                 bits_of(function(as<double>(promote<float, double, 1>(bits_of(x)))...))));
}

}  // namespace
}  // namespace lanewise
