// The formula machine.

#include "kernels/evaluate.h"
#include "kernels/reduce.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kEvaluate, kReduce};
extern constinit const Unit kFormulas = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
