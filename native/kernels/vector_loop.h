// The loop over vectors. It owns the tail, so that no kernel touches a byte outside its views.
#pragma once

#include "kernels/operands.h"

namespace lanewise {
namespace {

struct WholeVector {
  size_t offset;

  Vec load(auto source) const { return lanewise::load(source.at(offset)); }
  void store(Sink out, Vec v) const { out.put(offset, v); }
};

struct PartialVector {
  size_t offset;
  size_t bytes;

  Vec load(auto source) const { return load_front(source.at(offset), bytes); }
  void store(Sink out, Vec v) const { store_front(out.data + offset, bytes, v); }
};

template <class Body>
LANEWISE_INLINE void for_each_vector(size_t bytes, Body body) {
  size_t offset = 0;
  for (; offset + 2 * kVectorBytes <= bytes; offset += 2 * kVectorBytes) {
    body(WholeVector{offset});
    body(WholeVector{offset + kVectorBytes});
  }
  for (; offset < bytes; offset += kVectorBytes)
    body(PartialVector{offset, lesser(kVectorBytes, bytes - offset)});
}

LANEWISE_INLINE void copy_bytes(Sink out, auto source, size_t bytes) {
  for_each_vector(bytes, [&](auto part) { part.store(out, part.load(source)); });
}

}  // namespace
}  // namespace lanewise
