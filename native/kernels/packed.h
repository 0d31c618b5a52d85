// The side of `filter` and `expand` that has an item for each true entry only.
#pragma once

#include "kernels/block_loop.h"

namespace lanewise {
namespace {

// The caller sized it by counting the mask, but another thread may have rewritten the mask since.
struct Packed {
  uint8_t* next;
  uint8_t* end;

  explicit Packed(Whole whole) : next(whole.data), end(whole.data + whole.byte_length) {}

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
