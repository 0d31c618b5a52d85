// out[i] = x[n - 1 - i]
#pragma once

#include "kernels/describe.h"
#include "kernels/permutation_loop.h"

namespace lanewise {
namespace {

inline void reverse(Items items, size_t item_bytes, Sink out, Array x) {
  const uint8_t* start = x.data - items.first * item_bytes;
  const uint8_t* last = start + (items.total - 1 - items.first) * item_bytes;
  if (2 * item_bytes >= kVectorBytes) {
    return with_mover(item_bytes, [=](auto move) {
#pragma GCC unroll 4
      for (size_t i = 0; i < items.count; ++i)
        move(out.data + i * move.bytes(), Array{last - i * move.bytes()});
    });
  }
  const size_t width = alignment_of(item_bytes, 8);
  Permutation permutation(width, items.count, -static_cast<ptrdiff_t>(item_bytes), item_bytes / width);
  permutation.inputs[0] = last;
  permutation.outputs[0] = out;
  for (size_t lane = 0; lane < permutation.out_lanes; ++lane) permutation.origins[lane] = last + lane * width;
  run_permutation(permutation);
}

constexpr Kernel kReverse = describe<reverse>("reverse", kSize, kOutput, kInput.never_in_place());

}  // namespace
}  // namespace lanewise
