// out[i] = a[i] + b[i], wrapping around. It moves offsets and indices to a new base.
#pragma once

#include "kernels/describe.h"
#include "kernels/specialize.h"
#include "kernels/vector_loop.h"

namespace lanewise {
namespace {

inline void add_integers(Items items, size_t width, Sink out, Array a, Source b) {
  for_width(width, [=]<size_t W> {
    for_each_vector(items.count * W, [&](auto part) { part.store(out, add<W>(part.load(a), part.load(b))); });
  });
}

constexpr Kernel kAdd = describe<add_integers>("add", kWidth, kOutput, kInput, kInput.or_scalar());

}  // namespace
}  // namespace lanewise
