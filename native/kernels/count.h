// Questions about a whole mask.
#pragma once

#include "kernels/block_loop.h"
#include "kernels/describe.h"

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

// The position of the first entry that is `wanted`, or else the mask's length.
[[gnu::flatten]] inline size_t find(Items items, bool wanted, Mask mask) {
  const uint64_t flip = -uint64_t{!wanted};
  return find_first(items.count, [&](auto block) { return block.read(mask) ^ flip; });
}

// out[i] = whether any byte of row i is true, or with `wanted` false, whether all are.
[[gnu::flatten]] inline void reduce_rows(Items rows, size_t row_bytes, bool wanted, Sink out, Array x) {
  const uint64_t flip = -uint64_t{!wanted};
  const Mask mask{const_cast<uint8_t*>(x.data), 0, false};
  const size_t bytes = rows.count * row_bytes;
  for (size_t row = 0; row < rows.count; ++row) {
    bool is_found = false;
    // A block may run on into the next rows, which spares short rows the partial loads.
    for (size_t at = row * row_bytes, end = at + row_bytes; at < end && !is_found; at += kBlockItems) {
      const uint64_t word = at + kBlockItems <= bytes ? Block<true>{at, kBlockItems}.read(mask)
                                                      : Block<false>{at, bytes - at}.read(mask);
      is_found = ((word ^ flip) & low_bits(end - at)) != 0;
    }
    out.data[row] = is_found == wanted;
  }
}

constexpr Kernel kReduceRows =
    describe<reduce_rows>("reduceRows", kSize, kFlag, kOutput.bytes_each(1), kInput.never_in_place());
constexpr Kernel kCountTrue = describe<count_true>("countTrue", kMaskInput);
constexpr Kernel kFind = in_one_piece(describe<find>("find", kFlag, kMaskInput));

}  // namespace
}  // namespace lanewise
