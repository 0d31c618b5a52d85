// Kernels that follow indices, or search.

#include "kernels/columnar/spans.h"
#include "kernels/columnar/string_sets.h"
#include "kernels/columnar/strings.h"
#include "kernels/is_in.h"
#include "kernels/shuffle.h"
#include "kernels/take.h"
#include "kernels/top_k.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kAnyOutside, kCompareStrings, kFindStrings,  kIndexStrings, kIsIn,
                               kLocate,     kTopK,           kMeasureSpans, kShuffle,      kTake,
                               kTakeBits,   kTakeItems,      kTakeSpans};
extern constinit const Unit kLookups = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
