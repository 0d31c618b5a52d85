// What a kernel receives: its arguments, already checked, and moved to the start of its piece.
#pragma once

#include "contract/table.h"
#include "isa/isa.h"

namespace lanewise {
namespace {

LANEWISE_INLINE void prefetch(const uint8_t* at) {
  __builtin_prefetch(at);
  asm volatile("");  // GCC drops a function or a loop that only prefetches.
}

// A vector as long as a cache line straddles two whenever it is misaligned, and then a miss costs a quarter
// more than with shorter vectors (Ice Lake). Asking for both inputs and outputs a little early hides that.
LANEWISE_INLINE void look_ahead(const uint8_t* at, ptrdiff_t direction = 1) {
  if constexpr (kVectorBytes == kCacheLineBytes)
    __builtin_prefetch(at + direction * 8 * ptrdiff_t{kCacheLineBytes});
}

// The piece's place among the call's items.
struct Items {
  size_t first;
  size_t count;
  size_t total;
  // Of the first among the caller's own. Only arrays that come through a window differ.
  uint64_t position = first;
  bool reads_in_order = false;
  uint64_t callers_total = total;
};

// An array, or a scalar, which is an array whose every offset leads to the same kSplatBytes.
// One AND per few loads thus spares each kernel a copy of its loop for each mix of the two.
struct Source {
  const uint8_t* data;
  size_t offset_mask;

  static Source from(const Argument& argument, const Piece& piece) {
    if (argument.is_scalar) return {argument.data, 0};
    return {argument.data + piece.first * argument.item_bytes, ~size_t{0}};
  }

  bool is_scalar() const { return offset_mask == 0; }
  const uint8_t* at(size_t offset) const { return data + (offset & offset_mask); }
  Source skip(size_t offset) const { return {at(offset), offset_mask}; }
};

struct Scalar {
  const uint8_t* splat;

  static Scalar from(const Argument& argument, const Piece&) { return {argument.data}; }

  template <class T = uint64_t>
  T as() const {
    return read<T>(splat);
  }
  Source source() const { return {splat, 0}; }
};

// An array that is never a scalar.
struct Array {
  const uint8_t* data;

  static Array from(const Argument& argument, const Piece& piece) {
    return {Source::from(argument, piece).data};
  }

  const uint8_t* at(size_t offset) const { return data + offset; }
};

struct Sink {
  uint8_t* data;
  bool streams;

  static Sink from(const Argument& argument, const Piece& piece) {
    return {argument.data + piece.first * argument.item_bytes, piece.streams};
  }

  // While streaming, `offset` must be a multiple of the vector size.
  void put(size_t offset, Vec v) const { streams ? stream(data + offset, v) : store(data + offset, v); }

  // The same, for a loop that looks ahead in its inputs. In any other this is slower.
  void put_looking_ahead(size_t offset, Vec v) const {
    if (!streams) look_ahead(data + offset);
    put(offset, v);
  }

  Sink skip(size_t offset) const { return {data + offset, streams}; }
};

LANEWISE_INLINE Sink cached(uint8_t* data) { return {data, false}; }

template <class Plane>
struct Planes {
  const Argument* arguments;
  const Piece* piece;

  static Planes from(const Argument& argument, const Piece& piece) { return {argument.planes, &piece}; }

  Plane operator[](size_t plane) const { return Plane::from(arguments[plane], *piece); }
};

struct Bytes {
  const uint8_t* data;
  size_t length;
};

#ifdef __wasm__
constexpr bool kHasFarInputs = true;
#else
constexpr bool kHasFarInputs = false;
#endif

// All of an array, whatever the piece.
struct Whole {
  uint8_t* data;
  size_t byte_length;

  static Whole from(const Argument& argument, const Piece&) { return {argument.data, argument.byte_length}; }

  // Whether the binding has left it outside this memory, so that `data` is only its name.
  bool is_far() const { return kHasFarInputs && reinterpret_cast<intptr_t>(data) < 0; }

  // It must lie within the array, and lasts until the next part is asked for. One that is longer than an item
  // of the output may come back empty, and the binding then repeats the call.
  Bytes part(size_t start, size_t length) const {
    if constexpr (kHasFarInputs) {
      if (is_far()) {
        const uint8_t* fetched = fetch_part(data, start, length);
        return {fetched, fetched ? length : 0};
      }
    }
    return {data + start, length};
  }
};

// The piece's share of an array that has an item for each true entry of a mask.
struct PackedItems {
  Whole whole;
  size_t first;
  size_t end;

  static PackedItems from(const Argument& argument, const Piece& piece) {
    return {Whole::from(argument, piece), piece.packed_first, piece.packed_end};
  }

  uint8_t* address_of(size_t item, size_t item_bytes) const {
    size_t offset = 0;
    return whole.data + (__builtin_mul_overflow(item, item_bytes, &offset)
                             ? whole.byte_length
                             : lesser(offset, whole.byte_length));
  }
};

struct Mask {
  uint8_t* data;
  unsigned shift;  // The position of the first bit in its byte.
  bool is_bits;

  static Mask from(const Argument& argument, const Piece& piece) {
    if (!argument.is_bits) return {argument.data + piece.first, 0, false};
    const size_t bit = static_cast<size_t>(argument.number) + piece.first;
    return {argument.data + bit / 8, static_cast<unsigned>(bit % 8), true};
  }

  // `items` is a multiple of 8.
  Mask skip(size_t items) const { return {data + (is_bits ? items / 8 : items), shift, is_bits}; }
};

// An array with its own bytes per item, or a mask of bits, for which that is zero. It starts at the call's
// first item.
struct Column {
  uint8_t* data;
  size_t item_bytes;
  size_t first_bit;
  bool streams;

  static Column from(const Argument& argument, const Piece& piece) {
    return {argument.data, argument.item_bytes, static_cast<size_t>(argument.number), piece.streams};
  }
};

}  // namespace
}  // namespace lanewise
