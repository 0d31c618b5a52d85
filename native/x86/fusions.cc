#include "x86/fusions.h"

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
  if (!has_masks) return Fusion::kNone;
  if (is_and && is_comparison(inner)) return Fusion::kMasked;
  if (is_logic(outer) && is_logic(inner) && !is_among(outer.type, kMasks)) return Fusion::kTernary;
  const bool is_arithmetic = inner.row().signature == "T=TT" && encoding_of(inner.opcode, inner.type).name;
  return outer.opcode == Opcode::kSelect && at == 1 && is_arithmetic ? Fusion::kMasked : Fusion::kNone;
}

int apply_logic(Opcode opcode, int a, int b) {
  return opcode == Opcode::kAnd      ? a & b
         : opcode == Opcode::kAndNot ? ~a & b
         : opcode == Opcode::kOr     ? a | b
                                     : a ^ b;
}

}  // namespace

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
