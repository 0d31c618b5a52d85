// The orders that have no instruction, built from the signed comparison.
#pragma once

#include "isa/isa.h"

namespace lanewise {
namespace {

// From `low` up to `high`. Shifted to start at the least signed value, it takes one comparison, and it is
// the same for signed and unsigned lanes.
template <size_t W>
struct IntegerRange {
  Vec shift;
  Vec shifted_high;

  IntegerRange(Vec low, Vec high)
      : shift(subtract<W>(splat_word(kTopBits<W>), low)), shifted_high(add<W>(high, shift)) {}

  auto excludes(Vec v) const { return less_signed<W>(shifted_high, add<W>(v, shift)); }
};

constexpr uint64_t kHalfInfinity = 0x7c00;

// Signed integers in the order of these half floats. Both zeros are 0, and NaNs lie beyond the infinities.
LANEWISE_INLINE Vec rank_of_halves(Vec v) {
  const Vec sign = spread_top_bit<2>(v);
  return subtract<2>((v & splat<2>(0x7fff)) ^ sign, sign);
}

template <Relation kRelation>
LANEWISE_INLINE auto compare_halves(Vec a, Vec b) {
  const auto is_number = [](Vec v) {
    return less_signed<2>(v & splat<2>(0x7fff), splat<2>(kHalfInfinity + 1));
  };
  const Vec left = rank_of_halves(a);
  const Vec right = rank_of_halves(b);
  const auto holds = kRelation == Relation::kEqual  ? equal<2>(left, right)
                     : kRelation == Relation::kLess ? less_signed<2>(left, right)
                                                    : less_signed<2>(left, add<2>(right, splat<2>(1)));
  return holds & is_number(a) & is_number(b);
}

}  // namespace
}  // namespace lanewise
