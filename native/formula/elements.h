// Between elements in memory and lanes. These touch exactly the items that they are asked for.
#pragma once

#include "contract/elements.h"
#include "contract/specialize.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

template <ElementType kType>
constexpr size_t kLaneBytesOf = greater(4, width_of(kType));

// Calls `loop<kType>()` with one type for all those that are loaded alike.
LANEWISE_INLINE auto for_element(ElementType type, const auto& loop) {
  using enum ElementType;
  if (width_of(type) >= 4) type = width_of(type) == 4 ? kInt32 : kInt64;
  if (type == kBfloat16) type = kUint16;
  return specialize<kInt8, kUint8, kInt16, kUint16, kFloat16, kInt24, kInt32, kInt64>(type, loop);
}

// A half float is still its bits.
template <ElementType kType>
LANEWISE_INLINE Uint<kLaneBytesOf<kType>> read_element(const uint8_t* from) {
  constexpr size_t W = width_of(kType);
  if constexpr (W == 3) {
    return read<uint16_t>(from) | from[2] << 16;
  } else {
    return read<std::conditional_t<is_signed_integer(kType), Int<W>, Uint<W>>>(from);
  }
}

// The lanes after the last item, up to a vector of 32-bit ones, get zeros.
inline void load_elements(uint8_t* lanes, const uint8_t* from, size_t item_bytes, ElementType type,
                          size_t count) {
  for_element(type, [=]<ElementType kType> {
    constexpr size_t W = width_of(kType);
    constexpr size_t L = kLaneBytesOf<kType>;
    const auto put = [=](size_t item, Vec v) {
      store(lanes + item * L, kType == ElementType::kFloat16 ? floats_from_halves(v) : v);
    };
    size_t item = 0;
    if constexpr (W <= 2) {
      for (; item_bytes == W && item + kLanes<4> <= count; item += kLanes<4>)
        put(item, is_signed_integer(kType) ? load_sign_extended<W>(from + item * W)
                                           : load_widened<4, W>(from + item * W));
    }
    for (; item + kLanes<L> <= count; item += kLanes<L>) {
      const uint8_t* first = from + item * item_bytes;
      if constexpr (W == L) {
        put(item, item_bytes == W ? load(first)
                                  : gather<W>([=](size_t lane) { return first + lane * item_bytes; }));
      } else {
        put(item, from_lanes<4>([=](size_t lane) { return read_element<kType>(first + lane * item_bytes); }));
      }
    }
    for (size_t end = divide_up(count, kLanes<4>) * kLanes<4>; item < end; item += kLanes<L>) {
      uint8_t last[kVectorBytes] = {};
      for (size_t at = item; at < lesser(count, item + kLanes<L>); ++at)
        write(last + (at - item) * L, read_element<kType>(from + at * item_bytes));
      put(item, load(last));
    }
  });
}

// Lanes as wide as their elements, from items of 2 or 4 of those. It reads whole items, from `from` on.
template <size_t W, size_t kItemBytes>
LANEWISE_INLINE Vec load_first_fields(const uint8_t* from) {
  if constexpr (kItemBytes == W) {
    return load(from);
  } else {
    constexpr size_t kHalfBytes = kLanes<2 * W> * kItemBytes;
    return narrow<W>(load_first_fields<2 * W, kItemBytes>(from),
                     load_first_fields<2 * W, kItemBytes>(from + kHalfBytes));
  }
}

// As load_elements, for lanes of 1 or 2 bytes. Those after the last item stay as they are.
inline void load_short_elements(uint8_t* lanes, size_t lane_bytes, const uint8_t* from, size_t item_bytes,
                                ElementType type, size_t count) {
  if (item_bytes == lane_bytes && width_of(type) == lane_bytes)
    return void(memcpy(lanes, from, count * lane_bytes));
  size_t item = 0;
  if (width_of(type) < lane_bytes) {
    const uint16_t sign = is_signed_integer(type) ? 0x80 : 0;
    for (; item_bytes == 1 && item + kLanes<2> <= count; item += kLanes<2>)
      store(lanes + 2 * item, subtract<2>(load_widened<2, 1>(from + item) ^ splat<2>(sign), splat<2>(sign)));
    for (; item < count; ++item) write(lanes + 2 * item, uint16_t((from[item * item_bytes] ^ sign) - sign));
    return;
  }
  specialize<1, 2>(lane_bytes, [=]<size_t W> {
    size_t at = 0;
    // A vector reaches into the item after its own.
    for (; kCanPermute && (item_bytes == 2 * W || item_bytes == 4 * W) && at + kLanes<W> < count;
         at += kLanes<W>) {
      const uint8_t* first = from + at * item_bytes;
      store(lanes + at * W,
            item_bytes == 2 * W ? load_first_fields<W, 2 * W>(first) : load_first_fields<W, 4 * W>(first));
    }
    for (; at < count; ++at) memcpy(lanes + at * W, from + at * item_bytes, W);
  });
}

