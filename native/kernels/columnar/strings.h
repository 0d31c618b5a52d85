// Compares Arrow's strings by their bytes, which for UTF-8 is the order of their code points.
#pragma once

#include "kernels/columnar/spans.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

// One side of a comparison. A slot that leads outside its buffer is cut short.
struct Strings {
  static constexpr size_t kViewBytes = 16;
  static constexpr size_t kLongestInline = 12;

  size_t slot_bytes;
  Whole slots;
  Planes<Whole> buffers;
  size_t first_buffer;
  size_t buffer_count;

  Bytes within(size_t buffer, Span span) const {
    if (first_buffer + buffer >= buffer_count) return {};
    const Whole bytes = buffers[first_buffer + buffer];
    const auto [start, length] = span.clipped_to(bytes.byte_length);
    return bytes.part(start, length);
  }

  // A view is a length and the text itself, or else a length, a prefix, a buffer and a start.
  Bytes operator[](uint64_t item) const {
    if (slot_bytes == 4) return within(0, span_at<4>(slots, item));
    if (slot_bytes == 8) return within(0, span_at<8>(slots, item));
    if (item >= slots.byte_length / kViewBytes) return {};
    const uint8_t* view = slots.data + item * kViewBytes;
    const size_t length = read_once<uint32_t>(view);
    if (length <= kLongestInline) return {view + 4, length};
    return within(read_once<uint32_t>(view + 8), {read_once<uint32_t>(view + 12), length});
  }
};

// 0, 1 or 2 for less, equal or greater.
LANEWISE_INLINE unsigned order_of(Bytes a, Bytes b) {
  const size_t common = lesser(a.length, b.length);
  int difference = common == 0 ? 0 : a.data[0] - b.data[0];
  if (common > 1 && difference == 0) difference = memcmp(a.data, b.data, common);
  return difference != 0 ? 2 * (difference > 0) : (a.length >= b.length) + (a.length > b.length);
}

[[gnu::flatten]] inline void compare_strings(Items items, size_t answers, Mask out, size_t buffer_count,
                                             Planes<Whole> buffers, size_t a_slot_bytes, Whole a_slots,
                                             size_t b_slot_bytes, Whole b_slots, size_t b_first_buffer,
                                             bool b_is_scalar) {
  const Strings a{a_slot_bytes, a_slots, buffers, 0, buffer_count};
  const Strings b{b_slot_bytes, b_slots, buffers, b_first_buffer, buffer_count};
  const Bytes scalar = b[0];
  const bool ignores_order = (answers & 1) == answers >> 2;
  for_each_block(items.count, [&](auto block) {
    uint64_t word = 0;
    for (size_t i = 0; i < block.count; ++i) {
      const uint64_t item = items.position + block.first + i;
      const Bytes left = a[item];
      const Bytes right = b_is_scalar ? scalar : b[item];
      const unsigned order = ignores_order && left.length != right.length ? 0 : order_of(left, right);
      word |= uint64_t{answers >> order & 1} << i;
    }
    block.write(out, word);
  });
}

constexpr auto kSlotBytes = power_of_two(4, Strings::kViewBytes);
constexpr Kernel kCompareStrings = describe<compare_strings>(
    "compareStrings", number(0, 7), kMaskOutput, kPosition, kPickedInput.planes_counted_by(2), kSlotBytes,
    kWholeInput, kSlotBytes, kWholeInput, kPosition, kFlag);

}  // namespace
}  // namespace lanewise
