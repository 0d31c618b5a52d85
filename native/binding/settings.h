// What the addon keeps for each worker.
#pragma once

#include <napi.h>

#include "runtime/programs.h"
#include "runtime/schedule.h"
#include "runtime/tiers.h"

namespace lanewise {

struct Settings {
  const Tier* tier = &available_tiers().front();
  Policy policy;
  bool wants_code = false;
  Programs programs;
  Napi::FunctionReference poll;  // An empty function of JavaScript.
  uint64_t uses = 0;             // Counts the calls of kernels and of `prepare`.
};

}  // namespace lanewise
