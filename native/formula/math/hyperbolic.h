// The hyperbolic functions, and their inverses.
#pragma once

#include "formula/math/logarithms.h"

namespace lanewise {
namespace {

// exp(|x|) / 2, which is finite a little longer than exp is.
template <class V>
LANEWISE_INLINE V half_exponential(V x) {
  Exponential<V> e(at_most(absolute(x), Exponential<V>::kLimit));
  e.n -= 1;
  return e.value();
}

// Below 1, where the two exponentials would cancel, it is Taylor's series. Within 1.58 and 1.60 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V hyperbolic_sine(V x) {
  static constexpr F kSeries[] = {
      F(1 / 355687428096000.0), F(1 / 1307674368000.0), F(1 / 6227020800.0), F(1 / 39916800.0),
      F(1 / 362880.0),          F(1 / 5040.0),          F(1 / 120.0),        F(1 / 6.0)};
  const V half = half_exponential(x);
  return absolute(x) < 1 ? x + x * (x * x * polynomial(x * x, kSeries))
                         : flipped(half - F(0.25) / half, sign_of(x));
}

// Within 1.39 and 1.44 ULP.
template <class V>
LANEWISE_INLINE V hyperbolic_cosine(V x) {
  const V half = half_exponential(x);
  return half + Lane<V>(0.25) / half;
}

// t / (t + 2), for t = expm1(2|x|). Within 2.45 and 2.65 ULP.
template <class V>
LANEWISE_INLINE V hyperbolic_tangent(V x) {
  const Exponential<V> e(at_most(absolute(x + x), 40));
  const V scale = power_of_two(e.n);
  const V t = scale * e.fraction + (scale - 1);
  return flipped(t / (t + 2), sign_of(x));
}

// log(1 + `excess`), where that sum is about 2 `x`. For a large `x`, whose square may overflow, it is just
// that.
template <class V>
LANEWISE_INLINE V area(V x, V excess) {
  const auto is_large = x > Lane<V>(0x1p28);
  const V sum = is_large ? x : 1 + excess;
  Logarithm<V> parts(sum);
  parts.e += is_large ? all<V>(1) : V{};
  const V lost = is_large ? V{} : (excess - (sum - 1)) / sum;
  return sum == 1 ? excess : with_ends_of_logarithm(sum, parts.natural(lost));
}

// Within 2.08 and 2.03 ULP.
template <class V>
LANEWISE_INLINE V area_sine(V x) {
  return flipped(area(absolute(x), absolute(x) + x * x / (1 + root(1 + x * x))), sign_of(x));
}

// Within 2.29 and 2.56 ULP.
template <class V>
LANEWISE_INLINE V area_cosine(V x) {
  const V t = x - 1;
  return x < 1 ? all<V>(kNaN<Lane<V>>) : area(x, t + root(t * t + (t + t)));
}

// log((1 + x) / (1 - x)) / 2. Within 1.89 and 1.86 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V area_tangent(V x) {
  const V size = absolute(x);
  const V twice = size + size;
  const V excess = size > 1 ? all<V>(kNaN<F>) : twice + twice * size / (1 - size);
  return flipped(F(0.5) * logarithm_of_one_more(excess), sign_of(x));
}

}  // namespace
}  // namespace lanewise
