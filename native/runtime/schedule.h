// Cuts a checked call into pieces and runs them.
#pragma once

#include "runtime/call.h"

namespace lanewise {

// Traffic is bytes read plus bytes written. Tests lower the thresholds, to reach every path with small
// arrays.
struct Policy {
  size_t threads = 1;
  size_t streaming_traffic = size_t{24} << 20;  // From here on, stores bypass the cache.
  size_t parallel_traffic = size_t{4} << 20;    // From here on, waking a helper pays.
  size_t budget = size_t{1} << 17;  // The work between two questions to a watch: some tens of microseconds.
};

uint64_t run_in_pieces(Call& call, const Policy& policy);

}  // namespace lanewise
