// Compiled once per tier. It exports that tier's table and nothing else.

#include "kernels/blend.h"
#include "kernels/rotate.h"
#include "kernels/select.h"
#include "kernels/shuffle.h"
#include "kernels/swizzle.h"
#include "kernels/where.h"

namespace lanewise {
namespace {

constexpr Kernel kKernels[] = {
    kBitselect, kBlend, kRotate, kSelect, kShuffle, kSwizzle, kWhere,
};

}  // namespace

constinit const Table LANEWISE_TABLE{kKernels, sizeof kKernels / sizeof *kKernels};

}  // namespace lanewise
