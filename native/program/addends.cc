#include "program/addends.h"

#include <optional>

#include "contract/elements.h"

namespace lanewise {
namespace {

constexpr size_t kMaxAddends = 16;

std::optional<Short> short_in(const Program& program, size_t position) {
  const Node& node = program.nodes[position];
  if (node.opcode == Opcode::kLoad || node.opcode == Opcode::kLoadAccess) {
    const size_t bytes = width_of(node.element());
    if (bytes >= lane_bytes(node.type) || program.item_bytes_of(node) != bytes) return {};
    return Short{position, bytes, is_signed_integer(node.element())};
  }
  if (!node.is_extension()) return {};
  const bool is_signed = node.opcode == Opcode::kExtend;
  const auto inner = short_in(program, node.arguments[0]);
  return inner && (is_signed || !inner->is_signed)
             ? *inner
             : Short{node.arguments[0], lane_bytes(node.type), is_signed};
}

std::vector<Short> factors_of(const Program& program, const Node& node, size_t position) {
  std::vector<Short> factors;
  const bool is_product = node.opcode == Opcode::kMultiply;
  for (size_t i = 0; i < (is_product ? 2 : 1); ++i) {
    const auto factor = short_in(program, is_product ? node.arguments[i] : position);
    if (!factor || !factor->fits_int16()) return {};
    factors.push_back(*factor);
  }
  return factors;
}

}  // namespace

std::vector<Addend> addends_of(const Program& program, size_t node) {
  std::vector<Addend> addends;
  for (std::vector pending{node}; !pending.empty();) {
    const size_t position = pending.back();
    const Node& next = program.nodes[position];
    pending.pop_back();
    if (next.opcode == Opcode::kAdd && !next.is_shared && addends.size() + pending.size() + 2 <= kMaxAddends)
      pending.insert(pending.end(), {next.arguments[0], next.arguments[1]});
    else
      addends.push_back({position, factors_of(program, next, position)});
  }
  return addends;
}

}  // namespace lanewise
