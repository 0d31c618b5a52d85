// Between planes, with an array per channel, and frames, with the channels side by side.
#pragma once

#include "contract/describe.h"
#include "permute/run.h"

namespace lanewise {
namespace {

// For more channels than a permutation holds: a cache line or so of each plane at a time.
template <class Copy>
void for_each_block_of_frames(size_t frames, size_t width, size_t channels, Copy copy) {
  constexpr size_t kFrames = 64;
  for_width(width, [=]<size_t W> {
    for (size_t first = 0; first < frames; first += kFrames) {
      for (size_t channel = 0; channel < channels; ++channel)
        copy.template operator()<W>(channel, first, lesser(kFrames, frames - first));
    }
  });
}

inline void interleave(Items frames, size_t width, size_t channels, Sink out, Planes<Array> planes) {
  if (channels > kMaxGroupElements) {
    return for_each_block_of_frames(frames.count, width, channels,
                                    [=]<size_t W>(size_t channel, size_t first, size_t count) {
                                      copy_strided<W>(out.data + (first * channels + channel) * W,
                                                      channels * W, planes[channel].at(first * W), W, count);
                                    });
  }
  Permutation permutation(width, frames.count, static_cast<ptrdiff_t>(width), channels);
  permutation.input_count = channels;
  permutation.outputs[0] = out;
  for (size_t channel = 0; channel < channels; ++channel)
    permutation.inputs[channel] = permutation.origins[channel] = planes[channel].data;
  run_permutation(permutation);
}

inline void deinterleave(Items frames, size_t width, size_t channels, Planes<Sink> planes, Array x) {
  if (channels > kMaxGroupElements) {
    return for_each_block_of_frames(
        frames.count, width, channels, [=]<size_t W>(size_t channel, size_t first, size_t count) {
          copy_strided<W>(planes[channel].data + first * W, W, x.at((first * channels + channel) * W),
                          channels * W, count);
        });
  }
  Permutation permutation(width, frames.count, static_cast<ptrdiff_t>(channels * width), 1);
  permutation.inputs[0] = x.data;
  permutation.output_count = channels;
  for (size_t channel = 0; channel < channels; ++channel) {
    permutation.outputs[channel] = planes[channel];
    permutation.origins[channel] = x.at(channel * width);
  }
  run_permutation(permutation);
}

constexpr Kernel kInterleave = describe<interleave>("interleave", kWidth, kSize, kOutput.times(1),
                                                    kInput.never_in_place().planes_counted_by(1));
constexpr Kernel kDeinterleave = describe<deinterleave>(
    "deinterleave", kWidth, kSize, kOutput.planes_counted_by(1), kInput.times(1).never_in_place());

}  // namespace
}  // namespace lanewise
