// AVX-512 F, BW, DQ and VL, and under kHasVbmi the byte instructions of Ice Lake and Zen 4.
// isa.h says what each operation means.
#pragma once

// GCC 12 warns of the undefined vectors that its own header passes to masked builtins.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "isa/words.h"
#include "isa/x86/cells.h"
#include "isa/x86/packing_tables.h"

namespace lanewise {
namespace {

#ifdef __AVX512VBMI2__
constexpr bool kHasVbmi = true;
#else
constexpr bool kHasVbmi = false;
#endif

using Vec = __m512i;

// A mask register of the lanes' own size, since a change of size goes through a general register.
template <size_t W>
using Flags = std::conditional_t<
    W == 1, __mmask64,
    std::conditional_t<W == 2, __mmask32, std::conditional_t<W == 4, __mmask16, __mmask8>>>;

constexpr size_t kVectorBytes = 64;
constexpr bool kCanPermute = true;
constexpr size_t kNarrowestPermute2 = kHasVbmi ? 1 : 2;
constexpr size_t kNarrowestPacking = kHasVbmi ? 1 : 4;
template <size_t W>
constexpr size_t kTableVectors = W == 1   ? 4
                                 : W == 4 ? 16
                                          : 8;

LANEWISE_INLINE __m512 as_floats(Vec v) { return _mm512_castsi512_ps(v); }
LANEWISE_INLINE __m512d as_doubles(Vec v) { return _mm512_castsi512_pd(v); }
LANEWISE_INLINE Vec as_vec(__m512 v) { return _mm512_castps_si512(v); }
LANEWISE_INLINE Vec as_vec(__m512d v) { return _mm512_castpd_si512(v); }

// Memory.

LANEWISE_INLINE Vec load(const uint8_t* from) { return _mm512_loadu_si512(from); }
LANEWISE_INLINE void store(uint8_t* to, Vec v) { _mm512_storeu_si512(to, v); }
LANEWISE_INLINE void stream(uint8_t* aligned_to, Vec v) {
  _mm512_stream_si512(reinterpret_cast<Vec*>(aligned_to), v);
}
LANEWISE_INLINE void finish_streaming() { _mm_sfence(); }

LANEWISE_INLINE __mmask64 front_mask(size_t bytes) { return _bzhi_u64(~uint64_t{0}, bytes); }
LANEWISE_INLINE Vec load_front(const uint8_t* from, size_t bytes) {
  return _mm512_maskz_loadu_epi8(front_mask(bytes), from);
}
LANEWISE_INLINE void store_front(uint8_t* to, size_t bytes, Vec v) {
  _mm512_mask_storeu_epi8(to, front_mask(bytes), v);
}

LANEWISE_INLINE Vec splat_word(uint64_t word) { return _mm512_set1_epi64(static_cast<int64_t>(word)); }

LANEWISE_INLINE void pin(Vec& v) { asm("" : "+v"(v)); }

LANEWISE_INLINE Vec join_halves(__m256i low, __m256i high) {
  return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

LANEWISE_INLINE Vec join_cells(__m128i first, __m128i second, __m128i third, __m128i fourth) {
  return join_halves(_mm256_setr_m128i(first, second), _mm256_setr_m128i(third, fourth));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec gather(auto address_of) {
  const auto cell = [&](size_t index) { return gather_cell<W>(address_of, index); };
  return join_cells(cell(0), cell(1), cell(2), cell(3));
}

// By halves, since GCC would work out all sixteen addresses first, and spill them.
template <size_t W>
  requires(W == 4)
LANEWISE_INLINE void store_gathered(uint8_t* to, bool streams, auto address_of) {
  LANEWISE_UNROLL
  for (size_t cell = 0; cell < 4; cell += 2, to += 32) {
    const __m256i half =
        _mm256_setr_m128i(gather_cell<W>(address_of, cell), gather_cell<W>(address_of, cell + 1));
    streams ? _mm256_stream_si256(reinterpret_cast<__m256i*>(to), half) : write(to, half);
  }
}

// Arithmetic and bits.

template <size_t W>
LANEWISE_INLINE Vec add(Vec a, Vec b) {
  if constexpr (W == 1) return _mm512_add_epi8(a, b);
  if constexpr (W == 2) return _mm512_add_epi16(a, b);
  if constexpr (W == 4) return _mm512_add_epi32(a, b);
  if constexpr (W == 8) return _mm512_add_epi64(a, b);
}

template <size_t W>
LANEWISE_INLINE Vec subtract(Vec a, Vec b) {
  if constexpr (W == 1) return _mm512_sub_epi8(a, b);
  if constexpr (W == 2) return _mm512_sub_epi16(a, b);
  if constexpr (W == 4) return _mm512_sub_epi32(a, b);
  if constexpr (W == 8) return _mm512_sub_epi64(a, b);
}

LANEWISE_INLINE Vec pick_bits(Vec mask, Vec if_set, Vec if_clear) {
  // vpternlog takes a truth table: the formula applied to its three operands' columns.
  constexpr uint8_t kMask = 0xf0, kIfSet = 0xcc, kIfClear = 0xaa;
  return _mm512_ternarylogic_epi64(mask, if_set, if_clear, (kMask & kIfSet) | (~kMask & kIfClear));
}

LANEWISE_INLINE Vec shift_words_left(Vec v, unsigned count) {
  return _mm512_sllv_epi64(v, splat_word(count));
}
LANEWISE_INLINE Vec shift_words_right(Vec v, unsigned count) {
  return _mm512_srlv_epi64(v, splat_word(count));
}

template <size_t W, Shift kShift>
  requires(W >= 2)
LANEWISE_INLINE Vec shift_each(Vec v, Vec counts) {
  if constexpr (kShift == Shift::kLeft) {
    if constexpr (W == 2) return _mm512_sllv_epi16(v, counts);
    if constexpr (W == 4) return _mm512_sllv_epi32(v, counts);
    if constexpr (W == 8) return _mm512_sllv_epi64(v, counts);
  } else if constexpr (kShift == Shift::kRight) {
    if constexpr (W == 2) return _mm512_srlv_epi16(v, counts);
    if constexpr (W == 4) return _mm512_srlv_epi32(v, counts);
    if constexpr (W == 8) return _mm512_srlv_epi64(v, counts);
  } else {
    if constexpr (W == 2) return _mm512_srav_epi16(v, counts);
    if constexpr (W == 4) return _mm512_srav_epi32(v, counts);
    if constexpr (W == 8) return _mm512_srav_epi64(v, counts);
  }
}

template <size_t W, Shift kShift>
  requires(W >= 2)
LANEWISE_INLINE Vec shift_all(Vec v, unsigned count) {
  return shift_each<W, kShift>(v, splat_word(repeat<W>(count)));
}

template <size_t W>
concept HasRotate = W >= (kHasVbmi ? 2 : 4);

template <size_t W>
  requires HasRotate<W>
LANEWISE_INLINE Vec rotate_each(Vec v, Vec counts) {
  if constexpr (W == 2) return _mm512_shldv_epi16(v, v, counts);
  if constexpr (W == 4) return _mm512_rolv_epi32(v, counts);
  if constexpr (W == 8) return _mm512_rolv_epi64(v, counts);
}

template <size_t W>
  requires HasRotate<W>
LANEWISE_INLINE Vec rotate_all(Vec v, unsigned count) {
  return rotate_each<W>(v, splat_word(repeat<W>(count)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec popcount(Vec v) {
  if constexpr (kHasVbmi) {
    if constexpr (W == 1) return _mm512_popcnt_epi8(v);
    if constexpr (W == 2) return _mm512_popcnt_epi16(v);
    if constexpr (W == 4) return _mm512_popcnt_epi32(v);
    if constexpr (W == 8) return _mm512_popcnt_epi64(v);
  } else {
    if constexpr (W == 1) {
      const Vec by_nibble = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100);
      const Vec nibble = _mm512_set1_epi8(0x0f);
      return add<1>(_mm512_shuffle_epi8(by_nibble, v & nibble),
                    _mm512_shuffle_epi8(by_nibble, _mm512_srli_epi16(v, 4) & nibble));
    }
    if constexpr (W == 2) return _mm512_maddubs_epi16(popcount<1>(v), _mm512_set1_epi8(1));
    if constexpr (W == 4) return _mm512_madd_epi16(popcount<2>(v), _mm512_set1_epi16(1));
    if constexpr (W == 8) return _mm512_sad_epu8(popcount<1>(v), Vec{});
  }
}

// Flags.

template <size_t W>
LANEWISE_INLINE Flags<W> equal(Vec a, Vec b) {
  if constexpr (W == 1) return _mm512_cmpeq_epi8_mask(a, b);
  if constexpr (W == 2) return _mm512_cmpeq_epi16_mask(a, b);
  if constexpr (W == 4) return _mm512_cmpeq_epi32_mask(a, b);
  if constexpr (W == 8) return _mm512_cmpeq_epi64_mask(a, b);
}

template <size_t W>
LANEWISE_INLINE Flags<W> less_signed(Vec a, Vec b) {
  if constexpr (W == 1) return _mm512_cmplt_epi8_mask(a, b);
  if constexpr (W == 2) return _mm512_cmplt_epi16_mask(a, b);
  if constexpr (W == 4) return _mm512_cmplt_epi32_mask(a, b);
  if constexpr (W == 8) return _mm512_cmplt_epi64_mask(a, b);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Flags<W> less_unsigned(Vec a, Vec b) {
  if constexpr (W == 1) return _mm512_cmplt_epu8_mask(a, b);
  if constexpr (W == 2) return _mm512_cmplt_epu16_mask(a, b);
  if constexpr (W == 4) return _mm512_cmplt_epu32_mask(a, b);
  if constexpr (W == 8) return _mm512_cmplt_epu64_mask(a, b);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Flags<W> has_top_bit(Vec v) {
  if constexpr (W == 1) return _mm512_movepi8_mask(v);
  if constexpr (W == 2) return _mm512_movepi16_mask(v);
  if constexpr (W == 4) return _mm512_movepi32_mask(v);
  if constexpr (W == 8) return _mm512_movepi64_mask(v);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec spread_top_bit(Vec v) {
  if constexpr (W == 1) return _mm512_movm_epi8(has_top_bit<1>(v));
  if constexpr (W == 2) return _mm512_srai_epi16(v, 15);
  if constexpr (W == 4) return _mm512_srai_epi32(v, 31);
  if constexpr (W == 8) return _mm512_srai_epi64(v, 63);
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE Flags<W> compare_floats(Vec a, Vec b) {
  constexpr int kPredicate = kRelation == Relation::kLess    ? _CMP_LT_OQ
                             : kRelation == Relation::kEqual ? _CMP_EQ_OQ
                                                             : _CMP_LE_OQ;
  if constexpr (W == 4) return _mm512_cmp_ps_mask(as_floats(a), as_floats(b), kPredicate);
  if constexpr (W == 8) return _mm512_cmp_pd_mask(as_doubles(a), as_doubles(b), kPredicate);
}

template <size_t W>
LANEWISE_INLINE Vec pick(Flags<W> flags, Vec if_set, Vec if_clear) {
  if constexpr (W == 1) return _mm512_mask_blend_epi8(flags, if_clear, if_set);
  if constexpr (W == 2) return _mm512_mask_blend_epi16(flags, if_clear, if_set);
  if constexpr (W == 4) return _mm512_mask_blend_epi32(flags, if_clear, if_set);
  if constexpr (W >= 8) {
    return as_vec(_mm512_mask_blend_pd(flags, as_doubles(if_clear), as_doubles(if_set)));
  }
}

template <size_t W>
LANEWISE_INLINE Flags<W> flags_from_word(uint64_t word, size_t vector) {
  // A lane of 16 bytes is two of 8, so each bit goes twice.
  if constexpr (W == 16)
    return flags_from_word<8>(3 * _pdep_u64(word >> vector / 8 * 32, repeat<1>(0x55)), vector % 8);
  return static_cast<Flags<W>>(word >> vector * (kVectorBytes / W));
}

LANEWISE_INLINE uint64_t compress_bits(uint64_t word, uint64_t keep) { return _pext_u64(word, keep); }

// The flags of kCount vectors from `first` on, joined without leaving the mask registers.
template <size_t W, size_t kCount, class FlagsOf>
LANEWISE_INLINE Flags<W / kCount> join_flags(FlagsOf& flags_of, size_t first) {
  if constexpr (kCount == 1) {
    return flags_of(first);
  } else {
    const auto low = join_flags<W, kCount / 2>(flags_of, first);
    const auto high = join_flags<W, kCount / 2>(flags_of, first + kCount / 2);
    if constexpr (W / kCount == 4) return _mm512_kunpackb(high, low);
    if constexpr (W / kCount == 2) return _mm512_kunpackw(high, low);
    if constexpr (W / kCount == 1) return _mm512_kunpackd(high, low);
  }
}

template <size_t W, class FlagsOf>
LANEWISE_INLINE uint64_t word_from_flags(FlagsOf flags_of) {
  return join_flags<W, W>(flags_of, 0);
}

template <size_t W>
LANEWISE_INLINE unsigned bits_from_flags(Flags<W> flags) {
  return flags;
}

// Numbers.

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec lesser_floats(Vec a, Vec b) {
  return W == 4 ? as_vec(_mm512_min_ps(as_floats(a), as_floats(b)))
                : as_vec(_mm512_min_pd(as_doubles(a), as_doubles(b)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec greater_floats(Vec a, Vec b) {
  return W == 4 ? as_vec(_mm512_max_ps(as_floats(a), as_floats(b)))
                : as_vec(_mm512_max_pd(as_doubles(a), as_doubles(b)));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec square_root(Vec v) {
  return W == 4 ? as_vec(_mm512_sqrt_ps(as_floats(v))) : as_vec(_mm512_sqrt_pd(as_doubles(v)));
}

template <size_t W, Rounding kRounding>
  requires AnyWidth<W>
LANEWISE_INLINE Vec round_floats(Vec v) {
  constexpr int kMode = static_cast<int>(kRounding) | _MM_FROUND_NO_EXC;
  return W == 4 ? as_vec(_mm512_roundscale_ps(as_floats(v), kMode))
                : as_vec(_mm512_roundscale_pd(as_doubles(v), kMode));
}

template <class From, class To, size_t kHalf>
  requires AnyWidth<sizeof(From)>
LANEWISE_INLINE Vec promote(Vec v) {
  const __m256i half = kHalf == 0 ? _mm512_castsi512_si256(v) : _mm512_extracti64x4_epi64(v, 1);
  if constexpr (std::is_same_v<From, float>) return as_vec(_mm512_cvtps_pd(_mm256_castsi256_ps(half)));
  return std::is_same_v<To, double> ? as_vec(_mm512_cvtepi32_pd(half)) : _mm512_cvtepi32_epi64(half);
}

LANEWISE_INLINE Vec load_promoted(const uint8_t* from) { return as_vec(_mm512_cvtps_pd(read<__m256>(from))); }

template <class To>
  requires AnyWidth<sizeof(To)>
LANEWISE_INLINE Vec demote(Vec low, Vec high) {
  const auto half = [](__m512d v) {
    return std::is_same_v<To, float> ? _mm256_castps_si256(_mm512_cvtpd_ps(v)) : _mm512_cvttpd_epi32(v);
  };
  return join_halves(half(as_doubles(low)), half(as_doubles(high)));
}

template <class From>
  requires AnyWidth<sizeof(From)>
LANEWISE_INLINE Vec doubles_from_words(Vec v) {
  return as_vec(std::is_signed_v<From> ? _mm512_cvtepi64_pd(v) : _mm512_cvtepu64_pd(v));
}

// The sum has no room for a fraction, and it alone rounds.
LANEWISE_INLINE Vec nearest_product(Vec a, Vec b) {
  const __m512 shift = _mm512_set1_ps(0x1.8p23F);
  return as_vec(_mm512_fmadd_ps(as_floats(a), as_floats(b), shift) - shift);
}

LANEWISE_INLINE Vec floats_from_halves(Vec v) { return as_vec(_mm512_cvtph_ps(_mm512_cvtepi32_epi16(v))); }
LANEWISE_INLINE Vec halves_from_floats(Vec v) {
  return _mm512_cvtepu16_epi32(_mm512_cvtps_ph(as_floats(v), _MM_FROUND_TO_NEAREST_INT));
}

// Packing.

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE void store_compressed(uint8_t* to, uint64_t keep, Vec v) {
  if constexpr (W <= 2 && !kHasVbmi) {
    to = store_compressed_by_table<W>(to, keep, _mm512_castsi512_si128(v));
    to = store_compressed_by_table<W>(to, keep >> 16 / W, _mm512_extracti32x4_epi32(v, 1));
    to = store_compressed_by_table<W>(to, keep >> 32 / W, _mm512_extracti32x4_epi32(v, 2));
    store_compressed_by_table<W>(to, keep >> 48 / W, _mm512_extracti32x4_epi32(v, 3));
  } else {
    // Zen 4 microcodes the storing form, and on Zen 4 and 5 the zeroing form waits for its old destination.
    if constexpr (W == 1) store(to, _mm512_mask_compress_epi8(v, keep, v));
    if constexpr (W == 2) store(to, _mm512_mask_compress_epi16(v, keep, v));
    if constexpr (W == 4) store(to, _mm512_mask_compress_epi32(v, keep, v));
    if constexpr (W == 8) store(to, _mm512_mask_compress_epi64(v, keep, v));
  }
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_expanded(const uint8_t* from, uint64_t keep, Vec fill) {
  if constexpr (W <= 2 && !kHasVbmi) {
    const __m128i first = load_expanded_by_table<W>(from, keep);
    const __m128i second = load_expanded_by_table<W>(from, keep >> 16 / W);
    const __m128i third = load_expanded_by_table<W>(from, keep >> 32 / W);
    const __m128i fourth = load_expanded_by_table<W>(from, keep >> 48 / W);
    return pick<W>(keep, join_cells(first, second, third, fourth), fill);
  } else {
    if constexpr (W == 1) return _mm512_mask_expand_epi8(fill, keep, load(from));
    if constexpr (W == 2) return _mm512_mask_expand_epi16(fill, keep, load(from));
    if constexpr (W == 4) return _mm512_mask_expand_epi32(fill, keep, load(from));
    if constexpr (W == 8) return _mm512_mask_expand_epi64(fill, keep, load(from));
  }
}

// Permutations.

LANEWISE_INLINE Vec shuffle_cells(Vec v, Vec controls) { return _mm512_shuffle_epi8(v, controls); }

// Inserts from memory leave the shuffle port free.
LANEWISE_INLINE Vec load_cells(const uint8_t* const* cells, ptrdiff_t offset) {
  Vec v = _mm512_castsi128_si512(read<__m128i>(cells[0] + offset));
  v = _mm512_inserti32x4(v, read<__m128i>(cells[1] + offset), 1);
  v = _mm512_inserti32x4(v, read<__m128i>(cells[2] + offset), 2);
  return _mm512_inserti32x4(v, read<__m128i>(cells[3] + offset), 3);
}

LANEWISE_INLINE void store_cells(uint8_t* to, size_t stride, Vec v, bool streams) {
  store_cell(to, _mm512_castsi512_si128(v), streams);
  store_cell(to + stride, _mm512_extracti32x4_epi32(v, 1), streams);
  store_cell(to + 2 * stride, _mm512_extracti32x4_epi32(v, 2), streams);
  store_cell(to + 3 * stride, _mm512_extracti32x4_epi32(v, 3), streams);
}

template <size_t W, size_t kFrom>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_widened(const uint8_t* from) {
  if constexpr (W == 2) return _mm512_cvtepu8_epi16(read<__m256i>(from));
  if constexpr (W == 4 && kFrom == 1) return _mm512_cvtepu8_epi32(read<__m128i>(from));
  if constexpr (W == 4 && kFrom == 2) return _mm512_cvtepu16_epi32(read<__m256i>(from));
  if constexpr (W == 8 && kFrom == 1) return _mm512_cvtepu8_epi64(_mm_loadu_si64(from));
  if constexpr (W == 8 && kFrom == 2) return _mm512_cvtepu16_epi64(read<__m128i>(from));
  if constexpr (W == 8 && kFrom == 4) return _mm512_cvtepu32_epi64(read<__m256i>(from));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec load_sign_extended(const uint8_t* from) {
  return W == 1 ? _mm512_cvtepi8_epi32(read<__m128i>(from)) : _mm512_cvtepi16_epi32(read<__m256i>(from));
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec narrow(Vec low, Vec high) {
  if constexpr (W < kNarrowestPermute2) {
    return join_halves(_mm512_cvtepi16_epi8(low), _mm512_cvtepi16_epi8(high));
  } else {
    static constexpr Multiples<W, kVectorBytes, 2> kEvens;
    if constexpr (W == 1) return _mm512_permutex2var_epi8(low, _mm512_loadu_si512(kEvens.lanes), high);
    if constexpr (W == 2) return _mm512_permutex2var_epi16(low, _mm512_loadu_si512(kEvens.lanes), high);
    if constexpr (W == 4) return _mm512_permutex2var_epi32(low, _mm512_loadu_si512(kEvens.lanes), high);
  }
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec pick_by_index_bit(Vec indices, size_t bit, Vec if_set, Vec if_clear) {
  const Vec wanted = splat_word(repeat<W>(uint64_t{1} << bit));
  if constexpr (W == 1) return pick<1>(_mm512_test_epi8_mask(indices, wanted), if_set, if_clear);
  if constexpr (W == 2) return pick<2>(_mm512_test_epi16_mask(indices, wanted), if_set, if_clear);
  if constexpr (W == 4) return pick<4>(_mm512_test_epi32_mask(indices, wanted), if_set, if_clear);
  if constexpr (W == 8) return pick<8>(_mm512_test_epi64_mask(indices, wanted), if_set, if_clear);
}

// Without VBMI: fetches the 2-byte lane that holds each even byte, then the one that holds each odd byte.
template <class PermutePairs>
LANEWISE_INLINE Vec permute_bytes_as_pairs(Vec indices, PermutePairs permute_pairs) {
  const Vec own_pair = _mm512_set4_epi32(0x0e0e0c0c, 0x0a0a0808, 0x06060404, 0x02020000);
  const Vec controls = own_pair | (indices & _mm512_set1_epi8(1));
  const Vec even = shuffle_cells(permute_pairs(_mm512_srli_epi16(indices, 1)), controls);
  return _mm512_mask_shuffle_epi8(even, repeat<1>(0xaa), permute_pairs(_mm512_srli_epi16(indices, 9)),
                                  controls);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec permute(Vec v, Vec indices) {
  if constexpr (W == 1 && !kHasVbmi) {
    return permute_bytes_as_pairs(indices, [&](Vec pairs) { return _mm512_permutexvar_epi16(pairs, v); });
  }
  if constexpr (W == 1 && kHasVbmi) return _mm512_permutexvar_epi8(indices, v);
  if constexpr (W == 2) return _mm512_permutexvar_epi16(indices, v);
  if constexpr (W == 4) return _mm512_permutexvar_epi32(indices, v);
  if constexpr (W == 8) return _mm512_permutexvar_epi64(indices, v);
}

template <size_t W>
  requires AnyWidth<W>
LANEWISE_INLINE Vec permute2(Vec low, Vec high, Vec indices) {
  if constexpr (W == 1 && !kHasVbmi) {
    return permute_bytes_as_pairs(indices,
                                  [&](Vec pairs) { return _mm512_permutex2var_epi16(low, pairs, high); });
  }
  if constexpr (W == 1 && kHasVbmi) return _mm512_permutex2var_epi8(low, indices, high);
  if constexpr (W == 2) return _mm512_permutex2var_epi16(low, indices, high);
  if constexpr (W == 4) return _mm512_permutex2var_epi32(low, indices, high);
  if constexpr (W == 8) return _mm512_permutex2var_epi64(low, indices, high);
}

// Sixteen lanes are too many for a table.
template <size_t W>
  requires(W == 4)
LANEWISE_INLINE Vec partition_lanes(Vec v, unsigned firsts) {
  const Vec backwards = _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return _mm512_mask_compress_epi32(permute<4>(_mm512_mask_compress_epi32(v, ~firsts, v), backwards), firsts,
                                    v);
}

}  // namespace
}  // namespace lanewise
