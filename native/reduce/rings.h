// The partial results of a reduction.
//
// Item i of a run goes to entry i % period of a ring. At the run's end the entries are folded in a fixed
// order, and the runs are then joined in pairs. Neither the width of a vector nor the threads have any say,
// so a sum has the same bits everywhere.
#pragma once

#include "contract/elements.h"
#include "contract/plan.h"
#include "reduce/rules.h"

namespace lanewise {
namespace {

// Joins `count` entries at `from` to those at `to`. That repeats for `rows` rows, which start `pitch` apart.
struct Merge {
  size_t to;
  size_t from;
  size_t count;
  size_t rows = 1;
  size_t pitch = 0;
};

template <class Rule>
class RingsOf {
  using State = typename Rule::State;
  static constexpr size_t W = Rule::W;

 public:
  static constexpr size_t kCount = sizeof(State) / sizeof(Vec);

  explicit RingsOf(uint8_t* const* first) {
    for (size_t i = 0; i < kCount; ++i) rings_[i] = first[i];
  }

  LANEWISE_INLINE State get(size_t entry) const {
    State state;
    for (size_t i = 0; i < kCount; ++i) state.rings[i] = load(rings_[i] + entry * W);
    return state;
  }

  LANEWISE_INLINE void put(size_t entry, State state) const {
    for (size_t i = 0; i < kCount; ++i) store(rings_[i] + entry * W, state.rings[i]);
  }

  static void clear(uint8_t* const* first, size_t start, size_t count) {
    const RingsOf rings(first);
    for (size_t entry = 0; entry < count; entry += kLanes<W>) rings.put(start + entry, Rule::neutral());
  }

  [[gnu::flatten]] static void merge(uint8_t* const* first, const Merge& merge) {
    const RingsOf rings(first);
    const auto [to, from, count, rows, pitch] = merge;
    const size_t whole = (count - 1) / kLanes<W> * kLanes<W>;
    const auto is_merged = less_signed<W>(lane_numbers<W>(), splat<W>(count - whole));
    for (size_t row = 0, start = 0; row < rows; ++row, start += pitch) {
      for (size_t at = start; at < start + whole; at += kLanes<W>)
        rings.put(to + at, Rule::combine(rings.get(to + at), rings.get(from + at)));
      const State kept = rings.get(to + start + whole);
      State last = Rule::combine(kept, rings.get(from + start + whole));
      for (size_t i = 0; i < kCount; ++i) last.rings[i] = pick<W>(is_merged, last.rings[i], kept.rings[i]);
      rings.put(to + start + whole, last);
    }
  }

  // Folds rows of no more entries than a vector has lanes, and leaves row i's result in entry i. Each step
  // halves the rows of two vectors, and packs them into one.
  [[gnu::flatten]] static void fold_short(uint8_t* const* first, size_t length, size_t rows, size_t pitch) {
    const RingsOf rings(first);
    constexpr size_t kSteps = lowest_one(kLanes<W>);
    Vec lowers[kSteps + 1];
    Vec uppers[kSteps + 1];
    Flags<W> have_upper[kSteps + 1];
    LANEWISE_UNROLL
    for (size_t step = 0; step < kSteps; ++step, length -= length / 2) {
      const Vec within = lane_numbers<W>() & splat<W>((kLanes<W> >> (step + 1)) - 1);
      lowers[step] = subtract<W>(add<W>(lane_numbers<W>(), lane_numbers<W>()), within);
      uppers[step] = add<W>(lowers[step], splat<W>(length - length / 2));
      have_upper[step] = less_signed<W>(within, splat<W>(length / 2));
    }
    const auto folded = [&]<size_t kStep>(auto& self, size_t row) -> State {
      if constexpr (kStep == 0) {
        return rings.get(lesser(row, rows - 1) * pitch);
      } else {
        const State a = self.template operator()<kStep - 1>(self, row);
        const State b = self.template operator()<kStep - 1>(self, row + (1 << (kStep - 1)));
        State lower;
        State upper = Rule::neutral();
        for (size_t i = 0; i < kCount; ++i) {
          lower.rings[i] = permute2<W>(a.rings[i], b.rings[i], lowers[kStep - 1]);
          upper.rings[i] = pick<W>(have_upper[kStep - 1],
                                   permute2<W>(a.rings[i], b.rings[i], uppers[kStep - 1]), upper.rings[i]);
        }
        return Rule::combine(lower, upper);
      }
    };
    for (size_t row = 0; row < rows; row += kLanes<W>)
      rings.put(row, folded.template operator()<kSteps>(folded, row));
  }

