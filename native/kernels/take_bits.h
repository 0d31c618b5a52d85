// out[i] = bit (offset + indices[i]), or false beyond the last
#pragma once

#include "kernels/block_loop.h"
#include "kernels/describe.h"

namespace lanewise {
namespace {

[[gnu::flatten]] inline void take_bits(Items items, Mask out, Whole bits, size_t offset, Array indices) {
  for_each_block(items.count, [&](auto block) {
    uint64_t word = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < block.count; ++i) {
      const size_t bit = offset + read_once<uint32_t>(indices.at(4 * (block.first + i)));
      if (bit / 8 < bits.byte_length) word |= uint64_t{bits.data[bit / 8] >> bit % 8 & 1U} << i;
    }
    block.write(out, word);
  });
}

constexpr Kernel kTakeBits =
    describe<take_bits>("takeBits", kMaskOutput, kWholeInput, kPosition, kRowIndices);

}  // namespace
}  // namespace lanewise
