#include "x86/fusions.h"

#include <bit>

namespace lanewise::x86 {
namespace {

bool is_logic(const Node& node) { return node.opcode >= Opcode::kAnd && node.opcode <= Opcode::kXor; }
bool is_comparison(const Node& node) { return node.opcode >= Opcode::kLess && node.opcode <= Opcode::kEqual; }

bool is_constant(const Node& node, uint32_t lane) {
  return node.opcode == Opcode::kConstant && node.arguments[0] == lane;
}

Fusion::Kind kind_of(const std::vector<Node>& nodes, const Node& outer, size_t at, bool has_masks) {
  const Node& inner = nodes[outer.arguments[at]];
  const bool is_and = outer.opcode == Opcode::kAnd;
  if (is_and && inner.opcode == Opcode::kShiftRight && outer.type == LaneType::kI32 &&
      is_constant(nodes[outer.arguments[1 - at]], 255) &&
      (is_constant(nodes[inner.arguments[1]], 8) || is_constant(nodes[inner.arguments[1]], 16)))
    return Fusion::kByte;
  if (outer.opcode == Opcode::kAdd && is_exact_product(nodes, inner)) return Fusion::kProduct;
  if (!has_masks) return Fusion::kNone;
  if ((is_and || (outer.opcode == Opcode::kAndNot && at == 0)) && is_comparison(inner))
    return Fusion::kMasked;
  if (is_logic(outer) && is_logic(inner) && !is_among(outer.type, kMasks)) return Fusion::kTernary;
  // No operation on bits takes a mask for short lanes.
  const bool is_arithmetic = inner.row().signature == "T=TT" && encoding_of(inner.opcode, inner.type).name &&
                             !(is_short(inner.type) && is_logic(inner));
  return outer.opcode == Opcode::kSelect && at == 1 && is_arithmetic ? Fusion::kMasked : Fusion::kNone;
}

int apply_logic(Opcode opcode, int a, int b) {
  return opcode == Opcode::kAnd      ? a & b
         : opcode == Opcode::kAndNot ? ~a & b
         : opcode == Opcode::kOr     ? a | b
                                     : a ^ b;
}

// A value, and the constants that Lesser and Greater hold it between.
struct Clamp {
  size_t node;
  std::optional<double> low = {};
  std::optional<double> high = {};
};

double value_of(const Node& constant) {
  return constant.type == LaneType::kF64   ? std::bit_cast<double>(constant.bits())
         : constant.type == LaneType::kF32 ? double{std::bit_cast<float>(constant.arguments[0])}
                                           : int32_t(constant.arguments[0]);
}

Clamp clamp_at(const std::vector<Node>& nodes, size_t position) {
  Clamp clamp{position};
  for (;;) {
    const Node& node = nodes[clamp.node];
    std::optional<double>& bound = node.opcode == Opcode::kLesser ? clamp.high : clamp.low;
    if ((node.opcode != Opcode::kLesser && node.opcode != Opcode::kGreater) || bound) return clamp;
    const size_t at = nodes[node.arguments[0]].opcode == Opcode::kConstant ? 0 : 1;
    if (nodes[node.arguments[at]].opcode != Opcode::kConstant) return clamp;
    bound = value_of(nodes[node.arguments[at]]);
    clamp.node = node.arguments[1 - at];
  }
}

}  // namespace

bool is_exact_product(const std::vector<Node>& nodes, const Node& node) {
  return node.opcode == Opcode::kMultiply && std::ranges::all_of(node.operands(), [&](size_t factor) {
           return nodes[factor].opcode == Opcode::kToFloat64 && nodes[factor].type == LaneType::kF32;
         });
}

std::optional<Saturation> find_saturation(const std::vector<Node>& nodes, size_t stored, size_t bytes) {
  if (bytes > 2) return {};
  const Node& node = nodes[stored];
  const bool is_of_floats = node.opcode == Opcode::kTruncToInt32 || node.opcode == Opcode::kNearestToInt32;
  const auto [unclamped, low, high] = clamp_at(nodes, is_of_floats ? node.arguments[0] : stored);
  const double values = 1 << 8 * bytes;
  using enum ElementType;
  // Floats need their clamp all the same. A NaN becomes the least int32, whose low bytes are 0.
  if (low == 0 && high == values - 1)
    return Saturation{is_of_floats ? stored : unclamped, bytes == 1 ? kUint8 : kUint16};
  if (!is_of_floats && low == -values / 2 && high == values / 2 - 1)
    return Saturation{unclamped, bytes == 1 ? kInt8 : kInt16};
  return {};
}

std::optional<std::pair<size_t, size_t>> sides_of_distance(const std::vector<Node>& nodes, size_t position) {
  const Node& node = nodes[position];
  if (node.opcode != Opcode::kOr) return {};
  const Node &up = nodes[node.arguments[0]], &down = nodes[node.arguments[1]];
  const bool is_distance = up.opcode == Opcode::kSubtractSaturatedUnsigned && down.opcode == up.opcode &&
                           up.arguments[0] == down.arguments[1] && up.arguments[1] == down.arguments[0];
  if (!is_distance) return {};
  return std::pair{up.arguments[0], up.arguments[1]};
}

std::vector<Fusion> find_fusions(const std::vector<Node>& nodes, bool has_masks) {
  std::vector<size_t> uses(nodes.size());
  for (const Node& node : nodes) {
    for (const uint32_t operand : node.operands()) ++uses[operand];
  }
  std::vector<Fusion> fusions(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (size_t at = nodes[i].operands().size(); at-- > 0 && fusions[i].kind == Fusion::kNone;) {
      const size_t inner = nodes[i].arguments[at];
      // Work must not move into a loop.
      if (uses[inner] > 1 || nodes[inner].is_uniform || nodes[inner].depth != nodes[i].depth ||
          fusions[inner].kind != Fusion::kNone)
        continue;
      fusions[i] = {kind_of(nodes, nodes[i], at, has_masks), at};
      fusions[inner].is_inner = fusions[i].kind != Fusion::kNone;
    }
  }
  return fusions;
}

int truth_table(const Node& outer, const Node& inner, size_t at) {
  const int first_two = apply_logic(inner.opcode, 0xf0, 0xcc);
  return at == 0 ? apply_logic(outer.opcode, first_two, 0xaa) : apply_logic(outer.opcode, 0xaa, first_two);
}

}  // namespace lanewise::x86
