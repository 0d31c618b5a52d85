// The tiers that this CPU and system can run.
#pragma once

#include <vector>

#include "contract/table.h"

namespace lanewise {

struct Tier {
  const char* name;
  std::vector<const Kernel*> kernels;  // In the same order for every tier.
  ShortRunner run_short;
  MeaningFinder meaning_of;
  size_t vector_bytes;
  bool has_byte_extensions;  // As x86::Target has them.
};

// The best comes last. The first needs nothing, so there always is one.
const std::vector<Tier>& available_tiers();

}  // namespace lanewise
