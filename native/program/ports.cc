#include "program/ports.h"

#include <algorithm>
#include <set>

#include "contract/elements.h"

namespace lanewise {
namespace {

size_t element_bytes(const Node& node) {
  return width_of(static_cast<ElementType>(node.arguments[node.opcode == Opcode::kLoad ? 2 : 3]));
}

bool is_for_registers(const Program& program, const Node& node) {
  return suits_registers(node.type, element_bytes(node), node.arguments[node.opcode == Opcode::kLoad ? 1 : 2],
                         program.item_bytes_of(node));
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
    if (element_bytes(store) != element_bytes(first) || is_short(store.type) != is_short(first.type) ||
        store.arguments[2] != i * element_bytes(first))
      return false;
  }
  return is_for_registers(program, first) &&
         stores.size() * element_bytes(first) == program.item_bytes_of(first);
}

}  // namespace

Ports::Ports(const Program& program, const Steps& steps, bool adds_up_rows) {
  const auto& nodes = program.nodes;
  const auto port_for = [&](Port::Kind kind, size_t number, size_t item_bytes) -> size_t {
    const auto known = std::ranges::find_if(ports, [=](const Port& port) {
      const bool is_shared = kind != Port::kSlot && kind != Port::kRing && kind != Port::kTotal;
      return is_shared && port.kind == kind && port.number == number;
    });
    if (known != ports.end()) return known - ports.begin();
    ports.push_back({kind, kind == Port::kColumn && item_bytes == 0, uint32_t(number), uint32_t(item_bytes)});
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
      outputs[adds_up_rows ? port_for(Port::kTotal, node.arguments[1], 0)
                           : port_for(Port::kRing, node.arguments[1], lane_bytes(node.type))]
          .push_back(node.arguments[0]);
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
    const bool is_coordinate = node.opcode == Opcode::kCoordinate && node.type != LaneType::kF64;
    const bool is_access = node.opcode == Opcode::kLoadAccess;
    const bool is_in_column =
        node.opcode == Opcode::kLoadBits || (is_load && is_for_registers(program, node));
    // The interpreter hands a column of lanes to an effect as it is, with no copy.
    const bool is_loaded =
        node.row().role == Role::kInput && !is_coordinate && !is_access &&
        (!is_in_column || (is_column_of_lanes(program, node) && for_interpreter.contains(i)));
    const bool is_handed_over = for_interpreter.contains(i) && !is_loaded;
    if (node.opcode == Opcode::kStoreAccess)
      of_store[i] = port_for(Port::kAccess, node.numbers()[0], program.item_bytes_of(node));
    if (is_loaded) before.push_back(steps.of(i));
    if (is_handed_over) outputs[slot_port(i)].push_back(i);
    if (node.row().role != Role::kInput || !(for_code.contains(i) || is_handed_over)) continue;
    const size_t column = program.outputs + node.arguments[0];
    of_input[i] = is_coordinate  ? port_for(Port::kCoordinate, node.arguments[0], node.is_shared ? 0 : 1)
                  : is_access    ? port_for(Port::kAccess, node.arguments[0], program.item_bytes_of(node))
                  : is_in_column ? port_for(Port::kColumn, column, program.item_bytes[column])
                                 : slot_port(i);
  }

  if (adds_up_rows) counted = port_for(Port::kCounted, 0, 1);

  counts = steps.plan().uniform_slots * kUniformBytes;
  pointers = counts + sizeof(Counts);
  frame_bytes = (pointers_of(ports.size()) + 63) / 64 * 64;
  for (size_t port = 0; port < ports.size(); ++port) {
    if (ports[port].kind != Port::kAccess) continue;
    for (size_t counter = 0; counter < program.counters; ++counter) {
      if (program.accesses[ports[port].number].counters >> counter & 1) moved_by[counter].push_back(port);
    }
  }
  ranks.resize(ports.size());
  size_t next = 0;
  for (const bool wants_moved : {true, false}) {
    for (size_t port = 0; port < ports.size(); ++port) {
      const bool is_moved =
          ports[port].kind == Port::kAccess && program.accesses[ports[port].number].counters != 0;
      if (is_moved == wants_moved) ranks[port] = next++;
    }
  }
}

bool Ports::may_add_up_rows(const Program& program) const {
  const auto is_exact_sum = [&](const auto& output) {
    return ports[output.first].kind == Port::kRing &&
           program.nodes[output.second[0]].result == LaneType::kI32;
  };
  return !outputs.empty() && before.empty() && after.empty() && std::ranges::all_of(outputs, is_exact_sum) &&
         std::ranges::none_of(ports, &Port::is_bits) && !program.has_panels() &&
         std::ranges::none_of(program.nodes, [](const Node& node) {
           return node.opcode == Opcode::kLoop || node.opcode == Opcode::kFail;
         });
}

Code Ports::code() const {
  return {.counts = counts,
          .pointers = pointers,
          .ports = list_of(ports),
          .before = list_of(before),
          .after = list_of(after)};
}

}  // namespace lanewise
