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
  kStoreByte = 0x3a,
  kConstant = 0x41,
  kIsZero = 0x45,
  kEqual,
  kBelow = 0x49,
  kNotAbove = 0x4d,
  kAdd = 0x6a,
  kSubtract,
  kMultiply,
  kAnd = 0x71,
  kOr,
  kShiftLeft = 0x74,
  kShiftRight = 0x76,
};

// These follow the prefix 0xfd. The others are in operations.def. A family that ends in 8 has the widths of
// 16, 32 and 64 bits next.
enum class Simd : uint8_t {
  kLoad,
  kLoadInt16s = 3,
  kLoadUint16s,
  kLoadSplat8 = 7,
  kStore = 11,
  kConstant,
  kShuffle,
  kSwizzle,
  kSplat32 = 17,
  kExtractByte = 22,
  kExtract32 = 27,
  kBelow32 = 58,
  kBitSelect = 82,
  kAnyTrue,
  kLoadLane8,
  kStoreLane8 = 88,
  kLoadLow32 = 92,
  kLoadLow64,
  kAllTrue32 = 163,
  kSigns32,
  kLesserUnsigned32 = 183,
};

constexpr Simd for_width(Simd family, size_t bytes) {
  return static_cast<Simd>(static_cast<int>(family) + __builtin_ctz(bytes));
}

// An operation's opcode for each type of lanes, or 0. The functions below are the words of operations.def's
// column for WebAssembly.
struct Opcodes {
  std::array<uint8_t, 6> by_type = {};
  bool swaps = false;  // The instruction takes its operands the other way round.

  constexpr Simd operator[](LaneType type) const { return Simd{by_type[static_cast<size_t>(type)]}; }
};

constexpr Opcodes none() { return {}; }
constexpr Opcodes simd(uint8_t i32, uint8_t i64, uint8_t f32, uint8_t f64) { return {{i32, i64, f32, f64}}; }
constexpr Opcodes simd(uint8_t any) { return {{any, any, any, any, any, any}}; }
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
