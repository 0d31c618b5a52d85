// The stages that reduce values instead of storing them.
//
// Each has a ring of partial results, and item i of a run goes to entry i % period of it. At the run's end
// the entries are folded in a fixed order. Neither the width of a vector nor the threads have any say, so a
// sum has the same bits everywhere.
#pragma once

#include "formula/numbers.h"
#include "formula/stage.h"

namespace lanewise {
namespace {

// A rule has a State of one vector for each of its rings.
template <class T, Operation kOperation>
struct Plain {
  static constexpr size_t W = sizeof(T);
  struct State {
    Vec rings[1];
  };

  static State neutral() {
    constexpr bool kIsLeast = kOperation == Operation::kLeast;
    if constexpr (kOperation == Operation::kSum) return {Vec{}};
    if constexpr (std::is_integral_v<T>) return {splat_word(kIsLeast ? ~kTopBits<W> : kTopBits<W>)};
    return {splat_float<W>(kIsLeast ? __builtin_inf() : -__builtin_inf())};
  }

  static State absorb(State a, Vec values, Vec counts, Vec /* positions */) {
    return combine(a, {(counts & values) | (~counts & neutral().rings[0])});
  }

  static State combine(State a, State b) {
    if constexpr (kOperation == Operation::kLeast) return {minimum<T>(a.rings[0], b.rings[0])};
    if constexpr (kOperation == Operation::kGreatest) return {maximum<T>(a.rings[0], b.rings[0])};
    return {std::is_integral_v<T> ? add<W>(a.rings[0], b.rings[0])
                                  : bits_of(as<Float<W>>(a.rings[0]) + as<Float<W>>(b.rings[0]))};
  }
};

// Keeps the greatest rank, which is a signed integer, and where that first came.
template <class T, Operation kOperation>
struct First {
  static constexpr size_t W = sizeof(T);
  struct State {
    Vec rings[2];
  };

  static State neutral() { return {splat_word(kTopBits<W>), Vec{}}; }

