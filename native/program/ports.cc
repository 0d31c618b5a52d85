#include "program/ports.h"

#include <algorithm>
#include <set>

#include "contract/elements.h"

namespace lanewise {
namespace {

// With more, moving each element costs less than the permutes.
constexpr size_t kMaxFields = 8;

size_t element_bytes(const Node& node) {
  return width_of(static_cast<ElementType>(node.arguments[node.opcode == Opcode::kLoad ? 2 : 3]));
}

// Whether the element is its whole item, or one of a few that are as wide as lanes.
bool suits_registers(const Program& program, const Node& node) {
  const size_t width = element_bytes(node);
  const size_t item_bytes = program.item_bytes_of(node);
  const size_t offset = node.arguments[node.opcode == Opcode::kLoad ? 1 : 2];
  return item_bytes == width ||
         (width >= 4 && item_bytes % width == 0 && offset % width == 0 && item_bytes <= kMaxFields * width);
}

bool is_column_of_lanes(const Program& program, const Node& node) {
  return node.opcode == Opcode::kLoad && element_bytes(node) >= 4 &&
         program.item_bytes_of(node) == element_bytes(node);
}

// Whether these write each byte of an item once, and in order.
bool fill_items(const Program& program, const std::vector<size_t>& stores) {
  const Node& first = program.nodes[stores[0]];
  if (first.opcode == Opcode::kStoreBits) return stores.size() == 1;
  for (size_t i = 0; i < stores.size(); ++i) {
    const Node& store = program.nodes[stores[i]];
    if (element_bytes(store) != element_bytes(first) || store.arguments[2] != i * element_bytes(first))
      return false;
  }
  return suits_registers(program, first) &&
         stores.size() * element_bytes(first) == program.item_bytes_of(first);
}

}  // namespace

Ports::Ports(const Program& program, const Steps& steps) {
  const auto& nodes = program.nodes;
  const auto port_for = [&](Port::Kind kind, size_t number, size_t item_bytes) -> size_t {
    const auto known = std::ranges::find_if(ports, [=](const Port& port) {
      return (kind == Port::kColumn || kind == Port::kPosition) && port.kind == kind && port.number == number;
    });
    if (known != ports.end()) return known - ports.begin();
    ports.push_back({kind, uint32_t(number), uint32_t(item_bytes)});
    return ports.size() - 1;
  };
  const auto slot_port = [&](size_t node) {
    return port_for(Port::kSlot, steps.of(node).result, lane_bytes(nodes[node].result));
  };

  std::map<size_t, std::vector<size_t>> stores;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].opcode == Opcode::kStore || nodes[i].opcode == Opcode::kStoreBits)
      stores[nodes[i].arguments[1]].push_back(i);
  }
  std::erase_if(stores, [&](const auto& column) { return !fill_items(program, column.second); });

  std::set<size_t> for_code;
  std::set<size_t> for_interpreter;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    const bool is_store = node.opcode == Opcode::kStore || node.opcode == Opcode::kStoreBits;
    // With nothing to compute, the interpreter sums the columns where they lie, in registers.
    const bool adds = node.opcode == Opcode::kAbsorb &&
                      node.arguments[2] == static_cast<uint32_t>(Ending::kSum) && !steps.plan().is_direct;
    if (adds)
      outputs[port_for(Port::kRing, node.arguments[1], lane_bytes(node.type))].push_back(node.arguments[0]);
    const bool is_left =
        node.row().role == Role::kEffect && !adds && !(is_store && stores.contains(node.arguments[1]));
    (is_left ? for_interpreter : for_code).insert(node.operands().begin(), node.operands().end());
    if (is_left) after.push_back(steps.of(i));
    if (is_store && !is_left)
      outputs[port_for(Port::kColumn, node.arguments[1], program.item_bytes[node.arguments[1]])].push_back(
          node.arguments[0]);
  }

  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    const bool is_load = node.opcode == Opcode::kLoad;
    const bool is_position = node.opcode == Opcode::kPosition && node.type == LaneType::kI32;
    const bool is_in_column = node.opcode == Opcode::kLoadBits || (is_load && suits_registers(program, node));
    // The interpreter hands a column of lanes to an effect as it is, with no copy.
    const bool is_loaded =
        node.row().role == Role::kInput && !is_position &&
        (!is_in_column || (is_column_of_lanes(program, node) && for_interpreter.contains(i)));
    const bool is_handed_over = for_interpreter.contains(i) && !is_loaded;
    if (is_loaded) before.push_back(steps.of(i));
    if (is_handed_over) outputs[slot_port(i)].push_back(i);
    if (node.row().role != Role::kInput || !(for_code.contains(i) || is_handed_over)) continue;
    const size_t column = program.outputs + node.arguments[0];
    of_input[i] = is_position    ? port_for(Port::kPosition, 0, 1)
                  : is_in_column ? port_for(Port::kColumn, column, program.item_bytes[column])
                                 : slot_port(i);
  }
}

}  // namespace lanewise
