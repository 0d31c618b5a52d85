// Lane j of each output group is lane pattern[j] of that group of x followed by that of y.
// A scalar y makes this a shuffle of x alone, with a fill.
#pragma once

#include "contract/describe.h"
#include "permute/run.h"

namespace lanewise {
namespace {

inline void swizzle(Items groups, size_t width, size_t lanes, size_t out_lanes, Sink out, Array x, Source y,
                    Whole pattern) {
  Permutation permutation(width, groups.count, static_cast<ptrdiff_t>(lanes * width), out_lanes);
  permutation.input_count = y.is_scalar() ? 1 : 2;
  permutation.inputs[0] = x.data;
  permutation.inputs[1] = y.data;
  permutation.outputs[0] = out;
  permutation.is_in_place = out.data == x.data || out.data == y.data;
  if (y.is_scalar()) permutation.fill = read<uint64_t>(y.data);
  for (size_t lane = 0; lane < out_lanes; ++lane) {
    const size_t from = lesser(read_once<uint8_t>(pattern.data + lane), 2 * lanes - 1);
    permutation.origins[lane] = from < lanes    ? x.at(from * width)
                                : y.is_scalar() ? nullptr
                                                : y.at((from - lanes) * width);
  }
  run_permutation(permutation);
}

constexpr Kernel kSwizzle = describe<swizzle>("swizzle", kWidth, number(1, kMaxGroupElements),
                                              number(1, kMaxGroupElements), kOutput.times(2), kInput.times(1),
                                              kInput.times(1).or_scalar(), kWholeInput.sized_by(2));

}  // namespace
}  // namespace lanewise
