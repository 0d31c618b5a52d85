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

inline void store_elements(uint8_t* to, size_t item_bytes, size_t width, const uint8_t* lanes, size_t count) {
  if (width >= 4 && item_bytes == width) return void(memmove(to, lanes, count * width));
  specialize<1, 2, 3, 4, 8>(width, [=]<size_t W> {
    size_t item = 0;
    if constexpr (W <= 2 && kCanPermute) {
      const auto halves = [=](size_t at) {
        return narrow<2>(load(lanes + 4 * at), load(lanes + 4 * at + kVectorBytes));
      };
      for (; item_bytes == W && item + kLanes<W> <= count; item += kLanes<W>)
        store(to + item * W, W == 2 ? halves(item) : narrow<1>(halves(item), halves(item + kLanes<2>)));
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

inline void store_bits(uint8_t* bits, unsigned shift, const uint8_t* lanes, size_t items) {
  for_each_word(items, [=](size_t first, size_t count) {
    const auto flags_of = [=](size_t i) {
      return has_top_bit<4>(load(lanes + 4 * first + i * kVectorBytes));
    };
    const uint64_t word = word_from_flags<4>(flags_of);
    count == kBlockItems&& shift == 0 ? write(bits + first / 8, word)
                                      : write_bits(bits + first / 8, shift, count, word);
  });
}

}  // namespace
}  // namespace lanewise
