// Copies between two views of one shape, each with strides of its own.
#pragma once

#include "contract/describe.h"
#include "permute/grid.h"

namespace lanewise {
namespace {

constexpr size_t kMaxRank = 64;

// Whether the items that `stride` leads to from `start` all lie within the array.
inline bool stays_within(Whole array, size_t start, size_t item_bytes, const Axis* axes, size_t rank,
                         ptrdiff_t Axis::*stride) {
  __extension__ using Wide = __int128;
  Wide lowest = start;
  Wide highest = start;
  for (size_t i = 0; i < rank; ++i)
    (axes[i].*stride < 0 ? lowest : highest) += Wide{axes[i].*stride} * (axes[i].size - 1);
  return lowest >= 0 && highest + item_bytes <= array.byte_length;
}

inline void copy_axes(uint8_t* out, const uint8_t* in, size_t item_bytes, const Axis* axes, size_t rank) {
  if (rank == 2) return copy_grid({out, in, ptrdiff_t(item_bytes), axes[0], axes[1]});
  for (ptrdiff_t i = 0; i < axes->size; ++i)
    copy_axes(out + i * axes->out_stride, in + i * axes->in_stride, item_bytes, axes + 1, rank - 1);
}

// Returns 1, with nothing written, for axes that leave an array.
inline size_t copy_strided_view(Items items, size_t item_bytes, size_t rank, Whole out, size_t out_start,
                                Whole x, size_t start, Whole numbers) {
  if (numbers.byte_length < 3 * sizeof(double) * rank) return 1;
  Axis axes[kMaxRank];
  axes[0].size = 0;
  for (size_t i = 0; i < rank; ++i) {
    double axis[3];
    memcpy(axis, numbers.data + i * sizeof axis, sizeof axis);
    for (double& number : axis) {
      asm("" : "+m"(number));  // As in read_once.
      if (!(__builtin_fabs(number) < 0x1p53)) return 1;
    }
    axes[i] = {ptrdiff_t(axis[0]), ptrdiff_t(axis[1]), ptrdiff_t(axis[2])};
    if (axes[i].size < 1) return 1;
  }
  if (size_t(axes[0].size) != items.total ||
      !stays_within(out, out_start, item_bytes, axes, rank, &Axis::out_stride) ||
      !stays_within(x, start, item_bytes, axes, rank, &Axis::in_stride))
    return 1;

  const auto first = ptrdiff_t(items.first);
  axes[0].size = ptrdiff_t(items.count);
  copy_axes(out.data + out_start + first * axes[0].out_stride, x.data + start + first * axes[0].in_stride,
            item_bytes, axes, rank);
  return 0;
}

constexpr Kernel kCopyStrided = describe<copy_strided_view>(
    "copyStrided", kSize, number(2, kMaxRank), kWholeOutput, kPosition, kWholeInput, kPosition, kWholeInput);

}  // namespace
}  // namespace lanewise
