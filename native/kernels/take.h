// out[i] = x[indices[i]]
#pragma once

#include "kernels/indices.h"
#include "loops/movers.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

constexpr size_t table_vectors(size_t item_bytes) {
  switch (item_bytes) {
    case 1: return kTableVectors<1>;
    case 2: return kTableVectors<2>;
    case 4: return kTableVectors<4>;
    case 8: return kTableVectors<8>;
    default: return 0;
  }
}

// `count` fills whole vectors, and `x` fits table_vectors().
inline void take_from_registers(size_t count, size_t item_bytes, Sink out, Whole x, Indices indices) {
  const size_t vectors = divide_up(x.byte_length, kVectorBytes);
  for_width(item_bytes, [=]<size_t W> {
    specialize<1, 2, 4, 8, 16>(round_up_to_power_of_two(vectors), [=]<size_t kVectors> {
      if constexpr (kVectors <= kTableVectors<W>) {
        alignas(Vec) uint8_t padded[kVectors * kVectorBytes] = {};
        memcpy(padded, x.data, x.byte_length);
        Vec table[kVectors];
        LANEWISE_UNROLL
        for (size_t i = 0; i < kVectors; ++i) table[i] = load(padded + i * kVectorBytes);
        for (size_t i = 0; i < count; i += kLanes<W>)
          out.put(i * W, look_up<W, kVectors>(table, load_indices<W>(indices.skip(i).data, indices.width)));
      }
    });
  });
}

// Wide indices are clamped as they are used, in the shadow of the loads. Narrow ones must be within x.
constexpr size_t kNarrowestClamped = 4;

inline void take_from_memory(size_t count, size_t item_bytes, Sink out, Whole x, size_t last,
                             Indices indices) {
  for_width(indices.width, [=]<size_t kIndexWidth> {
    const auto safe = [last](Uint<kIndexWidth> index) -> size_t {
      return kIndexWidth >= kNarrowestClamped ? lesser(index, last) : index;
    };
    size_t done = 0;
    if ((item_bytes == 4 || item_bytes == 8) && !x.is_far()) {
      done = specialize<4, 8>(item_bytes, [=]<size_t W> {
        // Narrow indices are cut from a wider load, which leaves the load ports to the items.
        constexpr size_t kLoadBytes = greater(kIndexWidth, lesser(4, kIndexWidth * kLanes<W>));
        size_t i = 0;
        for (; i + kLanes<W> <= count; i += kLanes<W>) {
          const auto address_of = [&](size_t lane) {
            const size_t byte = lane * kIndexWidth;
            const uint8_t* several = indices.data + i * kIndexWidth + byte - byte % kLoadBytes;
            return Array{x.data}.at(safe(read_once<Uint<kLoadBytes>>(several) >> byte % kLoadBytes * 8) * W);
          };
          store_gathered<W>(out.data + i * W, out.streams, address_of);
        }
        return i;
      });
    }
    if (done == count) return;
    with_mover(item_bytes, [=](auto move) {
#pragma GCC unroll 4
      for (size_t i = done; i < count; ++i) {
        const size_t item = safe(read_once<Uint<kIndexWidth>>(indices.data + i * kIndexWidth));
        move(out.data + i * move.bytes(), Array{x.part(item * move.bytes(), move.bytes()).data});
      }
    });
  });
}

inline void take(Items items, size_t item_bytes, ElementType index_type, Stray stray, Sink out, Whole x,
                 Array index_data) {
  constexpr size_t kTileItems = 1024;
  const size_t index_width = width_of(index_type);
  const bool is_signed = is_signed_integer(index_type);
  const Indices indices{index_data.data, index_width, is_signed};
  const size_t item_count = x.byte_length / item_bytes;
  const bool can_stray = is_signed || item_count <= indices.greatest();
  // Items that no index can name need no room in a table.
  if (stray != Stray::kWrap || !is_signed)
    x.byte_length = (lesser(item_count - 1, indices.greatest()) + 1) * item_bytes;
  const bool fits_registers = x.byte_length <= table_vectors(item_bytes) * kVectorBytes && !x.is_far();

  alignas(kCacheLineBytes) uint8_t resolved[8 * kTileItems];
  for (size_t first = 0, count = 0; first < items.count; first += count) {
    const size_t left = items.count - first;
    const bool uses_registers = fits_registers && left >= kVectorBytes;
    const bool is_safe_as_given = uses_registers || index_width >= kNarrowestClamped;
    const bool resolves = can_stray && (stray != Stray::kRaise || !is_safe_as_given);
    count = resolves ? lesser(left, kTileItems) : left;
    if (uses_registers) count -= count % kVectorBytes;

    Indices tile = indices.skip(first);
    if (resolves) tile = (stray == Stray::kWrap ? wrap : clip)(tile, count, item_count, resolved);
    if (uses_registers) {
      take_from_registers(count, item_bytes, out.skip(first * item_bytes), x, tile);
    } else {
      take_from_memory(count, item_bytes, out.skip(first * item_bytes), x, item_count - 1, tile);
    }
  }
}

constexpr Kernel kTake = describe<take>("take", kSize, kIntegerType, choice_up_to(Stray::kClip), kOutput,
                                        kPickedInput.sized_by(0), kInput.sized_by(1));

}  // namespace
}  // namespace lanewise
