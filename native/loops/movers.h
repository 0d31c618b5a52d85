// Copies of one item, for items that are no lane of a vector.
#pragma once

#include "contract/operands.h"
#include "contract/specialize.h"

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

// How an item is covered by chunks of one size. The last chunk ends with the item, so it may overlap.
enum class Cover : uint8_t { kOneChunk, kTwoChunks, kManyChunks };

template <size_t kChunk, Cover kCover = Cover::kOneChunk>
struct Mover {
  size_t item_bytes;

  size_t bytes() const { return kCover == Cover::kOneChunk ? kChunk : item_bytes; }

  void operator()(uint8_t* to, auto from) const {
    if constexpr (kCover == Cover::kTwoChunks) move_bytes<kChunk>(to, from.at(0));
    if constexpr (kCover == Cover::kManyChunks) {
      for (size_t offset = 0; offset + kChunk < item_bytes; offset += kChunk)
        move_bytes<kChunk>(to + offset, from.at(offset));
    }
    move_bytes<kChunk>(to + bytes() - kChunk, from.at(bytes() - kChunk));
  }
};

// Calls `loop(move)` with a mover compiled for items of about this size.
template <class Loop>
LANEWISE_INLINE auto with_mover(size_t item_bytes, const Loop& loop) {
  if (item_bytes >= 32) {
    return run_specialized<greater(16, lesser(32, kVectorBytes))>(
        [=]<size_t kChunk> { return loop(Mover<kChunk, Cover::kManyChunks>{item_bytes}); });
  }
  const size_t chunk = size_t{1} << (63 - __builtin_clzll(item_bytes));
  if (chunk == item_bytes)
    return specialize<1, 2, 4, 8, 16>(chunk, [=]<size_t kChunk> { return loop(Mover<kChunk>{item_bytes}); });
  return specialize<2, 4, 8, 16>(
      chunk, [=]<size_t kChunk> { return loop(Mover<kChunk, Cover::kTwoChunks>{item_bytes}); });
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
