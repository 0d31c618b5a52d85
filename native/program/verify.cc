// The verifier. Nothing after it checks a program again, and nothing before it is trusted.

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "contract/elements.h"
#include "program/addends.h"

namespace lanewise {
namespace {

constexpr size_t kInstructionWords = 2 + kMaxArguments;
constexpr size_t kMaxNodes = size_t{1} << 18;
constexpr size_t kMaxItemBytes = size_t{1} << 27;
constexpr size_t kMaxOffset = size_t{1} << 27;
constexpr size_t kMaxScalars = size_t{1} << 17;

// The type that a letter of a signature stands for.
LaneType type_for(char letter, LaneType own) {
  using enum LaneType;
  const size_t bytes = lane_bytes(own);
  const unsigned kind = is_among(own, kMasks) ? kMasks : kIntegers;
  switch (letter) {
    case 'M': return type_among(kMasks, bytes);
    case 'I': return type_among(kIntegers, bytes);
    case 'F': return type_among(kFloats, bytes);
    case 'W': return type_among(kind, 2 * bytes);
    case 'H': return type_among(kind, bytes / 2);
    case 'i': return kI32;
    case 'l': return kI64;
    case 'f': return kF32;
    case 'd': return kF64;
    case 'm': return kM32;
    case 't': return kTable;
    case 'e': return kEntries;
    default: return own;
  }
}

class Verifier {
 public:
  explicit Verifier(std::span<const uint32_t> words) : words_(words) {}

  Program run() {
    read_header();
    require(words_.size() % kInstructionWords == 0 && words_.size() / kInstructionWords <= kMaxNodes,
            "it must be whole instructions, and not too many");
    program_.nodes.reserve(words_.size() / kInstructionWords);
    while (!words_.empty()) add(read_node());
    require(regions_.empty(), "a region must end");
    keep_addends();
    return std::move(program_);
  }

 private:
  void require(bool holds, const char* rule) const {
    if (!holds) refuse_program(program_.nodes.size(), rule);
  }

  size_t take(size_t most, const char* rule) {
    require(!words_.empty() && words_[0] <= most, rule);
    const size_t word = words_[0];
    words_ = words_.subspan(1);
    return word;
  }

  void read_header() {
    const char* rule = "the header must be whole and within its limits";
    program_.outputs = take(kMaxColumns, rule);
    const size_t inputs = take(kMaxColumns, rule);
    program_.scalars = take(kMaxScalars, rule);
    const size_t own_tables = take(kMaxColumns, rule);
    program_.tables = take(kMaxColumns, rule);
    program_.max_turns = take(kMaxTurns, rule);
    require(program_.max_turns > 0, rule);
    program_.axes = take(kMaxAxes, rule);
    program_.counters = take(program_.axes == 0 ? 0 : kMaxCounters, rule);
    program_.accesses.resize(take(program_.axes == 0 ? 0 : kMaxAccesses, rule));
    program_.targets = take(program_.outputs == 0 ? program_.tables : 0, rule);
    Block& block = program_.block;
    block.rows = take(program_.axes > 1 && program_.outputs > 0 ? kMaxBlockRows : 1, rule);
    block.axis = take(block.rows > 1 ? program_.axes - 2 : 0, rule);
    require(block.rows > 0 && program_.outputs % block.rows == 0,
            "each row of a block must have all outputs");
    for (size_t i = 0; i < program_.outputs + inputs; ++i) {
      program_.item_bytes.push_back(take(kMaxItemBytes, rule));
      require(block.rows == 1 || program_.item_bytes[i] > 0, "a block must have no bits");
    }
    for (Access& access : program_.accesses) {
      access.table = take(kMaxColumns, rule);
      require(access.table < program_.tables, "the table must exist");
      access.item_bytes = take(8 * kMaxStride, rule);
      access.counters = take((size_t{1} << program_.counters) - 1, rule);
      access.is_steep = take(program_.is_target(access.table) ? 0 : 1, rule) != 0;
      require(!access.is_steep || (std::has_single_bit(access.item_bytes) && access.item_bytes <= 8),
              "the item of a steep access must be one element");
    }
    for (size_t i = 0; i < own_tables * kOwnTableBytes / 4; ++i)
      program_.table_words.push_back(take(UINT32_MAX, rule));
  }

