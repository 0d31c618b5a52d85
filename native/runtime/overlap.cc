#include "runtime/overlap.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <stdexcept>

#include "system/system.h"

namespace lanewise {
namespace {

bool overlap(const Argument& a, const Argument& b) {
  const auto a_start = reinterpret_cast<uintptr_t>(a.data);
  const auto b_start = reinterpret_cast<uintptr_t>(b.data);
  return a_start < b_start + b.byte_length && b_start < a_start + a.byte_length;
}

// Whether every item has the same place in both.
bool coincide(const Argument& a, const Argument& b) {
  return a.data == b.data && a.item_bytes == b.item_bytes && a.is_bits == b.is_bits &&
         (!a.is_bits || a.number == b.number);
}

// No order of writes would make sense of such outputs.
[[gnu::noinline]] void refuse_overlap_among(std::span<const Argument> planes) {
  // Planes that lie apart in ascending order need no sort.
  if (std::ranges::adjacent_find(planes, [](auto& a, auto& b) {
        return std::less{}(b.data, a.data + a.byte_length);
      }) == planes.end())
    return;
  // They are all of one length, so only neighbours in memory need comparing.
  std::vector<const Argument*> sorted(planes.size());
  std::ranges::transform(planes, sorted.begin(), [](const Argument& plane) { return &plane; });
  std::ranges::sort(sorted, std::less{}, &Argument::data);
  if (std::ranges::adjacent_find(sorted, [](auto* a, auto* b) { return overlap(*a, *b); }) != sorted.end())
    throw std::out_of_range("the planes of out must lie apart, but two of them overlap");
}

[[gnu::noinline]] void move_to_copy(Argument& input, Copies& copies) {
  copies.push_back(std::make_unique_for_overwrite<uint8_t[]>(input.byte_length));
  system::advise_huge_pages(copies.back().get(), input.byte_length);
  input.data = static_cast<uint8_t*>(std::memcpy(copies.back().get(), input.data, input.byte_length));
}

}  // namespace

bool copy_if_overlapped(Argument& input, const Argument& output, bool may_coincide, Copies& copies) {
  if (!overlap(input, output)) return false;
  if (may_coincide && coincide(input, output)) return true;
  move_to_copy(input, copies);
  return false;
}

Copies copy_overlapped_inputs(Call& call) {
  Copies copies;
  call.is_in_place = call.kernel.takes_overlaps;
  if (call.is_in_place) return copies;
  call.for_each_array(call.outputs, [&](const Parameter& written, const Argument& output) {
    const Argument& list = call.arguments[&written - call.kernel.parameters];
    // One plane of several is written while the others still need the input.
    const bool is_alone = !written.is_list || list.number == 1;
    if (!is_alone && &output == list.planes) refuse_overlap_among({list.planes, list.number});
    call.for_each_array(call.inputs, [&](const Parameter& read, Argument& input) {
      const bool may_coincide = read.works_in_place && is_alone && written.kind != Kind::kWhole;
      if (copy_if_overlapped(input, output, may_coincide, copies)) call.is_in_place = true;
    });
  });
  return copies;
}

}  // namespace lanewise
