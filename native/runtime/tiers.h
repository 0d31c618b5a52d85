// The tiers that this CPU and system can run.
#pragma once

#include <span>

#include "table.h"

namespace lanewise {

struct Tier {
  const char* name;
  const Table* table;
};

// Lowest first. Each needs all that the one before it needs.
std::span<const Tier> available_tiers();

}  // namespace lanewise
