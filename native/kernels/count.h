// Questions about a whole mask.
#pragma once

#include "contract/describe.h"
#include "loops/packed.h"

namespace lanewise {
namespace {

// The position of the first entry that is `wanted`, or else the mask's length.
[[gnu::flatten]] inline size_t find(Items items, bool wanted, Mask mask) {
  const uint64_t flip = -uint64_t{!wanted};
  return find_first(items.count, [&](auto block) { return block.read(mask) ^ flip; });
}

constexpr Kernel kCountTrue = describe<count_true>("countTrue", kMaskInput);
constexpr Kernel kFind = in_one_piece(describe<find>("find", kFlag, kMaskInput));

}  // namespace
}  // namespace lanewise
