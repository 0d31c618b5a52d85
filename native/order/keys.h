// Keys: signed integers that are in the wanted order of some elements, and from which those can be had back.
#pragma once

#include "contract/elements.h"
#include "isa/isa.h"

namespace lanewise {
namespace {

template <size_t W>
class Keys {
 public:
  Keys(ElementType type, bool descends)
      : sizes_(is_float(type) ? ~splat_word(kTopBits<W>) : Vec{}),
        flips_(splat_word((is_float(type) || is_signed_integer(type) ? 0 : kTopBits<W>)^-uint64_t{
            descends})),
        infinity_(splat<W>(is_float(type) ? kInfinity : ~kTopBits<W>)) {}

  static constexpr uint64_t kInfinity = W == 2 ? 0x7c00 : W == 4 ? 0x7f800000 : uint64_t{0x7ff} << 52;

  // The bits of a negative float count the wrong way. -0 is just under 0, and NaNs lie beyond both
  // infinities.
  Vec of(Vec elements) const { return elements ^ (spread_top_bit<W>(elements) & sizes_) ^ flips_; }
  Vec elements_of(Vec keys) const { return of(keys ^ flips_) ^ flips_; }
  Flags<W> are_nan(Vec elements) const { return less_signed<W>(infinity_, elements & sizes_); }

  // For positions, which need no element back: every NaN is the greatest key. Only floats may tie zeros.
  Vec with_nans_last(Vec elements, bool ties_zeros) const {
    if (ties_zeros) elements = pick<W>(equal<W>(elements & sizes_, Vec{}), Vec{}, elements);
    return pick<W>(are_nan(elements), ~splat_word(kTopBits<W>), of(elements));
  }

 private:
  Vec sizes_;  // All but the sign of a float, and nothing of an integer.
  Vec flips_;
  Vec infinity_;
};

}  // namespace
}  // namespace lanewise
