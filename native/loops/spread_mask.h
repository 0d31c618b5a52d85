// A mask for items of several lanes, such as RGB: each lane fetches its item's bit from the block's word.
#pragma once

#include "loops/block_loop.h"

namespace lanewise {
namespace {

class Spreader {
 public:
  // `lanes` is at most kWidestLane.
  explicit Spreader(size_t lanes) {
    for (size_t item = 0; item < kBlockItems; ++item) {
      memset(own_byte_ + item * lanes, static_cast<int>(item / 8), kWidestLane);
      memset(own_bit_ + item * lanes, 1 << item % 8, kWidestLane);
    }
  }

  // A flag for each lane of a block, in vectors of bytes. `word` is in every 8 bytes.
  LANEWISE_INLINE Flags<1> is_clear(Vec word, size_t vector) const {
    const size_t at = vector * kVectorBytes;
    return equal<1>(shuffle_cells(word, load(own_byte_ + at)) & load(own_bit_ + at), Vec{});
  }

 private:
  alignas(Vec) uint8_t own_byte_[kBlockItems * kWidestLane];
  alignas(Vec) uint8_t own_bit_[kBlockItems * kWidestLane];
};

// Gives a word for each block of lanes, in order. A block of items makes `lanes` of those.
struct SpreadMask {
  Mask mask;
  size_t items;
  size_t lanes;
  const Spreader& spreader;
  size_t next_item = 0;
  size_t part = 0;
  Vec word{};

  LANEWISE_INLINE uint64_t operator()(auto) {
    if (part == 0) {
      const size_t left = items - next_item;
      word = splat_word(left >= kBlockItems ? Block<true>{next_item, kBlockItems}.read(mask)
                                            : Block<false>{next_item, left}.read(mask));
      next_item += kBlockItems;
    }
    const size_t first = part * (kBlockItems / kVectorBytes);
    part = part + 1 == lanes ? 0 : part + 1;
    return ~word_from_flags<1>([&](size_t i) { return spreader.is_clear(word, first + i); });
  }
};

// Calls `loop.operator()<W>(lane_count, word_of)` if the items are best packed as lanes of W bytes. Items of
// several lanes are, once a packing instruction would move more than two of them (Zen 4).
LANEWISE_INLINE bool pack_as_lanes(size_t items, size_t item_bytes, size_t packed_bytes, Mask mask,
                                   auto loop) {
  const size_t width = alignment_of(item_bytes, 8);
  const size_t lanes = item_bytes / width;
  if (lanes == 1) {
    const auto word_of = [=](auto block) { return block.read(mask); };
    for_width(width, [=]<size_t W> { loop.template operator()<W>(items, word_of); });
    return true;
  }
  if constexpr (kCanPermute) {
    constexpr size_t kItemsWorthSpreading = 1024;
    const size_t instructions = items * item_bytes / (width < kNarrowestPacking ? kCellBytes : kVectorBytes);
    if (items >= kItemsWorthSpreading && lanes <= kWidestLane &&
        packed_bytes / item_bytes >= 5 * instructions / 2) {
      const Spreader spreader(lanes);
      const SpreadMask word_of{mask, items, lanes, spreader};
      for_width(width, [&]<size_t W> { loop.template operator()<W>(items * lanes, word_of); });
      return true;
    }
  }
  return false;
}

}  // namespace
}  // namespace lanewise
