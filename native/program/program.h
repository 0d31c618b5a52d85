// A program, and what the verifier has found out about it. TypeScript hands it over in words of 32 bits:
//
// - the counts of outputs, inputs, scalars, own tables and the call's tables
// - the most turns of a loop
// - the counts of axes, counters, accesses, and of the call's tables that are targets, which come last
// - the bytes per item of each column, or 0 for bits
// - for each access: its table, its bytes per item, and the set of its counters
// - 256 words for each own table
// - for each instruction: its opcode, its type, and six arguments
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "contract/plan.h"

namespace lanewise {

// A pure operation on uniform values gives a uniform one, which is computed once for all items. No other
// does, nor a read of a target.
enum class Role : uint8_t { kPure, kInput, kCopy, kControl, kOrdered, kEffect };

// Sets of lane types.
constexpr unsigned set_of(LaneType type) { return 1U << static_cast<unsigned>(type); }
constexpr unsigned kI32 = set_of(LaneType::kI32), kI64 = set_of(LaneType::kI64);
constexpr unsigned kF32 = set_of(LaneType::kF32), kF64 = set_of(LaneType::kF64);
constexpr unsigned kM32 = set_of(LaneType::kM32), kM64 = set_of(LaneType::kM64);
constexpr unsigned kIntegers = kI32 | kI64, kFloats = kF32 | kF64, kMasks = kM32 | kM64;
constexpr unsigned kNumbers = kIntegers | kFloats, kAll = kNumbers | kMasks;

constexpr bool is_among(LaneType type, unsigned set) { return (set_of(type) & set) != 0; }
constexpr size_t lane_bytes(LaneType type) { return is_among(type, kI64 | kF64 | kM64) ? 8 : 4; }

// Whether generated code moves this element of each item by itself: it is the whole item, or one of a few
// that are as wide as lanes. With more, moving each element costs less than the permutes.
constexpr bool suits_registers(size_t width, size_t offset, size_t item_bytes) {
  return item_bytes == width ||
         (width >= 4 && item_bytes % width == 0 && offset % width == 0 && item_bytes <= kMaxStride * width);
}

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
  bool is_shared = false;     // The same in all the lanes of a lap, as a uniform value is too.
  bool reads_target = false;  // So it must happen just where it stands.
  uint32_t last_use = 0;      // Within a loop that it comes from outside of, a value lasts to the loop's end.
  uint32_t partner = 0;       // The other end of a region, or the loop of a Count.
  uint32_t depth = 0;
  // Of a Loop: the work of one turn, without the loops within. A slow operation counts as several.
  uint32_t cost = 0;
  uint32_t counter = 0;  // Of a Loop and its Again: the counter's number plus one, or 0 without a counter.

  const Row& row() const { return kRowsOfOperations[static_cast<size_t>(opcode)]; }
  // The arguments that are values come first.
  std::span<const uint32_t> operands() const {
    return {arguments, std::min(row().parameters().find('#'), row().parameters().size())};
  }
  // Whether each lane is one more than the lane before.
  bool counts_items() const { return opcode == Opcode::kCoordinate && !is_shared; }
  bool has_access() const { return opcode == Opcode::kLoadAccess || opcode == Opcode::kStoreAccess; }
  bool is_read() const { return opcode >= Opcode::kRead && opcode <= Opcode::kReadFar; }
  const uint32_t* numbers() const { return arguments + operands().size(); }
  uint64_t bits() const { return uint64_t{arguments[1]} << 32 | arguments[0]; }
};

struct Program {
  size_t outputs = 0;
  size_t scalars = 0;
  size_t tables = 0;
  size_t targets = 0;
  size_t max_turns = 0;
  size_t axes = 0;
  size_t counters = 0;
  std::vector<uint32_t> item_bytes;
  std::vector<Access> accesses;
  std::vector<uint32_t> table_words;
  std::vector<Node> nodes;

  size_t own_tables() const { return table_words.size() * 4 / kLookUpBytes; }

  bool stores() const { return outputs + targets > 0; }
  bool is_target(size_t table) const { return table < tables && table >= tables - targets; }

  // Whether the node is a mask that is true in every lane.
  bool is_always(size_t position) const {
    const Node& node = nodes[position];
    return node.opcode == Opcode::kSpread && nodes[node.arguments[0]].opcode == Opcode::kConstant &&
           nodes[node.arguments[0]].bits() != 0;
  }

  // The bytes per item of the column or the access that a load or a Store names.
  size_t item_bytes_of(const Node& node) const {
    if (node.has_access()) return accesses[node.numbers()[0]].item_bytes;
    return item_bytes[node.opcode == Opcode::kLoad ? outputs + node.arguments[0] : node.arguments[1]];
  }
};

// Refuses `words` unless every engine can run them within the arrays of a call that fits their columns.
Program verify(std::span<const uint32_t> words);

// Each binding defines this, to throw in its own way.
[[noreturn]] void refuse_program(size_t instruction, const char* broken_rule);

}  // namespace lanewise
