// A permutation that closes over a few units of input and output, where a unit is what one shuffle covers.
//
// A round is the fewest groups that are whole units on both sides. For RGB to planes with cells for units,
// that is 16 pixels: three units in, and one out for each plane. The red unit is the merge of three shuffles:
//
//   unit 0   R G B R G B R G B R G B R G B R   gives bytes 0 to 5
//   unit 1   G B R G B R G B R G B R G B R G   gives bytes 6 to 10
//   unit 2   B R G B R G B R G B R G B R G B   gives bytes 11 to 15
//
// Green and blue shuffle the same three, so each is loaded once. That is one pass, where a plan takes one per
// vector.
#pragma once

#include "permute/plan.h"

namespace lanewise {
namespace {

constexpr size_t kMaxUnits = 8;

// Units of a cell, and pshufb. The cells of a vector serve as many rounds at once.
struct CellUnits {
  static constexpr size_t kBytes = kCellBytes;
  static constexpr size_t kLaneBytes = 1;
  static constexpr size_t kPerMerge = 1;

  // With more inputs than lanes, most merges would add nothing.
  static constexpr size_t most_inputs(size_t width) { return lesser(kMaxUnits, kBytes / width); }
  static Vec load(const uint8_t* from, ptrdiff_t round_bytes) {
    const uint8_t* const cells[] = {from, from + round_bytes, from + 2 * round_bytes, from + 3 * round_bytes};
    return load_cells(cells, 0);
  }
  static Vec merge(Vec merged, const Vec* units, size_t, Vec controls) {
    return merged | shuffle_cells(units[0], controls);
  }
  static void store(Sink out, size_t offset, size_t round_bytes, Vec v) {
    if (round_bytes == kBytes) return out.put_looking_ahead(offset, v);
    store_cells(out.data + offset, round_bytes, v, out.streams);
  }
};

// Units of a whole vector, and a permute of W-byte lanes from one or two of them.
template <size_t W>
struct VectorUnits {
  static constexpr size_t kBytes = kVectorBytes;
  static constexpr size_t kLaneBytes = W;
  static constexpr size_t kPerMerge = W >= kNarrowestPermute2 ? 2 : 1;

  static constexpr size_t most_inputs(size_t) { return 4; }
  static Vec load(const uint8_t* from, ptrdiff_t) { return lanewise::load(from); }
  static Vec merge(Vec merged, const Vec* units, size_t count, Vec controls) {
    const Vec routed =
        count == 2 ? permute2<W>(units[0], units[1], controls) : permute<W>(units[0], controls);
    return pick<W>(has_top_bit<W>(controls), merged, routed);
  }
  static void store(Sink out, size_t offset, size_t, Vec v) { out.put_looking_ahead(offset, v); }
};

template <class Units>
class Matrix {
 public:
  explicit Matrix(const Permutation& p)
      : round_groups_(Units::kBytes / alignment_of(p.in_bytes() | p.out_bytes(), Units::kBytes)),
        units_per_input_(round_groups_ * p.in_bytes() / Units::kBytes),
        units_per_output_(round_groups_ * p.out_bytes() / Units::kBytes) {}

  // Returns false, with nothing done, for a permutation that needs more units.
  [[gnu::noinline]] bool run(const Permutation& p) {
    const size_t ins = units_per_input_ * p.input_count;
    const size_t outs = units_per_output_ * p.output_count;
    if (ins > Units::most_inputs(p.width) || outs > kMaxUnits || outs < 2) return false;
    const size_t steps = p.groups / (round_groups_ * kRoundsPerStep);
    if (steps < kStepsWorthPlanning) return false;
    plan(p);
    specialize<1, 2, 3, 4, 6, kMaxUnits>(ins > 4 ? ins + ins % 2 : ins, [&]<size_t kIns> {
      // The controls of a small matrix stay in registers. Those of a large one could not.
      if constexpr (kIns > 4) {
        if constexpr (Units::most_inputs(1) > 4) run_steps<kIns, 0>(p, steps);
      } else {
        specialize_or<0, 2, 3, 4>(outs, [&]<size_t kOuts> { run_steps<kIns, kOuts>(p, steps); });
      }
    });
    permute_elements(p, steps * round_groups_ * kRoundsPerStep, p.groups);
    return true;
  }

 private:
  // A cache line of each unit per step. On AVX2, a vector per step spends too much on its addresses.
  static constexpr size_t kVectorsPerStep = kCacheLineBytes / kVectorBytes;
  static constexpr size_t kRoundsPerVector = kVectorBytes / Units::kBytes;
  static constexpr size_t kRoundsPerStep = kVectorsPerStep * kRoundsPerVector;
  static constexpr size_t kMergeBytes = Units::kPerMerge * Units::kBytes;
  using Lane = Uint<Units::kLaneBytes>;

