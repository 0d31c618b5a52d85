// Copies of one item, for items that are no lane of a vector.
#pragma once

#include "kernels/operands.h"
#include "kernels/specialize.h"

namespace lanewise {
namespace {

// `to` may be `from`.
template <size_t kBytes>
LANEWISE_INLINE void move_bytes(uint8_t* to, const uint8_t* from) {
  using Chunk [[gnu::vector_size(kBytes)]] = uint8_t;
  if constexpr (kBytes <= 8) {
    write(to, read<Uint<kBytes>>(from));
  } else {
    Chunk chunk;
    memcpy(&chunk, from, kBytes);
    memcpy(to, &chunk, kBytes);
  }
}

// An even kShape is a size. An odd one stands for the sizes between its even neighbour and twice that,
// which move as two overlapping chunks. Zero stands for longer items, which need a loop.
template <size_t kShape>
struct Mover {
  size_t item_bytes;

  size_t bytes() const { return kShape == 1 || (kShape != 0 && kShape % 2 == 0) ? kShape : item_bytes; }

  void operator()(uint8_t* to, auto from) const {
    constexpr size_t kChunk = kShape == 0   ? greater(16, lesser(32, kVectorBytes))
                              : kShape == 1 ? 1
                                            : kShape & ~1;
    if constexpr (kShape == 0) {
      for (size_t offset = 0; offset + kChunk < item_bytes; offset += kChunk)
        move_bytes<kChunk>(to + offset, from.at(offset));
    } else if constexpr (kChunk != kShape) {
      move_bytes<kChunk>(to, from.at(0));
    }
    move_bytes<kChunk>(to + bytes() - kChunk, from.at(bytes() - kChunk));
  }
};

// Calls `loop(move)` with a mover compiled for items of about this size.
template <class Loop>
LANEWISE_INLINE auto with_mover(size_t item_bytes, const Loop& loop) {
  const size_t chunk = size_t{1} << (63 - __builtin_clzll(item_bytes));
  const size_t shape = item_bytes >= 32 ? 0 : chunk + (chunk != item_bytes);
  return specialize<1, 2, 3, 4, 5, 8, 9, 16, 17, 0>(
      shape, [=]<size_t kShape> { return loop(Mover<kShape>{item_bytes}); });
}

// Moves elements that lie a fixed number of bytes apart.
template <size_t W>
LANEWISE_INLINE void copy_strided(uint8_t* to, ptrdiff_t to_stride, const uint8_t* from,
                                  ptrdiff_t from_stride, size_t count) {
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(count); ++i)
    move_bytes<W>(to + i * to_stride, from + i * from_stride);
}

}  // namespace
}  // namespace lanewise