  Node read_node() {
    Node node{};
    node.opcode = static_cast<Opcode>(take(std::size(kRowsOfOperations) - 1, "the opcode must exist"));
    node.type = static_cast<LaneType>(take(kLaneTypes - 1, "the type must exist"));
    for (uint32_t& argument : node.arguments) argument = take(UINT32_MAX, "");
    return node;
  }

  void add(Node node) {
    const Row& row = node.row();
    require(is_among(node.type, row.types), "the operation must have that type");
    require(!has_effects_ || row.role == Role::kEffect, "effects must come last");
    require(regions_.empty() || node.opcode == Opcode::kLoadAccess ||
                (row.role != Role::kEffect && row.role != Role::kInput),
            "loads and effects must be outside all regions");
    has_effects_ = row.role == Role::kEffect;
    node.result = type_for(row.signature[0], node.type);
    node.is_uniform = row.role == Role::kPure;
    node.is_shared = row.role == Role::kPure || row.role == Role::kCopy;
    node.last_use = program_.nodes.size();
    node.depth = regions_.size();
    for (size_t i = 0; i < node.operands().size(); ++i)
      check_operand(node, row.parameters()[i], node.arguments[i]);
    require(
        std::ranges::all_of(std::span(node.arguments).subspan(row.parameters().size()), std::logical_not{}),
        "the arguments that it does not take must be 0");
    check_numbers(node);
    if (node.opcode == Opcode::kCoordinate) node.is_shared = node.numbers()[0] + 1 < program_.axes;
    if (node.has_access()) add_to_access(node);
    if (node.has_access() || row.parameters().starts_with('t')) follow_targets(node);
    if (node.opcode == Opcode::kVariable) node.is_shared = node.numbers()[0] != 0;
    if (!node.is_uniform)
      program_.narrowest_lane =
          std::min({program_.narrowest_lane, lane_bytes(node.type), lane_bytes(node.result)});
    is_in_scope_.push_back(row.has_result());
    if (!loops_.empty()) program_.nodes[loops_.back()].cost += std::max(row.weight, 1U);
    if (row.role == Role::kControl) follow_regions(node);
    program_.nodes.push_back(node);
  }

  void check_operand(Node& node, char letter, size_t position) {
    require(position < is_in_scope_.size() && is_in_scope_[position],
            "an operand must be a value that is in scope");
    Node& operand = program_.nodes[position];
    require(operand.result == type_for(letter, node.type) &&
                (operand.opcode == Opcode::kVariable) == (letter == 'V') &&
                (letter != 'e' || operand.type == node.type),
            "an operand must have the type of the signature");
    const bool needs_lanes = (node.row().role >= Role::kOrdered && letter != 't') ||
                             node.opcode == Opcode::kAgain || node.opcode == Opcode::kWhen ||
                             node.opcode == Opcode::kFail;
    require(!needs_lanes || !operand.is_uniform, "an effect or a region must not take a uniform value");
    node.is_uniform = node.is_uniform && operand.is_uniform;
    node.is_shared = node.is_shared && operand.is_shared;
    operand.last_use = program_.nodes.size();
  }

  void check_element(const Node& node, uint32_t element, size_t offset, size_t item_bytes) const {
    require(element <= static_cast<size_t>(ElementType::kInt24), "the element type must exist");
    const size_t width = width_of(static_cast<ElementType>(element));
    const bool is_half =
        static_cast<ElementType>(element) == ElementType::kFloat16 && node.row().has_result();
    const bool is_extended =
        node.type == LaneType::kI32 || (node.type == LaneType::kI16 && width == 1 && node.row().has_result());
    require(
        is_half ? node.type == LaneType::kF32 : width == lane_bytes(node.type) || (width < 4 && is_extended),
        "the element must suit the lanes");
    require(offset + width <= item_bytes, "the element must lie within its item");
  }

  void check_read(const Node& node, const uint32_t* numbers) const {
    const bool converts =
        node.type == LaneType::kF32 && numbers[0] <= static_cast<size_t>(ElementType::kUint16);
    if (!converts) check_element(node, numbers[0], 0, 8);
    require(numbers[0] <= static_cast<size_t>(ElementType::kFloat64), "a table must have a class of its own");
    require(numbers[0] != static_cast<size_t>(ElementType::kFloat16),
            "a half float must be read as its bits");
    require(numbers[1] <= uint32_t{is_among(node.type, kFloats)}, "only a float may be NaN");
    require(node.opcode != Opcode::kRead || numbers[2] <= 1, "a read is close or not");
    require(node.opcode != Opcode::kReadRun || numbers[2] - 1 < kMaxStride, "the stride must be short");
    require(node.opcode != Opcode::kReadRepeated || numbers[2] - 1 < kMaxRepeatShift,
            "the shift must be short");
  }