  // From the first group of a round to the round's lowest address.
  ptrdiff_t round_start(const Permutation& p) const {
    return p.in_stride < 0 ? p.in_stride * static_cast<ptrdiff_t>(round_groups_ - 1) : 0;
  }

  void plan(const Permutation& p) {
    memset(controls_, kNotMine, sizeof controls_);
    memset(fills_, 0, sizeof fills_);
    for (size_t output = 0; output < p.output_count; ++output) {
      for (size_t lane = 0; lane < p.out_lanes; ++lane) {
        const uint8_t* origin = p.origins[output * p.out_lanes + lane];
        const size_t input = origin ? p.input_of(origin) : 0;
        // Both count bytes along all of a round's units.
        size_t to = output * units_per_output_ * Units::kBytes + lane * p.width;
        size_t from = input * units_per_input_ * Units::kBytes +
                      (uintptr_t(origin) - uintptr_t(p.inputs[input])) - round_start(p);
        for (size_t group = 0; group < round_groups_; ++group, to += p.out_bytes(), from += p.in_stride) {
          for (size_t byte = 0; byte < p.width; byte += Units::kLaneBytes) {
            const size_t unit = (to + byte) / Units::kBytes;
            const size_t at = (to + byte) % Units::kBytes;
            if (origin) {
              write<Lane>(controls_[unit][(from + byte) / kMergeBytes] + at,
                          (from + byte) % kMergeBytes / Units::kLaneBytes);
            } else {
              write<Lane>(fills_[unit] + at, p.fill >> 8 * byte);
            }
          }
        }
      }
    }
  }

  // Inputs beyond the real ones repeat the last, and add nothing. kOuts is zero for any number.
  template <size_t kIns, size_t kOuts>
  void run_steps(const Permutation& p, size_t steps) const {
    const size_t outs = kOuts != 0 ? kOuts : units_per_output_ * p.output_count;
    constexpr size_t kMerges = divide_up(kIns, Units::kPerMerge);
    const uint8_t* inputs[kIns];
    uint8_t* outputs[kOuts != 0 ? kOuts : kMaxUnits];
    Vec fills[kOuts != 0 ? kOuts : kMaxUnits];
    Vec controls[kOuts != 0 ? kOuts : kMaxUnits][kMerges];
    LANEWISE_UNROLL
    for (size_t in = 0; in < kIns; ++in) {
      const size_t unit = lesser(in, units_per_input_ * p.input_count - 1);
      inputs[in] =
          p.inputs[unit / units_per_input_] + round_start(p) + unit % units_per_input_ * Units::kBytes;
    }
    for_each_index<kOuts>(outs, [&](size_t out) {
      outputs[out] = p.outputs[out / units_per_output_].data + out % units_per_output_ * Units::kBytes;
      fills[out] = Units::load(fills_[out], 0);
      LANEWISE_UNROLL
      for (size_t i = 0; i < kMerges; ++i) controls[out][i] = Units::load(controls_[out][i], 0);
    });

    const bool streams = p.outputs[0].streams;
    const ptrdiff_t in_round = p.in_stride * static_cast<ptrdiff_t>(round_groups_);
    const size_t out_round = units_per_output_ * Units::kBytes;
    for (size_t round = 0; round < steps * kRoundsPerStep; round += kRoundsPerStep) {
      Vec units[kVectorsPerStep][kIns];
      for_each_index<kVectorsPerStep * kIns>(0, [&](size_t i) {
        const auto at = static_cast<ptrdiff_t>(round + i / kIns * kRoundsPerVector);
        look_ahead(inputs[i % kIns] + at * in_round, in_round < 0 ? -1 : 1);
        units[i / kIns][i % kIns] = Units::load(inputs[i % kIns] + at * in_round, in_round);
      });
      for_each_index<kOuts>(outs, [&](size_t out) {
        LANEWISE_UNROLL
        for (size_t vector = 0; vector < kVectorsPerStep; ++vector) {
          Vec merged = fills[out];
          LANEWISE_UNROLL
          for (size_t in = 0; in < kIns; in += Units::kPerMerge) {
            merged = Units::merge(merged, units[vector] + in, lesser(Units::kPerMerge, kIns - in),
                                  controls[out][in / Units::kPerMerge]);
          }
          Units::store({outputs[out], streams}, (round + vector * kRoundsPerVector) * out_round, out_round,
                       merged);
        }
      });
    }
  }

  size_t round_groups_;
  size_t units_per_input_;
  size_t units_per_output_;
  uint8_t fills_[kMaxUnits][Units::kBytes];
  uint8_t controls_[kMaxUnits][kMaxUnits][Units::kBytes];  // By output unit, then by merge.
};

}  // namespace
}  // namespace lanewise
