// The inverses of sin, cos and tan, and hypot.
#pragma once

#include "formula/math/reals.h"

namespace lanewise {
namespace {

// `eighths` of a turn, a whole number, plus `angle`.
template <class V>
LANEWISE_INLINE V plus_eighths(V eighths, V angle) {
  using C = Coefficients<Lane<V>>;
  return eighths * C::kQuarterPi[0] + (eighths * C::kQuarterPi[1] + angle);
}

// asin(|x|) if that is at most π/6, and else half of what it lacks of π/2, by asin(√((1 - |x|) / 2)).
template <class V>
struct HalfArc {
  using F = Lane<V>;

  Lanes<Int<sizeof(F)>> is_small;
  V angle;

  LANEWISE_INLINE explicit HalfArc(V x) : is_small(absolute(x) <= F(0.5)) {
    const V square = is_small ? x * x : (1 - absolute(x)) * F(0.5);
    const V s = is_small ? absolute(x) : root(square);
    angle = s + s * square * polynomial(square, Coefficients<F>::kAsin);
  }
};

// Within 2.36 and 2.18 ULP.
template <class V>
LANEWISE_INLINE V arcsine(V x) {
  const auto [is_small, angle] = HalfArc<V>(x);
  return flipped(is_small ? angle : plus_eighths(all<V>(2), -2 * angle), sign_of(x));
}

// Within 1.12 and 1.13 ULP.
template <class V>
LANEWISE_INLINE V arccosine(V x) {
  const auto [is_small, angle] = HalfArc<V>(x);
  return plus_eighths(is_small ? all<V>(2)
                      : x < 0  ? all<V>(4)
                               : V{},
                      flipped(is_small ? -angle : angle + angle, sign_of(x)));
}

// Mirrored into the first eighth of a turn, whose upper part is measured from the diagonal. Within 1.85
// and 1.99 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V arctangent(V y, V x) {
  const auto is_steep = absolute(y) > absolute(x);
  const V rise = absolute(is_steep ? x : y);
  const V run = absolute(is_steep ? y : x);
  const auto is_upper = rise + rise > run;
  // Halving keeps the sum finite, and is exact for all but tiny sides.
  const V scale = run > 1 ? all<V>(0.5) : all<V>(1);
  const V ratio = (is_upper ? (rise - run) * scale : rise) / (is_upper ? rise * scale + run * scale : run);
  // Two zeros lie on the axis, and two infinities on the diagonal.
  const V t = rise == run ? V{} : ratio;
  V eighths = (is_upper | (rise == kInfinity<F>)) ? all<V>(1) : V{};
  V angle = t + t * (t * t) * polynomial(t * t, Coefficients<F>::kAtan);

  const auto mirror = [&](auto is_mirrored, F whole) {
    eighths = is_mirrored ? whole - eighths : eighths;
    angle = is_mirrored ? -angle : angle;
  };
  mirror(is_steep, 2);
  mirror(sign_of(x) != 0, 4);
  return flipped(plus_eighths(eighths, angle), sign_of(y));
}

// Scaled so that no square leaves the range. An infinity wins over a NaN. Within 1.19 and 1.19 ULP.
template <class V, class F = Lane<V>>
LANEWISE_INLINE V hypotenuse(V x, V y) {
  constexpr double kLarge = sizeof(F) == 4 ? 0x1p50 : 0x1p500;
  constexpr double kFactor = sizeof(F) == 4 ? 0x1p90 : 0x1p600;
  const V size = absolute(x) + absolute(y);
  const auto scale_by = [&](double factor) {
    return size > F(kLarge) ? all<V>(1 / factor) : size < F(1 / kLarge) ? all<V>(factor) : all<V>(1);
  };
  const V a = x * scale_by(kFactor);
  const V b = y * scale_by(kFactor);
  const V length = root(a * a + b * b) * scale_by(1 / kFactor);
  const auto has_infinity = (absolute(x) == kInfinity<F>) | (absolute(y) == kInfinity<F>);
  return has_infinity ? all<V>(kInfinity<F>) : length;
}

}  // namespace
}  // namespace lanewise
