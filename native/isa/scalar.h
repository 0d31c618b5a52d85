// The portable tier, whose vector is one 64-bit word. It also defines what each operation means.
#pragma once

#include "isa/words.h"

namespace lanewise {
namespace {

using Vec = uint64_t;    // Every tier's Vec has & | ^ and ~.
using Flags = uint64_t;  // One truth value per lane, here as all ones or all zeros. It has & and |.

constexpr size_t kVectorBytes = 8;
constexpr size_t kNarrowestShift = 1;   // The narrowest lanes that shift by a count of their own.
constexpr size_t kNarrowestRotate = 8;  // The narrowest lanes that rotate in one instruction.

template <size_t W, class Operation>
LANEWISE_INLINE Vec each_lane(Vec a, Vec b, Operation operation) {
  Vec result = 0;
  LANEWISE_UNROLL
  for (size_t bit = 0; bit < 64; bit += 8 * W) {
    result |= Vec{static_cast<Uint<W>>(operation(Uint<W>(a >> bit), Uint<W>(b >> bit)))} << bit;
  }
  return result;
}

// Memory. The `_front` forms touch only the first `bytes`, and load zeros beyond them.

LANEWISE_INLINE Vec load(const uint8_t* from) { return read<Vec>(from); }
LANEWISE_INLINE void store(uint8_t* to, Vec v) { write(to, v); }
LANEWISE_INLINE void stream(uint8_t* aligned_to, Vec v) { write(aligned_to, v); }
LANEWISE_INLINE void finish_streaming() {}

inline Vec load_front(const uint8_t* from, size_t bytes) {
  Vec v = 0;
  memcpy(&v, from, bytes);
  return v;
}
inline void store_front(uint8_t* to, size_t bytes, Vec v) { memcpy(to, &v, bytes); }

LANEWISE_INLINE Vec splat_word(uint64_t word) { return word; }

// Does for a loaded vector what read_once does for an integer.
LANEWISE_INLINE void pin(Vec& v) { asm("" : "+r"(v)); }

// Lane i, of 4 or 8 bytes, comes from `address_of(i)`.
template <size_t W>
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

LANEWISE_INLINE Vec pick_bits(Vec mask, Vec if_set, Vec if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

// By one `count`, which is less than 64.
LANEWISE_INLINE Vec shift_words_left(Vec v, unsigned count) { return v << count; }
LANEWISE_INLINE Vec shift_words_right(Vec v, unsigned count) { return v >> count; }

// By a count per lane. One that reaches the lane's width gives zero.
template <size_t W, bool kLeft>
LANEWISE_INLINE Vec shift_wide_lanes(Vec v, Vec counts) {
  return each_lane<W>(v, counts, [](uint64_t lane, uint64_t count) {
    return (kLeft ? lane << count % 64 : lane >> count % 64) & -uint64_t{count < 8 * W};
  });
}

template <size_t W>
LANEWISE_INLINE Vec rotate_wide_lanes(Vec v, Vec counts) {
  return v << counts % 64 | v >> -counts % 64;
}

template <size_t W>
LANEWISE_INLINE Vec popcount(Vec v) {
  v -= v >> 1 & repeat<1>(0x55);
  v = (v & repeat<1>(0x33)) + (v >> 2 & repeat<1>(0x33));
  v = (v + (v >> 4)) & repeat<1>(0x0f);
  for (size_t bytes = 1; bytes < W; bytes *= 2) v += v >> 8 * bytes;
  return v & repeat<W>(0xff);
}

// Flags.

template <size_t W>
LANEWISE_INLINE Vec spread_top_bit(Vec v) {
  return ((v & kTopBits<W>) >> (8 * W - 1)) * low_bits(8 * W);
}

template <size_t W>
LANEWISE_INLINE Flags has_top_bit(Vec v) {
  return spread_top_bit<W>(v);
}

template <size_t W>
LANEWISE_INLINE Flags equal(Vec a, Vec b) {
  const Vec difference = a ^ b;
  return spread_top_bit<W>(~(difference | ((difference & ~kTopBits<W>)+~kTopBits<W>)));
}

template <size_t W>
LANEWISE_INLINE Flags less_signed(Vec a, Vec b) {
  if constexpr (W == 8) return -Flags{Int<8>(a) < Int<8>(b)};
  return spread_top_bit<W>(pick_bits(a ^ b, a, subtract<W>(a, b)));
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE Flags compare_floats(Vec a, Vec b) {
  return each_lane<W>(a, b, [](Uint<W> left_bits, Uint<W> right_bits) {
    const auto left = __builtin_bit_cast(Float<W>, left_bits);
    const auto right = __builtin_bit_cast(Float<W>, right_bits);
    if constexpr (kRelation == Relation::kLess) return -uint64_t{left < right};
    if constexpr (kRelation == Relation::kLessOrEqual) return -uint64_t{left <= right};
    return -uint64_t{left == right};
  });
}

template <size_t W>
LANEWISE_INLINE Vec pick(Flags flags, Vec if_set, Vec if_clear) {
  return pick_bits(flags, if_set, if_clear);
}

// Bit i of lane i.
template <size_t W>
constexpr uint64_t kLaneBits = W == 1   ? 0x8040201008040201
                               : W == 2 ? 0x0008000400020001
                               : W == 4 ? 0x200000001
                                        : 1;

// The flags of vector number `vector` among 64 lanes, which have one bit of `word` each.
template <size_t W>
LANEWISE_INLINE Flags flags_from_word(uint64_t word, size_t vector) {
  constexpr size_t kPerVector = kVectorBytes / W;
  const Vec own_bit = repeat<W>(word >> vector * kPerVector) & kLaneBits<W>;
  return spread_top_bit<W>(own_bit + ~kTopBits<W>);
}

// The inverse, given `flags_of(vector)`.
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

// Packing, by one bit of `keep` per lane. Both may touch a whole vector of memory.

// Stores the kept lanes side by side.
template <size_t W>
LANEWISE_INLINE void store_compressed(uint8_t* to, uint64_t keep, Vec v) {
  LANEWISE_UNROLL
  for (size_t lane = 0; lane < kVectorBytes / W; ++lane) {
    write(to, Uint<W>(v >> 8 * W * lane));
    to += W * (keep >> lane & 1);
  }
}

// Deals adjacent values out to the kept lanes. The others come from `fill`.
template <size_t W>
LANEWISE_INLINE Vec load_expanded(const uint8_t* from, uint64_t keep, Vec fill) {
  Vec v = 0;
  LANEWISE_UNROLL
  for (size_t lane = 0; lane < kVectorBytes / W; ++lane) {
    v |= Vec{read<Uint<W>>(from)} << 8 * W * lane;
    from += W * (keep >> lane & 1);
  }
  return pick<W>(flags_from_word<W>(keep, 0), v, fill);
}

}  // namespace
}  // namespace lanewise
