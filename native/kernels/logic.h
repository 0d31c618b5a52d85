// out[i] = bit (a[i] + 2 * b[i]) of a truth table, for masks of either kind.
#pragma once

#include "contract/describe.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

// A table as an exclusive or of products, which takes six operations whatever the function.
template <class Bits>
LANEWISE_INLINE auto function_of(size_t table) {
  const auto parity = [&](size_t rows) { return count_ones(table & rows) % 2 ? ~Bits{} : Bits{}; };
  return [constant = parity(0b0001), of_a = parity(0b0011), of_b = parity(0b0101), of_both = parity(0b1111)](
             Bits a, Bits b) { return constant ^ (b & of_b) ^ (a & (of_a ^ (b & of_both))); };
}

[[gnu::flatten]] inline void logic(Items items, size_t table, Mask out, Mask a, Mask b) {
  if (!out.is_bits && !a.is_bits && !b.is_bits) {
    const Vec rows[] = {splat<1>(table & 1), splat<1>(table >> 1 & 1), splat<1>(table >> 2 & 1),
                        splat<1>(table >> 3)};
    return for_each_vector(items.count, [&](auto part) {
      const auto not_a = equal<1>(part.load(Array{a.data}), Vec{});
      const auto not_b = equal<1>(part.load(Array{b.data}), Vec{});
      part.store(cached(out.data),
                 pick<1>(not_b, pick<1>(not_a, rows[0], rows[1]), pick<1>(not_a, rows[2], rows[3])));
    });
  }

  size_t done = 0;
  if (out.is_bits && out.shift == 0 && a.is_bits && b.is_bits) {
    const auto function = function_of<Vec>(table);
    for (; done + kVectorBits <= items.count; done += kVectorBits) {
      store(out.data + done / 8,
            function(load_words(a.data + done / 8, a.shift), load_words(b.data + done / 8, b.shift)));
    }
  }

  const auto function = function_of<uint64_t>(table);
  const bool uses_b = table >> 2 != (table & 3);
  out = out.skip(done), a = a.skip(done), b = b.skip(done);
  for_each_block(items.count - done,
                 [&](auto block) { block.write(out, function(block.read(a), uses_b ? block.read(b) : 0)); });
}

constexpr Kernel kLogic = describe<logic>("logic", number(0, 15), kMaskOutput, kMaskInput, kMaskInput);

}  // namespace
}  // namespace lanewise
