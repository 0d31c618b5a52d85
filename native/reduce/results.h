// From the first entries of the rings to a reduction's results.
#pragma once

#include "contract/elements.h"
#include "contract/specialize.h"
#include "reduce/rings.h"

namespace lanewise {
namespace {

// out[i] = value_of(i). The inner loop has a fixed length and a target of its own, so the compiler vectorizes
// it.
template <class To>
LANEWISE_INLINE void write_each(uint8_t* out, size_t count, auto value_of) {
  constexpr size_t kLength = kLanes<sizeof(To)> * (sizeof(To) == 8 ? 2 : 1);
  size_t first = 0;
  for (; first + kLength <= count; first += kLength) {
    To values[kLength];
    for (size_t i = 0; i < kLength; ++i) values[i] = static_cast<To>(value_of(first + i));
    memcpy(out + first * sizeof(To), values, sizeof values);
  }
  for (; first < count; ++first) write(out + first * sizeof(To), static_cast<To>(value_of(first)));
}

// Lanes as elements of `type`, which holds each of their values. The lanes of a uint64 have their top bit
// flipped.
inline void convert(uint8_t* out, ElementType type, const uint8_t* ring, ElementType lane, size_t count) {
  using enum ElementType;
  if (type == lane) return void(memcpy(out, ring, count * width_of(type)));
  with_lane<void>(lane, [&]<class T>(T) {
    const auto at = [ring](size_t i) { return read<T>(ring + i * sizeof(T)); };
    if (type == kFloat64) return write_each<double>(out, count, at);
    if constexpr (std::is_integral_v<T>) {
      if (type == kUint64)
        return write_each<uint64_t>(out, count, [at](size_t i) { return at(i) ^ kTopBits<8>; });
      for_width(width_of(type), [=]<size_t W> { write_each<Uint<W>>(out, count, at); });
    } else if (type == kFloat16) {
      write_each<uint16_t>(
          out, count, [at](size_t i) { return lane_of<4>(halves_from_floats(splat_float<4>(at(i))), 0); });
    } else if (type == kFloat32) {
      write_each<float>(out, count, at);
    } else {
      for_width(width_of(type), [=]<size_t W> {
        write_each<Uint<W>>(out, count, [at](size_t i) { return static_cast<int64_t>(at(i)); });
      });
    }
  });
}

// `entries` is how many values each result had, unless the second ring has counted them. `spare` has room for
// two doubles for each result.
inline void write_values(uint8_t* out, ElementType type, const Rings& rings, size_t count, Finish finish,
                         double entries, uint8_t* spare) {
  const bool has_halves = finish == Finish::kHalves || finish == Finish::kMeanOfHalves;
  const bool is_mean = finish == Finish::kMean || finish == Finish::kMeanOfHalves;
  if (!is_mean && rings.count() == 1) return convert(out, type, rings.data[0], rings.lane(0), count);

  const auto as_doubles = [&](size_t ring) {
    const uint8_t* from = rings.data[ring];
    if (rings.lane(ring) != ElementType::kFloat64) {
      convert(spare + 8 * count * ring, ElementType::kFloat64, from, rings.lane(ring), count);
      from = spare + 8 * count * ring;
    }
    return [from](size_t i) { return read<double>(from + 8 * i); };
  };
  const auto first = as_doubles(0);
  const auto second = rings.count() == 2 ? as_doubles(1) : first;
  uint8_t* doubles = type == ElementType::kFloat64 ? out : spare;
  if (has_halves) {
    write_each<double>(doubles, count,
                       [=](size_t i) { return (first(i) + second(i) * 0x1p32) / (is_mean ? entries : 1); });
  } else if (rings.count() == 1) {
    write_each<double>(doubles, count, [=](size_t i) { return first(i) / entries; });
  } else if (is_mean) {
    write_each<double>(doubles, count, [=](size_t i) { return first(i) / second(i); });
  } else {
    // An extreme of no entries becomes NaN, which no other can be once NaNs are skipped.
    write_each<double>(doubles, count, [=](size_t i) {
      return __builtin_bit_cast(double, __builtin_bit_cast(int64_t, first(i)) | -int64_t{second(i) == 0});
    });
  }
  if (doubles != out) convert(out, type, doubles, ElementType::kFloat64, count);
}

// The position in entry i is `base + (position - i * pitch) / components`. Where no value has beaten the
// least rank, it is `unbeaten`.
struct Positions {
  uint64_t base;
  size_t pitch;
  size_t components;
  uint64_t unbeaten;
};

inline void write_positions(uint8_t* out, ElementType type, const Rings& rings, size_t count,
                            Positions positions, uint8_t* spare) {
  const bool is_wide = rings.lane(0) == ElementType::kInt64;
  specialize<4, 8>(size_t{is_wide ? 8U : 4U}, [=, ranks = rings.data[0], found = rings.data[1]]<size_t W> {
    // These count from the run's start, and so fit 31 bits. -1 is for none.
    write_each<int32_t>(spare, count, [=](size_t i) {
      const uint32_t position =
          uint32_t(read<Uint<W>>(found + i * W)) - uint32_t(i) * uint32_t(positions.pitch);
      return position | -uint32_t{read<Uint<W>>(ranks + i * W) == Uint<W>(kTopBits<W>)};
    });
  });
  const auto at = [spare](size_t i) { return read<int32_t>(spare + 4 * i); };
  if (positions.components > 1) {
    const double size = positions.components;
    write_each<int32_t>(spare, count, [=](size_t i) { return int32_t(at(i) / size) | at(i) >> 31; });
  }
  const auto write_as = [&]<class To>(To base, To unbeaten) {
    write_each<To>(out, count, [=](size_t i) { return at(i) < 0 ? unbeaten : base + To(at(i)); });
  };
  if (type == ElementType::kUint32) write_as(uint32_t(positions.base), uint32_t(positions.unbeaten));
  if (type == ElementType::kInt64) write_as(int64_t(positions.base), int64_t(positions.unbeaten));
  if (type == ElementType::kFloat64) write_as(double(positions.base), double(positions.unbeaten));
}

// What a partial result is kept in, from one call to the next.
inline ElementType widened(const Rings& rings, size_t ring) {
  const bool is_integer = rings.has_positions() || rings.lane(ring) == ElementType::kInt64;
  return is_integer ? ElementType::kInt64 : ElementType::kFloat64;
}

}  // namespace
}  // namespace lanewise
