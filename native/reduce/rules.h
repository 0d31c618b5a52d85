// How a reduction joins its values, NaNs and ties included. A rule's `State` has a vector for each of its
// rings.
#pragma once

#include "isa/numbers.h"

namespace lanewise {
namespace {

// Gives `visit(T{})` for the four types that lanes have, and an empty result for any other.
template <class Result>
Result with_lane(ElementType type, auto visit) {
  switch (type) {
    case ElementType::kInt32: return visit(int32_t{});
    case ElementType::kInt64: return visit(int64_t{});
    case ElementType::kFloat32: return visit(float{});
    case ElementType::kFloat64: return visit(double{});
    default: return Result();
  }
}

template <class T>
constexpr ElementType kTypeOfLane =
    std::is_integral_v<T> ? (sizeof(T) == 4 ? ElementType::kInt32 : ElementType::kInt64)
                          : (sizeof(T) == 4 ? ElementType::kFloat32 : ElementType::kFloat64);

// A sum or an extreme.
template <class T, Ending kKept>
struct Plain {
  using Value = T;
  using Lane = T;
  static constexpr Ending kEnding = kKept;
  static constexpr size_t W = sizeof(T);
  struct State {
    Vec rings[1];
  };

  static State neutral() {
    constexpr bool kIsLeast = kKept == Ending::kLeast;
    if constexpr (kKept == Ending::kSum) return {Vec{}};
    if constexpr (std::is_integral_v<T>) return {splat_word(kIsLeast ? ~kTopBits<W> : kTopBits<W>)};
    return {splat_float<W>(kIsLeast ? __builtin_inf() : -__builtin_inf())};
  }

  static State absorb(State a, Vec values, Vec counts, Vec /* positions */) {
    return combine(a, {(counts & values) | (~counts & neutral().rings[0])});
  }

  static State combine(State a, State b) {
    if constexpr (kKept == Ending::kLeast) return {minimum<T>(a.rings[0], b.rings[0])};
    if constexpr (kKept == Ending::kGreatest) return {maximum<T>(a.rings[0], b.rings[0])};
    return {std::is_integral_v<T> ? add<W>(a.rings[0], b.rings[0])
                                  : bits_of(as<Float<W>>(a.rings[0]) + as<Float<W>>(b.rings[0]))};
  }
};

// The position of an extreme. Each value gets a rank, a signed integer that is greatest for NaN and equal for
// the two zeros. The rule keeps the greatest rank, and the position at which that rank first came.
template <class T, Ending kKept>
struct First {
  static constexpr size_t W = sizeof(T);
  using Value = T;
  using Lane = Int<W>;
  static constexpr Ending kEnding = kKept;
  struct State {
    Vec rings[2];
  };

  static State neutral() { return {splat_word(kTopBits<W>), Vec{}}; }

  static Vec rank_of(Vec v) {
    if constexpr (std::is_integral_v<T>) return kKept == Ending::kFirstLeast ? ~v : v;
    const Vec sign = spread_top_bit<W>(kKept == Ending::kFirstLeast ? ~v : v);
    return pick<W>(compare_floats<W, Relation::kEqual>(v, v), subtract<W>(magnitude<W>(v) ^ sign, sign),
                   ~splat_word(kTopBits<W>));
  }

  static State either(Flags<W> takes_b, State a, State b) {
    return {pick<W>(takes_b, b.rings[0], a.rings[0]), pick<W>(takes_b, b.rings[1], a.rings[1])};
  }

  static State absorb(State a, Vec values, Vec counts, Vec positions) {
    const Vec ranks = (counts & rank_of(values)) | (~counts & neutral().rings[0]);
    return either(less_signed<W>(a.rings[0], ranks), a, {ranks, positions});
  }

  static State combine(State a, State b) {
    const Flags<W> is_earlier = equal<W>(a.rings[0], b.rings[0]) & less_signed<W>(b.rings[1], a.rings[1]);
    return either(less_signed<W>(a.rings[0], b.rings[0]) | is_earlier, a, b);
  }
};

// Gives `visit(rule)` for an ending on lanes of `type`, or an empty result if there is no such rule.
template <class Result>
Result with_rule(Ending ending, ElementType type, auto visit) {
  return with_lane<Result>(type, [&]<class T>(T) -> Result {
    switch (ending) {
      using enum Ending;
      case kSum: return visit(Plain<T, kSum>{});
      case kLeast: return visit(Plain<T, kLeast>{});
      case kGreatest: return visit(Plain<T, kGreatest>{});
      case kFirstLeast: return visit(First<T, kFirstLeast>{});
      case kFirstGreatest: return visit(First<T, kFirstGreatest>{});
      default: return Result();
    }
  });
}

}  // namespace
}  // namespace lanewise
