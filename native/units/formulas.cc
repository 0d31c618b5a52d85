// The formula machine.

#include "kernels/evaluate.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kEvaluate};
extern constinit const Unit kFormulas = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
