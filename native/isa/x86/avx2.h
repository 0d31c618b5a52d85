// AVX2. isa.h says what each operation means.
// pext and pdep stay out of this tier, since Zen 1 and 2 microcode them.
#pragma once

#include <immintrin.h>

#include "isa/words.h"
#include "isa/x86/cells.h"
#include "isa/x86/packing_tables.h"

namespace lanewise {
namespace {

using Vec = __m256i;
// Only a lane's top bit counts, since blends, saturating packs and movemask read nothing else.
// 2-byte lanes blend as bytes, so they set it in both.
template <size_t W>
using Flags = __m256i;

constexpr size_t kVectorBytes = 32;
constexpr bool kCanPermute = true;
constexpr size_t kNarrowestPermute2 = 16;  // None.
constexpr size_t kNarrowestPacking = 4;
template <size_t W>
constexpr size_t kTableVectors = W <= 2 ? 8 : 4;

LANEWISE_INLINE __m256 as_floats(Vec v) { return _mm256_castsi256_ps(v); }
LANEWISE_INLINE __m256d as_doubles(Vec v) { return _mm256_castsi256_pd(v); }
LANEWISE_INLINE Vec as_vec(__m256 v) { return _mm256_castps_si256(v); }
LANEWISE_INLINE Vec as_vec(__m256d v) { return _mm256_castpd_si256(v); }

// Memory.

LANEWISE_INLINE __m128i load_half(const uint8_t* from) { return read<__m128i>(from); }
LANEWISE_INLINE Vec load(const uint8_t* from) {
  return _mm256_loadu_si256(reinterpret_cast<const Vec*>(from));
}
LANEWISE_INLINE void store(uint8_t* to, Vec v) { _mm256_storeu_si256(reinterpret_cast<Vec*>(to), v); }
LANEWISE_INLINE void stream(uint8_t* aligned_to, Vec v) {
  _mm256_stream_si256(reinterpret_cast<Vec*>(aligned_to), v);
}
LANEWISE_INLINE void finish_streaming() { _mm_sfence(); }

LANEWISE_INLINE Vec splat_word(uint64_t word) { return _mm256_set1_epi64x(static_cast<int64_t>(word)); }

LANEWISE_INLINE void pin(Vec& v) { asm("" : "+x"(v)); }

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec gather(auto address_of) {
  return _mm256_setr_m128i(gather_cell<W>(address_of, 0), gather_cell<W>(address_of, 1));
}

// Arithmetic and bits.

template <size_t W>
LANEWISE_INLINE Vec add(Vec a, Vec b) {
  if constexpr (W == 1) return _mm256_add_epi8(a, b);
  if constexpr (W == 2) return _mm256_add_epi16(a, b);
  if constexpr (W == 4) return _mm256_add_epi32(a, b);
  if constexpr (W == 8) return _mm256_add_epi64(a, b);
}

template <size_t W>
LANEWISE_INLINE Vec subtract(Vec a, Vec b) {
  if constexpr (W == 1) return _mm256_sub_epi8(a, b);
  if constexpr (W == 2) return _mm256_sub_epi16(a, b);
  if constexpr (W == 4) return _mm256_sub_epi32(a, b);
  if constexpr (W == 8) return _mm256_sub_epi64(a, b);
}

LANEWISE_INLINE Vec pick_bits(Vec mask, Vec if_set, Vec if_clear) {
  return _mm256_or_si256(_mm256_and_si256(mask, if_set), _mm256_andnot_si256(mask, if_clear));
}

LANEWISE_INLINE Vec shift_words_left(Vec v, unsigned count) {
  return _mm256_sllv_epi64(v, splat_word(count));
}
LANEWISE_INLINE Vec shift_words_right(Vec v, unsigned count) {
  return _mm256_srlv_epi64(v, splat_word(count));
}

template <size_t W, Shift kShift>
concept HasShift = W == 4 || (W == 8 && kShift != Shift::kRightSigned);

template <size_t W, Shift kShift>
  requires HasShift<W, kShift>
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  if constexpr (kShift == Shift::kLeft)
    return W == 4 ? _mm256_sllv_epi32(v, counts) : _mm256_sllv_epi64(v, counts);
  if constexpr (kShift == Shift::kRight)
    return W == 4 ? _mm256_srlv_epi32(v, counts) : _mm256_srlv_epi64(v, counts);
  if constexpr (kShift == Shift::kRightSigned) return _mm256_srav_epi32(v, counts);
}

template <size_t W, Shift kShift>
  requires HasShift<W, kShift>
LANEWISE_INLINE Vec shift_all(Vec v, unsigned count) {
  return shift_each<W, kShift>(v, splat_word(repeat<W>(count)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec popcount(Vec v) {
  if constexpr (W == 1) {
    const Vec by_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const Vec nibble = _mm256_set1_epi8(0x0f);
    return add<1>(_mm256_shuffle_epi8(by_nibble, v & nibble),
                  _mm256_shuffle_epi8(by_nibble, _mm256_srli_epi16(v, 4) & nibble));
  }
  if constexpr (W == 2) return _mm256_maddubs_epi16(popcount<1>(v), _mm256_set1_epi8(1));
  if constexpr (W == 4) return _mm256_madd_epi16(popcount<2>(v), _mm256_set1_epi16(1));
  if constexpr (W == 8) return _mm256_sad_epu8(popcount<1>(v), Vec{});
}

// Flags.

template <size_t W>
LANEWISE_INLINE Flags<W> equal(Vec a, Vec b) {
  if constexpr (W == 1) return _mm256_cmpeq_epi8(a, b);
  if constexpr (W == 2) return _mm256_cmpeq_epi16(a, b);
  if constexpr (W == 4) return _mm256_cmpeq_epi32(a, b);
  if constexpr (W == 8) return _mm256_cmpeq_epi64(a, b);
}

template <size_t W>
LANEWISE_INLINE Flags<W> less_signed(Vec a, Vec b) {
  if constexpr (W == 1) return _mm256_cmpgt_epi8(b, a);
  if constexpr (W == 2) return _mm256_cmpgt_epi16(b, a);
  if constexpr (W == 4) return _mm256_cmpgt_epi32(b, a);
  if constexpr (W == 8) return _mm256_cmpgt_epi64(b, a);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec spread_top_bit(Vec v) {
  return less_signed<W>(v, Vec{});
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Flags<W> has_top_bit(Vec v) {
  return W == 2 ? _mm256_srai_epi16(v, 15) : v;
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE Flags<W> compare_floats(Vec a, Vec b) {
  constexpr int kPredicate = kRelation == Relation::kLess    ? _CMP_LT_OQ
                             : kRelation == Relation::kEqual ? _CMP_EQ_OQ
                                                             : _CMP_LE_OQ;
  if constexpr (W == 4) return as_vec(_mm256_cmp_ps(as_floats(a), as_floats(b), kPredicate));
  if constexpr (W == 8) return as_vec(_mm256_cmp_pd(as_doubles(a), as_doubles(b), kPredicate));
}

template <size_t W>
LANEWISE_INLINE Vec pick(Flags<W> flags, Vec if_set, Vec if_clear) {
  if constexpr (W <= 2) return _mm256_blendv_epi8(if_clear, if_set, flags);
  if constexpr (W == 4)
    return as_vec(_mm256_blendv_ps(as_floats(if_clear), as_floats(if_set), as_floats(flags)));
  if constexpr (W >= 8)
    return as_vec(_mm256_blendv_pd(as_doubles(if_clear), as_doubles(if_set), as_doubles(flags)));
}

// Wide lanes shift their own bit to the top. Unrolled, neighbouring vectors then share one broadcast.
template <size_t W>
LANEWISE_INLINE Flags<W> flags_from_word(uint64_t word, size_t vector) {
  const int first = static_cast<int>(vector * (kVectorBytes / W));
  if constexpr (W == 1) {
    const Vec own_byte = _mm256_setr_epi64x(0, repeat<1>(1), repeat<1>(2), repeat<1>(3));
    const Vec own_bit = splat_word(0x8040201008040201);
    return equal<1>(_mm256_shuffle_epi8(_mm256_set1_epi32(int32_t(word >> first)), own_byte) & own_bit,
                    own_bit);
  } else if constexpr (W == 2) {
    const Vec own_bit =
        _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);
    return equal<2>(_mm256_set1_epi16(int16_t(word >> first)) & own_bit, own_bit);
  } else if constexpr (W == 4) {
    const Vec to_top =
        subtract<4>(_mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24), _mm256_set1_epi32(first % 32));
    return _mm256_sllv_epi32(_mm256_set1_epi32(int32_t(word >> (first & 32))), to_top);
  } else {
    const Vec to_top = W == 8 ? _mm256_setr_epi64x(63, 62, 61, 60) : _mm256_setr_epi64x(63, 63, 62, 62);
    return _mm256_sllv_epi64(splat_word(word >> (first & 48)), subtract<8>(to_top, splat_word(first % 16)));
  }
}

// The flags of 32 lanes, from vector `first` on, as bytes: one movemask then serves up to eight vectors.
template <size_t W, class FlagsOf>
LANEWISE_INLINE Vec pack_flags(FlagsOf& flags_of, size_t first) {
  if constexpr (W == 1) {
    return flags_of(first);
  } else if constexpr (W == 2) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi16(flags_of(first), flags_of(first + 1)), 0b11'01'10'00);
  } else {
    const auto two = [&](size_t at) {
      return _mm256_packs_epi32(flags_of(first + at), flags_of(first + at + 1));
    };
    const auto four = [&](size_t at) { return _mm256_packs_epi16(two(at), two(at + 2)); };
    if constexpr (W == 4)
      return _mm256_permutevar8x32_epi32(four(0), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    // Each half now has two lanes of every vector.
    const Vec halves = _mm256_permute4x64_epi64(_mm256_packs_epi16(four(0), four(4)), 0b11'01'10'00);
    const __m128i zip = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    return _mm256_shuffle_epi8(halves, _mm256_broadcastsi128_si256(zip));
  }
}

template <size_t W, class FlagsOf>
LANEWISE_INLINE uint64_t word_from_flags(FlagsOf flags_of) {
  const uint32_t low = _mm256_movemask_epi8(pack_flags<W>(flags_of, 0));
  const uint32_t high = _mm256_movemask_epi8(pack_flags<W>(flags_of, W));
  return uint64_t{high} << 32 | low;
}

template <size_t W>
LANEWISE_INLINE unsigned bits_from_flags(Flags<W> flags) {
  return W == 4 ? _mm256_movemask_ps(_mm256_castsi256_ps(flags))
                : _mm256_movemask_pd(_mm256_castsi256_pd(flags));
}

// Numbers.

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec lesser_floats(Vec a, Vec b) {
  return W == 4 ? as_vec(_mm256_min_ps(as_floats(a), as_floats(b)))
                : as_vec(_mm256_min_pd(as_doubles(a), as_doubles(b)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec greater_floats(Vec a, Vec b) {
  return W == 4 ? as_vec(_mm256_max_ps(as_floats(a), as_floats(b)))
                : as_vec(_mm256_max_pd(as_doubles(a), as_doubles(b)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec square_root(Vec v) {
  return W == 4 ? as_vec(_mm256_sqrt_ps(as_floats(v))) : as_vec(_mm256_sqrt_pd(as_doubles(v)));
}

template <size_t W, Rounding kRounding>
  requires AnyWidth<W>
LANEWISE_INLINE Vec round_floats(Vec v) {
  constexpr int kMode = static_cast<int>(kRounding) | _MM_FROUND_NO_EXC;
  return W == 4 ? as_vec(_mm256_round_ps(as_floats(v), kMode))
                : as_vec(_mm256_round_pd(as_doubles(v), kMode));
}

template <class From, class To, size_t kHalf>
  requires AnyWidth<sizeof(From)>
LANEWISE_INLINE Vec promote(Vec v) {
  const __m128i half = kHalf == 0 ? _mm256_castsi256_si128(v) : _mm256_extracti128_si256(v, 1);
  if constexpr (std::is_same_v<From, float>) return as_vec(_mm256_cvtps_pd(_mm_castsi128_ps(half)));
  return std::is_same_v<To, double> ? as_vec(_mm256_cvtepi32_pd(half)) : _mm256_cvtepi32_epi64(half);
}

LANEWISE_INLINE Vec load_promoted(const uint8_t* from) { return as_vec(_mm256_cvtps_pd(read<__m128>(from))); }

template <class To>
  requires AnyWidth<sizeof(To)>
LANEWISE_INLINE Vec demote(Vec low, Vec high) {
  const auto half = [](__m256d v) {
    return std::is_same_v<To, float> ? _mm_castps_si128(_mm256_cvtpd_ps(v)) : _mm256_cvttpd_epi32(v);
  };
  return _mm256_setr_m128i(half(as_doubles(low)), half(as_doubles(high)));
}

// The sum has no room for a fraction, and it alone rounds.
LANEWISE_INLINE Vec nearest_product(Vec a, Vec b) {
  const __m256 shift = _mm256_set1_ps(0x1.8p23F);
  return as_vec(_mm256_fmadd_ps(as_floats(a), as_floats(b), shift) - shift);
}

LANEWISE_INLINE Vec floats_from_halves(Vec v) {
  return as_vec(_mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1))));
}
LANEWISE_INLINE Vec halves_from_floats(Vec v) {
  return _mm256_cvtepu16_epi32(_mm256_cvtps_ph(as_floats(v), _MM_FROUND_TO_NEAREST_INT));
}

// Packing.

LANEWISE_INLINE Vec load_lane_controls(const uint8_t* bytes) {
  return _mm256_cvtepi8_epi32(_mm_loadu_si64(bytes));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE void store_compressed(uint8_t* to, uint64_t keep, Vec v) {
  if constexpr (W <= 2) {
    to = store_compressed_by_table<W>(to, keep, _mm256_castsi256_si128(v));
    store_compressed_by_table<W>(to, keep >> 16 / W, _mm256_extracti128_si256(v, 1));
  } else {
    store(to, _mm256_permutevar8x32_epi32(v, load_lane_controls(kPacking<32 / W, W / 4>.compress[keep])));
  }
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_expanded(const uint8_t* from, uint64_t keep, Vec fill) {
  if constexpr (W <= 2) {
    const __m128i low = load_expanded_by_table<W>(from, keep);
    const __m128i high = load_expanded_by_table<W>(from, keep >> 16 / W);
    return pick<W>(flags_from_word<W>(keep, 0), _mm256_setr_m128i(low, high), fill);
  } else {
    const Vec controls = load_lane_controls(kPacking<32 / W, W / 4>.expand[keep]);
    return pick<4>(controls, fill, _mm256_permutevar8x32_epi32(load(from), controls));
  }
}

// Permutations.

LANEWISE_INLINE Vec shuffle_cells(Vec v, Vec controls) { return _mm256_shuffle_epi8(v, controls); }

LANEWISE_INLINE Vec load_cells(const uint8_t* const* cells, ptrdiff_t offset) {
  return _mm256_setr_m128i(load_half(cells[0] + offset), load_half(cells[1] + offset));
}

LANEWISE_INLINE void store_cells(uint8_t* to, size_t stride, Vec v, bool streams) {
  store_cell(to, _mm256_castsi256_si128(v), streams);
  store_cell(to + stride, _mm256_extracti128_si256(v, 1), streams);
}

template <size_t W, size_t kFrom>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_widened(const uint8_t* from) {
  constexpr size_t kBytes = kVectorBytes / W * kFrom;
  const __m128i v = kBytes == 16  ? load_half(from)
                    : kBytes == 8 ? _mm_loadu_si64(from)
                                  : _mm_cvtsi32_si128(read<int32_t>(from));
  if constexpr (W == 2) return _mm256_cvtepu8_epi16(v);
  if constexpr (W == 4) return kFrom == 1 ? _mm256_cvtepu8_epi32(v) : _mm256_cvtepu16_epi32(v);
  if constexpr (W == 8)
    return kFrom == 1   ? _mm256_cvtepu8_epi64(v)
           : kFrom == 2 ? _mm256_cvtepu16_epi64(v)
                        : _mm256_cvtepu32_epi64(v);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_sign_extended(const uint8_t* from) {
  return W == 1 ? _mm256_cvtepi8_epi32(_mm_loadu_si64(from)) : _mm256_cvtepi16_epi32(load_half(from));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec narrow(Vec low, Vec high) {
  const Vec keep = splat_word(repeat<lesser(2 * W, 4)>(low_bits(8 * W)));
  const Vec by_cell = W == 1   ? _mm256_packus_epi16(low & keep, high & keep)
                      : W == 2 ? _mm256_packus_epi32(low & keep, high & keep)
                               : as_vec(_mm256_shuffle_ps(as_floats(low), as_floats(high), 0b10'00'10'00));
  return _mm256_permute4x64_epi64(by_cell, 0b11'01'10'00);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec permute(Vec v, Vec indices) {
  if constexpr (W == 1) {
    // Bit 4 of an index, moved to the top, chooses the cell.
    return pick<1>(shift_words_left(indices, 3),
                   shuffle_cells(_mm256_permute2x128_si256(v, v, 0x11), indices),
                   shuffle_cells(_mm256_permute2x128_si256(v, v, 0x00), indices));
  }
  if constexpr (W == 2) {
    const Vec even_bytes = _mm256_mullo_epi16(indices & _mm256_set1_epi16(15), _mm256_set1_epi16(0x0202));
    return permute<1>(v, even_bytes | _mm256_set1_epi16(0x0100));
  }
  if constexpr (W == 4) return _mm256_permutevar8x32_epi32(v, indices);
  if constexpr (W == 8) {
    const Vec even_halves = _mm256_shuffle_epi32(add<8>(indices, indices), 0b10'10'00'00);
    return permute<4>(v, even_halves | splat_word(uint64_t{1} << 32));
  }
}

}  // namespace
}  // namespace lanewise
