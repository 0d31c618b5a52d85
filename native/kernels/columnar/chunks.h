// Gathers rows from a column in several chunks, without joining them. A pick is a chunk and a row of it.
// One that leads nowhere gives zeros, which is what a null row holds.
#pragma once

#include "contract/describe.h"
#include "loops/block_loop.h"
#include "loops/movers.h"

namespace lanewise {
namespace {

// In 64 bits, so that no sum with it wraps.
LANEWISE_INLINE uint64_t index_at(auto indices, size_t item) {
  return read_once<uint32_t>(indices.at(4 * item));
}

// Calls `loop(chunk_of)`, where `chunk_of(item)` is `of(the item's chunk)`. A scalar chunk is looked up once.
LANEWISE_INLINE auto with_chunks(Source chunks, size_t chunk_count, auto of, auto loop) {
  const auto chunk_of = [=](size_t item) { return of(lesser(index_at(chunks, item), chunk_count - 1)); };
  if (!chunks.is_scalar()) return loop(chunk_of);
  return loop([only = chunk_of(0)](size_t) { return only; });
}

LANEWISE_INLINE auto with_buffers(Source chunks, size_t chunk_count, Planes<Whole> buffers, auto loop) {
  return with_chunks(
      chunks, chunk_count, [=](size_t chunk) { return buffers[chunk]; }, loop);
}

// Finds each index's chunk: the last whose first row, among `starts`, is not beyond it.
[[gnu::flatten]] inline void locate(Items items, size_t chunk_count, Sink chunks, Sink rows, Whole starts,
                                    Array indices) {
  const Array firsts{starts.data};
  for_each_block(items.count, [&](auto block) {
    size_t found[kBlockItems];
    search_in_step<uint32_t>(
        starts.data, chunk_count, block.count, [&](size_t i) { return index_at(indices, block.first + i); },
        found);
    for (size_t i = 0, item = block.first; i < block.count; ++i, ++item) {
      write<uint32_t>(chunks.data + 4 * item, found[i]);
      write<uint32_t>(rows.data + 4 * item, index_at(indices, item) - index_at(firsts, found[i]));
    }
  });
}

inline void take_items(Items items, size_t item_bytes, size_t chunk_count, Sink out, Planes<Whole> values,
                       Source chunks, Array rows) {
  with_mover(item_bytes, [=](auto move) {
    for (size_t i = 0; i < items.count; ++i) {
      const Whole buffer = values[lesser(index_at(chunks, i), chunk_count - 1)];
      size_t end = 0;
      if (__builtin_mul_overflow(index_at(rows, i) + 1, move.bytes(), &end) || end > buffer.byte_length) {
        memset(out.data + i * move.bytes(), 0, move.bytes());
      } else {
        move(out.data + i * move.bytes(), Array{buffer.part(end - move.bytes(), move.bytes()).data});
      }
    }
  });
}

// As a chunk's first bit, this says that it has no bitmap, since all its rows are true.
constexpr size_t kAllTrue = 0xffffffff;

[[gnu::flatten]] inline void take_bits(Items items, size_t chunk_count, Mask out, Planes<Whole> bitmaps,
                                       Whole first_bits, Source chunks, Array rows) {
  struct Bitmap {
    Whole bytes;
    uint64_t first;
  };
  const auto bitmap_of = [=](size_t chunk) {
    return Bitmap{bitmaps[chunk], index_at(Array{first_bits.data}, chunk)};
  };
  with_chunks(chunks, chunk_count, bitmap_of, [=](auto bitmap_at) {
    for_each_block(items.count, [&](auto block) {
      uint64_t word = 0;
#pragma GCC unroll 4
      for (size_t i = 0; i < block.count; ++i) {
        const auto [bytes, first] = bitmap_at(block.first + i);
        const uint64_t bit = first + index_at(rows, block.first + i);
        const bool is_set =
            bit / 8 < bytes.byte_length ? *bytes.part(bit / 8, 1).data >> bit % 8 & 1 : first == kAllTrue;
        word |= uint64_t{is_set} << i;
      }
      block.write(out, word);
    });
  });
}

constexpr auto kChunkCount = number(1, low_bits(32));
constexpr auto kRowIndices = kInput.bytes_each(4).never_in_place();
constexpr auto kChunkIndices = kRowIndices.or_scalar();
constexpr auto kIndexPerChunk = kWholeInput.bytes_each(4).times(0);

constexpr Kernel kLocate = describe<locate>("locate", kChunkCount, kOutput.bytes_each(4),
                                            kOutput.bytes_each(4), kIndexPerChunk, kRowIndices);
constexpr Kernel kTakeItems = describe<take_items>(
    "takeItems", kSize, kChunkCount, kOutput, kPickedInput.planes_counted_by(1), kChunkIndices, kRowIndices);
constexpr Kernel kTakeBits =
    describe<take_bits>("takeBits", kChunkCount, kMaskOutput, kPickedInput.planes_counted_by(0),
                        kIndexPerChunk, kChunkIndices, kRowIndices);

}  // namespace
}  // namespace lanewise
