#include "runtime/short_call.h"

#include <algorithm>

#include "runtime/float_mode.h"
#include "runtime/overlap.h"

namespace lanewise {

uint64_t run_if_short(const Plan& plan, ShortCall& call, ShortRunner run, const Policy& policy) {
  const size_t columns = plan.item_bytes.count;
  if (call.items - 1 >= kMaxShortItems || plan.has_loops || plan.outputs + plan.results != 1)
    return kNotShort;
  if (call.count != columns + plan.tables || (plan.results > 0 && call.scalars.byte_length < 8))
    return kMalformed;

  size_t traffic = 0;
  for (size_t i = 0; i < columns; ++i) {
    Argument& column = call.arrays[i];
    column.item_bytes = plan.item_bytes.first[i];
    if (column.item_bytes == 0) return kNotShort;
    if (column.byte_length < call.items * column.item_bytes) return kMalformed;
    traffic += column.byte_length = call.items * column.item_bytes;
  }
  if (std::max(traffic, call.items * call.weight) >= policy.parallel_traffic ||
      traffic >= policy.streaming_traffic)
    return kNotShort;

  Copies copies;
  if (plan.outputs > 0) {
    copy_if_overlapped(call.scalars, call.arrays[0], false, copies);
    for (size_t i = 1; i < call.count; ++i)
      copy_if_overlapped(call.arrays[i], call.arrays[0], i < columns, copies);
  }
  const DefaultFloatMode mode;
  return run(plan, call);
}

}  // namespace lanewise
