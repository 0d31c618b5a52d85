// A fixed rearrangement that repeats for every group of elements: a shuffle with shared indices, a swizzle,
// an interleaving or its inverse, a reversal, a byte swap.
//
// For RGB to planes a group is a pixel: `width` is 1 and `in_stride` 3. There are three outputs with one lane
// each, and their origins are the first pixel's bytes. So group g gives the green plane its byte from
// origins[1] + 3 * g.
#pragma once

#include "loops/movers.h"
#include "loops/tile_loop.h"

namespace lanewise {
namespace {

constexpr size_t kMaxGroupElements = 64;

struct Permutation {
  size_t width;
  size_t groups;
  ptrdiff_t in_stride;  // Bytes from a group to the next in every input. Negative walks backwards.
  size_t out_lanes;     // Elements that a group adds to each output.
  size_t input_count = 1;
  size_t output_count = 1;
  uint64_t fill = 0;
  bool is_in_place = false;                  // The one output is also an input.
  const uint8_t* inputs[kMaxGroupElements];  // The first group of each.
  Sink outputs[kMaxGroupElements];
  // For each output and each of its lanes: where the first group has that element, or null for `fill`.
  const uint8_t* origins[kMaxGroupElements];

  Permutation(size_t element_bytes, size_t group_count, ptrdiff_t stride, size_t lanes)
      : width(element_bytes), groups(group_count), in_stride(stride), out_lanes(lanes) {}

  size_t in_bytes() const { return in_stride < 0 ? -in_stride : in_stride; }
  size_t out_bytes() const { return out_lanes * width; }

  // An input whose first group has the element at `origin`.
  size_t input_of(const uint8_t* origin) const {
    size_t input = 0;
    const auto distance = [&] { return uintptr_t(origin) - uintptr_t(inputs[input]); };
    while (distance() >= in_bytes() || distance() % width != 0) ++input;
    return input;
  }
};

// Moves the groups from `first` to `end` an element at a time.
inline void permute_elements(const Permutation& permutation, size_t first, size_t end) {
  if (first == end) return;
  for_width(permutation.width, [&p = permutation, first, end]<size_t W> {
    const size_t out_bytes = p.out_bytes();
    const size_t tile_groups = kTileBytes / greater(out_bytes, p.in_bytes());
    const Sink out = cached(p.outputs[0].data + first * out_bytes);
    for_each_tile(
        end - first, tile_groups, out_bytes, p.is_in_place, out, [&](size_t tile, size_t count, Sink to) {
          const auto group = static_cast<ptrdiff_t>(first + tile);
          const uint8_t* const* origin = p.origins;
          for (size_t output = 0; output < p.output_count; ++output) {
            if (output > 0) to = p.outputs[output].skip(group * out_bytes);
            for (size_t lane = 0; lane < p.out_lanes; ++lane, ++origin) {
              const uint8_t* from =
                  *origin ? *origin + group * p.in_stride : reinterpret_cast<const uint8_t*>(&p.fill);
              copy_strided<W>(to.data + lane * W, out_bytes, from, *origin ? p.in_stride : 0, count);
            }
          }
        });
  });
}

}  // namespace
}  // namespace lanewise