  static Vec rank_of(Vec v) {
    if constexpr (std::is_integral_v<T>) return kOperation == Operation::kFirstLeast ? ~v : v;
    const Vec sign = spread_top_bit<W>(kOperation == Operation::kFirstLeast ? ~v : v);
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

template <class Rule>
class Rings {
  using State = typename Rule::State;
  static constexpr size_t W = Rule::W;

 public:
  static constexpr size_t kCount = sizeof(State) / sizeof(Vec);

  explicit Rings(const Place* first) {
    for (size_t i = 0; i < kCount; ++i) rings_[i] = first[i].at;
  }

  LANEWISE_INLINE State get(size_t entry) const {
    State state;
    for (size_t i = 0; i < kCount; ++i) state.rings[i] = load(rings_[i] + entry * W);
    return state;
  }

  LANEWISE_INLINE void put(size_t entry, State state) const {
    for (size_t i = 0; i < kCount; ++i) store(rings_[i] + entry * W, state.rings[i]);
  }

  static void clear(const Place* first, size_t entries) {
    const Rings rings(first);
    for (size_t entry = 0; entry < entries; entry += kLanes<W>) rings.put(entry, Rule::neutral());
  }

  // The upper half of the groups goes onto the lower, until one is left.
  [[gnu::flatten]] static void fold(const Place* first, size_t groups, size_t components) {
    const Rings rings(first);
    for (; groups > 1; groups -= groups / 2) {
      const size_t moved = groups / 2 * components;
      const size_t upper = groups * components - moved;
      for (size_t entry = 0; entry < moved; entry += kLanes<W>) {
        const State lower = rings.get(entry);
        State folded = Rule::combine(lower, rings.get(upper + entry));
        const auto is_moved = less_signed<W>(lane_numbers<W>(), splat<W>(lesser(moved - entry, kLanes<W>)));
        for (size_t i = 0; i < kCount; ++i)
          folded.rings[i] = pick<W>(is_moved, folded.rings[i], lower.rings[i]);
        rings.put(entry, folded);
      }
    }
  }

 private:
  uint8_t* rings_[kCount];
};

// As a step's offset, this says that its mask is all ones.
constexpr size_t kAllCount = 1;

template <size_t L, class Rule>
LANEWISE_INLINE void absorb_stride(const Step& step, const Frame& frame, const Accumulator& v) {
  constexpr size_t W = Rule::W;
  const Rings<Rule> rings(step.operands[0]);
  const uint8_t* counts = step.operands[1]->at;
  const size_t phase = frame.phase;
  const Vec first = splat<W>(frame.position);
  const auto absorb = [&](auto counts_at) {
    for_each_of<L, W>([&](size_t i) {
      const Vec items = from_lanes<W>([&](size_t lane) { return i * kLanes<W> + lane; });
      const size_t entry = phase + i * kLanes<W>;
      rings.put(entry, Rule::absorb(rings.get(entry), v[i], counts_at(i, items), add<W>(first, items)));
    });
  };
  const auto mask_at = [&](size_t i, Vec) { return load(counts + i * kVectorBytes); };
  if (frame.count == kStrideItems<L>)
    return step.offset == kAllCount ? absorb([](size_t, Vec) { return ~Vec{}; }) : absorb(mask_at);
  absorb([&, count = splat<W>(frame.count)](size_t i, Vec items) {
    return pick<W>(less_signed<W>(items, count), mask_at(i, items), Vec{});
  });
}

template <size_t L, class Rule>
constexpr Stage kAbsorb =
    stage_of([](const Step& step, Frame& frame, Accumulator& v) { absorb_stride<L, Rule>(step, frame, v); });

// The lanes of a float32 fill two vectors of the ring.
template <size_t L>
constexpr Stage kAbsorbWidened = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  uint8_t* ring = step.operands[0]->at + 8 * frame.phase;
  const auto absorb = [&](auto values_at) {
    for_each_of<L, 4>([&](size_t i) {
      const Vec values = values_at(i);
      const auto add_to = [](uint8_t* sums, Vec wide) {
        store(sums, bits_of(as<double>(load(sums)) + as<double>(wide)));
      };
      add_to(ring + 2 * i * kVectorBytes, promote<float, double, 0>(values));
      add_to(ring + (2 * i + 1) * kVectorBytes, promote<float, double, 1>(values));
    });
  };
  if (frame.count == kStrideItems<L>) return absorb([&](size_t i) { return v[i]; });
  absorb([&, count = frame.count](size_t i) {
    return pick<4>(less_signed<4>(lane_numbers<4>(), splat<4>(count - i * kLanes<4>)), v[i], Vec{});
  });
});

// In one long column, a stride matters to an extreme only if it may beat the best value so far. Few do, so
// most cost one comparison for each vector.
template <size_t L, class T, bool kIsLeast>
LANEWISE_INLINE bool may_beat_best(const Step& step, Frame& frame, const Accumulator& v) {
  constexpr size_t W = sizeof(T);
  const auto is_better = [](auto a, auto b) { return kIsLeast ? a < b : a > b; };
  // A tie goes the long way too, since it may be a zero of the other sign.
  const auto best = as<T>(frame.best);
  auto all_lose = is_better(best, as<T>(v[0]));
  for_each_of<L, W>([&](size_t i) { all_lose &= is_better(best, as<T>(v[i])); });
  if (frame.position != 0 && !any_lane<W>(equal<W>(bits_of(all_lose), Vec{}))) return false;

  const Vec worst = Plain < T, kIsLeast ? Operation::kLeast : Operation::kGreatest > ::neutral().rings[0];
  auto leaders = as<T>(frame.position == 0 ? worst : frame.best);
  if (frame.count == kStrideItems<L>) {
    for_each_of<L, W>([&](size_t i) {
      const auto counted = as<T>(pick_bits(load(step.operands[1]->at + i * kVectorBytes), v[i], worst));
      leaders = is_better(counted, leaders) ? counted : leaders;
    });
  }
  for (size_t distance = kLanes<W> / 2; distance > 0; distance /= 2) {
    const auto others = as<T>(permute<W>(bits_of(leaders), lane_numbers<W>() ^ splat<W>(distance)));
    leaders = is_better(others, leaders) ? others : leaders;
  }
  frame.best = bits_of(leaders);
  return true;
}

template <size_t L, class T, bool kIsLeast, class Rule>
constexpr Stage kAbsorbIfBetter = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  if (may_beat_best<L, T, kIsLeast>(step, frame, v)) absorb_stride<L, Rule>(step, frame, v);
});

