// Any and all, along the rows of a matrix of bytes.
#pragma once

#include "contract/describe.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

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

}  // namespace
}  // namespace lanewise
