// The contract of an instruction set: every operation, and what it means. Nothing outside isa/ knows the
// tier.
//
// A tier's header defines the primitives, which are only declared here. The rest have a generic form. A tier
// that has an instruction for one overloads it, with a `requires` clause that names the widths it serves.
//
// A `Vec` has kVectorBytes, and the operators & | ^ and ~. It is read as lanes of W bytes, or as cells of 16.
// `Flags<W>` holds a truth value for each lane, and has & and |.
//
// A tier also states its capabilities:
//   kCanPermute         Whether the permutations below are instructions. If not, moving elements is faster.
//   kNarrowestPermute2  The narrowest lanes that permute2 moves in one instruction.
//   kNarrowestPacking   The narrowest lanes that are packed a vector at a time, and not a cell.
//   kTableVectors<W>    The most vectors of a table for which a tree of permutes is no slower than loads.
#pragma once

#include <utility>

#include "isa/packing_table.h"
#include LANEWISE_ISA

namespace lanewise {
namespace {

template <size_t W>
constexpr size_t kLanes = kVectorBytes / W;
constexpr size_t kCellBytes = 16;
constexpr size_t kCells = divide_up(kVectorBytes, kCellBytes);
constexpr size_t kWidestLane =
    lesser(kCellBytes, kVectorBytes);  // For pick and flags_from_word. Others stop at 8.

// Primitives.
// NOLINTBEGIN(readability-redundant-declaration): these hold each tier to one signature.

Vec load(const uint8_t* from);
void store(uint8_t* to, Vec v);
Vec splat_word(uint64_t word);

// Does for a loaded vector what read_once does for an integer.
void pin(Vec& v);

// Both wrap around.
template <size_t W>
Vec add(Vec a, Vec b);
template <size_t W>
Vec subtract(Vec a, Vec b);

// Shifts each 8-byte lane by one `count`, which is less than 64.
Vec shift_words_left(Vec v, unsigned count);
Vec shift_words_right(Vec v, unsigned count);

template <size_t W>
Flags<W> equal(Vec a, Vec b);
template <size_t W>
Flags<W> less_signed(Vec a, Vec b);

// For 4 or 8 bytes. No relation holds for a NaN.
template <size_t W, Relation kRelation>
Flags<W> compare_floats(Vec a, Vec b);

template <size_t W>
Vec pick(Flags<W> flags, Vec if_set, Vec if_clear);

// The flags of vector number `vector` among 64 lanes, which have one bit of `word` each.
template <size_t W>
Flags<W> flags_from_word(uint64_t word, size_t vector);

// The inverse, given `flags_of(vector)`.
template <size_t W, class FlagsOf>
uint64_t word_from_flags(FlagsOf flags_of);

// NOLINTEND(readability-redundant-declaration)

// Lanes.

template <size_t W>
LANEWISE_INLINE Vec splat(uint64_t lane) {
  return splat_word(repeat<W>(lane));
}

template <size_t W>
LANEWISE_INLINE Uint<W> lane_of(Vec v, size_t lane) {
  return read<Uint<W>>(reinterpret_cast<const uint8_t*>(&v) + lane * W);
}

// Lane i is `value_of(i)`.
template <size_t W>
LANEWISE_INLINE Vec from_lanes(auto value_of) {
  uint8_t bytes[kVectorBytes];
  LANEWISE_UNROLL
  for (size_t lane = 0; lane < kLanes<W>; ++lane) write(bytes + lane * W, Uint<W>(value_of(lane)));
  return load(bytes);
}

// 0, 1, 2 and so on.
template <size_t W>
LANEWISE_INLINE Vec lane_numbers() {
  static constexpr Multiples<W, kVectorBytes, 1> kNumbers;
  return load(reinterpret_cast<const uint8_t*>(kNumbers.lanes));
}

// Memory. `template <int = 0>` lets a tier's plain function win.

// A store that may bypass the cache. Other threads are sure to see it only after finish_streaming.
template <int = 0>
LANEWISE_INLINE void stream(uint8_t* aligned_to, Vec v) {
  store(aligned_to, v);
}
template <int = 0>
LANEWISE_INLINE void finish_streaming() {}

// AVX2 needs these too: vpmaskmov has no byte form, and AMD does not promise that masked-off lanes never
// fault.
[[gnu::noinline]] inline Vec load_through_stack(const uint8_t* from, size_t bytes) {
  if (bytes == kVectorBytes) return load(from);
  uint8_t padded[kVectorBytes] = {};
  if (bytes != 0) memcpy(padded, from, bytes);
  return load(padded);
}
[[gnu::noinline]] inline void store_through_stack(uint8_t* to, size_t bytes, Vec v) {
  if (bytes == kVectorBytes) return store(to, v);
  if (bytes != 0) memcpy(to, &v, bytes);
}

// Both touch only the first `bytes`. The load has zeros beyond them.
template <int = 0>
LANEWISE_INLINE Vec load_front(const uint8_t* from, size_t bytes) {
  return load_through_stack(from, bytes);
}
template <int = 0>
LANEWISE_INLINE void store_front(uint8_t* to, size_t bytes, Vec v) {
  store_through_stack(to, bytes, v);
}

// Lane i, of 4 or 8 bytes, comes from `address_of(i)`.
template <size_t W>
LANEWISE_INLINE Vec gather(auto address_of) {
  return from_lanes<W>([&](size_t lane) { return read<Uint<W>>(address_of(lane)); });
}

// Stores what `gather` gives. To stream, `to` must be aligned.
template <size_t W>
LANEWISE_INLINE void store_gathered(uint8_t* to, bool streams, auto address_of) {
  streams ? stream(to, gather<W>(address_of)) : store(to, gather<W>(address_of));
}

// A vector's worth of unsigned lanes, from narrower ones in memory.
template <size_t W, size_t kFrom>
LANEWISE_INLINE Vec load_widened(const uint8_t* from) {
  return from_lanes<W>([&](size_t lane) { return read<Uint<kFrom>>(from + lane * kFrom); });
}

// A vector's worth of int32, from narrower signed integers in memory.
template <size_t W>
LANEWISE_INLINE Vec load_sign_extended(const uint8_t* from) {
  return from_lanes<4>([&](size_t lane) { return read<Int<W>>(from + lane * W); });
}

// The low W bytes of each lane of `low` and then of `high`, whose lanes are twice as wide.
template <size_t W>
LANEWISE_INLINE Vec narrow(Vec low, Vec high) {
  constexpr size_t kHalf = kLanes<2 * W>;
  return from_lanes<W>([&](size_t lane) { return lane_of<2 * W>(lane < kHalf ? low : high, lane % kHalf); });
}

// Flags.

template <size_t W>
LANEWISE_INLINE Flags<W> less_unsigned(Vec a, Vec b) {
  return less_signed<W>(a ^ splat_word(kTopBits<W>), b ^ splat_word(kTopBits<W>));
}

template <size_t W>
LANEWISE_INLINE Flags<W> has_top_bit(Vec v) {
  return less_signed<W>(v, Vec{});
}

// All ones in the lanes that have it, and zeros in the others.
template <size_t W>
LANEWISE_INLINE Vec spread_top_bit(Vec v) {
  return pick<W>(has_top_bit<W>(v), ~Vec{}, Vec{});
}

template <size_t W>
LANEWISE_INLINE bool any_lane(Flags<W> flags) {
  if constexpr (W >= 4) return bits_from_flags<W>(flags) != 0;
  return word_from_flags<W>([&](size_t) { return flags; }) != 0;
}

// Bits.

template <int = 0>
LANEWISE_INLINE Vec pick_bits(Vec mask, Vec if_set, Vec if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

// The bits of `word` that `keep` marks, side by side. It visits only the rarer of their two values.
template <int = 0>
LANEWISE_INLINE uint64_t compress_bits(uint64_t word, uint64_t keep) {
  const bool has_more_ones = 2 * count_ones(word & keep) > count_ones(keep);
  uint64_t packed = has_more_ones ? low_bits(count_ones(keep)) : 0;
  for (uint64_t rare = (has_more_ones ? ~word : word) & keep; rare != 0; rare &= rare - 1)
    packed ^= uint64_t{1} << count_ones(keep & ~rare & (rare - 1));
  return packed;
}

template <size_t W>
LANEWISE_INLINE Vec popcount(Vec v) {
  v = subtract<8>(v, shift_words_right(v, 1) & splat<1>(0x55));
  v = add<8>(v & splat<1>(0x33), shift_words_right(v, 2) & splat<1>(0x33));
  v = add<8>(v, shift_words_right(v, 4)) & splat<1>(0x0f);
  for (size_t bytes = 1; bytes < W; bytes *= 2) v = add<8>(v, shift_words_right(v, 8 * bytes));
  return v & splat<W>(0xff);
}

// Shifts every lane by one `count`, which is less than its width.
template <size_t W, Shift kShift>
LANEWISE_INLINE Vec shift_all(Vec v, unsigned count) {
  // Whole words move, and the bits that crossed into a neighbour are cleared.
  if constexpr (kShift == Shift::kLeft) return shift_words_left(v, count) & splat<W>(~uint64_t{0} << count);
  // The complement of a negative lane takes in zeros where the lane would take in ones.
  const Vec sign = kShift == Shift::kRightSigned ? spread_top_bit<W>(v) : Vec{};
  return (shift_words_right(v ^ sign, count) & splat<W>(low_bits(8 * W) >> count)) ^ sign;
}

// Shifts each lane by its own unsigned count. One that reaches the width shifts everything out.
template <size_t W, Shift kShift>
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  constexpr bool kLeft = kShift == Shift::kLeft;
  if constexpr (kShift == Shift::kRightSigned) {
    const Vec sign = spread_top_bit<W>(v);
    return shift_each<W, Shift::kRight>(v ^ sign, counts) ^ sign;
  } else if constexpr (W == 8) {
    return from_lanes<8>([&](size_t lane) -> uint64_t {
      const uint64_t count = lane_of<8>(counts, lane);
      return count >= 64 ? 0 : kLeft ? lane_of<8>(v, lane) << count : lane_of<8>(v, lane) >> count;
    });
  } else {
    // As the halves of wider lanes.
    const Vec even = splat<2 * W>(low_bits(8 * W));
    return pick_bits(
        even, shift_each<2 * W, kShift>(kLeft ? v : v & even, counts & even),
        shift_each<2 * W, kShift>(kLeft ? v & ~even : v, shift_words_right(counts, 8 * W) & even));
  }
}

// Rotates each lane left by its own count, modulo its width.
template <size_t W>
LANEWISE_INLINE Vec rotate_each(Vec v, Vec counts) {
  const Vec left = counts & splat<W>(8 * W - 1);
  return shift_each<W, Shift::kLeft>(v, left) |
         shift_each<W, Shift::kRight>(v, subtract<W>(splat<W>(8 * W), left));
}

// Rotates every lane left by one `count`, which is less than its width.
template <size_t W>
LANEWISE_INLINE Vec rotate_all(Vec v, unsigned count) {
  return pick_bits(splat<W>(low_bits(count)), shift_words_right(v, -count % (8 * W)),
                   shift_words_left(v, count));
}

// Numbers. `Lanes<T>` is a vector as the compiler's own type, on which + - * and / work lane by lane.

template <class T, size_t kBytes = kVectorBytes>
struct VectorOf {
  using Type [[gnu::vector_size(kBytes)]] = T;
};
template <class T>
using Lanes = typename VectorOf<T>::Type;

template <class T>
LANEWISE_INLINE Lanes<T> as(Vec v) {
  return __builtin_bit_cast(Lanes<T>, v);
}

LANEWISE_INLINE Vec bits_of(auto lanes) { return __builtin_bit_cast(Vec, lanes); }

template <size_t W>
LANEWISE_INLINE Vec splat_float(double value) {
  return splat<W>(__builtin_bit_cast(Uint<W>, static_cast<Float<W>>(value)));
}

// `a < b ? a : b` and `a > b ? a : b`, so b if either is NaN.
template <size_t W>
LANEWISE_INLINE Vec lesser_floats(Vec a, Vec b) {
  return pick<W>(compare_floats<W, Relation::kLess>(a, b), a, b);
}
template <size_t W>
LANEWISE_INLINE Vec greater_floats(Vec a, Vec b) {
  return pick<W>(compare_floats<W, Relation::kLess>(b, a), a, b);
}

template <size_t W>
LANEWISE_INLINE Vec square_root(Vec v) {
  return from_lanes<W>([&](size_t lane) {
    const Float<W> x = as<Float<W>>(v)[lane];
    return __builtin_bit_cast(Uint<W>, Float<W>(W == 4 ? __builtin_sqrtf(x) : __builtin_sqrt(x)));
  });
}

// To a whole float of the same sign.
template <size_t W, Rounding kRounding>
LANEWISE_INLINE Vec round_floats(Vec v) {
  using F = Float<W>;
  const Vec sign = v & splat_word(kTopBits<W>);
  const Vec limit = splat_float<W>(W == 4 ? 0x1p23 : 0x1p52);  // From here on, no float has a fraction.
  const Vec x = kRounding == Rounding::kTrunc ? v ^ sign : v;
  const Vec shift = kRounding == Rounding::kTrunc ? limit : limit | sign;
  auto whole = as<F>(x) + as<F>(shift) - as<F>(shift);
  const auto one_if = [](Flags<W> flags) { return as<F>(pick<W>(flags, splat_float<W>(1), Vec{})); };
  if constexpr (kRounding == Rounding::kCeil)
    whole += one_if(compare_floats<W, Relation::kLess>(bits_of(whole), x));
  if constexpr (kRounding == Rounding::kFloor || kRounding == Rounding::kTrunc)
    whole -= one_if(compare_floats<W, Relation::kLess>(x, bits_of(whole)));
  return pick<W>(compare_floats<W, Relation::kLess>(v ^ sign, limit), bits_of(whole) | sign, v);
}

// Conversions. Those to a float round to nearest even, and one to an integer needs a float that fits,
// or a NaN, which gives 0 or the least int32.

template <class From, class To>
LANEWISE_INLINE Vec convert_lanes(Vec v) {
  return bits_of(__builtin_convertvector(as<From>(v), Lanes<To>));
}

// Half number `kHalf` of the lanes, as a type twice as wide.
template <class From, class To, size_t kHalf>
LANEWISE_INLINE Vec promote(Vec v) {
  return from_lanes<8>(
      [&](size_t lane) { return __builtin_bit_cast(uint64_t, To(as<From>(v)[kHalf * kLanes<8> + lane])); });
}

// A vector's worth of doubles, from floats in memory.
template <int = 0>
LANEWISE_INLINE Vec load_promoted(const uint8_t* from) {
  return from_lanes<8>(
      [&](size_t lane) { return __builtin_bit_cast(uint64_t, double{read<float>(from + 4 * lane)}); });
}

// The doubles of `low` and then of `high`, as floats or as truncated int32.
template <class To>
LANEWISE_INLINE Vec demote(Vec low, Vec high) {
  using Half = typename VectorOf<To, kVectorBytes / 2>::Type;
  const Half halves[] = {__builtin_convertvector(as<double>(low), Half),
                         __builtin_convertvector(as<double>(high), Half)};
  return __builtin_bit_cast(Vec, halves);
}

// The whole float nearest to the exact product of two, ties to even, with a zero of either sign. Past 2^22 it
// is only sure to be as far out.
template <int = 0>
LANEWISE_INLINE Vec nearest_product(Vec a, Vec b) {
  const auto half = [&]<size_t kHalf> {
    const auto product =
        as<double>(promote<float, double, kHalf>(a)) * as<double>(promote<float, double, kHalf>(b));
    return round_floats<8, Rounding::kNearest>(bits_of(product));
  };
  return demote<float>(half.template operator()<0>(), half.template operator()<1>());
}

template <class From>
LANEWISE_INLINE Vec doubles_from_words(Vec v) {
  // Each half goes into the fraction of a power of two, and the one sum rounds.
  constexpr double kBias = std::is_signed_v<From> ? 0x1p63 : 0;
  const Vec high = shift_words_right(v, 32) ^ splat_float<8>(0x1p84 + kBias);
  const Vec low = (v & splat<8>(0xffffffff)) | splat_float<8>(0x1p52);
  return bits_of(as<double>(high) - (0x1p84 + kBias + 0x1p52) + as<double>(low));
}

// Between floats and the bits of half floats, in the low half of 4-byte lanes. A NaN becomes quiet.
template <int = 0>
LANEWISE_INLINE Vec floats_from_halves(Vec v) {
  const Vec size = shift_all<4, Shift::kLeft>(v & splat<4>(0x7fff), 13);
  const auto from = [&](uint32_t least, uint32_t bits) {
    return pick<4>(less_signed<4>(splat<4>((least << 13) - 1), size), splat<4>(bits), Vec{});
  };
  return bits_of(as<float>(size) * 0x1p112F) | from(0x7c00, 0x7f800000) | from(0x7c01, 0x00400000) |
         shift_all<4, Shift::kLeft>(v & splat<4>(0x8000), 16);
}
template <int = 0>
LANEWISE_INLINE Vec halves_from_floats(Vec v) {
  const auto size = as<uint32_t>(v) & 0x7fffffff;
  // Beside 0.5, a float's last place is that of a denormal half.
  const Vec denormal = subtract<4>(bits_of(as<float>(bits_of(size)) + 0.5F), splat_float<4>(0.5));
  const Vec normal = bits_of((size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13);
  const auto is_below = [&](uint32_t bits) { return less_signed<4>(bits_of(size), splat<4>(bits)); };
  const Vec huge = pick<4>(is_below(0x7f800001), splat<4>(0x7c00), bits_of((size >> 13 & 0x3ff) | 0x7e00));
  return pick<4>(is_below(113 << 23), denormal, pick<4>(is_below(143 << 23), normal, huge)) |
         bits_of(as<uint32_t>(v) >> 16 & 0x8000);
}

// Packing, by one bit of `keep` per lane. Both may touch a whole vector of memory.

// Stores the kept lanes side by side.
template <size_t W>
LANEWISE_INLINE void store_compressed(uint8_t* to, uint64_t keep, Vec v) {
  LANEWISE_UNROLL
  for (size_t lane = 0; lane < kLanes<W>; ++lane) {
    write(to, lane_of<W>(v, lane));
    to += W * (keep >> lane & 1);
  }
}

// Deals adjacent values out to the kept lanes. The others come from `fill`.
template <size_t W>
LANEWISE_INLINE Vec load_expanded(const uint8_t* from, uint64_t keep, Vec fill) {
  const Vec dealt = from_lanes<W>([&](size_t lane) {
    const auto value = read<Uint<W>>(from);
    from += W * (keep >> lane & 1);
    return value;
  });
  return pick<W>(flags_from_word<W>(keep, 0), dealt, fill);
}

// Permutations. Ask kCanPermute before putting one in a loop.

// Byte i is byte `controls[i] % 16` of its own cell, or zero where the control has its top bit.
template <int = 0>
LANEWISE_INLINE Vec shuffle_cells(Vec v, Vec controls) {
  return from_lanes<1>([&](size_t byte) {
    const size_t control = lane_of<1>(controls, byte);
    return control >= 0x80 ? 0
                           : lane_of<1>(v, (byte - byte % kCellBytes + control % kCellBytes) % kVectorBytes);
  });
}

// Cell i comes from `cells[i] + offset`.
template <int = 0>
LANEWISE_INLINE Vec load_cells(const uint8_t* const* cells, ptrdiff_t offset) {
  return from_lanes<1>([&](size_t byte) { return (cells[byte / kCellBytes] + offset)[byte % kCellBytes]; });
}

// Cell i goes to `to + i * stride`, which must be aligned to a cell if it streams.
template <int = 0>
LANEWISE_INLINE void store_cells(uint8_t* to, size_t stride, Vec v, bool /* streams */) {
  for (size_t byte = 0; byte < kVectorBytes; ++byte)
    to[byte / kCellBytes * stride + byte % kCellBytes] = lane_of<1>(v, byte);
}

// Takes `if_set` in the lanes whose index has this bit.
template <size_t W>
LANEWISE_INLINE Vec pick_by_index_bit(Vec indices, size_t bit, Vec if_set, Vec if_clear) {
  return pick<W>(has_top_bit<W>(shift_words_left(indices, 8 * W - 1 - bit)), if_set, if_clear);
}

// Lane i is lane `indices[i]` of `v`. An index counts modulo the lanes. One of a byte must be under 128.
template <size_t W>
LANEWISE_INLINE Vec permute(Vec v, Vec indices) {
  return from_lanes<W>([&](size_t lane) { return lane_of<W>(v, lane_of<W>(indices, lane) % kLanes<W>); });
}

// The same over the lanes of `low` and then of `high`.
template <size_t W>
LANEWISE_INLINE Vec permute2(Vec low, Vec high, Vec indices) {
  return pick_by_index_bit<W>(indices, lowest_one(kLanes<W>), permute<W>(high, indices),
                              permute<W>(low, indices));
}

// The same for indices that are constants: lane i is lane `kIndexOf(i)`. The compiler finds the instructions.
template <size_t W, auto kIndexOf>
LANEWISE_INLINE Vec rearrange(Vec low, Vec high) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
#ifdef __clang__
    return bits_of(__builtin_shufflevector(as<Uint<W>>(low), as<Uint<W>>(high), kIndexOf(kLane)...));
#else
    return bits_of(
        __builtin_shuffle(as<Uint<W>>(low), as<Uint<W>>(high), Lanes<Uint<W>>{kIndexOf(kLane)...}));
#endif
  }(std::make_index_sequence<kLanes<W>>{});
}

// The lanes of 4 or 8 bytes that have a bit of `firsts`, and then the others. Each side may be in any order.
template <size_t W>
LANEWISE_INLINE Vec partition_lanes(Vec v, unsigned firsts) {
  return permute<4>(v, load_widened<4, 1>(kPartitions<kLanes<W>, W / 4>.rows[firsts]));
}

}  // namespace
}  // namespace lanewise