  void check_entries(const Node& node, size_t count) {
    const size_t most = node.type == LaneType::kI8 ? 256 : kMostEntries;
    require(std::has_single_bit(count) && count >= kLeastEntries && count <= most,
            "the entries must be a power of two within their limits");
    require(++entry_lists_ <= kMaxEntryLists, "there must not be too many lists of entries");
    using enum ElementType;
    const auto element = static_cast<ElementType>(std::min<uint32_t>(node.numbers()[0], UINT8_MAX));
    const bool wraps = is_among(node.type, kShorts | kI32) && node.numbers()[1] == 0 &&
                       (element <= kUint32 || element == kFloat32 || element == kFloat64);
    if (!wraps) check_read(node, node.numbers());
  }

  void check_constant(const Node& node) const {
    const uint64_t bits = node.bits();
    require(bits == std::rotl(bits, int(8 * lane_bytes(node.type))),
            "a constant's lanes must fill its 64 bits");
    require(!is_among(node.type, kMasks) || bits + 1 <= 1, "a mask must be all ones or zeros");
  }

  void check_coordinate(const Node& node, size_t axis, size_t period) const {
    require(axis < program_.axes, "the axis must exist");
    require(period == 0 || (node.type == LaneType::kI8 && period >= 2 && period <= kMaxPeriod),
            "a period must be short, and in lanes of 8 bits");
  }

  // Generated code loads whole items, so an access reaches to the end of the last item that it touches.
  void add_to_access(Node& node) {
    const auto [number, offset, element] =
        std::array{node.numbers()[0], node.numbers()[1], node.numbers()[2]};
    require(number < program_.accesses.size(), "the access must exist");
    Access& access = program_.accesses[number];
    require(offset <= (access.is_steep ? kMaxSegment : kMaxOffset), "the element must lie near its item");
    node.is_shared = access.item_bytes == 0;
    const size_t within_item = node.is_shared ? 0 : offset % access.item_bytes;
    check_element(node, element, within_item, node.is_shared ? 8 : access.item_bytes);
    const auto type = static_cast<ElementType>(element);
    require(node.opcode == Opcode::kStoreAccess ||
                (node.is_shared ? type != ElementType::kInt24 && type != ElementType::kFloat16
                                : suits_registers(node.type, width_of(type), within_item, access.item_bytes)),
            "the element must suit its access");
    require((access.counters & ~open_counters_) == 0, "an access must be within the loops that move it");
    const size_t bytes = node.is_shared ? width_of(type) : access.item_bytes;
    access.reach = std::max<size_t>(access.reach, offset - within_item + bytes);
  }

  void follow_targets(Node& node) const {
    const bool is_target =
        program_.is_target(node.has_access() ? program_.accesses[node.numbers()[0]].table
                                             : program_.nodes[node.arguments[0]].arguments[0]);
    require(is_target || node.row().has_result(), "a store must be to a target");
    require(!is_target || node.opcode != Opcode::kEntries, "a target must not be looked up");
    node.reads_target = is_target && node.row().has_result();
    node.is_uniform = node.is_uniform && !is_target;
  }

  size_t input_bytes(size_t input) const {
    require(input < program_.item_bytes.size() - program_.outputs, "the input must exist");
    return program_.item_bytes[program_.outputs + input];
  }

  size_t output_bytes(size_t output) const {
    require(output < program_.outputs, "the output must exist");
    return program_.item_bytes[output];
  }

