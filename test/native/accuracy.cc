// The greatest error of each elementary function, in units in the last place, against the C library in a
// wider type. Usage: accuracy [SAMPLES]. With `all` for SAMPLES, the one-argument functions of floats get
// every input.

#include <bit>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "formula/math/angles.h"
#include "formula/math/arcs.h"
#include "formula/math/hyperbolic.h"

namespace lanewise {
namespace {

std::mt19937_64 random_word(1);
uint64_t samples = 100'000;
bool is_exhaustive = false;
bool has_failed = false;

double uniform(double low, double high) {
  return low + (high - low) * static_cast<double>(random_word() >> 11) * 0x1p-53;
}

// Any bits, or one of the hard places.
template <class F>
F random_argument() {
  const auto any = std::bit_cast<F>(Uint<sizeof(F)>(random_word()));
  const double nudge = std::ldexp(uniform(-1, 1), -static_cast<int>(random_word() % 54));
  const double sign = random_word() % 2 ? 1 : -1;
  switch (random_word() % 8) {
    case 0: return any;
    case 1: return F(nudge);
    case 2: return F(sign + nudge);
    case 3: return F(sign * M_PI_2 * std::round(std::exp2(uniform(0, 24))));
    case 4: return F(sign * (sizeof(F) == 4 ? uniform(85, 105) : uniform(700, 750)));
    case 5: return std::bit_cast<F>(Uint<sizeof(F)>(random_word() & low_bits(kFractionBits<F>)));
    case 6: return F(uniform(-1, 1));
    default: return F(uniform(-8, 8));
  }
}

template <class F, class Wide>
double error_of(F got, Wide exact) {
  const auto nearest = static_cast<F>(exact);
  if (std::isnan(nearest) || std::isnan(got)) return std::isnan(nearest) == std::isnan(got) ? 0 : INFINITY;
  if (std::signbit(got) != std::signbit(nearest)) return INFINITY;
  if (std::isinf(got) || std::isinf(nearest)) return got == nearest ? 0 : INFINITY;
  const F binade = std::bit_cast<F>(std::bit_cast<Uint<sizeof(F)>>(nearest) &
                                    std::bit_cast<Uint<sizeof(F)>>(kInfinity<F>));
  const Wide below = std::abs(exact) < binade ? binade / 2 : binade;
  const Wide unit =
      std::max<Wide>(below * std::numeric_limits<F>::epsilon(), std::numeric_limits<F>::denorm_min());
  return static_cast<double>(std::abs(got - exact) / unit);
}

// `second(x)` chooses a second argument, which a function of one ignores.
template <class F>
double worst_error(auto ours, auto theirs, auto second, bool takes_every_input) {
  using Wide = std::conditional_t<sizeof(F) == 4, double, long double>;
  double worst = 0;
  for (uint64_t first = 0; first < (takes_every_input ? uint64_t{1} << 32 : samples);
       first += kLanes<sizeof(F)>) {
    Lanes<F> x{};
    Lanes<F> y{};
    for (size_t i = 0; i < kLanes<sizeof(F)>; ++i) {
      x[i] =
          takes_every_input ? std::bit_cast<float>(static_cast<uint32_t>(first + i)) : random_argument<F>();
      y[i] = second(F{x[i]});
    }
    const Lanes<F> got = ours(x, y);
    for (size_t i = 0; i < kLanes<sizeof(F)>; ++i)
      worst = std::max(worst, error_of<F>(got[i], theirs(Wide{x[i]}, Wide{y[i]})));
  }
  return worst;
}

void check(const char* name, auto ours, auto theirs, auto second, bool is_unary = false) {
  const double errors[] = {worst_error<float>(ours, theirs, second, is_unary && is_exhaustive),
                           worst_error<double>(ours, theirs, second, false)};
  std::printf("%s %.2f %.2f\n", name, errors[0], errors[1]);
  std::fflush(stdout);
  has_failed |= errors[0] > 4 || errors[1] > 4;
}

#define CHECK_UNARY(name, ours)                                                            \
  check(                                                                                   \
      #name, [](auto x, auto) { return ours; }, [](auto x, auto) { return std::name(x); }, \
      [](auto x) { return x; }, true)

void check_all() {
  CHECK_UNARY(exp, exponential(x));
  CHECK_UNARY(expm1, exponential_less_one(x));
  CHECK_UNARY(log, logarithm(x));
  CHECK_UNARY(log1p, logarithm_of_one_more(x));
  CHECK_UNARY(log2, binary_logarithm(x));
  CHECK_UNARY(log10, decimal_logarithm(x));
  CHECK_UNARY(sin, sine(x));
  CHECK_UNARY(cos, cosine(x));
  CHECK_UNARY(tan, tangent(x));
  CHECK_UNARY(tanh, hyperbolic_tangent(x));
  CHECK_UNARY(sinh, hyperbolic_sine(x));
  CHECK_UNARY(cosh, hyperbolic_cosine(x));
  CHECK_UNARY(asinh, area_sine(x));
  CHECK_UNARY(acosh, area_cosine(x));
  CHECK_UNARY(atanh, area_tangent(x));
  CHECK_UNARY(cbrt, cube_root(x));
  CHECK_UNARY(asin, arcsine(x));
  CHECK_UNARY(acos, arccosine(x));
  CHECK_UNARY(atan, arctangent(x, all<decltype(x)>(1)));
  const auto near_or_any = []<class F>(F x) {
    return random_word() % 2 ? F(x * uniform(-3, 3)) : random_argument<F>();
  };
  check(
      "atan2", [](auto y, auto x) { return arctangent(y, x); },
      [](auto y, auto x) { return std::atan2(y, x); }, near_or_any);
  check(
      "hypot", [](auto x, auto y) { return hypotenuse(x, y); },
      [](auto x, auto y) { return std::hypot(x, y); }, near_or_any);
  // Unlike C, JavaScript has NaN for 1 ** NaN and 1 ** Infinity.
  check(
      "pow", [](auto x, auto y) { return power(x, y); },
      [](auto x, auto y) {
        return y == 0 ? 1 : std::abs(x) == 1 && !std::isfinite(y) ? NAN : std::pow(x, y);
      },
      []<class F>(F x) {
        const double spanning = uniform(-1.05, 1) * (sizeof(F) == 4 ? 100 : 720) / std::log(std::abs(x));
        return random_word() % 4 == 0 ? random_argument<F>() : F(x < 0 ? std::round(spanning) : spanning);
      });
}

}  // namespace
}  // namespace lanewise

int main(int count, char** arguments) {
  using namespace lanewise;
  is_exhaustive = count > 1 && std::string(arguments[1]) == "all";
  if (count > 1) samples = is_exhaustive ? 50'000'000 : std::strtoull(arguments[1], nullptr, 10);
  check_all();
  return has_failed;
}
