// OpenCL's select and bitselect, whose condition is as wide as the data.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/vector_loop.h"

namespace lanewise {
namespace {

inline void select(Items items, size_t width, bool by_top_bit, Sink out, Source a, Source b, Array c) {
  for_width(width, [=]<size_t W> {
    if (by_top_bit) {
      for_each_vector(items.count * W, [&](auto part) {
        part.store(out, pick<W>(has_top_bit<W>(part.load(c)), part.load(b), part.load(a)));
      });
    } else {
      for_each_vector(items.count * W, [&](auto part) {
        part.store(out, pick<W>(equal<W>(part.load(c), Vec{}), part.load(a), part.load(b)));
      });
    }
  });
}

[[gnu::flatten]] inline void bitselect(Items items, size_t width, Sink out, Source a, Source b, Source c) {
  for_each_vector(items.count * width,
                  [&](auto part) { part.store(out, pick_bits(part.load(c), part.load(b), part.load(a))); });
}

constexpr Kernel kSelect =
    describe<select>("select", kWidth, kFlag, kOutput, kInput.or_scalar(), kInput.or_scalar(), kInput);
constexpr Kernel kBitselect = describe<bitselect>("bitselect", kWidth, kOutput, kInput.or_scalar(),
                                                  kInput.or_scalar(), kInput.or_scalar());

}  // namespace
}  // namespace lanewise
