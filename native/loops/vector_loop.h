// The loop over vectors. It owns the tail, so that no kernel touches a byte outside its views.
#pragma once

#include "contract/operands.h"

namespace lanewise {
namespace {

struct WholeVector {
  size_t offset;
  size_t in_run;  // The constant part of `offset` in an unrolled run of at most kSplatBytes.

  Vec load(auto source) const {
    const uint8_t* from = source.at(offset - in_run) + in_run;
    look_ahead(from);
    return lanewise::load(from);
  }
  void store(Sink out, Vec v) const { out.put_looking_ahead(offset, v); }
};

struct PartialVector {
  size_t offset;
  size_t bytes;

  Vec load(auto source) const { return load_front(source.at(offset), bytes); }
  void store(Sink out, Vec v) const { store_front(out.data + offset, bytes, v); }
};

template <class Body>
LANEWISE_INLINE void for_each_vector(size_t bytes, Body body) {
  constexpr size_t kRunBytes = 4 * kVectorBytes;
  size_t offset = 0;
  for (; offset + kRunBytes <= bytes; offset += kRunBytes) {
    LANEWISE_UNROLL
    for (size_t in_run = 0; in_run < kRunBytes; in_run += kVectorBytes)
      body(WholeVector{offset + in_run, in_run});
  }
  for (; offset + kVectorBytes <= bytes; offset += kVectorBytes) body(WholeVector{offset, 0});
  if (offset < bytes) body(PartialVector{offset, bytes - offset});
}

LANEWISE_INLINE void copy_bytes(Sink out, auto source, size_t bytes) {
  for_each_vector(bytes, [&](auto part) { part.store(out, part.load(source)); });
}

}  // namespace
}  // namespace lanewise