// Replaces the first W bytes of a vector's worth of items.
template <size_t W, size_t kItemBytes>
LANEWISE_INLINE void store_first_fields(uint8_t* to, const uint8_t* lanes) {
  store(to, pick_bits(splat<kItemBytes>(low_bits(8 * W)), load_widened<kItemBytes, W>(lanes), load(to)));
}

// From lanes as wide as their elements.
inline void store_short_elements(uint8_t* to, size_t item_bytes, size_t width, const uint8_t* lanes,
                                 size_t count) {
  if (item_bytes == width) return void(memmove(to, lanes, count * width));
  specialize<1, 2>(width, [=]<size_t W> {
    size_t at = 0;
    // A vector reaches into the item after its own.
    for (; kCanPermute && item_bytes == 2 * W && at + kLanes<2 * W> < count; at += kLanes<2 * W>)
      store_first_fields<W, 2 * W>(to + at * item_bytes, lanes + at * W);
    for (; kCanPermute && item_bytes == 4 * W && at + kLanes<4 * W> < count; at += kLanes<4 * W>)
      store_first_fields<W, 4 * W>(to + at * item_bytes, lanes + at * W);
    for (; at < count; ++at) memcpy(to + at * item_bytes, lanes + at * W, W);
  });
}

inline void store_elements(uint8_t* to, size_t item_bytes, size_t width, const uint8_t* lanes, size_t count) {
  if (width >= 4 && item_bytes == width) return void(memmove(to, lanes, count * width));
  specialize<1, 2, 3, 4, 8>(width, [=]<size_t W> {
    size_t item = 0;
    if constexpr (W <= 2 && kCanPermute) {
      for (; item_bytes == W && item + kLanes<W> <= count; item += kLanes<W>)
        store(to + item * W, load_first_fields<W, 4>(lanes + 4 * item));
    }
    for (; item < count; ++item) memcpy(to + item * item_bytes, lanes + item * greater(W, 4), W);
  });
}

// Calls `visit(first, count)` for each block of `items`.
LANEWISE_INLINE void for_each_word(size_t items, auto visit) {
  for (size_t first = 0; first < items; first += kBlockItems)
    visit(first, lesser(kBlockItems, items - first));
}

LANEWISE_INLINE uint64_t word_of_bits(const uint8_t* bits, unsigned shift, size_t count) {
  return count == kBlockItems ? read_word(bits, shift) : read_bits(bits, shift, count) & low_bits(count);
}

inline void load_bits(uint8_t* lanes, const uint8_t* bits, unsigned shift, size_t items) {
  for_each_word(items, [=](size_t first, size_t count) {
    const uint64_t word = word_of_bits(bits + first / 8, shift, count);
    for (size_t i = 0; i < kBlockItems / kLanes<4>; ++i)
      store(lanes + 4 * first + i * kVectorBytes, pick<4>(flags_from_word<4>(word, i), ~Vec{}, Vec{}));
  });
}

template <size_t W>
void store_bits(uint8_t* bits, unsigned shift, const uint8_t* lanes, size_t items) {
  for_each_word(items, [=](size_t first, size_t count) {
    const auto flags_of = [=](size_t i) {
      return has_top_bit<W>(load(lanes + W * first + i * kVectorBytes));
    };
    const uint64_t word = word_from_flags<W>(flags_of);
    count == kBlockItems&& shift == 0 ? write(bits + first / 8, word)
                                      : write_bits(bits + first / 8, shift, count, word);
  });
}

}  // namespace
}  // namespace lanewise
