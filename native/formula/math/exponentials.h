// exp and its kin. Each writes x as n ln 2 + r, with |r| at most ln 2 / 2, so that exp(x) = 2^n (1 +
// expm1(r)).
#pragma once

#include "formula/math/reals.h"

namespace lanewise {
namespace {

constexpr double kLog2OfE = 0x1.71547652b82fep0;

template <class V>
struct Exponential {
  using F = Lane<V>;
  using C = Coefficients<F>;
  // Beyond this, exp is 0 or infinite.
  static constexpr double kLimit = sizeof(F) == 4 ? 105 : 750;

  V n;
  V fraction;  // expm1(r)

  LANEWISE_INLINE explicit Exponential(V x) : n(x * F(kLog2OfE) + kRounder<F> - kRounder<F>) {
    const V r = x - n * C::kLn2[0] - n * C::kLn2[1];
    fraction = r + r * r * polynomial(r, C::kExp);
  }

  // Of `x + small`, with no rounding of that sum.
  LANEWISE_INLINE Exponential(V x, V small) : n((x + small) * F(kLog2OfE) + kRounder<F> - kRounder<F>) {
    const V high = x - n * C::kLn2[0];
    const V low = small - n * C::kLn2[1];
    const V r = high + low;
    fraction = high + (low + r * r * polynomial(r, C::kExp));
  }

  // 2^n comes as two factors, since by itself it may be no normal number.
  LANEWISE_INLINE V value() const {
    const V half = n * F(0.5) + kRounder<F> - kRounder<F>;
    return (1 + fraction) * power_of_two(half) * power_of_two(n - half);
  }
};

// Within 0.99 and 1.07 ULP.
template <class V>
LANEWISE_INLINE V exponential(V x) {
  return Exponential<V>(at_least(at_most(x, Exponential<V>::kLimit), -Exponential<V>::kLimit)).value();
}

// 2^n fraction + (2^n - 1), halved on the way so that the largest n fits. Within 1.67 and 2.53 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V exponential_less_one(V x) {
  const Exponential<V> e(at_least(at_most(x, sizeof(F) == 4 ? 89 : 710), -40));
  const V half = power_of_two(e.n - 1);
  return absolute(x) < F(0x1p-60) ? x : (half * e.fraction + (half - F(0.5))) * 2;
}

}  // namespace
}  // namespace lanewise
