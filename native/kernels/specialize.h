// From a run-time value to a loop compiled for that value.
#pragma once

#include "isa/words.h"

namespace lanewise {
namespace {

// Each loop is one function with everything inlined. It must capture by value: a byte store may alias
// whatever a reference leads to, which would then be reloaded for every vector.
template <size_t kValue, class Loop>
[[gnu::noinline, gnu::flatten]] auto run_specialized(Loop loop) {
  return loop.template operator()<kValue>();
}

// The last value also serves any that is not listed.
template <size_t kValue, size_t... kOthers, class Loop>
LANEWISE_INLINE auto specialize(size_t value, const Loop& loop) {
  if constexpr (sizeof...(kOthers) > 0) {
    if (value != kValue) return specialize<kOthers...>(value, loop);
  }
  return run_specialized<kValue>(loop);
}

// Unrolled, unless kCount is zero, which stands for `count`.
template <size_t kCount>
LANEWISE_INLINE void for_each_index(size_t count, auto body) {
  if constexpr (kCount != 0) {
    LANEWISE_UNROLL
    for (size_t i = 0; i < kCount; ++i) body(i);
  } else {
    for (size_t i = 0; i < count; ++i) body(i);
  }
}

template <class Loop>
LANEWISE_INLINE auto for_width(size_t width, const Loop& loop) {
  return specialize<1, 2, 4, 8>(width, loop);
}

}  // namespace
}  // namespace lanewise
