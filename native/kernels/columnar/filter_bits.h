// The bits of x at which a mask is true, side by side, as Arrow stores validity and booleans.
#pragma once

#include "contract/describe.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

// Writes all of `out`, and drops what does not fit.
[[gnu::flatten]] inline void filter_bits(Items items, Whole out, Mask x, Mask mask) {
  size_t written = 0;
  const auto put = [&](uint64_t word) {
    const size_t room = out.byte_length - written;
    if (room >= sizeof word) write(out.data + written, word);
    if (room < sizeof word && room != 0) memcpy(out.data + written, &word, room);
    written += lesser(room, sizeof word);
  };

  uint64_t pending = 0;
  size_t pending_count = 0;
  for_each_block(items.count, [&](auto block) {
    const uint64_t keep = block.read(mask);
    const uint64_t kept = compress_bits(block.read(x), keep);
    const size_t count = pending_count + count_ones(keep);
    pending |= kept << pending_count;
    if (count >= 64) {
      put(pending);
      pending = kept >> 1 >> (63 - pending_count);
    }
    pending_count = count % 64;
  });
  for (; written < out.byte_length; pending = 0) put(pending);
}

constexpr Kernel kFilterBits =
    in_one_piece(describe<filter_bits>("filterBits", kWholeOutput, kMaskInput, kMaskInput));

}  // namespace
}  // namespace lanewise
