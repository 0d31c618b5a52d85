// Kernels that sort, number or accumulate.

#include "kernels/add_in_order.h"
#include "kernels/cumsum.h"
#include "kernels/factorize.h"
#include "kernels/order/positions.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kAddInOrder,    kCumsum,    kFactorize,  kFactorizeStrings, kFromKeys,
                               kPackPositions, kRehash,    kSettleTies, kSinkNans,         kSortNarrow,
                               kSortSpans,     kSortTexts, kSplitSpans, kToKeys,           kUnpackPositions};
extern constinit const Unit kOrder = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
