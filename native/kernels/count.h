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

constexpr Kernel kCountTrue = describe<count_true>("countTrue", kMaskInput);
constexpr Kernel kFind = in_one_piece(describe<find>("find", kFlag, kMaskInput));

}  // namespace
}  // namespace lanewise
