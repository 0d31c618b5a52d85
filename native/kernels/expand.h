// out[i] = mask[i] ? the next item of x : fill
#pragma once

#include "contract/describe.h"
#include "loops/movers.h"
#include "loops/packed.h"
#include "loops/spread_mask.h"

namespace lanewise {
namespace {

// Fills a block, then moves its true entries' items in.
LANEWISE_INLINE void expand_items(auto block, uint64_t word, auto move, uint8_t* out, Packed& x,
                                  Source fill) {
  uint8_t* to = out + block.first * move.bytes();
  word = x.admit(word, move.bytes());
  if (word != block.all()) copy_bytes(cached(to), fill, block.count * move.bytes());
  for (; word != 0; word &= word - 1)
    move(to + lowest_one(word) * move.bytes(), Array{x.advance(move.bytes())});
}

inline void expand(Items items, size_t item_bytes, Sink out, PackedItems packed, Mask mask, Scalar scalar) {
  const Source fill = scalar.source();
  const auto as_lanes = [=]<size_t W>(size_t count, auto word_of) {
    Packed x(packed, item_bytes);
    const Vec gap = load(fill.data);
    for_each_block(count, [&](auto block) {
      const uint64_t word = word_of(block);
      if (word == 0) {
        block.for_each_vector(W, [&](auto part, size_t) { part.store(out, gap); });
      } else if (!block.is_whole || !x.has_slack_after(count_ones(word), W)) {
        expand_items(block, word, Mover<W>{W}, out.data, x, fill);
      } else if (word == ~uint64_t{0}) {
        block.for_each_vector(W, [&](auto part, size_t) { part.store(out, load(x.advance(kVectorBytes))); });
      } else {
        block.for_each_vector(W, [&](auto part, size_t index) {
          const uint64_t keep = lanes_of<W>(word, index);
          part.store(out, load_expanded<W>(x.advance(W * count_ones(keep)), keep, gap));
        });
      }
    });
  };
  if (pack_as_lanes(items.count, item_bytes, Packed(packed, item_bytes).room(), mask, as_lanes)) return;
  with_mover(item_bytes, [=](auto move) {
    Packed x(packed, item_bytes);
    for_each_block(items.count,
                   [&](auto block) { expand_items(block, block.read(mask), move, out.data, x, fill); });
  });
}

constexpr Kernel kExpand =
    packed_by<3>(describe<expand>("expand", kSize, kOutput, kPackedInput, kMaskInput, kScalar));

}  // namespace
}  // namespace lanewise
