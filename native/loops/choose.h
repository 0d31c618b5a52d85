// out[i] = bit i ? if_set[i] : if_clear[i], for items of any size. `word_of(block)` gives the bits, in order.
#pragma once

#include "loops/movers.h"
#include "loops/spread_mask.h"

namespace lanewise {
namespace {

// For items that straddle vectors, such as RGB.
template <class WordOf>
[[gnu::noinline, gnu::flatten]] void choose_straddling(size_t count, size_t item_bytes, Sink out,
                                                       Source if_set, Source if_clear, WordOf word_of) {
  const Spreader spreader(item_bytes);
  for_each_block(count, [&](auto block) {
    const Vec word = splat_word(word_of(block));
    block.for_each_vector(item_bytes, [&](auto part, size_t index) {
      part.store(out, pick<1>(spreader.is_clear(word, index), part.load(if_clear), part.load(if_set)));
    });
  });
}

template <class WordOf>
void choose(size_t count, size_t item_bytes, Sink out, Source if_set, Source if_clear, WordOf word_of) {
  if (item_bytes == alignment_of(item_bytes, kWidestLane)) {
    return specialize<1, 2, 4, 8, kWidestLane>(item_bytes, [=]<size_t W>() mutable {
      for_each_block(count, [&](auto block) {
        const uint64_t word = word_of(block);
        block.for_each_vector(W, [&](auto part, size_t index) {
          part.store(out, pick<W>(flags_from_word<W>(word, index), part.load(if_set), part.load(if_clear)));
        });
      });
    });
  }
  if constexpr (kCanPermute) {
    if (item_bytes < kWidestLane) return choose_straddling(count, item_bytes, out, if_set, if_clear, word_of);
  }
  with_mover(item_bytes, [=](auto move) {
    // Indexed, since a branch on a random mask is what makes the plain loop slow.
    const Source sources[] = {if_clear, if_set};
    for_each_block(count, [&, next_word = word_of](auto block) mutable {
      uint64_t word = next_word(block);
      for (size_t item = block.first; item < block.first + block.count; ++item, word >>= 1) {
        move(out.data + item * move.bytes(), sources[word & 1].skip(item * move.bytes()));
      }
    });
  });
}

}  // namespace
}  // namespace lanewise
