// out[i] = x[i] shifted by counts[i], which is unsigned. One that reaches the width shifts everything out.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/vector_loop.h"

namespace lanewise {
namespace {

inline void shift(Items items, size_t width, Shift direction, Sink out, Array x, Source counts) {
  for_width(width, [=]<size_t W> {
    specialize<Shift::kLeft, Shift::kRight, Shift::kRightSigned>(direction, [=]<Shift kShift> {
      if (counts.is_scalar() && read<Uint<W>>(counts.data) < 8 * W) {
        const unsigned count = *counts.data;
        for_each_vector(items.count * W,
                        [&](auto part) { part.store(out, shift_all<W, kShift>(part.load(x), count)); });
      } else {
        for_each_vector(items.count * W, [&](auto part) {
          part.store(out, shift_each<W, kShift>(part.load(x), part.load(counts)));
        });
      }
    });
  });
}

constexpr Kernel kShift =
    describe<shift>("shift", kWidth, choice_up_to(Shift::kRightSigned), kOutput, kInput, kInput.or_scalar());

}  // namespace
}  // namespace lanewise
