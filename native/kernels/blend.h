// out[i] = bit (i % lanes) of pattern ? b[i] : a[i]
#pragma once

#include "contract/describe.h"
#include "loops/choose.h"

namespace lanewise {
namespace {

// The words of a mask that repeats a pattern without end.
class RepeatingMask {
 public:
  RepeatingMask(uint64_t pattern, size_t period, uint64_t first)
      : bits_(pattern & low_bits(period)),
        period_(period),
        step_(kBlockItems % period),
        phase_(first % period) {
    for (size_t filled = period; filled < 64; filled *= 2) bits_ |= bits_ << filled;
  }

  uint64_t operator()(auto) {
    const uint64_t word = bits_ >> phase_ | bits_ << 1 << (period_ - phase_ - 1);
    phase_ += step_;
    if (phase_ >= period_) phase_ -= period_;
    return word;
  }

 private:
  uint64_t bits_;
  size_t period_;
  size_t step_;
  size_t phase_;
};

inline void blend(Items items, size_t item_bytes, size_t lanes, Sink out, Source a, Source b,
                  Scalar pattern) {
  choose(items.count, item_bytes, out, b, a, RepeatingMask(pattern.as(), lanes, items.position));
}

constexpr Kernel kBlend =
    describe<blend>("blend", kSize, number(1, 64), kOutput, kInput.or_scalar(), kInput.or_scalar(), kScalar);

}  // namespace
}  // namespace lanewise
