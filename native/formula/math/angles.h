// sin, cos and tan. Each writes x as k π/2 + r, with |r| at most π/4.
#pragma once

#include "formula/math/reals.h"

namespace lanewise {
namespace {

template <class V>
struct Angle {
  V r;
  Bits<V> quarters;  // The low two bits are those of k.
};

constexpr double kHugeAngle = 0x1p20;

// Payne and Hanek's way: x is an integer times 2^exponent, so only 192 bits of 2/π bear on the last turn.
inline double reduce_huge_angle(double x, uint64_t& quarters) {
  __extension__ using Wide = unsigned __int128;
  __extension__ using SignedWide = __int128;
  const auto word = __builtin_bit_cast(uint64_t, x);
  const uint64_t integer = (word & low_bits(52)) | uint64_t{1} << 52;
  const size_t skipped = (word >> 52 & 0x7ff) - 1075 + 62;
  const auto window = [&](size_t i) -> uint64_t {
    return (Wide{kTwoOverPiBits[skipped / 64 + i]} << 64 | kTwoOverPiBits[skipped / 64 + i + 1]) >>
           (64 - skipped % 64);
  };
  // Two bits of quarter turns, and 126 of their fraction.
  const Wide turns =
      (Wide{integer * window(0)} << 64) + Wide{integer} * window(1) + (Wide{integer} * window(2) >> 64);
  const auto fraction = static_cast<SignedWide>(turns << 2);
  quarters = static_cast<uint64_t>(turns >> 126) + (fraction < 0);

  // Sixteen bits at a time, smallest first, so that each product is exact.
  const auto size = static_cast<Wide>(fraction < 0 ? -(fraction + 1) : fraction);
  double r = 0;
  for (size_t bit = 0; bit < 128; bit += 16) {
    const double part = static_cast<double>(static_cast<uint16_t>(size >> bit)) *
                        static_cast<double>(Wide{1} << bit) * 0x1p-128;
    r = r + part * (kHalfPi[1] + kHalfPi[2]) + part * kHalfPi[0];
  }
  if (x < 0) quarters = -quarters;
  return (fraction < 0) != (x < 0) ? -r : r;
}

[[gnu::noinline]] inline void reduce_huge_angles(Doubles x, Angle<Doubles>& angle) {
  for (size_t lane = 0; lane < kLanes<8>; ++lane) {
    if (!__builtin_isfinite(x[lane]) || __builtin_fabs(x[lane]) < kHugeAngle) continue;
    uint64_t quarters = 0;
    angle.r[lane] = reduce_huge_angle(x[lane], quarters);
    angle.quarters[lane] = quarters;
  }
}

// Cody and Waite's way: π/2 comes in parts so short that the first two differences are exact.
LANEWISE_INLINE Angle<Doubles> reduce_angle(Doubles x) {
  const Doubles rounded = x * 0x1.45f306dc9c883p-1 + kRounder<double>;
  const Doubles k = rounded - kRounder<double>;
  const Angle<Doubles> angle{x - k * kHalfPi[0] - k * kHalfPi[1] - k * kHalfPi[2] - k * kHalfPi[3],
                             bits(rounded)};
  if (!any_lane<8>(
          compare_floats<8, Relation::kLessOrEqual>(splat_float<8>(kHugeAngle), bits_of(absolute(x)))))
    return angle;
  Angle<Doubles> mended = angle;
  reduce_huge_angles(x, mended);
  return mended;
}

LANEWISE_INLINE Angle<Lanes<float>> reduce_angle(Lanes<float> x) {
  const auto low = reduce_angle(as<double>(promote<float, double, 0>(bits_of(x))));
  const auto high = reduce_angle(as<double>(promote<float, double, 1>(bits_of(x))));
  return {as<float>(demote<float>(bits_of(low.r), bits_of(high.r))),
          as<uint32_t>(narrow<4>(bits_of(low.quarters), bits_of(high.quarters)))};
}

// The sum would lose the sign of zero.
template <class V>
LANEWISE_INLINE V sine_near_zero(V r) {
  const V square = r * r;
  return real<V>(bits(r + r * square * polynomial(square, Coefficients<Lane<V>>::kSin)) | sign_of(r));
}

template <class V>
LANEWISE_INLINE V cosine_near_zero(V r) {
  return 1 + r * r * polynomial(r * r, Coefficients<Lane<V>>::kCos);
}

// Bit `bit` of the quarter turns, as a sign.
template <class V>
LANEWISE_INLINE Bits<V> sign_from(Bits<V> quarters, int bit) {
  return sign_of(real<V>(quarters << (8 * sizeof(Lane<V>) - 1 - bit)));
}

template <class V>
LANEWISE_INLINE V sine_of(V r, Bits<V> quarters) {
  return flipped((quarters & 1) == 0 ? sine_near_zero(r) : cosine_near_zero(r), sign_from<V>(quarters, 1));
}

// Within 1.72 and 1.73 ULP.
template <class V>
LANEWISE_INLINE V sine(V x) {
  const auto [r, quarters] = reduce_angle(x);
  return sine_of(r, quarters);
}

// Within 1.73 and 1.71 ULP.
template <class V>
LANEWISE_INLINE V cosine(V x) {
  const auto [r, quarters] = reduce_angle(x);
  return sine_of(r, quarters + 1);
}

// r + (sin r - r cos r) / cos r, whose first term has no error. Within 2.86 and 2.67 ULP.
template <class V>
LANEWISE_INLINE V tangent(V x) {
  using C = Coefficients<Lane<V>>;
  const auto [r, quarters] = reduce_angle(x);
  const V square = r * r;
  const V of_cosine = polynomial(square, C::kCos);
  const V excess = r * square * (polynomial(square, C::kSin) - of_cosine) / (1 + square * of_cosine);
  return (quarters & 1) == 0 ? r + excess : -1 / (r + excess);
}

}  // namespace
}  // namespace lanewise
