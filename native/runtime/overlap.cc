#include "runtime/overlap.h"

#include <cstring>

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

}  // namespace

Copies copy_overlapped_inputs(Call& call) {
  Copies copies;
  call.for_each_array([&](const Parameter& written, const Argument& output) {
    if (!written.is_output) return;
    call.for_each_array([&](const Parameter& read, Argument& input) {
      if (read.is_output || !overlap(input, output)) return;
      if (read.works_in_place && coincide(input, output)) {
        call.is_in_place = true;
        return;
      }
      copies.push_back(std::make_unique_for_overwrite<uint8_t[]>(input.byte_length));
      input.data = static_cast<uint8_t*>(std::memcpy(copies.back().get(), input.data, input.byte_length));
    });
  });
  return copies;
}

}  // namespace lanewise
