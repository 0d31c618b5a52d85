// A program, and what the verifier has found out about it. TypeScript hands it over in words of 32 bits:
//
// - the counts of outputs, inputs, scalars, own tables and the call's tables
// - the most turns of a loop
// - the counts of axes, counters, accesses, and of the call's tables that are targets, which come last
// - the rows of a block, and its axis
// - the bytes per item of each column, or 0 for bits
// - for each access: its table, its bytes per item, the set of its counters, and 1 if it is steep
// - 256 words for each own table
// - for each instruction: its opcode, its type, and six arguments
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "contract/plan.h"

namespace lanewise {

// A pure operation on uniform values gives a uniform one, which is computed once for all items. No other
// does, nor a read of a target.
enum class Role : uint8_t { kPure, kInput, kCopy, kControl, kOrdered, kEffect };

// The integers, the floats or the masks whose lanes have so many bytes.
constexpr LaneType type_among(unsigned set, size_t bytes) {
  auto type = LaneType::kI8;
  while (type != LaneType::kTable && (!is_among(type, set) || lane_bytes(type) != bytes))
    type = static_cast<LaneType>(static_cast<int>(type) + 1);
  return type;
}

// Whether generated code moves this element of each item by itself: it is the whole item, or one of a few
// that are as wide as their lanes. With more, moving each element costs less than the permutes.
constexpr bool suits_registers(LaneType type, size_t width, size_t offset, size_t item_bytes) {
  const size_t most = is_short(type) ? kMaxShortFields : kMaxStride;
  return item_bytes == width || (width == lane_bytes(type) && item_bytes % width == 0 &&
                                 offset % width == 0 && item_bytes <= most * width);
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
  bool is_extension() const { return opcode == Opcode::kExtend || opcode == Opcode::kExtendUnsigned; }
  bool has_access() const { return opcode == Opcode::kLoadAccess || opcode == Opcode::kStoreAccess; }
  bool is_run() const { return opcode == Opcode::kReadRun || opcode == Opcode::kReadRepeated; }
  bool is_read() const { return opcode >= Opcode::kRead && opcode <= Opcode::kReadFar; }
  const uint32_t* numbers() const { return arguments + operands().size(); }
  // Of a load, through an access too.
  ElementType element() const { return static_cast<ElementType>(arguments[2]); }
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
  Block block;
  std::vector<uint32_t> item_bytes;
  std::vector<Access> accesses;
  std::vector<uint32_t> table_words;
  std::vector<Node> nodes;
  size_t narrowest_lane = 4;  // The bytes of the narrowest that are not uniform, but at most 4.

  size_t own_tables() const { return table_words.size() * 4 / kOwnTableBytes; }

  bool stores() const { return outputs + targets > 0; }
  bool is_target(size_t table) const { return table < tables && table >= tables - targets; }

  // Whether the node is a mask that is true in every lane.
  bool is_always(size_t position) const {
    const Node& node = nodes[position];
    return node.opcode == Opcode::kSpread && nodes[node.arguments[0]].opcode == Opcode::kConstant &&
           nodes[node.arguments[0]].bits() != 0;
  }

  // Of the list that a LookUp takes.
  size_t entries_of(const Node& look_up) const { return nodes[look_up.arguments[0]].numbers()[2]; }

  bool has_panels() const { return std::ranges::any_of(accesses, &Access::is_steep); }

  // From the pointer of a LoadAccess to its first item, in a lap of so many.
  size_t offset_of(const Node& load, size_t lap_items) const {
    const Access& access = accesses[load.arguments[0]];
    const size_t offset = load.arguments[1];
    return access.is_steep          ? offset * lap_items
           : access.item_bytes == 0 ? offset
                                    : offset - offset % access.item_bytes;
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
