// The meanings of the operations on tables. Each takes an index from memory once, and compares it with the
// length that the binding found.
#pragma once

#include "contract/plan.h"
#include "formula/elements.h"
#include "isa/numbers.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

LANEWISE_INLINE Source operand(const uint8_t* data, size_t uniforms, size_t position) {
  return {data, (uniforms >> position & 1) - 1};
}

// How a TableValue starts.
struct TableBytes {
  const uint8_t* data;
  size_t byte_length;
};

// With kConverts, a narrow integer becomes a float.
template <Opcode kOpcode, ElementType kType, bool kConverts>
LANEWISE_SYSTEM_V void read_table(uint8_t* result, const uint8_t* table, const uint8_t* indices,
                                  const uint8_t* offsets, size_t count, size_t uniforms) {
  constexpr size_t L = kLaneBytesOf<kType>;
  const auto [data, byte_length] = read<TableBytes>(table);
  const size_t length =
      (kOpcode == Opcode::kReadFar ? byte_length : lesser(byte_length, kMaxReach)) / width_of(kType);
  const auto fill =
      (uniforms >> kFillShift & 1) != 0 ? __builtin_bit_cast(Uint<L>, Float<L>(__builtin_nan(""))) : 0;
  const Source first = operand(indices, uniforms, 1), second = operand(offsets, uniforms, 2);
  for (size_t i = 0; i < count; ++i) {
    size_t index = SIZE_MAX;
    if constexpr (kOpcode == Opcode::kReadFar) {
      const auto number = __builtin_bit_cast(double, read_once<uint64_t>(first.at(8 * i)));
      if (number >= 0 && number < double(length) && double(size_t(number)) == number) index = size_t(number);
    } else {
      const uint32_t offset = kOpcode == Opcode::kRead ? 0 : read_once<uint32_t>(second.at(4 * i));
      const size_t number = uniforms >> kStrideShift;
      index = uint32_t(read_once<uint32_t>(first.at(4 * i)) +
                       (kOpcode == Opcode::kReadRepeated ? offset >> number : number * offset));
    }
    auto lane = index < length ? read_element<kType>(data + index * width_of(kType)) : 0;
    if constexpr (kConverts) lane = __builtin_bit_cast(uint32_t, float(int32_t(lane)));
    write<Uint<L>>(result + L * i, index < length ? lane : fill);
  }
}

template <Opcode kOpcode>
Meaning meaning_of_read(LaneType type, uint32_t element) {
  return for_element(static_cast<ElementType>(element), [=]<ElementType kType> {
    constexpr bool kMayConvert = kType <= ElementType::kUint16;
    return type == LaneType::kF32 ? Meaning{read_table<kOpcode, kType, kMayConvert>}
                                  : read_table<kOpcode, kType, false>;
  });
}

// The low bytes of what `| 0` makes of each element.
inline void wrap_elements(uint8_t* lanes, size_t lane, const uint8_t* from, ElementType element,
                          size_t count) {
  constexpr size_t kTile = kLeastEntries;
  for (size_t first = 0; first < count; first += kTile) {
    alignas(Vec) uint8_t words[8 * kTile];
    const size_t width = width_of(element), some = lesser(kTile, count - first);
    load_elements(words, from + first * width, width, element, some);
    for (size_t at = 0; is_float(element) && at < 4 * some; at += kVectorBytes)
      store(words + at, width == 4 ? convert_lanes<float, int32_t>(within_int32<4>(load(words + at)))
                                   : demote<int32_t>(within_int32<8>(load(words + 2 * at)),
                                                     within_int32<8>(load(words + 2 * at + kVectorBytes))));
    store_elements(lanes + first * lane, lane, lane, words, some);
  }
}

// What Entries gives. A vector may overshoot them.
inline void copy_entries(uint8_t* entries, LaneType type, const uint8_t* table, const uint32_t* numbers) {
  const auto [data, byte_length] = read<TableBytes>(table);
  const auto element = static_cast<ElementType>(numbers[0]);
  const size_t lane = lane_bytes(type), width = width_of(element);
  const size_t count = numbers[2], known = lesser(count, byte_length / width);
  if (is_among(type, kShorts | kI32) && (width > lane || is_float(element)))
    wrap_elements(entries, lane, data, element, known);
  else if (is_short(type))
    load_short_elements(entries, lane, data, width, element, known);
  else
    load_elements(entries, data, width, element, known);
  for (size_t at = 0; type == LaneType::kF32 && !is_float(element) && at < 4 * known; at += kVectorBytes)
    store(entries + at, convert_lanes<int32_t, float>(load(entries + at)));
  const Vec fill = numbers[1] == 0 ? Vec{}
                   : lane == 8     ? splat_float<8>(__builtin_nan(""))
                                   : splat_float<4>(__builtin_nan(""));
  for (size_t at = known * lane; at < count * lane; at += kVectorBytes) store(entries + at, fill);
}

template <size_t W>
LANEWISE_SYSTEM_V void look_up_entries(uint8_t* result, const uint8_t* entries, const uint8_t* indices,
                                       const uint8_t*, size_t count, size_t uniforms) {
  const size_t length = uniforms >> kStrideShift;
  const Source source = operand(indices, uniforms, 1);
  const size_t vectors = divide_up(length * W, kVectorBytes);
  specialize_or<0, 1, 2, 4, 8, 16>(vectors <= kTableVectors<W> ? vectors : 0, [=]<size_t kVectors> {
    constexpr bool kFits = kVectors <= kTableVectors<W>;
    if constexpr (kFits && kVectors > 0) {
      Vec table[kVectors];
      for_each_index<kVectors>(0, [&](size_t i) { table[i] = load(entries + i * kVectorBytes); });
      for (size_t at = 0; at < W * count; at += kVectorBytes)
        store(result + at, look_up<W, kVectors>(table, load(source.at(at)) & splat<W>(length - 1)));
    } else {
      for (size_t at = 0; at < W * count; at += W)
        memcpy(result + at, entries + W * (read_once<Uint<W>>(source.at(at)) & (length - 1)), W);
    }
  });
}

}  // namespace
}  // namespace lanewise
