// The loop over tiles small enough for the L1 cache, for kernels that do not write their output in order.
#pragma once

#include "loops/vector_loop.h"

namespace lanewise {
namespace {

constexpr size_t kTileBytes = 4096;

// Calls `produce(first, count, to)` for tiles of `tile_units` units, which must fit kTileBytes if staged.
// A staged tile reaches `out` only once complete: then it may replace its own input, and it can stream.
template <class Produce>
LANEWISE_INLINE void for_each_tile(size_t units, size_t tile_units, size_t unit_bytes, bool is_staged,
                                   Sink out, Produce produce) {
  alignas(kCacheLineBytes) uint8_t stage[kTileBytes];
  for (size_t first = 0; first < units; first += tile_units) {
    const size_t count = lesser(tile_units, units - first);
    const Sink to = out.skip(first * unit_bytes);
    produce(first, count, is_staged ? cached(stage) : to);
    if (is_staged) copy_bytes(to, Array{stage}, count * unit_bytes);
  }
}

}  // namespace
}  // namespace lanewise
