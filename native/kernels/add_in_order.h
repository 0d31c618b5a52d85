// total += x[i] for one item after another, with the bits of that plain loop, but mostly on all lanes.
//
// As long as a total stays between two powers of two, its last place has one value, the `unit`. Adding a
// number to it is then the same as adding that number rounded to whole units, and such sums are exact in any
// order. Only an addend that lies halfway between two whole units depends on the total before it.
#pragma once

#include "contract/describe.h"
#include "isa/numbers.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

template <size_t kDistance = kLanes<8> / 2>
LANEWISE_INLINE uint64_t sum_of_words(Vec v) {
  if constexpr (kDistance == 0)
    return as<uint64_t>(v)[0];
  else
    return sum_of_words<kDistance / 2>(add<8>(v, rearrange<8, [](size_t i) { return i ^ kDistance; }>(v, v)));
}

// The totals of type T whose sizes lie from one power of two up to the next.
template <class T>
class Binade {
 public:
  explicit Binade(double total) : least_(__builtin_bit_cast(double, word_of(total) & kExponent)) {}

  // Not for zeros and what is not finite, nor near the ends of T's range.
  bool has_units() const { return least_ >= (kIsDouble ? 0x1p-960 : 0x1p-126) && least_ <= 0x1p1000; }

  // False if a partial sum might leave the binade. The total is then as it was.
  LANEWISE_INLINE bool add_block(double& total, Block<true> block, Array x) const {
    const double above = __builtin_fabs(total) - least_, room = above < least_ / 2 ? above : least_ - above;
    const Vec limit = splat_float<8>(room / kBlockItems - unit());
    const auto is_small = [&](Vec v) { return compare_floats<8, Relation::kLess>(magnitude<8>(v), limit); };
    auto are_small = is_small(Vec{});
    Vec counts{}, are_plain = ~Vec{};
    block.for_each_vector(8, [&](auto part, size_t) {
      const Vec addends = part.load(x);
      const auto [on_even, on_odd] = counts_of(addends);
      are_small = are_small & is_small(addends);
      counts = add<8>(counts, on_even);
      are_plain = are_plain & (on_even ^ on_odd);
    });
    if (bits_from_flags<8>(are_small) != low_bits(kLanes<8>)) return false;
    auto units = int64_t(sum_of_words(counts) - kBlockItems * word_of(shift()));
    if (any_lane<8>(is_odd(~are_plain))) units += units_of_ties(total, block, x);
    total += double(units) * unit();
    return true;
  }

 private:
  static constexpr bool kIsDouble = sizeof(T) == 8;
  // The bits at the end of a double that a T lacks.
  static constexpr unsigned kSpareBits = kIsDouble ? 0 : 29;
  static constexpr uint64_t kExponent = uint64_t{0x7ff} << 52;

  // The bits of each addend's sums with `shift()` and with one unit more. They count whole units. The second
  // is one more than the first, but for a tie, which rounds to an even count in both.
  struct Counts {
    Vec on_even;
    Vec on_odd;
  };

  static uint64_t word_of(double number) { return __builtin_bit_cast(uint64_t, number); }
  LANEWISE_INLINE static Flags<8> is_odd(Vec v) { return has_top_bit<8>(shift_words_left(v, 63)); }

  double unit() const { return least_ * (0x1p-52 * (1 << kSpareBits)); }
  // A double whose last place is a unit.
  double shift() const { return least_ * (1.5 * (1 << kSpareBits)); }

  LANEWISE_INLINE Counts counts_of(Vec addends) const {
    // JavaScript rounds a sum to a double before it makes a float32 of it.
    const auto rounded = kIsDouble ? as<double>(addends) : as<double>(addends) + 1.5 * least_ - 1.5 * least_;
    return {bits_of(rounded + shift()), bits_of(rounded + (shift() + unit()))};
  }

  // What the ties add to the counts `on_even`. Each that meets an odd total goes the other way.
  LANEWISE_INLINE int units_of_ties(double total, Block<true> block, Array x) const {
    const auto test = [&](auto flags_of) {
      return block.test<8>([&](auto part) { return flags_of(counts_of(part.load(x))); });
    };
    const uint64_t ties = ~test([](Counts each) { return is_odd(each.on_even ^ each.on_odd); });
    const uint64_t go_down = test([](Counts each) { return equal<8>(each.on_even, each.on_odd); });
    // Bit i is to tell whether the total and the addends up to i have an odd count of units together.
    uint64_t odd =
        test([](Counts each) { return is_odd(each.on_even); }) ^ (word_of(total) >> kSpareBits & 1);
    for (unsigned distance = 1; distance < kBlockItems; distance *= 2) odd ^= odd << distance;
    // A tie leaves the total even, so only what follows the tie before counts. A carry brings that one's bit.
    const uint64_t meet_odd = (odd ^ (((odd & ties) << 1) + ~ties)) & ties;
    return int(count_ones(meet_odd)) - 2 * int(count_ones(meet_odd & go_down));
  }

  double least_;
};

template <class T>
[[gnu::flatten]] double total_after(double total, size_t count, Array x) {
  // With fewer lanes, the plain loop is as fast.
  constexpr bool kHasLanes = kLanes<8> >= 4;
  // A total that lingers near zero or near a power of two has ever longer plain runs.
  constexpr size_t kLongestRun = 16 * kBlockItems;
  for (size_t done = 0, run = kBlockItems; done < count; run = lesser(2 * run, kLongestRun)) {
    if constexpr (kHasLanes) {
      const Binade<T> binade(total);
      while (binade.has_units() && count - done >= kBlockItems &&
             binade.add_block(total, {done, kBlockItems}, x))
        done += run = kBlockItems;
    }
    for (const size_t end = lesser(count, done + run); done < end; ++done)
      total = T(total + read<double>(x.at(8 * done)));
  }
  return total;
}

inline void add_in_order(Items items, bool is_float32, Whole total, Array x) {
  if (total.byte_length < 8) return;
  const auto add = is_float32 ? total_after<float> : total_after<double>;
  write(total.data, add(read<double>(total.data), items.count, x));
}

constexpr Kernel kAddInOrder =
    in_order(describe<add_in_order>("addInOrder", kFlag, kWholeOutput, kInput.bytes_each(8)));

}  // namespace
}  // namespace lanewise
