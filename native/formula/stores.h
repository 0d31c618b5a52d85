// The meanings of the stores to targets. They write no byte outside their masks, since another thread may own
// it.
#pragma once

#include "contract/plan.h"
#include "formula/elements.h"

namespace lanewise {
namespace {

LANEWISE_INLINE bool is_set(const uint8_t* mask, size_t item) { return mask[4 * item] != 0; }

template <size_t W>
LANEWISE_SYSTEM_V void store_at(uint8_t* mask, const uint8_t* table, const uint8_t* indices,
                                const uint8_t* lanes, size_t count, size_t) {
  const auto target = read<TableValue>(table);
  for (size_t i = 0; i < count; ++i) {
    const size_t index = read_once<uint32_t>(indices + 4 * i);
    if (!is_set(mask, i) || index >= target.reach / W) continue;
    memcpy(target.home + W * index, lanes + greater(W, 4) * i, W);
    if (target.data != target.home)
      memcpy(const_cast<uint8_t*>(target.data) + W * index, lanes + greater(W, 4) * i, W);
  }
}

template <size_t W>
LANEWISE_SYSTEM_V void store_through_access(uint8_t* first, const uint8_t* lanes, const uint8_t* mask,
                                            const uint8_t*, size_t count, size_t uniforms) {
  const size_t item_bytes = uniforms >> kStrideShift;
  for (size_t start = 0, end = 0; start < count; start = end + 1) {
    for (end = start; end < count && is_set(mask, end);) ++end;
    if (end > start)
      store_elements(first + start * item_bytes, item_bytes, W, lanes + greater(W, 4) * start, end - start);
  }
}

inline Meaning meaning_of_store(Opcode opcode, uint32_t element) {
  return specialize<1, 2, 3, 4, 8>(width_of(static_cast<ElementType>(element)), [=]<size_t W> {
    return opcode == Opcode::kStoreAt ? Meaning{store_at<W>} : store_through_access<W>;
  });
}

}  // namespace
}  // namespace lanewise