  // The same for rows of any length, whose entries are joined one after another.
  [[gnu::flatten]] static void fold_in_order(uint8_t* const* first, size_t length, size_t rows) {
    const RingsOf rings(first);
    for (size_t row = 0; row < rows; row += kLanes<W>) {
      State state = Rule::neutral();
      for (size_t entry = 0; entry < length; ++entry) {
        State next;
        for (size_t i = 0; i < kCount; ++i)
          next.rings[i] = gather<W>(
              [&](size_t lane) { return first[i] + (lesser(row + lane, rows - 1) * length + entry) * W; });
        state = Rule::combine(state, next);
      }
      rings.put(row, state);
    }
  }

 private:
  uint8_t* rings_[kCount];
};

// A rule, as code that is not compiled for it sees it.
struct Combiner {
  ElementType lane = {};
  size_t rings = 0;  // Zero if there is no rule.
  void (*clear)(uint8_t* const*, size_t start, size_t count) = nullptr;
  void (*merge)(uint8_t* const*, const Merge&) = nullptr;
  void (*fold_short)(uint8_t* const*, size_t length, size_t rows, size_t pitch) = nullptr;
  void (*fold_in_order)(uint8_t* const*, size_t length, size_t rows) = nullptr;
};

constexpr Combiner kNoCombiner;

template <class Rule, class Own = RingsOf<Rule>>
constexpr Combiner kCombiner{kTypeOfLane<typename Rule::Lane>,
                             Own::kCount,
                             Own::clear,
                             Own::merge,
                             Own::fold_short,
                             Own::fold_in_order};

inline const Combiner* combiner_for(Ending ending, ElementType type) {
  if (ending == Ending::kWideSum) ending = Ending::kSum, type = ElementType::kFloat64;
  const auto* found =
      with_rule<const Combiner*>(ending, type, []<class Rule>(Rule) { return &kCombiner<Rule>; });
  return found ? found : &kNoCombiner;
}

// The second ring has the positions of the first's rule, or else may have a sum of its own.
struct Rings {
  uint8_t* data[kMaxRings] = {};
  const Combiner* combiners[kMaxRings] = {&kNoCombiner, &kNoCombiner};

  bool has_positions() const { return combiners[0]->rings == 2; }
  size_t count() const {
    return combiners[0]->rings == 0 ? 0 : has_positions() || combiners[1]->rings ? 2 : 1;
  }
  ElementType lane(size_t ring) const { return combiners[has_positions() ? 0 : ring]->lane; }

  void clear(size_t start, size_t entries) const {
    for (size_t i = 0; i < count(); i += combiners[i]->rings) combiners[i]->clear(data + i, start, entries);
  }

  void merge(const Merge& merge) const {
    for (size_t i = 0; i < count(); i += combiners[i]->rings) combiners[i]->merge(data + i, merge);
  }

  // The upper half of the groups goes onto the lower, until one group is left: five groups become three, then
  // two.
  void fold(size_t groups, size_t group_entries) const {
    for (; groups > 1; groups -= groups / 2)
      merge({0, (groups - groups / 2) * group_entries, groups / 2 * group_entries});
  }

  // The same for the entries of each of some rows. Row i's result ends in entry i.
  void fold_rows(size_t length, size_t rows, size_t pitch) const {
    for (size_t i = 0; i < count(); i += combiners[i]->rings) {
      size_t left = length;
      for (; left * width_of(lane(i)) > kVectorBytes; left -= left / 2)
        combiners[i]->merge(data + i, {0, left - left / 2, left / 2, rows, pitch});
      combiners[i]->fold_short(data + i, left, rows, pitch);
    }
  }

  void fold_rows_in_order(size_t length, size_t rows) const {
    for (size_t i = 0; i < count(); i += combiners[i]->rings)
      combiners[i]->fold_in_order(data + i, length, rows);
  }

  // The entries that `join_runs` needs.
  static size_t room_for(size_t runs, size_t entries) {
    return (lowest_one(round_up_to_power_of_two(runs)) + 1) * round_up(entries);
  }

  static size_t round_up(size_t entries) { return divide_up(entries, 16) * 16; }
};

// Joins runs in pairs, so that the error of a sum grows with the logarithm of their number: runs 0 to 4 give
// (0 + 1) + (2 + (3 + 4)). `fill(run, start)` puts a run's `entries` at `start`.
inline void join_runs(const auto& rings, size_t first, size_t end, size_t start, size_t entries, auto fill) {
  if (end - first == 1) return fill(first, start);
  const size_t middle = first + (end - first) / 2;
  const size_t next = start + Rings::round_up(entries);
  join_runs(rings, first, middle, start, entries, fill);
  join_runs(rings, middle, end, next, entries, fill);
  rings.merge({start, next, entries});
}

}  // namespace
}  // namespace lanewise
