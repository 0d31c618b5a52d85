// Kernels whose every item depends on that item alone.

#include "kernels/bitwise.h"
#include "kernels/blend.h"
#include "kernels/rotate.h"
#include "kernels/select.h"
#include "kernels/shift.h"
#include "kernels/where.h"

namespace lanewise::LANEWISE_TIER {

constexpr Kernel kKernels[] = {kBitselect, kBitwise, kBlend, kPopcount, kRotate, kSelect, kShift, kWhere};
extern constinit const Unit kElementwise = unit_of(kKernels);

}  // namespace lanewise::LANEWISE_TIER
