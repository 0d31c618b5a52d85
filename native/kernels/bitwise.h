// Operations on the bits of each element, where they stand.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/vector_loop.h"

namespace lanewise {
namespace {

inline void bitwise(Items items, size_t width, Bitwise operation, Sink out, Array a, Source b) {
  specialize<Bitwise::kAnd, Bitwise::kOr, Bitwise::kXor>(operation, [=]<Bitwise kKept> {
    for_each_vector(items.count * width, [&](auto part) {
      const Vec left = part.load(a);
      const Vec right = part.load(b);
      if constexpr (kKept == Bitwise::kAnd) part.store(out, left & right);
      if constexpr (kKept == Bitwise::kOr) part.store(out, left | right);
      if constexpr (kKept == Bitwise::kXor) part.store(out, left ^ right);
    });
  });
}

inline void count_bits(Items items, size_t width, Sink out, Array x) {
  for_width(width, [=]<size_t W> {
    for_each_vector(items.count * W, [&](auto part) { part.store(out, popcount<W>(part.load(x))); });
  });
}

constexpr Kernel kBitwise =
    describe<bitwise>("bitwise", kWidth, choice_up_to(Bitwise::kXor), kOutput, kInput, kInput.or_scalar());
constexpr Kernel kPopcount = describe<count_bits>("popcount", kWidth, kOutput, kInput);

}  // namespace
}  // namespace lanewise
