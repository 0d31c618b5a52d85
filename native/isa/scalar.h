// The portable tier, whose vector is one 64-bit word. isa.h says what each operation means.
#pragma once

#include "isa/words.h"

namespace lanewise {
namespace {

using Vec = uint64_t;
template <size_t W>
using Flags = uint64_t;  // A lane is all ones or all zeros.

constexpr size_t kVectorBytes = 8;
constexpr bool kCanPermute = false;
constexpr size_t kNarrowestPermute2 = 16;
constexpr size_t kNarrowestPacking = 1;
template <size_t W>
constexpr size_t kTableVectors = 0;

template <size_t W, class Ending>
LANEWISE_INLINE Vec each_lane(Vec a, Vec b, Ending operation) {
  Vec result = 0;
  LANEWISE_UNROLL
  for (size_t bit = 0; bit < 64; bit += 8 * W) {
    result |= Vec{static_cast<Uint<W>>(operation(Uint<W>(a >> bit), Uint<W>(b >> bit)))} << bit;
  }
  return result;
}

// Memory.

LANEWISE_INLINE Vec load(const uint8_t* from) { return read<Vec>(from); }
LANEWISE_INLINE void store(uint8_t* to, Vec v) { write(to, v); }
LANEWISE_INLINE Vec splat_word(uint64_t word) { return word; }
LANEWISE_INLINE void pin(Vec& v) { asm("" : "+r"(v)); }

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec gather(auto address_of) {
  if constexpr (W == 8) return load(address_of(0));
  return read<uint32_t>(address_of(0)) | Vec{read<uint32_t>(address_of(1))} << 32;
}

// Arithmetic and bits.

template <size_t W>
LANEWISE_INLINE Vec add(Vec a, Vec b) {
  return ((a & ~kTopBits<W>)+(b & ~kTopBits<W>)) ^ ((a ^ b) & kTopBits<W>);
}

template <size_t W>
LANEWISE_INLINE Vec subtract(Vec a, Vec b) {
  return ((a | kTopBits<W>)-(b & ~kTopBits<W>)) ^ (~(a ^ b) & kTopBits<W>);
}

LANEWISE_INLINE Vec shift_words_left(Vec v, unsigned count) { return v << count; }
LANEWISE_INLINE Vec shift_words_right(Vec v, unsigned count) { return v >> count; }

template <size_t W, Shift kShift>
  requires(kShift != Shift::kRightSigned)
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  return each_lane<W>(v, counts, [](uint64_t lane, uint64_t count) {
    return (kShift == Shift::kLeft ? lane << count % 64 : lane >> count % 64) & -uint64_t{count < 8 * W};
  });
}

template <size_t W>
  requires(W == 8)
LANEWISE_INLINE Vec rotate_each(Vec v, Vec counts) {
  return v << counts % 64 | v >> -counts % 64;
}

template <size_t W>
  requires(W == 8)
LANEWISE_INLINE Vec rotate_all(Vec v, unsigned count) {
  return rotate_each<8>(v, count);
}

// Flags.

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec spread_top_bit(Vec v) {
  return ((v & kTopBits<W>) >> (8 * W - 1)) * low_bits(8 * W);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Flags<W> has_top_bit(Vec v) {
  return spread_top_bit<W>(v);
}

template <size_t W>
LANEWISE_INLINE Flags<W> equal(Vec a, Vec b) {
  const Vec difference = a ^ b;
  return spread_top_bit<W>(~(difference | ((difference & ~kTopBits<W>)+~kTopBits<W>)));
}

template <size_t W>
LANEWISE_INLINE Flags<W> less_signed(Vec a, Vec b) {
  if constexpr (W == 8) return -uint64_t{Int<8>(a) < Int<8>(b)};
  return spread_top_bit<W>(((a ^ b) & a) | (~(a ^ b) & subtract<W>(a, b)));
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE Flags<W> compare_floats(Vec a, Vec b) {
  return each_lane<W>(a, b, [](Uint<W> left_bits, Uint<W> right_bits) {
    const auto left = __builtin_bit_cast(Float<W>, left_bits);
    const auto right = __builtin_bit_cast(Float<W>, right_bits);
    if constexpr (kRelation == Relation::kLess) return -uint64_t{left < right};
    if constexpr (kRelation == Relation::kLessOrEqual) return -uint64_t{left <= right};
    return -uint64_t{left == right};
  });
}

template <size_t W>
LANEWISE_INLINE Vec pick(Flags<W> flags, Vec if_set, Vec if_clear) {
  return (flags & if_set) | (~flags & if_clear);
}

// A bit for each lane of 4 or 8 bytes.
template <size_t W>
LANEWISE_INLINE unsigned bits_from_flags(Flags<W> flags) {
  return flags >> 31 & (W == 4 ? 3 : 1);
}

// Bit i of lane i.
template <size_t W>
constexpr uint64_t kLaneBits = W == 1   ? 0x8040201008040201
                               : W == 2 ? 0x0008000400020001
                               : W == 4 ? 0x200000001
                                        : 1;

template <size_t W>
LANEWISE_INLINE Flags<W> flags_from_word(uint64_t word, size_t vector) {
  constexpr size_t kPerVector = kVectorBytes / W;
  const Vec own_bit = repeat<W>(word >> vector * kPerVector) & kLaneBits<W>;
  return spread_top_bit<W>(own_bit + ~kTopBits<W>);
}

template <size_t W, class FlagsOf>
LANEWISE_INLINE uint64_t word_from_flags(FlagsOf flags_of) {
  constexpr size_t kPerVector = kVectorBytes / W;
  uint64_t word = 0;
  for (size_t vector = 0; vector < 64 / kPerVector; ++vector) {
    // The product adds up all the lanes in the top one.
    word |= (flags_of(vector) & kLaneBits<W>)*repeat<W>(1) >> (64 - 8 * W) << vector * kPerVector;
  }
  return word;
}

}  // namespace
}  // namespace lanewise
