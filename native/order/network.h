// Sorts a few vectors of signed integers in registers, by Batcher's bitonic network.
//
// Element number `lane * kRows + row` lies in that lane of that vector. So most steps compare whole vectors,
// and only those between distant elements move lanes.
#pragma once

#include "contract/specialize.h"
#include "isa/numbers.h"

namespace lanewise {
namespace {

template <size_t W, size_t kRows>
class Network {
 public:
  Vec rows[kRows];

  // Leaves the elements in the order of memory.
  LANEWISE_INLINE void sort() {
    merge_from<2>();
    for_each_index<lowest_one(kRows)>(0, [&](size_t) { zip(); });
  }

 private:
  using T = Int<W>;
  static constexpr size_t L = kLanes<W>;

  // Puts each element in order with the one whose number differs by the bits of kFlips.
  template <size_t kFlips>
  LANEWISE_INLINE void exchange() {
    constexpr size_t kLaneFlips = kFlips / kRows;
    constexpr size_t kTop = round_up_to_power_of_two(kLaneFlips + 1) / 2;
    for_each_index<kRows>(0, [&](size_t row) {
      const size_t other = row ^ kFlips % kRows;
      if (other < row) return;
      const Vec partners = rearrange<W, [](size_t i) { return i ^ kLaneFlips; }>(rows[other], rows[other]);
      const Vec low = minimum<T>(rows[row], partners), high = maximum<T>(rows[row], partners);
      rows[other] = rearrange<W, [](size_t i) { return (i ^ kLaneFlips) + (kTop == 0 || i & kTop ? L : 0); }>(
          low, high);
      rows[row] = rearrange<W, [](size_t i) { return i + (i & kTop ? L : 0); }>(low, high);
    });
  }

  template <size_t kDistance>
  LANEWISE_INLINE void settle() {
    if constexpr (kDistance > 0) {
      exchange<kDistance>();
      settle<kDistance / 2>();
    }
  }

  // Joins sorted neighbours into stretches of kLength, and so on until one is left.
  template <size_t kLength>
  LANEWISE_INLINE void merge_from() {
    if constexpr (kLength <= kRows * L) {
      exchange<kLength - 1>();
      settle<kLength / 4>();
      merge_from<2 * kLength>();
    }
  }

  // One step of a transposition.
  LANEWISE_INLINE void zip() {
    const Network old = *this;
    for_each_index<kRows / 2>(0, [&](size_t i) {
      const Vec a = old.rows[i], b = old.rows[i + kRows / 2];
      rows[2 * i] = rearrange<W, [](size_t lane) { return lane / 2 + lane % 2 * L; }>(a, b);
      rows[(2 * i + 1) % kRows] =
          rearrange<W, [](size_t lane) { return (L + lane) / 2 + (L + lane) % 2 * L; }>(a, b);
    });
  }
};

constexpr size_t kMaxRows = 16;

// Up to kMaxRows vectors. The greatest integer fills the rest.
template <size_t W>
void sort_short(uint8_t* data, size_t count) {
  specialize<1, 2, 4, 8, kMaxRows>(round_up_to_power_of_two(divide_up(count, kLanes<W>)), [=]<size_t kRows> {
    const size_t whole = count / kLanes<W>, rest = count % kLanes<W>;
    const Vec greatest = ~splat_word(kTopBits<W>);
    uint8_t* last = data + whole * kVectorBytes;
    const Vec partial =
        pick<W>(less_signed<W>(lane_numbers<W>(), splat<W>(rest)), load_front(last, rest * W), greatest);
    Network<W, kRows> network;
    for_each_index<kRows>(0, [&](size_t i) {
      network.rows[i] = i < kRows / 2 || i < whole ? load(data + i * kVectorBytes)
                        : i == whole               ? partial
                                                   : greatest;
    });
    network.sort();
    Vec tail = {};
    for_each_index<kRows>(0, [&](size_t i) {
      if (i < kRows / 2 || i < whole)
        store(data + i * kVectorBytes, network.rows[i]);
      else if (i == whole)
        tail = network.rows[i];
    });
    store_front(last, rest * W, tail);
  });
}

}  // namespace
}  // namespace lanewise
