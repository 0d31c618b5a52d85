// Kernels that follow indices.

#include "kernels/columnar/spans.h"
#include "kernels/columnar/strings.h"
#include "kernels/shuffle.h"
#include "kernels/take.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kAnyOutside, kCompareStrings, kLocate,    kMeasureSpans, kShuffle,
                               kTake,       kTakeBits,       kTakeItems, kTakeSpans};
extern constinit const Unit kLookups = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
