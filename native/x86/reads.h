// Reads of a table: loads where the indices allow that, and gathers where not.
#pragma once

#include "x86/operands.h"

namespace lanewise::x86 {

// For a Read or a ReadRun, whose result then has `lanes` items in each register.
void select_read(Lap& lap, Operands& operands, const std::vector<Node>& nodes, size_t position, size_t lanes);

}  // namespace lanewise::x86
