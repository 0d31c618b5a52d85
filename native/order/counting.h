// Sorts signed integers of 1 or 2 bytes in place, by counting them.
#pragma once

#include "formula/scratch.h"
#include "order/quicksort.h"

namespace lanewise {
namespace {

// False if there is no memory for the counts.
template <size_t W>
bool sort_by_counting(uint8_t* data, size_t count) {
  constexpr size_t kValues = size_t{1} << 8 * W;
  // A run of one byte would wait for each increment, so four counts take turns.
  constexpr size_t kCopies = W == 1 ? 4 : 1;
  // With few elements, going through the counts costs more than sorting them in wider lanes.
  const bool are_few = count < kValues / 2;
  Scratch scratch(Scratch::rounded(are_few ? 4 * count : sizeof(size_t) * kValues * kCopies));
  if (!scratch.exists()) return false;
  if (are_few) {
    auto* wide = scratch.take<uint8_t>(4 * count);
    for (size_t i = 0; i < count; ++i) write<int32_t>(wide + 4 * i, read<Int<W>>(data + i * W));
    Quicksort<4>::sort(wide, 0, count);
    for (size_t i = 0; i < count; ++i) memcpy(data + i * W, wide + 4 * i, W);
    return true;
  }

  auto* counts = scratch.take<size_t>(kValues * kCopies);
  memset(counts, 0, sizeof(size_t) * kValues * kCopies);
  for (size_t i = 0; i < count; ++i)
    ++counts[size_t{read_once<Uint<W>>(data + i * W)} * kCopies + i % kCopies];
  const uint8_t* end = data + count * W;
  for (size_t rank = 0; rank < kValues; ++rank) {
    const size_t value = rank ^ kValues / 2;
    size_t bytes = 0;
    for (size_t copy = 0; copy < kCopies; ++copy) bytes += counts[value * kCopies + copy] * W;
    // What a whole vector writes past this value, the next ones overwrite.
    size_t at = 0;
    for (; at <= bytes && data + at + kVectorBytes <= end; at += kVectorBytes)
      store(data + at, splat<W>(value));
    for (; at < bytes; at += W) write(data + at, Uint<W>(value));
    data += bytes;
  }
  return true;
}

}  // namespace
}  // namespace lanewise
