// out[i] = whether the bits of x[i] are in a set
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/block_loop.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

template <size_t W>
LANEWISE_INLINE uint64_t test_few(auto block, Array x, Whole set) {
  Vec elements[kBlockItems / kLanes<W>];
  for_each_index<kBlockItems / kLanes<W>>(0, [&](size_t i) { elements[i] = block.vector(W, i).load(x); });
  uint64_t word = 0;
  for (size_t at = 0; at + W <= set.byte_length; at += W)
    word |= word_from_flags<W>([&, wanted = splat<W>(read<Uint<W>>(set.data + at))](size_t i) {
      return equal<W>(elements[i], wanted);
    });
  return word;
}

// The bitmap's last bit is clear, and answers for everything beyond it.
template <size_t W>
LANEWISE_INLINE uint64_t test_bitmap(auto block, Array x, Whole set, Uint<W> least) {
  uint64_t word = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < block.count; ++i) {
    const size_t bit =
        lesser(Uint<W>(read_once<Uint<W>>(x.at((block.first + i) * W)) - least), 8 * set.byte_length - 1);
    word |= uint64_t{set.data[bit / 8] >> bit % 8 & 1U} << i;
  }
  return word;
}

// A bitmap that fits kVectors registers is looked up a word at a time, in lanes of at least 4 bytes.
template <size_t W, size_t kVectors>
LANEWISE_INLINE void test_short_bitmap(size_t count, Mask out, Array x, Whole set, Uint<W> least) {
  constexpr size_t L = greater(W, 4);
  Vec table[kVectors] = {};
  memcpy(table, set.data, set.byte_length);
  for_each_block(count, [&](auto block) {
    if (!block.is_whole) return block.write(out, test_bitmap<W>(block, x, set, least));
    block.write(out, word_from_flags<L>([&](size_t i) {
                  const Vec elements = load_resized<L, W>(x.at((block.first + i * kLanes<L>)*W));
                  const Vec bits = subtract<L>(elements, splat<L>(least)) & splat<L>(low_bits(8 * W));
                  const Vec words =
                      look_up<L, kVectors>(table, shift_all<L, Shift::kRight>(bits, lowest_one(8 * L)));
                  return less_unsigned<L>(bits, splat<L>(kVectors * kVectorBits)) &
                         has_top_bit<L>(shift_each<L, Shift::kLeft>(words, ~bits & splat<L>(8 * L - 1)));
                }));
  });
}

template <size_t W>
LANEWISE_INLINE uint64_t test_sorted(auto block, Array x, Whole set) {
  const auto element = [&](size_t i) { return read<Uint<W>>(x.at((block.first + i) * W)); };
  size_t found[kBlockItems];
  search_in_step<Uint<W>>(set.data, set.byte_length / W, block.count, element, found);
  uint64_t word = 0;
  for (size_t i = 0; i < block.count; ++i)
    word |= uint64_t{read<Uint<W>>(set.data + found[i] * W) == element(i)} << i;
  return word;
}

// The set has the bytes of one element at least.
inline void is_in(Items items, size_t width, SetForm form, Mask out, Array x, Whole set, Scalar least) {
  for_width(width, [=]<size_t W> {
    if constexpr (kCanPermute) {
      if (form == SetForm::kBitmap && set.byte_length <= 8 * kVectorBytes)
        return specialize<2, 8>(set.byte_length <= 2 * kVectorBytes ? 2 : 8, [=]<int kVectors> {
          test_short_bitmap<W, kVectors>(items.count, out, x, set, least.as<Uint<W>>());
        });
    }
    specialize<SetForm::kFew, SetForm::kBitmap, SetForm::kSorted>(form, [=]<SetForm kForm> {
      for_each_block(items.count, [&, base = least.as<Uint<W>>()](auto block) {
        if constexpr (kForm == SetForm::kFew) block.write(out, test_few<W>(block, x, set));
        if constexpr (kForm == SetForm::kBitmap) block.write(out, test_bitmap<W>(block, x, set, base));
        if constexpr (kForm == SetForm::kSorted) block.write(out, test_sorted<W>(block, x, set));
      });
    });
  });
}

constexpr Kernel kIsIn = describe<is_in>("isIn", kWidth, choice_up_to(SetForm::kSorted), kMaskOutput, kInput,
                                         kWholeInput.sized_by(0), kScalar);

}  // namespace
}  // namespace lanewise
