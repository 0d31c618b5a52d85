// The side of `filter` and `expand` that has an item for each true entry only.
#pragma once

#include "loops/block_loop.h"

namespace lanewise {
namespace {

[[gnu::flatten]] inline size_t count_true(Items items, Mask mask) {
  size_t done = 0;
  Vec sums{};
  for (; mask.is_bits && done + kVectorBits <= items.count; done += kVectorBits) {
    sums = add<8>(sums, popcount<8>(load_words(mask.data + done / 8, mask.shift)));
  }
  uint64_t lanes[kLanes<8>];
  memcpy(lanes, &sums, sizeof lanes);
  size_t count = 0;
  for (const uint64_t lane : lanes) count += lane;

  mask = mask.skip(done);
  for_each_block(items.count - done, [&](auto block) { count += count_ones(block.read(mask)); });
  return count;
}

template <size_t kMaskPosition>
constexpr Kernel packed_by(Kernel kernel) {
  kernel.count_packed = [](const Piece& piece) -> uint64_t {
    return count_true({piece.first, piece.count, piece.total},
                      Mask::from(piece.arguments[kMaskPosition], piece));
  };
  return kernel;
}

// It was sized by counting the mask, but another thread may have rewritten the mask since.
struct Packed {
  uint8_t* next;
  uint8_t* end;

  Packed(PackedItems items, size_t item_bytes)
      : next(items.address_of(items.first, item_bytes)), end(items.address_of(items.end, item_bytes)) {}

  size_t room() const { return end - next; }

  // Whether vectors can move `count` items, given that the last may reach a whole vector further.
  bool has_slack_after(size_t count, size_t item_bytes) const {
    return count * item_bytes + kVectorBytes <= room();
  }

  // Drops the true entries that there is no room for.
  uint64_t admit(uint64_t word, size_t item_bytes) const {
    while (count_ones(word) * item_bytes > room()) word &= word - 1;
    return word;
  }

  uint8_t* advance(size_t bytes) { return (next += bytes) - bytes; }

  void zero_the_rest() const {
    if (next != end) memset(next, 0, room());
  }
};

// The bits of one vector among a block's.
template <size_t W>
LANEWISE_INLINE uint64_t lanes_of(uint64_t word, size_t vector) {
  return word >> vector * kLanes<W> & low_bits(kLanes<W>);
}

}  // namespace
}  // namespace lanewise
