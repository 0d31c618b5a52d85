// out[i] = x[i] shifted by counts[i], which is unsigned. One that reaches the width shifts everything out.
#pragma once

#include "kernels/describe.h"
#include "kernels/specialize.h"
#include "kernels/vector_loop.h"

namespace lanewise {
namespace {

enum class Shift : uint8_t { kLeft, kRight, kRightSigned };

inline void shift(Items items, size_t width, Shift direction, Sink out, Array x, Source counts) {
  for_width(width, [=]<size_t W> {
    specialize<0, 1, 2>(static_cast<size_t>(direction), [=]<size_t kDirection> {
      constexpr bool kLeft = Shift{kDirection} == Shift::kLeft;
      const auto shift_by = [&](auto shift_unsigned) {
        for_each_vector(items.count * W, [&](auto part) {
          const Vec v = part.load(x);
          // The complement of a negative lane takes in zeros where the lane would take in ones.
          const Vec sign = Shift{kDirection} == Shift::kRightSigned ? spread_top_bit<W>(v) : Vec{};
          part.store(out, shift_unsigned(v ^ sign, part) ^ sign);
        });
      };
      if (counts.is_scalar() && read<Uint<W>>(counts.data) < 8 * W) {
        shift_by([count = *counts.data](Vec v, auto) { return shift_all<W, kLeft>(v, count); });
      } else {
        shift_by([&](Vec v, auto part) { return shift_each<W, kLeft>(v, part.load(counts)); });
      }
    });
  });
}

constexpr Kernel kShift =
    describe<shift>("shift", kWidth, choice_up_to(Shift::kRightSigned), kOutput, kInput, kInput.or_scalar());

}  // namespace
}  // namespace lanewise
