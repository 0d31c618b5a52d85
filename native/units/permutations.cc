// Kernels that share the permutation engine.

#include "kernels/interleave.h"
#include "kernels/reverse.h"
#include "kernels/strided/copy.h"
#include "kernels/swizzle.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kCopyStrided, kDeinterleave, kInterleave, kReverse, kSwizzle};
extern constinit const Unit kPermutations = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
