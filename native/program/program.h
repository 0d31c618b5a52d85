// A program, and what the verifier has found out about it. TypeScript hands it over in words of 32 bits:
//
//   outputs, inputs, scalars, own tables, the call's tables, the most turns of a loop, the row's scalar
//   the bytes per item of each column, or 0 for bits
//   256 words for each own table
//   for each instruction: its opcode, its type, and six arguments
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "contract/plan.h"

namespace lanewise {

// A pure operation on uniform values gives a uniform one, which is computed once for all items. No other
// does.
enum class Role : uint8_t { kPure, kInput, kCopy, kControl, kEffect };

// Sets of lane types.
constexpr unsigned set_of(LaneType type) { return 1U << static_cast<unsigned>(type); }
constexpr unsigned kI32 = set_of(LaneType::kI32), kI64 = set_of(LaneType::kI64);
constexpr unsigned kF32 = set_of(LaneType::kF32), kF64 = set_of(LaneType::kF64);
constexpr unsigned kM32 = set_of(LaneType::kM32), kM64 = set_of(LaneType::kM64);
constexpr unsigned kIntegers = kI32 | kI64, kFloats = kF32 | kF64, kMasks = kM32 | kM64;
constexpr unsigned kNumbers = kIntegers | kFloats, kAll = kNumbers | kMasks;

constexpr bool is_among(LaneType type, unsigned set) { return (set_of(type) & set) != 0; }
constexpr size_t lane_bytes(LaneType type) { return is_among(type, kI64 | kF64 | kM64) ? 8 : 4; }

struct Row {
  std::string_view name;
  std::string_view signature;
  unsigned types;
  Role role;
  unsigned weight;

  constexpr bool has_result() const { return signature[0] != '='; }
  constexpr std::string_view parameters() const { return signature.substr(signature.find('=') + 1); }
};

constexpr Row kRowsOfOperations[] = {
#define OPERATION(name, signature, types, role, weight, ...) {#name, signature, types, Role::role, weight},
#include "contract/operations.def"
#undef OPERATION
};

struct Node : Instruction {
  LaneType result = {};
  bool is_uniform = false;
  bool is_shared = false;  // The same in all the lanes of a lap, as a uniform value is too.
  uint32_t last_use = 0;   // Within a loop that it comes from outside of, a value lasts to the loop's end.
  uint32_t partner = 0;    // The other end of a region, or the loop of a Count.
  uint32_t depth = 0;
  uint32_t cost =
      0;  // Of a Loop: that of one turn, without the loops within. A slow operation counts as several.

  const Row& row() const { return kRowsOfOperations[static_cast<size_t>(opcode)]; }
  // The arguments that are values come first.
  std::span<const uint32_t> operands() const {
    return {arguments, std::min(row().parameters().find('#'), row().parameters().size())};
  }
  bool is_read() const { return opcode >= Opcode::kRead && opcode <= Opcode::kReadFar; }
  const uint32_t* numbers() const { return arguments + operands().size(); }
  uint64_t bits() const { return uint64_t{arguments[1]} << 32 | arguments[0]; }
};

struct Program {
  size_t outputs = 0;
  size_t scalars = 0;
  size_t tables = 0;
  size_t max_turns = 0;
  size_t row_scalar = 0;  // Counts from 1. That scalar is the length of a row, whose end no lap crosses.
  std::vector<uint32_t> item_bytes;
  std::vector<uint32_t> table_words;
  std::vector<Node> nodes;

  size_t own_tables() const { return table_words.size() * 4 / kLookUpBytes; }

  // The bytes per item of the column that a Load or a Store names.
  size_t item_bytes_of(const Node& node) const {
    return item_bytes[node.opcode == Opcode::kLoad ? outputs + node.arguments[0] : node.arguments[1]];
  }
};

// Refuses `words` unless every engine can run them within the arrays of a call that fits their columns.
Program verify(std::span<const uint32_t> words);

// Each binding defines this, to throw in its own way.
[[noreturn]] void refuse_program(size_t instruction, const char* broken_rule);

}  // namespace lanewise
