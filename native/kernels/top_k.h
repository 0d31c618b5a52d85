// The positions of the k best items, best first. A heap holds those so far, and whole vectors are tested
// against its worst.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"
#include "loops/block_loop.h"

namespace lanewise {
namespace {

struct Candidate {
  int64_t rank;
  uint64_t position;

  bool is_worse_than(Candidate other) const {
    return rank != other.rank ? rank < other.rank : position > other.position;
  }
};

// The worst is at the root.
class Heap {
 public:
  explicit Heap(uint8_t* room) : room_(room) {}

  size_t size = 0;

  Candidate operator[](size_t i) const { return read<Candidate>(room_ + i * sizeof(Candidate)); }

  void push(Candidate added) {
    size_t hole = size++;
    for (; hole > 0 && added.is_worse_than((*this)[(hole - 1) / 2]); hole = (hole - 1) / 2)
      put(hole, (*this)[(hole - 1) / 2]);
    put(hole, added);
  }

  void replace_worst(Candidate added) {
    size_t hole = 0;
    for (size_t child = 1; child < size; hole = child, child = 2 * child + 1) {
      child += child + 1 < size && (*this)[child + 1].is_worse_than((*this)[child]);
      if (!(*this)[child].is_worse_than(added)) break;
      put(hole, (*this)[child]);
    }
    put(hole, added);
  }

 private:
  void put(size_t i, Candidate candidate) { write(room_ + i * sizeof(Candidate), candidate); }

  uint8_t* room_;
};

// Signed integers that are greater for better elements. Both zeros have one rank, and NaN has the least.
template <size_t W, bool kIsFloat>
LANEWISE_INLINE Vec rank_of(Vec v, Vec flip) {
  if constexpr (!kIsFloat) return v ^ flip;
  const Vec size = v & ~splat_word(kTopBits<W>);
  const Vec sign = spread_top_bit<W>(v ^ flip);
  const Vec infinity = splat<W>(W == 2 ? 0x7c00 : W == 4 ? 0x7f800000 : uint64_t{0x7ff} << 52);
  return pick<W>(less_signed<W>(infinity, size), splat_word(kTopBits<W>), subtract<W>(size ^ sign, sign));
}

template <size_t W, bool kIsFloat>
LANEWISE_INLINE void collect_best(size_t count, size_t k, Vec flip, Array x, Mask mask, bool is_masked,
                                  Heap& heap) {
  for_each_block(count, [&](auto block) {
    const auto ranks_of = [&](auto part) { return rank_of<W, kIsFloat>(part.load(x), flip); };
    uint64_t word = is_masked ? block.read(mask) : block.all();
    if (heap.size == k)
      word &= block.template test<W>(
          [&, worst = splat<W>(heap[0].rank)](auto part) { return less_signed<W>(worst, ranks_of(part)); });
    if (word == 0) return;

    uint8_t ranks[kBlockItems * W];
    block.for_each_vector(W, [&](auto part, size_t i) { store(ranks + i * kVectorBytes, ranks_of(part)); });
    for (; word != 0; word &= word - 1) {
      const Candidate next{read<Int<W>>(ranks + lowest_one(word) * W), block.first + lowest_one(word)};
      if (heap.size < k)
        heap.push(next);
      else if (heap[0].is_worse_than(next))
        heap.replace_worst(next);
    }
  });
}

// k is what both `positions` and `room` have space for. Returns how many there are. `mask` is read only if
// `is_masked`.
inline size_t top_k(Items items, ElementType type, bool wants_smallest, bool is_masked, Whole positions,
                    Whole room, Array x, Mask mask) {
  const size_t k = lesser(positions.byte_length / 4, room.byte_length / sizeof(Candidate));
  if (k == 0) return 0;
  Heap heap = for_width(width_of(type), [=]<size_t W> {
    return specialize<false, true>(is_float(type), [=]<bool kIsFloat> {
      const uint64_t bias = kIsFloat || is_signed_integer(type) ? 0 : kTopBits<W>;
      Heap best(room.data);
      collect_best<W, kIsFloat && (W > 1)>(items.count, k, splat_word(wants_smallest ? ~bias : bias), x, mask,
                                           is_masked, best);
      return best;
    });
  });
  const size_t found = heap.size;
  while (heap.size > 0) {
    write<uint32_t>(positions.data + 4 * (heap.size - 1), heap[0].position);
    heap.replace_worst(heap[--heap.size]);
  }
  return found;
}

constexpr Kernel kTopK = in_one_piece(
    describe<top_k>("topK", kNumberType, kFlag, kFlag, kWholeOutput, kWholeOutput, kInput, kMaskInput));

}  // namespace
}  // namespace lanewise
