#include "program/steps.h"

#include <algorithm>
#include <utility>

#include "contract/elements.h"

namespace lanewise {
namespace {

// Entries run on through the slots after their own. One more lets a vector overshoot.
size_t uniform_slots_of(const Node& node) {
  if (node.opcode != Opcode::kEntries) return 1;
  return (node.numbers()[2] * lane_bytes(node.type) + kUniformBytes - 1) / kUniformBytes + 1;
}

// Gives each node's slot, and counts the slots in `plan`. A result never shares a slot with its own operands.
std::vector<uint32_t> assign_slots(const std::vector<Node>& nodes, Plan& plan) {
  // Generated code may run between a load and its first use, or between a value and its effect.
  std::vector<bool> lasts(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    lasts[i] = nodes[i].row().role == Role::kInput && nodes[i].opcode != Opcode::kLoadAccess;
    for (const uint32_t operand : nodes[i].operands())
      lasts[operand] = lasts[operand] || nodes[i].row().role == Role::kEffect;
  }
  std::vector<uint32_t> slots(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_uniform) slots[i] = std::exchange(plan.slots, plan.slots + uniform_slots_of(nodes[i]));
  }
  plan.uniform_slots = plan.slots;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (lasts[i]) slots[i] = plan.slots++;
  }
  plan.lasting_slots = plan.slots - plan.uniform_slots;

  std::vector<std::vector<uint32_t>> ending_at(nodes.size());
  std::vector<uint32_t> unused;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].row().has_result() && !nodes[i].is_uniform && !lasts[i]) {
      if (unused.empty()) unused.push_back(plan.slots++);
      slots[i] = unused.back();
      unused.pop_back();
      ending_at[nodes[i].last_use].push_back(slots[i]);
    }
    unused.insert(unused.end(), ending_at[i].begin(), ending_at[i].end());
  }
  return slots;
}

}  // namespace

Steps::Steps(const Program& program, MeaningFinder meaning_of) {
  const auto& nodes = program.nodes;
  const std::vector<uint32_t> slots = assign_slots(nodes, plan_);
  std::vector<uint32_t> place_in_body(nodes.size());
  by_node_.reserve(nodes.size());
  body_.reserve(nodes.size());
  plan_.is_direct = true;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Step step{node, meaning_of(node), slots[i], 0, 0, node.depth, 0, node.counter};
    for (size_t at = 0; at < node.operands().size(); ++at) {
      step.arguments[at] = slots[node.arguments[at]];
      step.uniforms |= uint32_t{nodes[node.arguments[at]].is_uniform} << at;
    }
    if (node.is_read()) step.uniforms |= node.numbers()[1] << kFillShift | node.numbers()[2] << kStrideShift;
    if (node.opcode == Opcode::kLookUp) step.uniforms |= program.entries_of(node) << kStrideShift;
    // The interpreter hands every meaning three slots, so no plain number may stand among the arguments.
    if (node.opcode == Opcode::kStoreAccess) step.uniforms |= program.item_bytes_of(node) << kStrideShift;
    if (!node.operands().empty() && node.row().role < Role::kOrdered && node.opcode != Opcode::kEntries &&
        node.opcode != Opcode::kFail)
      std::ranges::fill(std::span(step.arguments).subspan(node.operands().size()), 0);
    place_in_body[i] = body_.size();
    if (node.opcode == Opcode::kAgain) step.partner = place_in_body[node.partner];
    if (node.opcode == Opcode::kAgain) step.cost = nodes[node.partner].cost;
    if (node.opcode == Opcode::kCount) step.depth = nodes[node.partner].depth;
    plan_.has_loops |= node.opcode == Opcode::kLoop;
    plan_.diverges |= node.opcode == Opcode::kAgain && !nodes[node.arguments[0]].is_shared;
    plan_.may_fail |= node.opcode == Opcode::kFail;
    if (node.opcode == Opcode::kEnd) body_[place_in_body[node.partner]].partner = body_.size();
    by_node_.push_back(step);
    (node.is_uniform ? prologue_ : body_).push_back(step);

    const bool absorbs = node.opcode == Opcode::kAbsorb || node.opcode == Opcode::kAbsorbIf;
    if (absorbs) absorbs_.push_back(step);
    if (absorbs) plan_.results = std::max(plan_.results, node.numbers()[0] / kMaxRings + 1);
    plan_.is_direct &=
        absorbs || (node.opcode == Opcode::kLoad && program.item_bytes_of(node) == lane_bytes(node.type) &&
                    width_of(node.element()) >= 4);
  }
  plan_.outputs = program.outputs;
  plan_.item_bytes = list_of(program.item_bytes);
  plan_.scalars = program.scalars;
  plan_.tables = program.tables;
  plan_.targets = program.targets;
  plan_.table_bytes = reinterpret_cast<const uint8_t*>(program.table_words.data());
  plan_.max_turns = program.max_turns;
  plan_.axes = program.axes;
  plan_.counters = program.counters;
  plan_.block = program.block;
  plan_.accesses = list_of(program.accesses);
  plan_.prologue = list_of(prologue_);
  plan_.body = list_of(body_);
  plan_.absorbs = list_of(absorbs_);
}

}  // namespace lanewise
