// Sorts signed integers of 4 or 8 bytes in place. Every address follows from counts, and never from a value,
// so a thread that rewrites the elements can spoil only their order.
#pragma once

#include "order/network.h"

namespace lanewise {
namespace {

// The places that must get their sorted elements, as ascending doubles. Without any, all must.
struct Ranks {
  const uint8_t* data = nullptr;
  size_t count = 0;

  bool reach(size_t first, size_t end) const {
    size_t low = 0;
    for (size_t high = count; low < high;) {
      const size_t middle = (low + high) / 2;
      read<double>(data + 8 * middle) < double(first) ? low = middle + 1 : high = middle;
    }
    return count == 0 || (low < count && read<double>(data + 8 * low) < double(end));
  }
};

// No element before `low_end` is above one from `high_start` on, and those between are in their places.
struct Split {
  size_t low_end;
  size_t high_start;
};

template <size_t W>
class Quicksort {
  using T = Int<W>;
  static constexpr size_t L = kLanes<W>;
  static constexpr size_t kAtOnce = 4;  // Vectors that are read from one side.

 public:
  static constexpr size_t kLongestShort = kMaxRows * L;

  // Gives the work, as the number of elements that were moved or compared.
  static uint64_t sort(uint8_t* data, size_t first, size_t end, Ranks ranks = {}) {
    return end - first < 2
               ? 0
               : sort(data, first, end, ranks, 2 * lowest_one(round_up_to_power_of_two(end - first)));
  }

  // Of more than kLongestShort elements. A pivot that is the least of all takes its equals out.
  static Split split(uint8_t* data, size_t count) {
    const T pivot = choose_pivot(data, count);
    if (const size_t less = partition(data, count, pivot); less > 0) return {less, less};
    return {0, pivot == T(~kTopBits<W>) ? count : partition(data, count, pivot + 1)};
  }

 private:
  // After `depth` splits, the input may be one that was built against the pivots.
  static uint64_t sort(uint8_t* data, size_t first, size_t end, Ranks ranks, size_t depth) {
    uint64_t work = 0;
    for (; end - first > 1 && ranks.reach(first, end); --depth) {
      work += end - first;
      if (end - first <= kLongestShort) return sort_short<W>(data + first * W, end - first), work;
      if (depth == 0) return work + heap_sort(data + first * W, end - first);
      const auto [low_end, high_start] = split(data + first * W, end - first);
      work += sort(data, first, first + low_end, ranks, depth - 1);
      first += high_start;
    }
    return work;
  }

  // The median of samples at multiples of the golden ratio, which no period of the input keeps step with.
  static T choose_pivot(const uint8_t* data, size_t count) {
    const size_t samples = lesser(count >= 8192                 ? 64
                                  : count >= 32 * kLongestShort ? 16
                                                                : greater(L, 8),
                                  kLongestShort);
    uint8_t chosen[64 * W];
    for (size_t i = 0; i < samples; ++i) {
      const uint64_t share = uint16_t((i + 1) * 40503);
      memcpy(chosen + i * W, data + size_t(share * count >> 16) * W, W);
    }
    sort_short<W>(chosen, samples);
    return read<T>(chosen + samples / 2 * W);
  }

  // Moves the elements under `pivot` to the front, and counts them. Some vectors from both ends wait in
  // registers, which leaves room there. Each vector is stored whole at both sides, and the next is read where
  // less room is left.
  [[gnu::flatten]] static size_t partition(uint8_t* data, size_t count, T pivot) {
    const Vec pivots = splat<W>(pivot);
    uint8_t *low = data, *high = data + count * W;
    const auto are_less = [=](Vec v) { return bits_from_flags<W>(less_signed<W>(v, pivots)); };
    const auto put = [&](Vec v) {
      const unsigned firsts = are_less(v);
      const Vec parted = partition_lanes<W>(v, firsts);
      store(low, parted);
      store(high - kVectorBytes, parted);
      low += count_ones(firsts) * W;
      high -= kVectorBytes - count_ones(firsts) * W;
    };

    const size_t odd = count % L;
    const uint8_t *next = data + odd * W + kAtOnce * kVectorBytes, *stop = high - kAtOnce * kVectorBytes;
    Vec waiting[2 * kAtOnce];
    for_each_index<kAtOnce>(0, [&](size_t i) {
      waiting[i] = load(data + odd * W + i * kVectorBytes);
      waiting[kAtOnce + i] = load(stop + i * kVectorBytes);
    });
    Vec front = load(data);
    pin(front);
    const unsigned odd_firsts = are_less(front) & low_bits(odd);
    store(low, partition_lanes<W>(front, odd_firsts));
    store(high - kVectorBytes, partition_lanes<W>(front, odd_firsts | (low_bits(L) & ~low_bits(odd))));
    low += count_ones(odd_firsts) * W;
    high -= (odd - count_ones(odd_firsts)) * W;

    const auto take = [&]<size_t kVectors> {
      const uint8_t* from = next;
      next - low <= high - stop ? next += kVectors* kVectorBytes : from = stop -= kVectors * kVectorBytes;
      Vec taken[kVectors];
      for_each_index<kVectors>(0, [&](size_t i) { taken[i] = load(from + i * kVectorBytes); });
      for_each_index<kVectors>(0, [&](size_t i) { put(taken[i]); });
    };
    while (size_t(stop - next) % (kAtOnce * kVectorBytes) != 0) take.template operator()<1>();
    while (next < stop) take.template operator()<kAtOnce>();
    for_each_index<2 * kAtOnce>(0, [&](size_t i) { put(waiting[i]); });
    return (low - data) / W;
  }

  static uint64_t heap_sort(uint8_t* data, size_t count) {
    const auto at = [data](size_t i) { return read<T>(data + i * W); };
    uint64_t work = 0;
    const auto sink = [&](size_t hole, size_t size, T value) {
      for (size_t child = 2 * hole + 1; child < size; hole = child, child = 2 * hole + 1, ++work) {
        child += child + 1 < size && at(child) < at(child + 1);
        if (at(child) <= value) break;
        write(data + hole * W, at(child));
      }
      write(data + hole * W, value);
    };
    for (size_t i = count / 2; i-- > 0;) sink(i, count, at(i));
    while (--count > 0) {
      const T last = at(count);
      write(data + count * W, at(0));
      sink(0, count, last);
    }
    return work;
  }
};

}  // namespace
}  // namespace lanewise
