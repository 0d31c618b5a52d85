#include "runtime/schedule.h"

#include <algorithm>

namespace lanewise {
namespace {

constexpr size_t kTrafficWorthAligning = size_t{16} << 10;

// Whether `item` starts a cache line, or in a bit mask a byte.
bool is_aligned(const Argument& output, size_t item) {
  if (output.is_bits) return (output.number + item) % 8 == 0;
  return (reinterpret_cast<uintptr_t>(output.data) + item * output.item_bytes) % kCacheLineBytes == 0;
}

// The first item at which `output` is aligned, if there is any.
size_t count_head(const Argument& output) {
  for (size_t item = 0; item < kCacheLineBytes; ++item) {
    if (is_aligned(output, item)) return item;
  }
  return 0;
}

}  // namespace

uint64_t run_in_pieces(Call& call, const Policy& policy) {
  const auto run = [&](size_t first, size_t count, bool streams) {
    return count == 0 ? 0 : call.kernel.run({call.arguments, first, count, call.items, streams});
  };

  size_t traffic = 0;
  const Argument* output = nullptr;
  call.for_each_array(Call::kAll, [&](const Parameter& parameter, const Argument& array) {
    if (parameter.kind != Kind::kWhole) traffic += array.byte_length;
    if (parameter.is_output && !output) output = &array;
  });
  const bool is_between_bytes = output && output->is_bits && output->number != 0 && call.items >= 512;
  if (!call.kernel.splits ||
      (traffic < std::min(kTrafficWorthAligning, policy.streaming_traffic) && !is_between_bytes))
    return run(0, call.items, false);

  const size_t head = output ? std::min(count_head(*output), call.items) : 0;
  // In place, the output's lines are in the cache already.
  bool streams = traffic >= policy.streaming_traffic && !call.is_in_place;
  call.for_each_array(Call::kOutputs, [&](const Parameter&, const Argument& array) {
    if (!is_aligned(array, head)) streams = false;
  });
  return run(0, head, false) + run(head, call.items - head, streams);
}

}  // namespace lanewise
