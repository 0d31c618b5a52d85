// Compiled once per tier. It exports that tier's table and nothing else.

#include "kernels/bitwise.h"
#include "kernels/blend.h"
#include "kernels/compare.h"
#include "kernels/count.h"
#include "kernels/expand.h"
#include "kernels/filter.h"
#include "kernels/interleave.h"
#include "kernels/logic.h"
#include "kernels/reverse.h"
#include "kernels/rotate.h"
#include "kernels/select.h"
#include "kernels/shift.h"
#include "kernels/shuffle.h"
#include "kernels/spans.h"
#include "kernels/strided.h"
#include "kernels/strings.h"
#include "kernels/swizzle.h"
#include "kernels/take.h"
#include "kernels/where.h"

namespace lanewise {
namespace {

constexpr Kernel kKernels[] = {
    kAnyOutside,   kBetween,   kBitselect,    kBitwise,    kBlend,    kCompare,   kCompareStrings,
    kCopyStrided,  kCountTrue, kDeinterleave, kExpand,     kFilter,   kFind,      kInterleave,
    kLogic,        kNonzero,   kPopcount,     kReduceRows, kReverse,  kRotate,    kSelect,
    kShift,        kShuffle,   kSwizzle,      kTake,       kTakeBits, kTakeItems, kTakeSpans,
    kMeasureSpans, kLocate,    kWhere,
};

}  // namespace

constinit const Table LANEWISE_TABLE{kKernels, sizeof kKernels / sizeof *kKernels};

}  // namespace lanewise
