// The operations on integers that take more than their encoding.
#pragma once

#include "x86/operands.h"

namespace lanewise::x86 {

// For a conversion to or from short lanes, of numbers or of masks.
Parts resize(Lap& lap, Operands& operands, const Node& node);

// The registers of type `from`, with lanes that are twice as wide.
Parts extend(Lap& lap, const Parts& parts, LaneType from, bool is_signed);

// With `lanes` items in each register. Empty if the table's own encoding or a call must do.
Parts select_on_integers(Lap& lap, Operands& operands, const std::vector<Node>& nodes, const Node& node,
                         size_t lanes);

}  // namespace lanewise::x86
