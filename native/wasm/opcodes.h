// WebAssembly's opcodes. None is a relaxed one, whose result would differ between machines.
#pragma once

#include <array>

#include "program/program.h"

namespace lanewise::wasm {

// Control, and work on i32.
enum class Plain : uint8_t {
  kLoop = 0x03,
  kIf,
  kElse,
  kEnd = 0x0b,
  kBranchIf = 0x0d,
  kReturn = 0x0f,
  kCall,
  kSelect = 0x1b,
  kGet = 0x20,
  kSet,
  kTee,
  kLoad = 0x28,
  kLoadByte = 0x2d,
  kStore = 0x36,
  kStoreByte = 0x3a,
  kStore16,
  kConstant = 0x41,
  kIsZero = 0x45,
  kEqual,
  kBelow = 0x49,
  kNotAbove = 0x4d,
  kAdd = 0x6a,
  kSubtract,
  kMultiply,
  kRemainder = 0x70,
  kAnd,
  kOr,
  kShiftLeft = 0x74,
  kShiftRight = 0x76,
};

// These follow the prefix 0xfd. The others are in operations.def. A family that ends in 8 has the widths of
// 16, 32 and 64 bits next.
enum class Simd : uint8_t {
  kLoad,
  kLoadInt8s,
  kLoadUint8s,
  kLoadInt16s,
  kLoadUint16s,
  kLoadSplat8 = 7,
  kStore = 11,
  kConstant,
  kShuffle,
  kSwizzle,
  kSplat8,
  kSplat32 = 17,
  kExtractByte = 22,
  kExtract16 = 25,
  kExtract32 = 27,
  kBelow32 = 58,
  kBitSelect = 82,
  kAnyTrue,
  kLoadLane8,
  kStoreLane8 = 88,
  kLoadLow32 = 92,
  kLoadLow64,
  kCountOnes8 = 98,
  kSigns8 = 100,
  kAddPairsOfInt8s = 124,
  kAddPairsOfUint8s,
  kAddPairsOfInt16s,
  kAddPairsOfUint16s,
  kAllTrue32 = 163,
  kSigns32,
  kMultiplyAndAddPairs = 186,
  // Each of these takes the low halves of its operands, and the next opcode the high ones.
  kMultiplyInt16s = 188,
  kMultiplyUint16s = 190,
  kMultiplyUint32s = 222,
};

constexpr Simd for_half(Simd of_low, size_t half) {
  return static_cast<Simd>(static_cast<size_t>(of_low) + half);
}

constexpr Simd for_width(Simd family, size_t bytes) {
  return static_cast<Simd>(static_cast<int>(family) + __builtin_ctz(bytes));
}

// An operation's opcode for each type of lanes, or 0. The functions below are the words of operations.def's
// column for WebAssembly.
struct Opcodes {
  std::array<uint8_t, kLaneTypes> by_type = {};
  bool swaps = false;  // The instruction takes its operands the other way round.

  constexpr Simd operator[](LaneType type) const { return Simd{by_type[static_cast<size_t>(type)]}; }

  constexpr Opcodes operator+(Opcodes others) const {
    for (size_t i = 0; i < by_type.size(); ++i) others.by_type[i] |= by_type[i];
    return others;
  }
};

constexpr Opcodes none() { return {}; }
constexpr Opcodes only(unsigned types, uint8_t opcode) {
  Opcodes some;
  for (size_t i = 0; i < kLaneTypes; ++i) some.by_type[i] = (types >> i & 1) != 0 ? opcode : 0;
  return some;
}
constexpr Opcodes shorts(uint8_t i8, uint8_t i16) { return {{i8, i16}}; }
constexpr Opcodes simd(uint8_t i32, uint8_t i64, uint8_t f32, uint8_t f64) {
  return {{0, 0, i32, i64, f32, f64}};
}
constexpr Opcodes simd(uint8_t any) { return only(kAll, any); }
constexpr Opcodes swapped(Opcodes opcodes) { return {opcodes.by_type, true}; }

constexpr Opcodes kOpcodesOfOperations[] = {
#define OPERATION(name, signature, types, role, weight, x86, opcodes) opcodes,
#include "contract/operations.def"
#undef OPERATION
};

constexpr const Opcodes& opcodes_of(Opcode opcode) {
  return kOpcodesOfOperations[static_cast<size_t>(opcode)];
}

}  // namespace lanewise::wasm