  void check_numbers(const Node& node) {
    const uint32_t* numbers = node.numbers();
    const size_t tables = program_.own_tables() + program_.tables;
    switch (node.opcode) {
      using enum Opcode;
      case kConstant: return check_constant(node);
      case kScalar: return require(numbers[0] < program_.scalars, "the scalar must exist");
      case kCoordinate: return check_coordinate(node, numbers[0], numbers[1]);
      case kLoop: return require(numbers[0] <= program_.counters, "the counter must exist");
      case kFail:
        return require(numbers[0] <= static_cast<size_t>(Fault::kTimeOverflow), "the fault must exist");
      case kVariable: return require(numbers[0] <= 1, "a variable is shared or not");
      case kTable: return require(numbers[0] < tables, "the table must exist");
      case kLoad: return check_element(node, numbers[2], numbers[1], input_bytes(numbers[0]));
      case kStore: return check_element(node, numbers[2], numbers[1], output_bytes(numbers[0]));
      case kStoreAt:
        check_element(node, numbers[0], 0, 8);
        return require(numbers[0] <= static_cast<size_t>(ElementType::kFloat64),
                       "a table must have a class of its own");
      case kRead:
      case kReadRun:
      case kReadRepeated:
      case kReadFar: return check_read(node, numbers);
      case kEntries: return check_entries(node, numbers[2]);
      case kLoadBits: return require(input_bytes(numbers[0]) == 0, "the column must be of bits");
      case kStoreBits: return require(output_bytes(numbers[0]) == 0, "the column must be of bits");
      case kAbsorb:
      case kAbsorbIf: return check_ending(node, numbers[0], numbers[1]);
      default: return;
    }
  }

  void check_ending(const Node& node, size_t ring, size_t ending) const {
    const auto is = [ending](Ending known) { return ending == static_cast<size_t>(known); };
    require(!program_.stores(), "a program must either store or reduce");
    require(is(Ending::kSum) || is(Ending::kLeast) || is(Ending::kGreatest) || is(Ending::kFirstLeast) ||
                is(Ending::kFirstGreatest) || (is(Ending::kWideSum) && node.type == LaneType::kF32),
            "the ending must exist");
    require(ring < kMaxRings * kMaxResults, "the ring must exist");
    require(ring % kMaxRings == 0 || is(Ending::kSum), "a result's second ring must be a sum");
  }

  // Code that adds up rows takes a sum's addends and their factors, and not the sum.
  void keep_addends() {
    auto& nodes = program_.nodes;
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].opcode != Opcode::kAbsorb || nodes[i].type != LaneType::kI32) continue;
      for (const auto& [node, factors] : addends_of(program_, nodes[i].arguments[0])) {
        nodes[node].last_use = i;
        for (const Short& factor : factors) nodes[factor.node].last_use = i;
      }
    }
  }

  static uint32_t set_of_counter(const Node& node) { return 1U << node.counter >> 1; }

  void follow_regions(Node& node) {
    auto& nodes = program_.nodes;
    if (node.opcode == Opcode::kSet || node.opcode == Opcode::kFail) return;
    if (node.opcode == Opcode::kCount) {
      require(!loops_.empty(), "a count must be within a loop");
      return void(node.partner = loops_.back());
    }
    if (node.opcode == Opcode::kLoop) {
      loops_.push_back(nodes.size());
      node.counter = node.numbers()[0];
      require((used_counters_ & set_of_counter(node)) == 0, "a counter must have one loop");
      used_counters_ |= set_of_counter(node);
      open_counters_ |= set_of_counter(node);
    }
    if (node.opcode == Opcode::kLoop || node.opcode == Opcode::kWhen) {
      require(regions_.size() < kMaxRegions, "regions must not lie too deep");
      return regions_.push_back(nodes.size());
    }
    const bool is_loop = node.opcode == Opcode::kAgain;
    require(!regions_.empty() && (nodes[regions_.back()].opcode == Opcode::kLoop) == is_loop,
            "a region must have begun");
    const size_t start = node.partner = regions_.back();
    regions_.pop_back();
    if (is_loop) loops_.pop_back();
    node.counter = nodes[start].counter;
    open_counters_ &= ~set_of_counter(node);
    node.depth = regions_.size();
    nodes[start].partner = nodes.size();
    for (size_t inner = start; inner < nodes.size(); ++inner) {
      is_in_scope_[inner] = false;
      for (const uint32_t operand : nodes[inner].operands()) {
        if (is_loop && operand < start) nodes[operand].last_use = nodes.size();
      }
    }
  }

  std::span<const uint32_t> words_;
  Program program_;
  std::vector<bool> is_in_scope_;
  std::vector<size_t> regions_;  // Where each open one starts.
  std::vector<size_t> loops_;    // The loops among those.
  uint32_t used_counters_ = 0;
  uint32_t open_counters_ = 0;
  size_t entry_lists_ = 0;
  bool has_effects_ = false;
};

}  // namespace

Program verify(std::span<const uint32_t> words) { return Verifier(words).run(); }

}  // namespace lanewise
