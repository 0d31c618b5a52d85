// The kernels that run prepared programs, and one that shares their rules.

#include "formula/one_piece.h"
#include "kernels/group.h"
#include "kernels/modify.h"
#include "kernels/reduce.h"
#include "kernels/reduce_floats.h"
#include "kernels/update.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kEvaluate, kGroup, kModify, kReduce, kReduceFloats, kUpdate};
extern constinit const Unit kFormulas = unit_of(kKernels);
extern constinit const ShortRunner kRunShort = run_one_piece;

}  // namespace lanewise::LANEWISE_TIER
