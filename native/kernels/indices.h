// Indices as a caller gives them, and the private copies that are safe to use as addresses.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/ordering.h"
#include "loops/vector_loop.h"

namespace lanewise {
namespace {

struct Indices {
  const uint8_t* data;
  size_t width;
  bool is_signed;

  uint64_t greatest() const { return low_bits(8 * width - is_signed); }
  Indices skip(size_t count) const { return {data + count * width, width, is_signed}; }

  // The indices that lie within `item_count` items, which is not zero.
  template <size_t W>
  IntegerRange<W> within(size_t item_count) const {
    return {Vec{}, splat<W>(lesser(item_count - 1, greatest()))};
  }
};

inline Indices clip(Indices indices, size_t count, size_t item_count, uint8_t* to) {
  for_width(indices.width, [=]<size_t W> {
    const IntegerRange<W> range = indices.within<W>(item_count);
    const Vec last = splat<W>(lesser(item_count - 1, indices.greatest()));
    const Vec sign = splat_word(indices.is_signed ? kTopBits<W> : 0);
    for_each_vector(count * W, [&](auto part) {
      Vec v = part.load(Array{indices.data});
      pin(v);
      part.store(cached(to), pick<W>(range.excludes(v), last & ~spread_top_bit<W>(v & sign), v));
    });
  });
  return {to, indices.width, false};
}

// Wraps by a power of two, or indices that count from the end just once. Returns false if there are others.
inline bool wrap_without_dividing(Indices indices, size_t count, size_t item_count, uint8_t* to) {
  if (item_count > indices.greatest()) return false;
  return for_width(indices.width, [=]<size_t W> {
    const IntegerRange<W> range = indices.within<W>(item_count);
    const Vec turn = splat<W>(indices.is_signed ? item_count : 0);
    const Vec kept = splat<W>((item_count & (item_count - 1)) == 0 ? item_count - 1 : ~uint64_t{0});
    auto outside = range.excludes(Vec{});
    for_each_vector(count * W, [&](auto part) {
      Vec v = part.load(Array{indices.data});
      pin(v);
      v = add<W>(v, turn & spread_top_bit<W>(v)) & kept;
      outside |= range.excludes(v);
      part.store(cached(to), v);
    });
    return !any_lane<W>(outside);
  });
}

// The copy may have 8-byte indices, since a narrow negative one can wrap to any item.
inline Indices wrap(Indices indices, size_t count, size_t item_count, uint8_t* to) {
  if (wrap_without_dividing(indices, count, item_count, to)) return {to, indices.width, false};
  for_width(indices.width, [=]<size_t W> {
    for (size_t i = 0; i < count; ++i) {
      const auto bits = read_once<Uint<W>>(indices.data + i * W);
      const uint64_t negative = -uint64_t{bits > indices.greatest()};
      // Counted from the end, a negative index is its complement.
      uint64_t distance = Uint<W>(bits ^ negative);
      if (distance >= item_count) distance %= item_count;
      write(to + 8 * i, (distance ^ negative) + (item_count & negative));
    }
  });
  return {to, 8, false};
}

// Not zero if any index lies outside `item_count` items.
inline size_t any_outside(Items items, ElementType type, size_t item_count, Array indices) {
  return for_width(width_of(type), [=]<size_t W>() -> size_t {
    const auto range = Indices{indices.data, W, is_signed_integer(type)}.within<W>(item_count);
    auto outside = range.excludes(Vec{});
    for_each_vector(items.count * W, [&](auto part) { outside |= range.excludes(part.load(indices)); });
    return any_lane<W>(outside);
  });
}

constexpr Kernel kAnyOutside = describe<any_outside>("anyOutside", kIntegerType, kSize, kInput);

}  // namespace
}  // namespace lanewise
