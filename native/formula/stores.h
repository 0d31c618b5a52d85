// The stages that write a slot or a column, under the rules of loads.h.
#pragma once

#include "formula/loads.h"

namespace lanewise {
namespace {

constexpr Stage kSpread = stage_of([](const Step& step, Frame&, Accumulator& v) {
  for_each_of<8, 8>([&, slot = step.operands[0]->at](size_t i) { store(slot + i * kVectorBytes, v[0]); });
});

// Vector number `i` of the value, once it is cut to lanes of W bytes.
template <size_t W>
LANEWISE_INLINE Vec narrowed(const Accumulator& v, size_t i) {
  if constexpr (W >= 4)
    return v[i];
  else
    return narrow<W>(narrowed<2 * W>(v, 2 * i), narrowed<2 * W>(v, 2 * i + 1));
}

template <size_t L, size_t W>
constexpr Stage kStore = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  const Sink out{step.operands[0]->at, frame.streams};
  for_each_of<L, W>([&](size_t i) { out.put(i * kVectorBytes, narrowed<W>(v, i)); });
});

template <size_t L>
constexpr Stage kStoreTriples = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  // Each cell has 12 bytes that count, and the next overwrites its other 4.
  uint8_t packed[3 * kStrideItems<L> + 4];
  const Vec controls = from_lanes<1>([](size_t byte) { return byte % kCellBytes + byte % kCellBytes / 3; });
  for_each_of<L, 4>(
      [&](size_t i) { store_cells(packed + 3 * kLanes<4> * i, 12, shuffle_cells(v[i], controls), false); });
  const Sink out{step.operands[0]->at, frame.streams};
  for_each_of<L, 3>([&](size_t i) { out.put(i * kVectorBytes, load(packed + i * kVectorBytes)); });
});

template <size_t L, size_t W>
constexpr Stage kStoreScattered = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  constexpr size_t kLaneBytes = greater(W, 4);
  uint8_t lanes[kSlotBytes];
  for_each_of<L, kLaneBytes>([&](size_t i) { store(lanes + i * kVectorBytes, v[i]); });
  uint8_t* fields = step.operands[0]->at + step.offset;
  const size_t item_bytes = step.operands[0]->item_bytes;
  for (size_t item = 0, count = frame.count; item < count; ++item)
    memcpy(fields + item * item_bytes, lanes + item * kLaneBytes, W);
});

template <size_t L>
Stage store_field_stage(size_t bytes, size_t item_bytes, size_t offset) {
  if (offset + bytes > item_bytes) return nullptr;
  if constexpr (L == 8) {
    if (bytes == 8) return kStoreScattered<L, 8>;
  }
  const Stage stages[] = {kStoreScattered<L, 1>, kStoreScattered<L, 2>, kStoreScattered<L, 3>,
                          kStoreScattered<L, 4>};
  return bytes <= 4 ? stages[bytes - 1] : nullptr;
}

template <size_t L>
Stage store_stage(size_t bytes, size_t item_bytes) {
  if (bytes != item_bytes) return nullptr;
  if constexpr (L == 8) {
    if (bytes == 8) return kStore<L, 8>;
  }
  Stage stages[] = {kStore<L, 1>, kStore<L, 2>, kStoreScattered<L, 3>, kStore<L, 4>};
  if constexpr (kCanPermute) stages[2] = kStoreTriples<L>;
  return bytes <= 4 ? stages[bytes - 1] : nullptr;
}

template <size_t L, size_t W, size_t kFields>
constexpr Stage kStorePermuted = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  constexpr size_t kTable = round_up_to_power_of_two(kFields);
  const Sink out{step.operands[0]->at, frame.streams};
  for_each_of<L, W>([&, slots = step.operands[1]->at](size_t i) {
    Vec table[kTable];
    LANEWISE_UNROLL
    for (size_t field = 0; field < kTable; ++field)
      table[field] = field + 1 < kFields ? load(slots + field * kSlotBytes + i * kVectorBytes) : v[i];
    LANEWISE_UNROLL
    for (size_t part = 0; part < kFields; ++part) {
      const Vec indices = from_lanes<W>([&](size_t lane) {
        const size_t position = part * kLanes<W> + lane;
        return position % kFields * kLanes<W> + position / kFields;
      });
      out.put((i * kFields + part) * kVectorBytes, look_up<W, kTable>(table, indices));
    }
  });
});

template <size_t W>
constexpr Stage kStoreLanesInTurn = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  uint8_t* to = step.operands[0]->at;
  uint8_t* slots = step.operands[1]->at;
  const size_t fields = step.operands[0]->item_bytes / W;
  for_each_of<W, W>([&](size_t i) { store(slots + (fields - 1) * kSlotBytes + i * kVectorBytes, v[i]); });
  for (size_t item = 0, count = frame.count; item < count; ++item) {
    for (size_t field = 0; field < fields; ++field, to += W)
      memcpy(to, slots + field * kSlotBytes + item * W, W);
  }
});

template <size_t L, size_t W>
Stage store_interleaved_stage(size_t item_bytes, size_t slots) {
  if constexpr (W <= L) {
    if (item_bytes == 0 || item_bytes % W != 0 || item_bytes / W > slots) return nullptr;
    if constexpr (kCanPermute) {
      if (item_bytes == 2 * W) return kStorePermuted<L, W, 2>;
      if (item_bytes == 3 * W) return kStorePermuted<L, W, 3>;
      if (item_bytes == 4 * W) return kStorePermuted<L, W, 4>;
    }
    return kStoreLanesInTurn<W>;
  }
  return nullptr;
}

template <size_t L>
constexpr Stage kStoreBits = stage_of([](const Step& step, Frame& frame, Accumulator& v) {
  constexpr size_t kPerWord = kWordItems<L> / kLanes<4>;
  uint8_t* bits = step.operands[0]->at;
  const unsigned shift = step.operands[0]->shift;
  const size_t count = frame.count;
  LANEWISE_UNROLL
  for (size_t first = 0; first < kStrideItems<L>; first += kWordItems<L>) {
    const uint64_t word = word_from_flags<4>(
        [&](size_t i) { return has_top_bit<4>(i < kPerWord ? v[first / kLanes<4> + i] : Vec{}); });
    if (shift == 0 && first + kWordItems<L> <= count) {
      write(bits + first / 8, Uint<kWordItems<L> / 8>(word));
    } else if (first < count) {
      write_bits(bits + first / 8, shift, lesser(kWordItems<L>, count - first), word);
    }
  }
});

}  // namespace
}  // namespace lanewise
