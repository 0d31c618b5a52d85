// out[i] = x[i] rotated by counts[i] modulo its width
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/vector_loop.h"

namespace lanewise {
namespace {

inline void rotate(Items items, size_t width, bool leftwards, Sink out, Array x, Source counts) {
  for_width(width, [=]<size_t W> {
    if (counts.is_scalar()) {
      const unsigned count = *counts.data;
      const unsigned left = (leftwards ? count : -count) % (8 * W);
      for_each_vector(items.count * W,
                      [&](auto part) { part.store(out, rotate_all<W>(part.load(x), left)); });
    } else {
      const Vec negate = leftwards ? Vec{} : ~Vec{};
      for_each_vector(items.count * W, [&](auto part) {
        part.store(out, rotate_each<W>(part.load(x), subtract<W>(part.load(counts) ^ negate, negate)));
      });
    }
  });
}

constexpr Kernel kRotate = describe<rotate>("rotate", kWidth, kFlag, kOutput, kInput, kInput.or_scalar());

}  // namespace
}  // namespace lanewise
