// Kernels that make masks, or pack by them, and the reductions that need no program.

#include "kernels/columnar/filter_bits.h"
#include "kernels/compare.h"
#include "kernels/count.h"
#include "kernels/expand.h"
#include "kernels/filter.h"
#include "kernels/join_partials.h"
#include "kernels/logic.h"
#include "kernels/strided/reduce_rows.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kBetween,    kCompare, kCountAndFilter, kCountTrue, kExpand,  kFilter,
                               kFilterBits, kFind,    kJoinPartials,   kLogic,     kNonzero, kReduceRows};
extern constinit const Unit kMasks = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
