// out[i] = mask[i] ? x[i] : y[i]
#pragma once

#include "contract/describe.h"
#include "loops/choose.h"

namespace lanewise {
namespace {

inline void where(Items items, size_t item_bytes, Sink out, Mask mask, Source x, Source y) {
  choose(items.count, item_bytes, out, x, y, [mask](auto block) { return block.read(mask); });
}

constexpr Kernel kWhere =
    describe<where>("where", kSize, kOutput, kMaskInput, kInput.or_scalar(), kInput.or_scalar());

}  // namespace
}  // namespace lanewise
