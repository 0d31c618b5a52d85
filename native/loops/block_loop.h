// The loop over blocks of 64 items, in which any mask is one word.
#pragma once

#include "loops/vector_loop.h"

namespace lanewise {
namespace {

constexpr size_t kBlockItems = 64;
constexpr size_t kVectorBits = 8 * kVectorBytes;

// Loads one byte apart overlap in bits that agree, and the second stays put when there is no shift.
// So no byte is read that holds none of the wanted bits.
LANEWISE_INLINE uint64_t read_word(const uint8_t* bits, unsigned shift) {
  return read_once<uint64_t>(bits) >> shift | read_once<uint64_t>(bits + (shift != 0)) << -shift % 8;
}

LANEWISE_INLINE Vec load_words(const uint8_t* bits, unsigned shift) {
  return shift_words_right(load(bits), shift) | shift_words_left(load(bits + (shift != 0)), -shift % 8);
}

[[gnu::noinline]] inline uint64_t read_bits(const uint8_t* bits, unsigned shift, size_t count) {
  uint8_t padded[9] = {};
  memcpy(padded, bits, divide_up(shift + count, 8));
  return read_word(padded, shift);
}

// The bits on either side stay as they were.
[[gnu::noinline]] inline void write_bits(uint8_t* bits, unsigned shift, size_t count, uint64_t word) {
  const size_t bytes = divide_up(shift + count, 8);
  const uint64_t ours = low_bits(count);
  uint64_t merged[2] = {};
  memcpy(merged, bits, bytes);
  merged[0] = (merged[0] & ~(ours << shift)) | (word & ours) << shift;
  merged[1] = (merged[1] & ~(ours >> 1 >> (63 - shift))) | (word & ours) >> 1 >> (63 - shift);
  memcpy(bits, merged, bytes);
}

template <bool kIsWhole>
struct Block {
  static constexpr bool is_whole = kIsWhole;
  size_t first;
  size_t count;

  uint64_t all() const { return low_bits(count); }

  // One of the block's vectors. Past the end of the last block, it is empty.
  LANEWISE_INLINE auto vector(size_t item_bytes, size_t index) const {
    const size_t start = index * kVectorBytes;
    if constexpr (kIsWhole) {
      return WholeVector{first * item_bytes + start, start % kSplatBytes};
    } else {
      const size_t clamped = lesser(start, count * item_bytes);
      return PartialVector{first * item_bytes + clamped, lesser(kVectorBytes, count * item_bytes - clamped)};
    }
  }

  // Calls `body(part, index)`.
  LANEWISE_INLINE void for_each_vector(size_t item_bytes, auto body) const {
    const size_t vectors = divide_up(count * item_bytes, kVectorBytes);
    if constexpr (kIsWhole) {
      LANEWISE_UNROLL
      for (size_t index = 0; index < vectors; ++index) body(vector(item_bytes, index), index);
    } else {
      for (size_t index = 0; index < vectors; ++index) body(vector(item_bytes, index), index);
    }
  }

  // A bit for each W-byte lane, from `flags_of(part)`. Bits past `count` mean nothing.
  template <size_t W>
  LANEWISE_INLINE uint64_t test(auto flags_of) const {
    return word_from_flags<W>([&](size_t index) { return flags_of(vector(W, index)); });
  }

  // Bits past `count` are clear.
  LANEWISE_INLINE uint64_t read(Mask mask) const {
    if (!mask.is_bits)
      return all() & ~test<1>([&](auto part) { return equal<1>(part.load(Array{mask.data}), Vec{}); });
    const uint8_t* bits = mask.data + first / 8;
    return kIsWhole ? read_word(bits, mask.shift) : all() & read_bits(bits, mask.shift, count);
  }

  LANEWISE_INLINE void write(Mask mask, uint64_t word) const {
    if (!mask.is_bits) {
      for_each_vector(1, [&](auto part, size_t index) {
        part.store(cached(mask.data), pick<1>(flags_from_word<1>(word, index), splat<1>(1), Vec{}));
      });
    } else if (kIsWhole && mask.shift == 0) {
      lanewise::write(mask.data + first / 8, word);
    } else {
      write_bits(mask.data + first / 8, mask.shift, count, word);
    }
  }
};

template <class Body>
LANEWISE_INLINE void for_each_block(size_t count, Body body) {
  size_t first = 0;
  for (; first + kBlockItems <= count; first += kBlockItems) body(Block<true>{first, kBlockItems});
  if (first < count) body(Block<false>{first, count - first});
}

// For kernels that read much and write little. A core fetches from four places in memory 1.3 times as fast as
// from one (Zen 3), so a large input is walked with four cursors. Zen 4 is 1.4 times as fast with one, if it
// is told of each page of `input` early.
template <class Body>
LANEWISE_INLINE void for_each_block_in_any_order(Items items, Array input, size_t item_bytes, Body body) {
  const size_t count = items.count;
  constexpr size_t kBytesWorthCursors = size_t{4} << 20;
  constexpr size_t kPageBytes = 4096;
  const bool is_large = items.total * item_bytes >= kBytesWorthCursors;
  const size_t cursors = is_large && !items.reads_in_order ? 4 : 1;
  const size_t share = count / (cursors * kBlockItems) * kBlockItems;
  const size_t whole = cursors * share;
  for (size_t start = 0; start < share; start += kBlockItems) {
    if (is_large && cursors == 1) {
      const uint8_t* ahead = input.at(start * item_bytes + 2 * kPageBytes);
      __builtin_prefetch(ahead - reinterpret_cast<uintptr_t>(ahead) % kPageBytes);
    }
    for (size_t first = start; first < whole; first += share) body(Block<true>{first, kBlockItems});
  }
  for (size_t first = whole; first < count; first += kBlockItems)
    body(Block<false>{first, lesser(kBlockItems, count - first)});
}

// For each of a block's `count` values, the last of `length` sorted ones that is not above it, or else 0.
// The binary searches go in step and without branches, so that none waits for its own loads.
template <class T>
LANEWISE_INLINE void search_in_step(const uint8_t* sorted, size_t length, size_t count, auto value_of,
                                    size_t (&found)[kBlockItems]) {
  for (size_t i = 0; i < count; ++i) found[i] = 0;
  for (; length > 1; length -= length / 2) {
    for (size_t i = 0; i < count; ++i)
      found[i] += length / 2 & -size_t{read<T>(sorted + (found[i] + length / 2) * sizeof(T)) <= value_of(i)};
  }
}

// The position of the first bit that `word_of(block)` sets, or else `count`.
template <class WordOf>
LANEWISE_INLINE size_t find_first(size_t count, WordOf word_of) {
  size_t first = 0;
  for (; first + kBlockItems <= count; first += kBlockItems) {
    if (const uint64_t word = word_of(Block<true>{first, kBlockItems})) return first + lowest_one(word);
  }
  if (first == count) return count;
  return first + lowest_one(word_of(Block<false>{first, count - first}) | ~low_bits(count - first));
}

}  // namespace
}  // namespace lanewise
