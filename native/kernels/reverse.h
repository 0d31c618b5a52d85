// out[i] = x[n - 1 - i]
#pragma once

#include "contract/describe.h"
#include "permute/run.h"

namespace lanewise {
namespace {

inline void reverse(Items items, size_t item_bytes, Sink out, Array x) {
  const uint8_t* start = x.data - items.first * item_bytes;
  const uint8_t* last = start + (items.total - 1 - items.first) * item_bytes;
  copy_backwards(items.count, item_bytes, out, last);
}

constexpr Kernel kReverse =
    describe<reverse>("reverse", kSize, kOutput, kInput.never_in_place().placed(Placement::kMirrored));

}  // namespace
}  // namespace lanewise
