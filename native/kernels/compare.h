// Comparisons of two arrays, and of one array with a range. A comparison with a scalar is a range too.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/block_loop.h"
#include "loops/ordering.h"

namespace lanewise {
namespace {

template <size_t W>
LANEWISE_INLINE void write_tests(Items items, Array input, Mask out, bool inverted, auto flags_of) {
  const uint64_t flip = -uint64_t{inverted};
  for_each_block_in_any_order(items, input, W,
                              [&](auto block) { block.write(out, block.template test<W>(flags_of) ^ flip); });
}

template <size_t W, Relation kRelation>
LANEWISE_INLINE auto compare_any_floats(Vec a, Vec b) {
  if constexpr (W >= 4) {
    return compare_floats<W, kRelation>(a, b);
  } else {
    return compare_halves<kRelation>(a, b);
  }
}

// out[i] = (a[i] relation b[i]) != inverted
inline void compare(Items items, ElementType type, Relation relation, bool inverted, Mask out, Array a,
                    Array b) {
  const size_t width = width_of(type);
  if (is_float(type)) {
    return specialize<2, 4, 8>(width, [=]<size_t W> {
      specialize<Relation::kLess, Relation::kLessOrEqual, Relation::kEqual>(
          relation, [=]<Relation kRelation> {
            write_tests<W>(items, a, out, inverted, [&](auto part) {
              return compare_any_floats<W, kRelation>(part.load(a), part.load(b));
            });
          });
    });
  }
  for_width(width, [=]<size_t W> {
    if (relation == Relation::kEqual) {
      return write_tests<W>(items, a, out, inverted,
                            [&](auto part) { return equal<W>(part.load(a), part.load(b)); });
    }
    // Among integers, a <= b is the opposite of b < a.
    const bool swaps = relation == Relation::kLessOrEqual;
    const Array left = swaps ? b : a;
    const Array right = swaps ? a : b;
    specialize<false, true>(is_signed_integer(type), [=]<bool kIsSigned> {
      write_tests<W>(items, a, out, inverted != swaps, [&](auto part) {
        return kIsSigned ? less_signed<W>(part.load(left), part.load(right))
                         : less_unsigned<W>(part.load(left), part.load(right));
      });
    });
  });
}

// out[i] = (low <= x[i] && x[i] <= high) != inverted, for a range that is not empty.
inline void between(Items items, size_t width, Measure measure, bool inverted, Mask out, Array x, Scalar low,
                    Scalar high) {
  if (measure == Measure::kFloat && width > 1) {
    return specialize<2, 4, 8>(width, [=]<size_t W> {
      const Vec least = splat_word(low.as());
      const Vec most = splat_word(high.as());
      if constexpr (W == 2) {
        const IntegerRange<2> range(rank_of_halves(least), rank_of_halves(most));
        write_tests<2>(items, x, out, !inverted,
                       [&](auto part) { return range.excludes(rank_of_halves(part.load(x))); });
      } else {
        const auto is_above = [&](auto part) {
          return compare_floats<W, Relation::kLessOrEqual>(least, part.load(x));
        };
        const auto is_below = [&](auto part) {
          return compare_floats<W, Relation::kLessOrEqual>(part.load(x), most);
        };
        // An infinite bound excludes only NaNs, which the other one does too.
        constexpr auto kInfinity = static_cast<Float<W>>(__builtin_inf());
        if (high.as<Float<W>>() == kInfinity) return write_tests<W>(items, x, out, inverted, is_above);
        if (low.as<Float<W>>() == -kInfinity) return write_tests<W>(items, x, out, inverted, is_below);
        write_tests<W>(items, x, out, inverted, [&](auto part) { return is_above(part) & is_below(part); });
      }
    });
  }
  for_width(width, [=]<size_t W> {
    const IntegerRange<W> range(splat_word(low.as()), splat_word(high.as()));
    const Vec measured = ~splat_word(measure == Measure::kMagnitude ? kTopBits<W> : 0);
    write_tests<W>(items, x, out, !inverted,
                   [&](auto part) { return range.excludes(part.load(x) & measured); });
  });
}

constexpr Kernel kCompare = describe<compare>("compare", kNumberType, choice_up_to(Relation::kEqual), kFlag,
                                              kMaskOutput, kInput, kInput);
constexpr Kernel kBetween = describe<between>("between", kWidth, choice_up_to(Measure::kFloat), kFlag,
                                              kMaskOutput, kInput, kScalar, kScalar);

}  // namespace
}  // namespace lanewise
