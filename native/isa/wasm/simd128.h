// WebAssembly's 128-bit SIMD, without the relaxed instructions, whose results differ between machines.
// isa.h says what each operation means.
#pragma once

#include <wasm_simd128.h>

#include "isa/packing_table.h"
#include "isa/words.h"

namespace lanewise {
namespace {

using Vec = v128_t;
template <size_t W>
using Flags = v128_t;  // A lane is all ones or all zeros.

constexpr size_t kVectorBytes = 16;
constexpr bool kCanPermute = true;
constexpr size_t kNarrowestPermute2 = 16;  // None.
constexpr size_t kNarrowestPacking = 2;
template <size_t W>
constexpr size_t kTableVectors = W == 1 ? 4 : 2;

// Memory.

LANEWISE_INLINE Vec load(const uint8_t* from) { return wasm_v128_load(from); }
LANEWISE_INLINE void store(uint8_t* to, Vec v) { wasm_v128_store(to, v); }
LANEWISE_INLINE Vec splat_word(uint64_t word) { return wasm_u64x2_splat(word); }
LANEWISE_INLINE void pin(Vec& v) { asm("" : "+r"(v)); }

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec gather(auto address_of) {
  const auto lane = [&](size_t i) { return read<Uint<W>>(address_of(i)); };
  if constexpr (W == 4) return wasm_u32x4_make(lane(0), lane(1), lane(2), lane(3));
  if constexpr (W == 8) return wasm_u64x2_make(lane(0), lane(1));
}

template <size_t W, size_t kFrom>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_widened(const uint8_t* from) {
  if constexpr (W == 2) return wasm_u16x8_load8x8(from);
  if constexpr (W == 4 && kFrom == 2) {
    Vec v = wasm_u32x4_load16x4(from);
    pin(v);  // Else a later mask or shift turns the load into shuffles.
    return v;
  }
  if constexpr (W == 4 && kFrom == 1)
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
  if constexpr (W == 8) return wasm_u64x2_make(read<Uint<kFrom>>(from), read<Uint<kFrom>>(from + kFrom));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_sign_extended(const uint8_t* from) {
  if constexpr (W == 2) return wasm_i32x4_load16x4(from);
  return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(wasm_v128_load32_zero(from)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec narrow(Vec low, Vec high) {
  const Vec keep = splat_word(repeat<2 * W>(low_bits(8 * W)));
  if constexpr (W == 1) return wasm_u8x16_narrow_i16x8(low & keep, high & keep);
  if constexpr (W == 2) return wasm_u16x8_narrow_i32x4(low & keep, high & keep);
  if constexpr (W == 4) return wasm_i32x4_shuffle(low, high, 0, 2, 4, 6);
}

// Arithmetic and bits.

template <size_t W>
LANEWISE_INLINE Vec add(Vec a, Vec b) {
  if constexpr (W == 1) return wasm_i8x16_add(a, b);
  if constexpr (W == 2) return wasm_i16x8_add(a, b);
  if constexpr (W == 4) return wasm_i32x4_add(a, b);
  if constexpr (W == 8) return wasm_i64x2_add(a, b);
}

template <size_t W>
LANEWISE_INLINE Vec subtract(Vec a, Vec b) {
  if constexpr (W == 1) return wasm_i8x16_sub(a, b);
  if constexpr (W == 2) return wasm_i16x8_sub(a, b);
  if constexpr (W == 4) return wasm_i32x4_sub(a, b);
  if constexpr (W == 8) return wasm_i64x2_sub(a, b);
}

LANEWISE_INLINE Vec shift_words_left(Vec v, unsigned count) { return wasm_i64x2_shl(v, count); }
LANEWISE_INLINE Vec shift_words_right(Vec v, unsigned count) { return wasm_u64x2_shr(v, count); }

template <size_t W, Shift kShift>
  requires(W == 2 || W == 4)
LANEWISE_INLINE Vec shift_all(Vec v, unsigned count) {
  if constexpr (kShift == Shift::kLeft) return W == 2 ? wasm_i16x8_shl(v, count) : wasm_i32x4_shl(v, count);
  if constexpr (kShift == Shift::kRight) return W == 2 ? wasm_u16x8_shr(v, count) : wasm_u32x4_shr(v, count);
  return W == 2 ? wasm_i16x8_shr(v, count) : wasm_i32x4_shr(v, count);
}

// No instruction takes a count for each lane, so this goes lane by lane unless the compiler sees them to be
// alike.
template <size_t W, Shift kShift>
  requires(W == 4)
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  using Unsigned [[gnu::vector_size(16)]] = uint32_t;
  if constexpr (kShift == Shift::kRightSigned) {
    const auto by = [&](size_t lane) { return static_cast<int32_t>(lesser(Unsigned(counts)[lane], 31)); };
    return v >> Vec{by(0), by(1), by(2), by(3)};
  }
  const Unsigned by = Unsigned(counts) & 31;
  Vec fits = wasm_i32x4_eq(Vec(by), counts);
  pin(fits);
  return Vec(kShift == Shift::kLeft ? Unsigned(v) << by : Unsigned(v) >> by) & fits;
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec popcount(Vec v) {
  if constexpr (W == 1) return wasm_i8x16_popcnt(v);
  if constexpr (W == 2) return wasm_u16x8_extadd_pairwise_u8x16(popcount<1>(v));
  if constexpr (W == 4) return wasm_u32x4_extadd_pairwise_u16x8(popcount<2>(v));
  if constexpr (W == 8) {
    const Vec halves = popcount<4>(v);
    return add<8>(halves & splat_word(0xff), shift_words_right(halves, 32));
  }
}

// Flags.

template <size_t W>
LANEWISE_INLINE Flags<W> equal(Vec a, Vec b) {
  if constexpr (W == 1) return wasm_i8x16_eq(a, b);
  if constexpr (W == 2) return wasm_i16x8_eq(a, b);
  if constexpr (W == 4) return wasm_i32x4_eq(a, b);
  if constexpr (W == 8) return wasm_i64x2_eq(a, b);
}

template <size_t W>
LANEWISE_INLINE Flags<W> less_signed(Vec a, Vec b) {
  pin(b);  // Else small lanes are compared as unsigned, for which x86 has no instruction.
  if constexpr (W == 1) return wasm_i8x16_lt(a, b);
  if constexpr (W == 2) return wasm_i16x8_lt(a, b);
  if constexpr (W == 4) return wasm_i32x4_lt(a, b);
  if constexpr (W == 8) return wasm_i64x2_lt(a, b);
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE Flags<W> compare_floats(Vec a, Vec b) {
  if constexpr (kRelation == Relation::kLess) return W == 4 ? wasm_f32x4_lt(a, b) : wasm_f64x2_lt(a, b);
  if constexpr (kRelation == Relation::kEqual) return W == 4 ? wasm_f32x4_eq(a, b) : wasm_f64x2_eq(a, b);
  return W == 4 ? wasm_f32x4_le(a, b) : wasm_f64x2_le(a, b);
}

template <size_t W>
LANEWISE_INLINE Vec pick(Flags<W> flags, Vec if_set, Vec if_clear) {
  pin(flags);  // Else a pick against zero becomes a bitselect too, which on x86 is three instructions for
               // one.
  return (flags & if_set) | (~flags & if_clear);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE bool any_lane(Flags<W> flags) {
  return wasm_v128_any_true(flags);
}

template <size_t W>
LANEWISE_INLINE Flags<W> flags_from_word(uint64_t word, size_t vector) {
  const auto bits = static_cast<uint16_t>(word >> vector * (kVectorBytes / W));
  if constexpr (W == 1) {
    const Vec own_bit = splat_word(0x8040201008040201);
    const Vec own_byte = wasm_i8x16_swizzle(wasm_u16x8_splat(bits), wasm_u64x2_make(0, repeat<1>(1)));
    return equal<1>(own_byte & own_bit, own_bit);
  } else {
    const auto bit = [](size_t pair) { return static_cast<uint16_t>(1 << 2 * pair / W); };
    const Vec own_bit = wasm_u16x8_make(bit(0), bit(1), bit(2), bit(3), bit(4), bit(5), bit(6), bit(7));
    return equal<2>(wasm_u16x8_splat(bits) & own_bit, own_bit);
  }
}

// The flags of 16 lanes, from vector `first` on, with kTo bytes each.
template <size_t W, size_t kTo, class FlagsOf>
LANEWISE_INLINE Vec pack_flags(FlagsOf& flags_of, size_t first) {
  if constexpr (W == kTo) {
    return flags_of(first);
  } else {
    const Vec low = pack_flags<W, 2 * kTo>(flags_of, first);
    const Vec high = pack_flags<W, 2 * kTo>(flags_of, first + W / kTo / 2);
    return kTo == 1 ? wasm_i8x16_narrow_i16x8(low, high) : wasm_i16x8_narrow_i32x4(low, high);
  }
}

template <size_t W, class FlagsOf>
LANEWISE_INLINE uint64_t word_from_flags(FlagsOf flags_of) {
  uint64_t word = 0;
  LANEWISE_UNROLL
  for (size_t part = 0; part < 4; ++part)
    word |= uint64_t{wasm_i8x16_bitmask(pack_flags<W, 1>(flags_of, part * W))} << 16 * part;
  return word;
}

template <size_t W>
LANEWISE_INLINE unsigned bits_from_flags(Flags<W> flags) {
  return W == 4 ? wasm_i32x4_bitmask(flags) : wasm_i64x2_bitmask(flags);
}

// Numbers.

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec lesser_floats(Vec a, Vec b) {
  return W == 4 ? wasm_f32x4_pmin(b, a) : wasm_f64x2_pmin(b, a);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec greater_floats(Vec a, Vec b) {
  return W == 4 ? wasm_f32x4_pmax(b, a) : wasm_f64x2_pmax(b, a);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec square_root(Vec v) {
  return W == 4 ? wasm_f32x4_sqrt(v) : wasm_f64x2_sqrt(v);
}

template <size_t W, Rounding kRounding>
  requires AnyWidth<W>
LANEWISE_INLINE Vec round_floats(Vec v) {
  if constexpr (kRounding == Rounding::kFloor) return W == 4 ? wasm_f32x4_floor(v) : wasm_f64x2_floor(v);
  if constexpr (kRounding == Rounding::kCeil) return W == 4 ? wasm_f32x4_ceil(v) : wasm_f64x2_ceil(v);
  if constexpr (kRounding == Rounding::kTrunc) return W == 4 ? wasm_f32x4_trunc(v) : wasm_f64x2_trunc(v);
  return W == 4 ? wasm_f32x4_nearest(v) : wasm_f64x2_nearest(v);
}

template <class From, class To, size_t kHalf>
  requires AnyWidth<sizeof(From)>
LANEWISE_INLINE Vec promote(Vec v) {
  const Vec half = kHalf == 0 ? v : wasm_i64x2_shuffle(v, v, 1, 1);
  if constexpr (std::is_same_v<From, float>) return wasm_f64x2_promote_low_f32x4(half);
  return std::is_same_v<To, double> ? wasm_f64x2_convert_low_i32x4(half) : wasm_i64x2_extend_low_i32x4(half);
}

template <class To>
  requires AnyWidth<sizeof(To)>
LANEWISE_INLINE Vec demote(Vec low, Vec high) {
  if constexpr (std::is_same_v<To, float>)
    return wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high), 0, 2);
  // The sum's low bits are the integer's. The saturating conversion would take twice the instructions on x86.
  const auto whole = [](Vec v) {
    return wasm_v128_and(wasm_f64x2_add(wasm_f64x2_trunc(v), wasm_f64x2_splat(0x1.8p52)),
                         wasm_f64x2_eq(v, v));
  };
  return narrow<4>(whole(low), whole(high));
}

// Packing.

template <size_t W>
  requires(W > 1)
LANEWISE_INLINE void store_compressed(uint8_t* to, uint64_t keep, Vec v) {
  store(to, wasm_i8x16_swizzle(v, load(kPacking<16 / W, W>.compress[keep])));
}

template <size_t W>
  requires(W > 1)
LANEWISE_INLINE Vec load_expanded(const uint8_t* from, uint64_t keep, Vec fill) {
  const Vec controls = load(kPacking<16 / W, W>.expand[keep]);
  return wasm_i8x16_swizzle(load(from), controls) | (fill & less_signed<1>(controls, Vec{}));
}

// Permutations. A swizzle gives 0 for any control past 15, where these must wrap.

LANEWISE_INLINE Vec shuffle_cells(Vec v, Vec controls) {
  return wasm_i8x16_swizzle(v, controls & wasm_u8x16_splat(0x8f));
}

LANEWISE_INLINE Vec load_cells(const uint8_t* const* cells, ptrdiff_t offset) {
  return load(cells[0] + offset);
}
LANEWISE_INLINE void store_cells(uint8_t* to, size_t /* stride */, Vec v, bool /* streams */) {
  store(to, v);
}

// The number of each byte of the indexed lanes, among kBytes.
template <size_t W, size_t kBytes>
LANEWISE_INLINE Vec bytes_of_lanes(Vec indices) {
  const Vec lanes = indices & splat_word(repeat<W>(kBytes / W - 1));
  if constexpr (W == 1) return lanes;
  if constexpr (W == 2) return wasm_i16x8_mul(lanes, wasm_u16x8_splat(0x0202)) | wasm_u16x8_splat(0x0100);
  if constexpr (W == 4)
    return wasm_i32x4_mul(lanes, wasm_u32x4_splat(0x04040404)) | wasm_u32x4_splat(0x03020100);
  const Vec twice = wasm_i32x4_shuffle(lanes, lanes, 0, 0, 2, 2);
  return wasm_i32x4_mul(twice, wasm_u32x4_splat(0x08080808)) | splat_word(0x0706050403020100);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec permute(Vec v, Vec indices) {
  return wasm_i8x16_swizzle(v, bytes_of_lanes<W, 16>(indices));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec permute2(Vec low, Vec high, Vec indices) {
  // The compiler makes one fixed shuffle of these moves, but none of swizzles.
  if (W == 4 && __builtin_constant_p(indices[0] + indices[1] + indices[2] + indices[3])) {
    pin(low), pin(high);  // Else it loads the lanes one by one.
    const auto lane = [&](size_t i) { return (indices[i] & 4 ? high : low)[indices[i] & 3]; };
    return wasm_i32x4_make(lane(0), lane(1), lane(2), lane(3));
  }
  const Vec bytes = bytes_of_lanes<W, 32>(indices);
  return wasm_i8x16_swizzle(low, bytes) | wasm_i8x16_swizzle(high, bytes ^ wasm_u8x16_splat(16));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec partition_lanes(Vec v, unsigned firsts) {
  return wasm_i8x16_swizzle(v, load(kPartitions<16 / W, W>.rows[firsts]));
}

}  // namespace
}  // namespace lanewise