struct Ending {
  Stage stage = nullptr;
  size_t lane_bytes = 0;
  size_t rings = 0;
  void (*clear)(const Place*, size_t entries) = nullptr;
  void (*fold)(const Place*, size_t groups, size_t components) = nullptr;
};

template <size_t L, class Rule>
Ending ending_of(Stage stage = kAbsorb<L, Rule>) {
  return {stage, Rule::W, Rings<Rule>::kCount, Rings<Rule>::clear, Rings<Rule>::fold};
}

template <size_t L, class T, bool kIsLeast, class Rule>
Ending extreme_of(bool is_one_long_column) {
  return ending_of<L, Rule>(is_one_long_column ? kAbsorbIfBetter<L, T, kIsLeast, Rule> : kAbsorb<L, Rule>);
}

template <size_t L, class T>
Ending ending_for(Operation operation, bool is_one_long_column) {
  if constexpr (sizeof(T) <= L) {
    switch (operation) {
      using enum Operation;
      case kSum: return ending_of<L, Plain<T, kSum>>();
      case kLeast: return extreme_of<L, T, true, Plain<T, kLeast>>(is_one_long_column);
      case kGreatest: return extreme_of<L, T, false, Plain<T, kGreatest>>(is_one_long_column);
      case kFirstLeast: return extreme_of<L, T, true, First<T, kFirstLeast>>(is_one_long_column);
      default: return extreme_of<L, T, false, First<T, kFirstGreatest>>(is_one_long_column);
    }
  }
  return {};
}

// A stride stops at the end of a ring, and most rings have 128 entries. Where that would cut every stride of
// 4-byte lanes short, a reduction runs as if it had 8-byte ones.
constexpr size_t kNarrowestReduction = kStrideItems<4> <= 128 ? 4 : 8;

// Its stage is null if there is no such ending.
template <size_t L>
Ending ending_for(Operation operation, ElementType type, bool is_one_long_column) {
  if constexpr (L < kNarrowestReduction) return {};
  if (operation == Operation::kWideSum)
    return ending_of<L, Plain<double, Operation::kSum>>(kAbsorbWidened<L>);
  switch (type) {
    using enum ElementType;
    case kInt32: return ending_for<L, int32_t>(operation, is_one_long_column);
    case kInt64: return ending_for<L, int64_t>(operation, is_one_long_column);
    case kFloat32: return ending_for<L, float>(operation, is_one_long_column);
    case kFloat64: return ending_for<L, double>(operation, is_one_long_column);
    default: return {};
  }
}

constexpr size_t kMaxRings = 2;

// The rings of one piece of a reduction. The linker fills in their endings.
struct Reduction {
  size_t ring_count = 0;
  size_t period = 0;
  bool is_one_long_column = false;
  Place rings[kMaxRings] = {};
  Ending endings[kMaxRings] = {};  // An ending of two rings stands at the first.

  // A stride that starts at the last entry stays within this.
  size_t ring_bytes() const {
    return divide_up(8 * period + 2 * kSlotBytes, kCacheLineBytes) * kCacheLineBytes;
  }
};

}  // namespace
}  // namespace lanewise
