// The meanings of the operations on tables. Each takes an index from memory once, and compares it with the
// length that the binding found.
#pragma once

#include "contract/plan.h"
#include "formula/elements.h"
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
void read_table(uint8_t* result, const uint8_t* table, const uint8_t* indices, const uint8_t* offsets,
                size_t count, size_t uniforms) {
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
      const uint32_t offset = kOpcode == Opcode::kReadRun ? read_once<uint32_t>(second.at(4 * i)) : 0;
      index = uint32_t(read_once<uint32_t>(first.at(4 * i)) + (uniforms >> kStrideShift) * offset);
    }
    auto lane = index < length ? read_element<kType>(data + index * width_of(kType)) : 0;
    if constexpr (kConverts) lane = __builtin_bit_cast(uint32_t, float(int32_t(lane)));
    if constexpr (kType == ElementType::kFloat16) lane = lane_of<4>(floats_from_halves(splat<4>(lane)), 0);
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

[[gnu::flatten]] inline void look_up_bytes(uint8_t* result, const uint8_t* table, const uint8_t* indices,
                                           const uint8_t*, size_t count, size_t) {
  constexpr size_t kVectors = kLookUpBytes / kVectorBytes;
  const auto [data, byte_length] = read<TableBytes>(table);
  if (byte_length < kLookUpBytes) return void(memset(result, 0, 4 * count));
  if constexpr (kVectors <= kTableVectors<4>) {
    Vec entries[kVectors];
    for_each_index<kVectors>(0, [&, from = data](size_t i) { entries[i] = load(from + i * kVectorBytes); });
    for (size_t at = 0; at < 4 * count; at += kVectorBytes)
      store(result + at, look_up<4, kVectors>(entries, load(indices + at)));
  } else {
    for (size_t at = 0; at < 4 * count; at += kVectorBytes)
      store(result + at,
            gather<4>([=, from = data](size_t lane) { return from + 4 * size_t{indices[at + 4 * lane]}; }));
  }
}

}  // namespace
}  // namespace lanewise
