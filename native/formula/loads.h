// The stages that read a column. Each is null for a column that it does not fit.
//
// In a short stride, a column of small items is a padded copy. The others are the caller's own, and a stage
// touches only `frame.count` of their items.
#pragma once

#include "contract/elements.h"
#include "formula/stage.h"
#include "loops/block_loop.h"
#include "permute/lookup.h"

namespace lanewise {
namespace {

constexpr size_t kMaxPaddedItemBytes = 32;

LANEWISE_INLINE Vec load_triples(const uint8_t* from) {
  if constexpr (!kCanPermute) {
    return from_lanes<4>(
        [&](size_t lane) { return read<uint16_t>(from + 3 * lane) | from[3 * lane + 2] << 16; });
  } else {
    // A cell takes 12 bytes. All but the first are loaded from 4 before those, so that the last stays within
    // the items.
    const uint8_t* const cells[] = {from, from + 8, from + (kCells > 2 ? 20 : 0),
                                    from + (kCells > 2 ? 32 : 0)};
    const Vec controls = from_lanes<4>(
        [](size_t lane) { return 0x80020100 + 0x010101 * (lane % 4 * 3 + (lane < 4 ? 0 : 4)); });
    return shuffle_cells(load_cells(cells, 0), controls);
  }
}

template <size_t L, ElementType kType>
constexpr Stage kLoad = stage_of<L, 4>([](const Step& step, Frame&, Accumulator& v) {
  constexpr size_t W = width_of(kType);
  for_each_of<L, 4>([&, items = step.operands[0]->at](size_t i) {
    const uint8_t* from = items + i * kLanes<4> * W;
    if constexpr (W == 3)
      v[i] = load_triples(from);
    else if constexpr (kType == ElementType::kFloat16)
      v[i] = load_halves(from);
    else if constexpr (is_signed_integer(kType))
      v[i] = load_sign_extended<W>(from);
    else
      v[i] = load_widened<4, W>(from);
  });
});

template <size_t L>
Stage load_stage(ElementType type, size_t item_bytes) {
  if (item_bytes != width_of(type)) return nullptr;
  switch (type) {
    using enum ElementType;
    case kInt8: return kLoad<L, kInt8>;
    case kUint8: return kLoad<L, kUint8>;
    case kInt16: return kLoad<L, kInt16>;
    case kUint16: return kLoad<L, kUint16>;
    case kFloat16: return kLoad<L, kFloat16>;
    case kInt24: return kLoad<L, kInt24>;
    default: return nullptr;
  }
}

template <size_t L, size_t W, size_t kFields>
constexpr Stage kLoadPermuted = stage_of<L, W>([](const Step& step, Frame&, Accumulator& v) {
  constexpr size_t kTable = round_up_to_power_of_two(kFields);
  const Vec indices =
      add<W>(from_lanes<W>([](size_t lane) { return lane * kFields; }), splat<W>(step.offset / W));
  for_each_of<L, W>([&, items = step.operands[0]->at](size_t i) {
    Vec table[kTable];
    LANEWISE_UNROLL
    for (size_t part = 0; part < kTable; ++part)
      table[part] = load(items + (i * kFields + lesser(part, kFields - 1)) * kVectorBytes);
    v[i] = look_up<W, kTable>(table, indices);
  });
});

template <size_t L, size_t W>
constexpr Stage kLoadGathered = stage_of<L, W>([](const Step& step, Frame& frame, Accumulator& v) {
  const size_t item_bytes = step.operands[0]->item_bytes;
  const uint8_t* fields = step.operands[0]->at + step.offset;
  if (frame.count < kStrideItems<L>) {
    Accumulator gathered = {};
    for (size_t item = 0; item < frame.count; ++item)
      memcpy(reinterpret_cast<uint8_t*>(gathered) + item * W, fields + item * item_bytes, W);
    return for_each_of<L, W>([&](size_t i) { v[i] = gathered[i]; });
  }
  for_each_of<L, W>([&](size_t i) {
    v[i] = gather<W>([&](size_t lane) { return fields + (i * kLanes<W> + lane) * item_bytes; });
  });
});

template <size_t L, size_t W>
Stage load_field_stage(size_t item_bytes, size_t offset) {
  if constexpr (W <= L) {
    if (offset + W > item_bytes) return nullptr;
    if constexpr (kCanPermute) {
      if (offset % W == 0 && item_bytes == 2 * W) return kLoadPermuted<L, W, 2>;
      if (offset % W == 0 && item_bytes == 3 * W) return kLoadPermuted<L, W, 3>;
      if (offset % W == 0 && item_bytes == 4 * W) return kLoadPermuted<L, W, 4>;
    }
    return kLoadGathered<L, W>;
  }
  return nullptr;
}

template <size_t L, size_t W>
constexpr Stage kLoadPair = stage_of<L, W>([](const Step& step, Frame&, Accumulator& v) {
  const Vec evens = from_lanes<W>([](size_t lane) { return 2 * lane; });
  const Vec odds = from_lanes<W>([](size_t lane) { return 2 * lane + 1; });
  for_each_of<L, W>([&, items = step.operands[0]->at, slot = step.operands[1]->at](size_t i) {
    const Vec low = load(items + 2 * i * kVectorBytes);
    const Vec high = load(items + (2 * i + 1) * kVectorBytes);
    store(slot + i * kVectorBytes, permute2<W>(low, high, evens));
    v[i] = permute2<W>(low, high, odds);
  });
});

template <size_t L, size_t W>
Stage load_pair_stage(size_t item_bytes) {
  if constexpr (W <= L) return item_bytes == 2 * W ? kLoadPair<L, W> : nullptr;
  return nullptr;
}

// A stride's bits go as one or two words, which on the narrower tiers are short.
template <size_t L>
constexpr size_t kWordItems = lesser(kStrideItems<L>, kBlockItems);

template <size_t L>
constexpr Stage kLoadBits = stage_of<L, 4>([](const Step& step, Frame& frame, Accumulator& v) {
  using Word = Uint<kWordItems<L> / 8>;
  const uint8_t* bits = step.operands[0]->at;
  const unsigned shift = step.operands[0]->shift;
  uint64_t words[kStrideItems<L> / kWordItems<L>] = {};
  for (size_t first = 0; first < lesser(frame.count, kStrideItems<L>); first += kWordItems<L>) {
    const uint8_t* from = bits + first / 8;
    words[first / kWordItems<L>] = first + kWordItems<L> > frame.count
                                       ? read_bits(from, shift, frame.count - first)
                                       : read<Word>(from) >> shift | uint64_t{read<Word>(from + (shift != 0))}
                                                                         << -shift % 8;
  }
  constexpr size_t kPerWord = kWordItems<L> / kLanes<4>;
  for_each_of<L, 4>([&](size_t i) {
    v[i] = pick<4>(flags_from_word<4>(words[i / kPerWord], i % kPerWord), ~Vec{}, Vec{});
  });
});

}  // namespace
}  // namespace lanewise
