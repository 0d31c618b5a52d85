// Puts a program's values into a reduction's rings.
#pragma once

#include "formula/call.h"

namespace lanewise {
namespace {

// Lanes in memory. `counts` is null if all of them count.
struct Values {
  const uint8_t* lanes;
  const uint8_t* counts;
  size_t count;
};

// With kWidens, the values are float32 and the rule's lanes doubles.
template <class Rule, bool kWidens, bool kHasCounts>
class Absorber {
  using State = typename Rule::State;
  using T = typename Rule::Value;
  static constexpr size_t W = Rule::W;
  static constexpr size_t kValueBytes = kWidens ? 4 : W;
  // So many vectors of the ring stay in registers, while so many of its periods pass.
  static constexpr size_t kGroup = 8 / RingsOf<Rule>::kCount;
  static constexpr size_t kPeriods = 4;
  static constexpr bool kIsLeast = Rule::kEnding == Ending::kLeast || Rule::kEnding == Ending::kFirstLeast;
  using Extreme = Plain<T, kIsLeast ? Ending::kLeast : Ending::kGreatest>;

 public:
  // `best` is null, or keeps the extreme of one long column from call to call.
  [[gnu::flatten]] static void absorb(uint8_t* const* rings, Values values, Cursor at, Vec* best) {
    const Absorber absorber{RingsOf<Rule>(rings), values, at.position, at.is_fresh};
    const bool skips = Rule::kEnding != Ending::kSum && best && at.period % (kGroup * kLanes<W>) == 0;
    if (skips && at.position == 0) *best = Extreme::neutral().rings[0];
    for (size_t item = 0; item < values.count; at.phase = 0) {
      const size_t length = lesser(at.period - at.phase, values.count - item);
      size_t periods = 1;
      if (length == at.period && !skips)
        while (periods < kPeriods && item + (periods + 1) * length <= values.count) ++periods;
      if (!skips || length < at.period || absorber.may_beat(*best, item, length))
        absorber.absorb_periods(at.start + at.phase, item, length, periods);
      item += periods * length;
    }
  }

  RingsOf<Rule> rings;
  Values values;
  size_t position;
  bool is_fresh;

 private:
  State state_at(size_t entry) const { return is_fresh ? Rule::neutral() : rings.get(entry); }

  static Vec widened(Vec v) { return kWidens ? promote<float, double, 0>(v) : v; }

  static Vec vector_at(const uint8_t* lanes, size_t item) {
    Vec v = {};
    memcpy(&v, lanes + item * kValueBytes, kLanes<W> * kValueBytes);
    return v;
  }

  Vec counts_of(Vec counts) const {
    if constexpr (kHasCounts) return kWidens ? promote<int32_t, int64_t, 0>(counts) : counts;
    return ~Vec{};
  }

  Vec positions_at(size_t item) const { return add<W>(lane_numbers<W>(), splat<W>(position + item)); }

  template <size_t kVectors>
  void absorb_group(size_t entry, size_t item, size_t length, size_t periods) const {
    State states[kVectors];
    for_each_index<kVectors>(0, [&](size_t i) { states[i] = state_at(entry + i * kLanes<W>); });
    for (size_t period = 0; period < periods; ++period, item += length) {
      const Vec first = positions_at(item);
      for_each_index<kVectors>(0, [&](size_t i) {
        const size_t at = item + i * kLanes<W>;
        look_far_ahead(i * kLanes<W>, at);
        const Vec counts = counts_of(kHasCounts ? vector_at(values.counts, at) : Vec{});
        const Vec lanes = kWidens ? load_promoted(values.lanes + 4 * at) : vector_at(values.lanes, at);
        states[i] = Rule::absorb(states[i], lanes, counts, add<W>(first, splat<W>(i * kLanes<W>)));
      });
    }
    for_each_index<kVectors>(0, [&](size_t i) { rings.put(entry + i * kLanes<W>, states[i]); });
  }

  // Once for each cache line. The order of the loads is none that the CPU foresees.
  void look_far_ahead(size_t within_group, size_t item) const {
    if (within_group * kValueBytes % kCacheLineBytes == 0)
      prefetch(values.lanes + item * kValueBytes + kFarAhead);
  }

  // `periods` times `length` items go to the `length` entries from `entry` on.
  void absorb_periods(size_t entry, size_t item, size_t length, size_t periods) const {
    size_t done = 0;
    for (; done + kGroup * kLanes<W> <= length; done += kGroup * kLanes<W>)
      absorb_group<kGroup>(entry + done, item + done, length, periods);
    for (; done + kLanes<W> <= length; done += kLanes<W>)
      absorb_group<1>(entry + done, item + done, length, periods);
    if (done == length) return;
    const size_t bytes = (length - done) * kValueBytes;
    const auto is_item = less_signed<W>(lane_numbers<W>(), splat<W>(length - done));
    for (size_t at = item + done; periods > 0; --periods, at += length) {
      const Vec counts = counts_of(kHasCounts ? load_front(values.counts + at * kValueBytes, bytes) : Vec{});
      const Vec lanes = widened(load_front(values.lanes + at * kValueBytes, bytes));
      rings.put(entry + done, Rule::absorb(state_at(entry + done), lanes, pick<W>(is_item, counts, Vec{}),
                                           positions_at(at)));
    }
  }

  // In one long column, few values beat the best so far, and the others cost one comparison. A float that
  // ties goes the long way too, since it may be a zero of the other sign.
  bool may_beat(Vec& best, size_t first, size_t length) const {
    const auto is_better = [](auto a, auto b) { return kIsLeast ? a < b : a > b; };
    const Vec worst = Extreme::neutral().rings[0];
    const auto counted = [&](size_t item) {
      const Vec v = vector_at(values.lanes, item);
      return as<T>(kHasCounts ? pick_bits(vector_at(values.counts, item), v, worst) : v);
    };
    auto all_lose = as<Int<W>>(~Vec{});
    for (size_t item = first; item < first + length; item += kGroup * kLanes<W>) {
      for_each_index<kGroup>(0, [&](size_t i) {
        look_far_ahead(i * kLanes<W>, item + i * kLanes<W>);
        const auto v = counted(item + i * kLanes<W>);
        all_lose &= std::is_integral_v<T> ? ~is_better(v, as<T>(best)) : is_better(as<T>(best), v);
      });
    }
    if (!any_lane<W>(equal<W>(bits_of(all_lose), Vec{}))) return false;

    auto leaders = as<T>(best);
    for (size_t item = first; item < first + length; item += kLanes<W>)
      leaders = is_better(counted(item), leaders) ? counted(item) : leaders;
    for (size_t distance = kLanes<W> / 2; distance > 0; distance /= 2) {
      const auto others = as<T>(permute<W>(bits_of(leaders), lane_numbers<W>() ^ splat<W>(distance)));
      leaders = is_better(others, leaders) ? others : leaders;
    }
    best = bits_of(leaders);
    return true;
  }
};

using Absorb = void (*)(uint8_t* const* rings, Values, Cursor, Vec* best);

inline Absorb absorb_for(Ending ending, ElementType type, bool has_counts) {
  const auto of = [=]<class Rule, bool kWidens = false>(Rule, std::bool_constant<kWidens> = {}) {
    return has_counts ? Absorber<Rule, kWidens, true>::absorb : Absorber<Rule, kWidens, false>::absorb;
  };
  return ending == Ending::kWideSum ? of(Plain<double, Ending::kSum>{}, std::true_type{})
                                    : with_rule<Absorb>(ending, type, of);
}

}  // namespace
}  // namespace lanewise
