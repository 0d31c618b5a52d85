// Integers by width, and their bits. A template parameter `W` is always a width in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "enums.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanewise needs a little-endian CPU");

// Whatever runs once per vector must not be left to the inliner's budget.
#define LANEWISE_INLINE [[gnu::always_inline]] inline
#ifdef __SANITIZE_ADDRESS__
#define LANEWISE_UNROLL  // Instrumenting each copy would take the compiler minutes, and find nothing more.
#else
#define LANEWISE_UNROLL _Pragma("GCC unroll 32")
#endif

// Tier code is in unnamed namespaces, so that the linker cannot hand one tier's copy to another.
namespace lanewise {
namespace {

template <size_t W>
using Uint =
    std::conditional_t<W == 1, uint8_t,
                       std::conditional_t<W == 2, uint16_t, std::conditional_t<W == 4, uint32_t, uint64_t>>>;
template <size_t W>
using Int = std::make_signed_t<Uint<W>>;
template <size_t W>
using Float = std::conditional_t<W == 4, float, double>;

enum class Rounding : uint8_t { kNearest, kFloor, kCeil, kTrunc };  // As x86 numbers them. Ties go to even.

// Marks a tier's form of an operation as good for any width. Being constrained, it wins over the generic
// form.
template <size_t W>
concept AnyWidth = W > 0;

template <class T>
LANEWISE_INLINE T read(const uint8_t* from) {
  T value;
  memcpy(&value, from, sizeof value);
  return value;
}

// For a value that steers an address. Another thread may rewrite shared memory, so the compiler must
// not load it again between its check and its use.
template <class T>
LANEWISE_INLINE T read_once(const uint8_t* from) {
  T value = read<T>(from);
  asm("" : "+r"(value));
  return value;
}

template <class T>
LANEWISE_INLINE void write(uint8_t* to, T value) {
  memcpy(to, &value, sizeof value);
}

// One of the two must fit a size_t, which in WebAssembly has 32 bits.
constexpr size_t lesser(uint64_t a, uint64_t b) { return static_cast<size_t>(a < b ? a : b); }
constexpr size_t greater(size_t a, size_t b) { return a > b ? a : b; }
constexpr size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

constexpr uint64_t low_bits(size_t count) { return count < 64 ? (uint64_t{1} << count) - 1 : ~uint64_t{0}; }
constexpr size_t count_ones(uint64_t word) { return __builtin_popcountll(word); }
constexpr size_t lowest_one(uint64_t word) { return __builtin_ctzll(word); }

// The largest power of two, up to `limit`, that divides `value`.
constexpr size_t alignment_of(size_t value, size_t limit) { return size_t{1} << lowest_one(value | limit); }

constexpr size_t round_up_to_power_of_two(size_t value) {
  return value <= 1 ? 1 : size_t{2} << (63 - __builtin_clzll(value - 1));
}

// A word with `lane` in each of its W-byte lanes.
template <size_t W>
constexpr uint64_t repeat(uint64_t lane) {
  return (lane & low_bits(8 * W)) * (~uint64_t{0} / low_bits(8 * W));
}
static_assert(repeat<2>(0xabcd) == 0xabcd'abcd'abcd'abcd);

template <size_t W>
constexpr uint64_t kTopBits = repeat<W>(uint64_t{1} << (8 * W - 1));

// 0, kStep, 2 * kStep and so on, to fill kBytes.
template <size_t W, size_t kBytes, size_t kStep>
struct Multiples {
  Uint<W> lanes[kBytes / W] = {};
  constexpr Multiples() {
    for (size_t lane = 0; lane < kBytes / W; ++lane) lanes[lane] = lane * kStep;
  }
};

}  // namespace
}  // namespace lanewise
