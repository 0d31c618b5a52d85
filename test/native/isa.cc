// Every operation of isa/isa.h, against a plain loop over lanes. It is compiled once per tier.

#include "isa/isa.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>

namespace lanewise {
namespace {

std::mt19937_64 random_word(1);
int failures = 0;

// A vector as an array, made and read without any operation under test.
template <class T>
struct Values {
  static constexpr size_t kCount = kVectorBytes / sizeof(T);
  alignas(64) T at[kCount];

  Values(Vec v) { memcpy(at, &v, sizeof v); }
  Values(auto value_of)
    requires std::is_invocable_v<decltype(value_of), size_t>
  {
    for (size_t i = 0; i < kCount; ++i)
      at[i] = static_cast<T>(value_of(i));  // NOLINT(bugprone-signed-char-misuse)
  }
  operator Vec() const { return std::bit_cast<Vec>(at); }
  T operator[](size_t i) const { return at[i]; }
  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(at); }
};

// Any bits, small counts, and the ends of both ranges.
template <size_t W>
Values<Uint<W>> random_lanes() {
  return [](size_t) {
    const uint64_t kinds[] = {random_word(), random_word(), random_word() % (8 * W + 2),
                              random_word() % 3 - 1, (uint64_t{1} << (8 * W - 1)) - random_word() % 2};
    return kinds[random_word() % std::size(kinds)];
  };
}

void expect(bool holds, const char* name, size_t width) {
  if (!holds && failures++ < 20) std::printf("%s is wrong for %zu-byte lanes\n", name, width);
}

template <class T>
void expect_lanes(const char* name, Vec got, auto value_of) {
  const Values<T> wanted(value_of);
  using Bytes = std::array<uint8_t, kVectorBytes>;
  expect(std::bit_cast<Bytes>(got) == std::bit_cast<Bytes>(wanted.at), name, sizeof(T));
}

template <size_t W>
void expect_flags(const char* name, Flags<W> flags, auto holds) {
  expect_lanes<Uint<W>>(name, pick<W>(flags, ~Vec{}, Vec{}), [&](size_t i) { return -uint64_t{holds(i)}; });
}

template <size_t W>
void check_memory() {
  using U = Uint<W>;
  auto a = random_lanes<W>();
  const auto b = random_lanes<W>();
  const auto of_a = [&](size_t i) { return a[i]; };
  expect_lanes<U>("load", load(a.bytes()), of_a);
  expect_lanes<U>("from_lanes", from_lanes<W>(of_a), of_a);
  expect_lanes<U>("lane_of", a, [&](size_t i) { return lane_of<W>(a, i); });
  expect_lanes<U>("splat", splat<W>(a[0]), [&](size_t) { return a[0]; });
  expect_lanes<U>("lane_numbers", lane_numbers<W>(), [](size_t i) { return i; });
  Vec pinned = a;
  pin(pinned);
  expect_lanes<U>("pin", pinned, of_a);

  auto to = b;
  store(to.bytes(), a);
  expect_lanes<U>("store", to, of_a);
  stream(to.bytes(), b);
  finish_streaming();
  expect_lanes<U>("stream", to, [&](size_t i) { return b[i]; });
  const size_t front = random_word() % (kLanes<W> + 1);
  expect_lanes<U>("load_front", load_front(a.bytes(), front * W),
                  [&](size_t i) { return i < front ? a[i] : 0; });
  store_front(to.bytes(), front * W, a);
  expect_lanes<U>("store_front", to, [&](size_t i) { return i < front ? a[i] : b[i]; });

  if constexpr (W >= 4) {
    expect_lanes<U>("gather", gather<W>([&](size_t i) { return a.bytes() + b[i] % kLanes<W> * W; }),
                    [&](size_t i) { return a[b[i] % kLanes<W>]; });
    store_gathered<W>(to.bytes(), false, [&](size_t i) { return a.bytes() + b[i] % kLanes<W> * W; });
    expect_lanes<U>("store_gathered", to, [&](size_t i) { return a[b[i] % kLanes<W>]; });
  }
  const auto check_widened = [&]<size_t kFrom> {
    if constexpr (kFrom < W)
      expect_lanes<U>("load_widened", load_widened<W, kFrom>(a.bytes()),
                      [&](size_t i) { return Values<Uint<kFrom>>(Vec(a))[i]; });
  };
  check_widened.template operator()<1>(), check_widened.template operator()<2>(),
      check_widened.template operator()<4>();
  if constexpr (W > 1)
    expect_lanes<Uint<W / 2>>("narrow", narrow<W / 2>(a, b),
                              [&](size_t i) { return i < kLanes<W> ? a[i] : b[i - kLanes<W>]; });
}

template <size_t W>
void check_flags() {
  using U = Uint<W>;
  const auto a = random_lanes<W>();
  const auto b = random_lanes<W>();
  expect_flags<W>("equal", equal<W>(a, b), [&](size_t i) { return a[i] == b[i]; });
  expect_flags<W>("less_signed", less_signed<W>(a, b), [&](size_t i) { return Int<W>(a[i]) < Int<W>(b[i]); });
  expect_flags<W>("less_unsigned", less_unsigned<W>(a, b), [&](size_t i) { return a[i] < b[i]; });
  expect_flags<W>("has_top_bit", has_top_bit<W>(a), [&](size_t i) { return Int<W>(a[i]) < 0; });
  expect_lanes<U>("spread_top_bit", spread_top_bit<W>(a),
                  [&](size_t i) { return Int<W>(a[i]) >> (8 * W - 1); });
  if constexpr (W >= 4) {
    const Values<Float<W>> x{Vec(a)}, y{Vec(b)};
    expect_flags<W>("compare_floats <", compare_floats<W, Relation::kLess>(a, b),
                    [&](size_t i) { return x[i] < y[i]; });
    expect_flags<W>("compare_floats <=", compare_floats<W, Relation::kLessOrEqual>(a, b),
                    [&](size_t i) { return x[i] <= y[i]; });
    expect_flags<W>("compare_floats ==", compare_floats<W, Relation::kEqual>(a, b),
                    [&](size_t i) { return x[i] == y[i]; });
  }

  const uint64_t word = random_word();
  const size_t vector = random_word() % (64 / kLanes<W>);
  const auto bit_of = [&](size_t i) { return (word >> (vector * kLanes<W> + i) & 1) != 0; };
  expect_flags<W>("flags_from_word", flags_from_word<W>(word, vector), bit_of);
  expect_lanes<U>("pick", pick<W>(flags_from_word<W>(word, vector), a, b),
                  [&](size_t i) { return bit_of(i) ? a[i] : b[i]; });
  expect(word_from_flags<W>([&](size_t i) { return flags_from_word<W>(word, i); }) == word, "word_from_flags",
         W);
  const size_t lane = random_word() % (2 * kLanes<W>);
  expect(any_lane<W>(equal<W>(lane_numbers<W>(), splat<W>(lane))) == (lane < kLanes<W>), "any_lane", W);
}

template <size_t W, Shift kShift>
void check_shifts() {
  const auto a = random_lanes<W>();
  const auto counts = random_lanes<W>();
  const auto shifted = [&](size_t i, uint64_t count) -> uint64_t {
    if (kShift == Shift::kRightSigned) return int64_t{Int<W>(a[i])} >> lesser(count, 63);
    return count >= 8 * W ? 0 : kShift == Shift::kLeft ? uint64_t{a[i]} << count : a[i] >> count;
  };
  const unsigned count = random_word() % (8 * W);
  expect_lanes<Uint<W>>("shift_all", shift_all<W, kShift>(a, count),
                        [&](size_t i) { return shifted(i, count); });
  expect_lanes<Uint<W>>("shift_each", shift_each<W, kShift>(a, counts),
                        [&](size_t i) { return shifted(i, counts[i]); });
}

template <size_t W>
void check_bits() {
  using U = Uint<W>;
  const auto a = random_lanes<W>();
  const auto b = random_lanes<W>();
  const auto c = random_lanes<W>();
  const unsigned count = random_word() % (8 * W);
  expect_lanes<U>("add", add<W>(a, b), [&](size_t i) { return a[i] + b[i]; });
  expect_lanes<U>("subtract", subtract<W>(a, b), [&](size_t i) { return a[i] - b[i]; });
  expect_lanes<U>("pick_bits", pick_bits(a, b, c), [&](size_t i) { return ((b[i] ^ c[i]) & a[i]) ^ c[i]; });
  expect_lanes<U>("popcount", popcount<W>(a), [&](size_t i) { return std::popcount(a[i]); });
  expect_lanes<U>("rotate_all", rotate_all<W>(a, count), [&](size_t i) { return std::rotl(a[i], count); });
  expect_lanes<U>("rotate_each", rotate_each<W>(a, b),
                  [&](size_t i) { return std::rotl(a[i], b[i] % (8 * W)); });
  check_shifts<W, Shift::kLeft>(), check_shifts<W, Shift::kRight>(), check_shifts<W, Shift::kRightSigned>();
  if constexpr (W == 8) {
    expect_lanes<U>("splat_word", splat_word(a[0]), [&](size_t) { return a[0]; });
    expect_lanes<U>("shift_words_left", shift_words_left(a, count), [&](size_t i) { return a[i] << count; });
    expect_lanes<U>("shift_words_right", shift_words_right(a, count),
                    [&](size_t i) { return a[i] >> count; });
  }
}

template <size_t W>
void check_packing() {
  auto a = random_lanes<W>();
  auto to = random_lanes<W>();
  const uint64_t keep = (random_word() % 8 == 0 ? ~uint64_t{0} : random_word()) & low_bits(kLanes<W>);
  const auto rank = [&](size_t i) { return std::popcount(keep & low_bits(i)); };
  expect_lanes<Uint<W>>("load_expanded", load_expanded<W>(a.bytes(), keep, to),
                        [&](size_t i) { return keep >> i & 1 ? a[rank(i)] : to[i]; });
  store_compressed<W>(to.bytes(), keep, a);
  expect_lanes<Uint<W>>("store_compressed", a, [&](size_t i) { return keep >> i & 1 ? to[rank(i)] : a[i]; });
}

template <size_t W>
void check_permutations() {
  using U = Uint<W>;
  auto a = random_lanes<W>();
  const auto b = random_lanes<W>();
  const Values<U> indices([](size_t) { return W == 1 ? random_word() % 128 : random_word(); });
  const size_t bit = random_word() % 7;
  expect_lanes<U>("permute", permute<W>(a, indices), [&](size_t i) { return a[indices[i] % kLanes<W>]; });
  expect_lanes<U>("permute2", permute2<W>(a, b, indices),
                  [&](size_t i) { return (indices[i] / kLanes<W> % 2 ? b : a)[indices[i] % kLanes<W>]; });
  expect_lanes<U>("pick_by_index_bit", pick_by_index_bit<W>(indices, bit, a, b),
                  [&](size_t i) { return indices[i] >> bit & 1 ? a[i] : b[i]; });
  if constexpr (W == 1) {
    expect_lanes<U>("shuffle_cells", shuffle_cells(a, b),
                    [&](size_t i) { return b[i] >= 128 ? 0 : a[(i / 16 * 16 + b[i] % 16) % kVectorBytes]; });
    alignas(16) uint8_t spaced[4][32] = {};
    store_cells(spaced[0], sizeof *spaced, a, bit % 2);
    finish_streaming();
    expect_lanes<U>("store_cells", a, [&](size_t i) { return spaced[i / 16][i % 16]; });
    const uint8_t* const cells[] = {spaced[1], spaced[0], spaced[3], spaced[2]};
    expect_lanes<U>("load_cells", load_cells(cells, 3), [&](size_t i) { return cells[i / 16][3 + i % 16]; });
  }
}

// Any bits, or a small number of quarters.
template <class F>
Values<F> random_floats() {
  const Values<F> any{Vec(random_lanes<sizeof(F)>())};
  return [&](size_t i) {
    return random_word() % 2 ? any[i]
                             : std::ldexp(F(int8_t(random_word())), int(random_word() % 60) / 58 * 20 - 2);
  };
}

template <class F>
void expect_floats(const char* name, Vec got, auto value_of) {
  const Values<F> lanes{got};
  expect_lanes<F>(name, got, [&](size_t i) {
    return std::isnan(lanes[i]) && std::isnan(value_of(i)) ? lanes[i] : value_of(i);
  });
}

template <class F>
void check_floats() {
  constexpr size_t W = sizeof(F);
  const auto a = random_floats<F>();
  const auto b = random_floats<F>();
  expect_floats<F>("as and bits_of", bits_of(as<F>(a) * as<F>(b)), [&](size_t i) { return a[i] * b[i]; });
  expect_floats<F>("splat_float", splat_float<W>(a[0]), [&](size_t) { return a[0]; });
  expect_floats<F>("lesser_floats", lesser_floats<W>(a, b),
                   [&](size_t i) { return a[i] < b[i] ? a[i] : b[i]; });
  expect_floats<F>("greater_floats", greater_floats<W>(a, b),
                   [&](size_t i) { return a[i] > b[i] ? a[i] : b[i]; });
  expect_floats<F>("square_root", square_root<W>(a), [&](size_t i) { return std::sqrt(a[i]); });
  expect_floats<F>("nearest", round_floats<W, Rounding::kNearest>(a),
                   [&](size_t i) { return std::nearbyint(a[i]); });
  expect_floats<F>("floor", round_floats<W, Rounding::kFloor>(a), [&](size_t i) { return std::floor(a[i]); });
  expect_floats<F>("ceil", round_floats<W, Rounding::kCeil>(a), [&](size_t i) { return std::ceil(a[i]); });
  expect_floats<F>("trunc", round_floats<W, Rounding::kTrunc>(a), [&](size_t i) { return std::trunc(a[i]); });
}

float value_of_half(uint32_t bits) {
  const int exponent = bits >> 10 & 31;
  const float fraction = bits & 1023;
  const float size = exponent == 31
                         ? (fraction != 0 ? NAN : INFINITY)
                         : std::ldexp(fraction + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
  return bits >> 15 ? -size : size;
}

float rounded_to_half(float x) {
  const int place = std::isnormal(x) && std::ilogb(x) > -14 ? std::ilogb(x) - 10 : -24;
  return std::abs(x) >= 65520 ? x * INFINITY : std::ldexp(std::nearbyint(std::ldexp(x, -place)), place);
}

void check_conversions() {
  constexpr size_t kHalf = kLanes<8>;
  auto words = random_lanes<8>();
  const Values<int32_t> ints{Vec(random_lanes<4>())};
  const auto floats = random_floats<float>();
  const auto low = random_floats<double>();
  const auto high = random_floats<double>();
  const Values<double> fitting([&](size_t i) { return ints[i] * 0.75; });
  expect_lanes<int32_t>("load_sign_extended", load_sign_extended<1>(words.bytes()),
                        [&](size_t i) { return Values<int8_t>(Vec(words))[i]; });
  expect_lanes<int32_t>("load_sign_extended", load_sign_extended<2>(words.bytes()),
                        [&](size_t i) { return Values<int16_t>(Vec(words))[i]; });
  expect_lanes<float>("convert_lanes", convert_lanes<int32_t, float>(ints),
                      [&](size_t i) { return ints[i]; });
  expect_lanes<int64_t>("promote", promote<int32_t, int64_t, 0>(ints), [&](size_t i) { return ints[i]; });
  expect_lanes<double>("promote", promote<int32_t, double, 1>(ints),
                       [&](size_t i) { return ints[kHalf + i]; });
  expect_floats<double>("promote", promote<float, double, 1>(floats),
                        [&](size_t i) { return floats[kHalf + i]; });
  expect_floats<double>("load_promoted", load_promoted(reinterpret_cast<const uint8_t*>(&floats)),
                        [&](size_t i) { return floats[i]; });
  expect_floats<float>("demote", demote<float>(low, high),
                       [&](size_t i) { return i < kHalf ? low[i] : high[i - kHalf]; });
  expect_lanes<int32_t>("demote", demote<int32_t>(Vec{}, fitting),
                        [&](size_t i) { return i < kHalf ? 0 : fitting[i - kHalf]; });
  expect_lanes<double>("doubles_from_words", doubles_from_words<uint64_t>(words),
                       [&](size_t i) { return words[i]; });
  expect_lanes<double>("doubles_from_words", doubles_from_words<int64_t>(words),
                       [&](size_t i) { return int64_t(words[i]); });

  const Values<uint32_t> halves([](size_t) { return random_word() % 0x10000; });
  expect_floats<float>("floats_from_halves", floats_from_halves(halves),
                       [&](size_t i) { return value_of_half(halves[i]); });
  // Factors a little off a tie, which a product in float32 would round onto it.
  const Values<float> factors([](size_t) { return (float(random_word() % 4001) - 1999.5F) / 255; });
  expect_lanes<int32_t>("nearest_product",
                        convert_lanes<float, int32_t>(nearest_product(factors, splat_float<4>(255))),
                        [&](size_t i) { return std::lrint(double{factors[i]} * 255); });
  const Values<float> near([&](size_t i) {
    return random_word() % 4 ? value_of_half(halves[i]) * (1 + (random_word() % 9) * 0x1p-12F) : floats[i];
  });
  const Values<uint32_t> rounded{halves_from_floats(near)};
  expect_floats<float>("halves_from_floats",
                       Values<float>([&](size_t i) { return value_of_half(rounded[i]); }),
                       [&](size_t i) { return rounded_to_half(near[i]); });
}

template <size_t W>
void check_partitions() {
  using U = Uint<W>;
  const auto a = random_lanes<W>(), b = random_lanes<W>();
  constexpr auto kIndexOf = [](size_t i) { return (3 * i + 1) % (2 * kLanes<W>); };
  expect_lanes<U>("rearrange", rearrange<W, kIndexOf>(a, b),
                  [&](size_t i) { return (kIndexOf(i) < kLanes<W> ? a : b)[kIndexOf(i) % kLanes<W>]; });

  unsigned firsts = 0;
  for (size_t i = 0; i < kLanes<W>; ++i) firsts |= unsigned{Int<W>(a[i]) < 0} << i;
  expect(bits_from_flags<W>(has_top_bit<W>(a)) == firsts, "bits_from_flags", W);
  Values<U> parted{partition_lanes<W>(a, firsts)};
  const auto is_first = [](U lane) { return Int<W>(lane) < 0; };
  expect(std::ranges::is_partitioned(parted.at, is_first) && std::ranges::is_permutation(parted.at, a.at),
         "partition_lanes", W);
}

void check_words() {
  const uint64_t word = random_lanes<8>()[0];
  const uint64_t keep = random_lanes<8>()[0];
  uint64_t packed = 0;
  for (int bit = 63; bit >= 0; --bit) packed = keep >> bit & 1 ? 2 * packed + (word >> bit & 1) : packed;
  expect(compress_bits(word, keep) == packed, "compress_bits", 8);
}

template <size_t W>
void check_width() {
  check_memory<W>(), check_flags<W>(), check_bits<W>(), check_packing<W>(), check_permutations<W>();
}

}  // namespace
}  // namespace lanewise

int main() {
  using namespace lanewise;
  for (int round = 0; round < 2000; ++round) {
    check_width<1>(), check_width<2>(), check_width<4>(), check_width<8>();
    check_partitions<4>(), check_partitions<8>();
    check_floats<float>(), check_floats<double>(), check_conversions(), check_words();
  }
  std::printf("isa: %d failures\n", failures);
  return failures != 0;
}
