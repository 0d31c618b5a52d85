// Pairs of a program's instructions that are one on x86.
#pragma once

#include "x86/lap.h"

namespace lanewise::x86 {

struct Fusion {
  enum Kind : uint8_t {
    kNone,
    kMasked,   // A choice, an And or an AndNot, which becomes the mask of the arithmetic or the comparison
               // before it.
    kTernary,  // Two operations on bits.
    kByte,     // A shift and an And that pick one byte.
    kProduct,  // An Add of a product that needs no rounding, so that fusing the two keeps the bits.
  };

  Kind kind = kNone;
  size_t at = 0;          // Which operand is the inner instruction.
  bool is_inner = false;  // This node needs no instruction of its own.
};

// By node.
std::vector<Fusion> find_fusions(const std::vector<Node>& nodes, bool has_masks);

// Whether the node multiplies two float32s in float64.
bool is_exact_product(const std::vector<Node>& nodes, const Node& node);

// The truth table that vpternlog needs for `outer`, with the inner operands first and the other one last.
int truth_table(const Node& outer, const Node& inner, size_t at);

// A narrow store whose value is clamped to the element's range, as the instructions that pack do by
// themselves.
struct Saturation {
  size_t node;  // What to pack.
  ElementType element;
};

std::optional<Saturation> find_saturation(const std::vector<Node>& nodes, size_t stored, size_t bytes);

// The two unsigned values of which a node is the distance: it joins their saturated differences, one of which
// is 0.
std::optional<std::pair<size_t, size_t>> sides_of_distance(const std::vector<Node>& nodes, size_t position);

}  // namespace lanewise::x86
