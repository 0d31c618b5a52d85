// Sorts positions as 64-bit integers that have a key above the position, which makes the sort stable.
#pragma once

#include "kernels/order/sort.h"

namespace lanewise {
namespace {

// A key of 8 bytes loses its low `position_bits`. One of 4 bytes needs them to be 32.
inline void pack_positions(Items items, ElementType type, bool descends, bool ties_zeros,
                           size_t position_bits, Sink out, Array x) {
  specialize<4, 8>(greater(width_of(type), 4), [=]<size_t W> {
    if (width_of(type) < W) return;
    const Keys<W> keys(type, descends);
    const Vec low = splat<8>(low_bits(position_bits));
    const auto put = [&](size_t item, Vec wide) {
      const Vec packed = pick_bits(low, add<8>(lane_numbers<8>(), splat<8>(items.position + item)), wide);
      if (item + kLanes<8> <= items.count)
        store(out.data + 8 * item, packed);
      else if (item < items.count)
        store_front(out.data + 8 * item, 8 * (items.count - item), packed);
    };
    for (size_t item = 0; item < items.count; item += kLanes<W>) {
      const size_t bytes = (items.count - item) * W;
      const Vec v = keys.with_nans_last(
          bytes >= kVectorBytes ? load(x.at(item * W)) : load_front(x.at(item * W), bytes), ties_zeros);
      if constexpr (W == 8) {
        put(item, v);
      } else {
        put(item, rearrange<4, [](size_t i) { return i / 2; }>(v, v));
        put(item + kLanes<8>, rearrange<4, [](size_t i) { return kLanes<8> + i / 2; }>(v, v));
      }
    }
  });
}

// Sorted keys of 8 bytes that are equal so far get the bits that they lost, and are sorted again.
inline void settle_ties(Items items, ElementType type, bool descends, bool ties_zeros, size_t position_bits,
                        Whole packed, Array x) {
  const Keys<8> keys(type, descends);
  const size_t count = lesser(items.count, packed.byte_length / 8);
  const uint64_t low = low_bits(position_bits);
  const auto at = [=](size_t i) { return read_once<uint64_t>(packed.data + 8 * i); };
  for (size_t first = 0, end = 1; first < count; first = end++) {
    while (end < count && (at(first) ^ at(end)) <= low) ++end;
    if (end - first == 1) continue;
    for (size_t i = first; i < end; ++i) {
      const size_t position = lesser(at(i) & low, count - 1);
      const uint64_t key =
          lane_of<8>(keys.with_nans_last(splat<8>(read<uint64_t>(x.at(8 * position))), ties_zeros), 0);
      write(packed.data + 8 * i, ((key & low) << 32 | position) ^ kTopBits<8>);
    }
    Quicksort<8>::sort(packed.data, first, end);
  }
}

inline void unpack_positions(Items items, size_t position_bits, Sink out, Array packed) {
  const Vec low = splat<4>(low_bits(position_bits));
  size_t item = 0;
  for (; item + kLanes<4> <= items.count; item += kLanes<4>)
    store(out.data + 4 * item,
          narrow<4>(load(packed.at(8 * item)), load(packed.at(8 * item + kVectorBytes))) & low);
  for (; item < items.count; ++item)
    write(out.data + 4 * item, read<uint32_t>(packed.at(8 * item)) & lane_of<4>(low, 0));
}

// Sorts distinct strings by their bytes, three at a time, and leaves each one's number in the low half of
// `packed`. `ends` has a uint32 0 and then each string's end in `texts`. At the start of each stretch that is
// equal so far, `stretches` has its end and the bytes that are done.
inline void sort_texts(Items items, Sink packed, Whole stretches, Whole ends, Whole texts) {
  const size_t count = items.count;
  if (ends.byte_length / 4 <= count || stretches.byte_length / 8 < count || count > UINT32_MAX) return;
  const auto end_of = [=](size_t i) {
    return lesser(read_once<uint32_t>(ends.data + 4 * lesser(i, count)), texts.byte_length);
  };
  const auto high_at = [=](size_t i) { return read<uint32_t>(packed.data + 8 * i + 4); };
  for (size_t i = 0; i < count; ++i) write<uint64_t>(packed.data + 8 * i, i);
  write<uint64_t>(stretches.data, count);
  for (size_t first = 0; first < count;) {
    const size_t end = lesser(read_once<uint32_t>(stretches.data + 8 * first), count);
    const uint64_t done = read_once<uint32_t>(stretches.data + 8 * first + 4);
    if (end <= first + 1 || (done > 0 && (high_at(first) & 255) <= 3)) {
      first = greater(end, first + 1);
      continue;
    }
    for (size_t i = first; i < end; ++i) {
      const size_t number = read_once<uint32_t>(packed.data + 8 * i), stop = end_of(number + 1);
      const size_t start = lesser(end_of(number) + done, stop);
      // Of two that agree, the one that ends sooner is the lesser.
      uint32_t key = lesser(stop - start, 4);
      for (size_t at = 0; at < lesser(stop - start, 3); ++at)
        key |= uint32_t{texts.data[start + at]} << (24 - 8 * at);
      write<uint32_t>(packed.data + 8 * i + 4, key ^ 1U << 31);
    }
    Quicksort<8>::sort(packed.data, first, end);
    for (size_t start = first, next = first + 1; start < end; start = next++) {
      while (next < end && high_at(next) == high_at(start)) ++next;
      write<uint64_t>(stretches.data + 8 * start, (done + 3) << 32 | next);
    }
  }
}

constexpr auto kPositionBits = number(1, 32);
constexpr Kernel kPackPositions = describe<pack_positions>("packPositions", kNumberType, kFlag, kFlag,
                                                           kPositionBits, kOutput.bytes_each(8), kInput);
constexpr Kernel kSettleTies = in_one_piece(describe<settle_ties>(
    "settleTies", kNumberType, kFlag, kFlag, kPositionBits, kWholeOutput, kInput.bytes_each(8)));
constexpr Kernel kUnpackPositions =
    describe<unpack_positions>("unpackPositions", kPositionBits, kOutput.bytes_each(4), kInput.bytes_each(8));
constexpr Kernel kSortTexts = in_one_piece(
    describe<sort_texts>("sortTexts", kOutput.bytes_each(8), kWholeOutput, kWholeInput, kWholeInput));

}  // namespace
}  // namespace lanewise
