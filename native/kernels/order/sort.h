// The steps of a sort. lib/kernels/order/keys.ts puts them together.
#pragma once

#include "contract/describe.h"
#include "formula/call.h"
#include "loops/vector_loop.h"
#include "order/counting.h"
#include "order/keys.h"

namespace lanewise {
namespace {

// Nonzero if there is a NaN.
inline size_t to_keys(Items items, ElementType type, bool descends, Sink out, Array x) {
  return for_width(width_of(type), [=]<size_t W> {
    const Keys<W> keys(type, descends);
    Vec nans = {};
    for_each_vector(items.count * W, [&](auto part) {
      const Vec v = part.load(x);
      nans = nans | truth<W>(keys.are_nan(v));
      part.store(cached(out.data), keys.of(v));
    });
    return size_t{any_lane<W>(has_top_bit<W>(nans))};
  });
}

inline void from_keys(Items items, ElementType type, bool descends, Sink out, Array x) {
  for_width(width_of(type), [=]<size_t W> {
    const Keys<W> keys(type, descends);
    for_each_vector(items.count * W, [&](auto part) { part.store(out, keys.elements_of(part.load(x))); });
  });
}

// Moves the keys of NaNs to the end, in their order, and counts the others.
inline size_t sink_nans(Items, size_t width, Whole keys) {
  return for_width(width, [=]<size_t W> {
    size_t end = keys.byte_length / W;
    for (size_t i = end; i-- > 0;) {
      const auto key = read<Int<W>>(keys.data + i * W);
      if (uint64_t(key < 0 ? ~key : key) <= Keys<W>::kInfinity) continue;
      memmove(keys.data + i * W, keys.data + --end * W, W);
      write(keys.data + end * W, key);
    }
    return end;
  });
}

// An item is a span of the keys: two doubles, for its start and its end.
inline Split bounds_of(Array spans, size_t item, size_t length) {
  const auto bound = [=](size_t i) {
    const auto number = __builtin_bit_cast(double, read_once<uint64_t>(spans.at(16 * item + 8 * i)));
    return number > 0 ? (number < double(length) ? size_t(number) : length) : 0;
  };
  const size_t first = bound(0);
  return {first, greater(first, bound(1))};
}

// Splits each span once, so that threads can go on with the parts. `out` gets the two places of its Split.
inline void split_spans(Items items, size_t width, size_t /* grain */, size_t /* weight */, Sink out,
                        Whole keys, Array spans) {
  specialize<4, 8>(width, [=]<size_t W> {
    for (size_t i = 0; i < items.count; ++i) {
      const auto [first, end] = bounds_of(spans, i, keys.byte_length / W);
      const auto [low_end, high_start] = end - first > Quicksort<W>::kLongestShort
                                             ? Quicksort<W>::split(keys.data + first * W, end - first)
                                             : Split{};
      write(out.data + 16 * i, double(first + low_end));
      write(out.data + 16 * i + 8, double(first + high_start));
    }
  });
}

// Gives the work. See Ranks.
inline uint64_t sort_spans(Items items, size_t width, size_t /* grain */, size_t /* weight */, Whole keys,
                           Whole ranks, Array spans) {
  return specialize<4, 8>(width, [=]<size_t W> {
    uint64_t work = 0;
    for (size_t i = 0; i < items.count; ++i) {
      const auto [first, end] = bounds_of(spans, i, keys.byte_length / W);
      work += Quicksort<W>::sort(keys.data, first, end, {ranks.data, ranks.byte_length / 8});
    }
    return work;
  });
}

inline size_t sort_narrow(Items, size_t width, Whole keys) {
  const bool is_sorted = width == 1 ? sort_by_counting<1>(keys.data, keys.byte_length)
                                    : sort_by_counting<2>(keys.data, keys.byte_length / 2);
  return is_sorted ? 0 : kNoMemory;
}

constexpr auto kKeyWidth = power_of_two(4, 8);
constexpr auto kSpans = kInput.never_in_place().bytes_each(16);
constexpr Kernel kToKeys = describe<to_keys>("toKeys", kNumberType, kFlag, kOutput, kInput);
constexpr Kernel kFromKeys = describe<from_keys>("fromKeys", kNumberType, kFlag, kOutput, kInput);
constexpr Kernel kSinkNans = in_one_piece(describe<sink_nans>("sinkNaNs", kWidth, kWholeOutput));
constexpr Kernel kSplitSpans = describe<split_spans>("splitSpans", kKeyWidth, kGrain, kWeight,
                                                     kOutput.bytes_each(16), kWholeOutput, kSpans);
constexpr Kernel kSortSpans =
    describe<sort_spans>("sortSpans", kKeyWidth, kGrain, kWeight, kWholeOutput, kOptionalInput, kSpans);
constexpr Kernel kSortNarrow =
    in_one_piece(describe<sort_narrow>("sortNarrow", power_of_two(1, 2), kWholeOutput));

}  // namespace
}  // namespace lanewise
