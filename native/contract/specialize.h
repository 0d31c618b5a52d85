// From a run-time value to a loop compiled for that value.
#pragma once

#include "isa/words.h"

namespace lanewise {
namespace {

// Each loop is one function with everything inlined. It must capture by value: a byte store may alias
// whatever a reference leads to, which would then be reloaded for every vector.
template <auto kValue, class Loop>
[[gnu::noinline, gnu::flatten]] auto run_specialized(Loop loop) {
  return loop.template operator()<kValue>();
}

// `value` must be one of those listed. Any other is a kernel's own mistake, which no loop may act on.
template <auto kValue, auto... kOthers, class Value, class Loop>
LANEWISE_INLINE auto specialize(Value value, const Loop& loop) {
  if (value == Value{kValue}) return run_specialized<Value{kValue}>(loop);
  if constexpr (sizeof...(kOthers) > 0) return specialize<kOthers...>(value, loop);
  __builtin_trap();
}

// The same, where kOtherwise serves every value that is not listed.
template <size_t kOtherwise, size_t... kValues, class Loop>
LANEWISE_INLINE auto specialize_or(size_t value, const Loop& loop) {
  return specialize<kValues..., kOtherwise>(((value == kValues) || ...) ? value : kOtherwise, loop);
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
