// The items of x, or the positions, at which a mask is true.
#pragma once

#include "contract/describe.h"
#include "loops/movers.h"
#include "loops/packed.h"
#include "loops/spread_mask.h"

namespace lanewise {
namespace {

// Each block goes the way that suits its density. `vector_of(part)` and `element_at(item)` give the values.
template <size_t W>
LANEWISE_INLINE void filter_lanes(size_t count, Packed out, auto word_of, auto vector_of, auto element_at) {
  constexpr size_t kFewest = greater(4, kBlockItems / kLanes<W> / 2);
  for_each_block(count, [&](auto block) {
    uint64_t word = word_of(block);
    const size_t kept = count_ones(word);
    if (kept < kFewest || !block.is_whole || !out.has_slack_after(kept, W)) {
      for (word = out.admit(word, W); word != 0; word &= word - 1)
        write<Uint<W>>(out.advance(W), element_at(block.first + lowest_one(word)));
    } else if (kept == kBlockItems) {
      block.for_each_vector(W, [&](auto part, size_t) { store(out.advance(kVectorBytes), vector_of(part)); });
    } else {
      block.for_each_vector(W, [&](auto part, size_t index) {
        const uint64_t keep = lanes_of<W>(word, index);
        store_compressed<W>(out.advance(W * count_ones(keep)), keep, vector_of(part));
      });
    }
  });
  out.zero_the_rest();
}

inline void filter(Items items, size_t item_bytes, PackedItems result, Array x, Mask mask) {
  const Packed whole(result, item_bytes);
  const auto as_lanes = [=]<size_t W>(size_t count, auto word_of) {
    filter_lanes<W>(
        count, whole, word_of, [&](auto part) { return part.load(x); },
        [&](size_t lane) { return read<Uint<W>>(x.at(lane * W)); });
  };
  if (pack_as_lanes(items.count, item_bytes, whole.room(), mask, as_lanes)) return;
  with_mover(item_bytes, [=](auto move) {
    Packed out = whole;
    for_each_block(items.count, [&](auto block) {
      uint64_t word = out.admit(block.read(mask), move.bytes());
      const uint8_t* from = x.at(block.first * move.bytes());
      if (word == ~uint64_t{0}) {
        memcpy(out.advance(kBlockItems * move.bytes()), from, kBlockItems * move.bytes());
      } else {
        for (; word != 0; word &= word - 1)
          move(out.advance(move.bytes()), Array{from + lowest_one(word) * move.bytes()});
      }
    });
    out.zero_the_rest();
  });
}

// Saves a short array its second call. It writes nothing if the count is more than `out` holds.
inline size_t count_and_filter(Items items, size_t item_bytes, Whole out, Array x, Mask mask) {
  const size_t count = count_true(items, mask);
  if (count * item_bytes <= out.byte_length) filter(items, item_bytes, {out, 0, count}, x, mask);
  return count;
}

[[gnu::flatten]] inline void nonzero(Items items, PackedItems result, Mask mask) {
  filter_lanes<4>(
      items.count, Packed(result, 4), [=](auto block) { return block.read(mask); },
      [&](auto part) { return add<4>(splat<4>(items.position + part.offset / 4), lane_numbers<4>()); },
      [&](size_t item) { return items.position + item; });
}

constexpr Kernel kFilter = packed_by<3>(describe<filter>("filter", kSize, kPackedOutput, kInput, kMaskInput));
constexpr Kernel kCountAndFilter =
    in_one_piece(describe<count_and_filter>("countAndFilter", kSize, kWholeOutput, kInput, kMaskInput));
constexpr Kernel kNonzero =
    packed_by<1>(describe<nonzero>("nonzero", kPackedOutput.bytes_each(4), kMaskInput));

}  // namespace
}  // namespace lanewise
