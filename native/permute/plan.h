// Plans any permutation, one output vector at a time.
//
// A step is the fewest groups whose output is whole vectors. Each of those vectors is the merge of a few
// terms, and a term is a shuffle of patches: unaligned loads, placed wherever the wanted bytes are. For the
// red plane of RGB with cells for patches, the first term loads bytes 0 to 15 and finds six reds, and the
// second starts at the seventh, which is byte 18.
#pragma once

#include "permute/permutation.h"

namespace lanewise {
namespace {

constexpr size_t kMaxTerms = 8;
constexpr size_t kStepsWorthPlanning = 4;
constexpr uint8_t kNotMine = 0x80;

// A router says how a term shuffles. Each patch-sized part of the output draws on patches of its own.

// A patch for each cell, and pshufb.
struct CellRouter {
  static constexpr size_t kPatchBytes = kCellBytes;
  static constexpr size_t kPatchesPerPart = 1;
  static constexpr size_t kPatches = kCells;

  static constexpr size_t most_terms(size_t) { return kMaxTerms; }
  static Vec merge(Vec merged, const uint8_t* const* patches, ptrdiff_t offset, Vec controls) {
    return merged | shuffle_cells(load_cells(patches, offset), controls);
  }
};

// Two patches for the whole vector, and vpermt2 on lanes of W bytes.
template <size_t W>
struct PairRouter {
  static constexpr size_t kPatchBytes = kVectorBytes;
  static constexpr size_t kPatchesPerPart = 2;
  static constexpr size_t kPatches = 2;

  // Most patches straddle two cache lines, so many cost more than moving wide elements does (Zen 4).
  static constexpr size_t most_terms(size_t width) { return width == 8 ? 2 : width == 4 ? 3 : kMaxTerms; }
  static Vec merge(Vec merged, const uint8_t* const* patches, ptrdiff_t offset, Vec controls) {
    const Vec indices = shift_words_right(controls, lowest_one(W));
    const Vec routed = permute2<W>(load(patches[0] + offset), load(patches[1] + offset), indices);
    return pick<W>(has_top_bit<W>(controls), merged, routed);
  }
};

template <class Router>
struct PlannedVector {
  uint8_t fill[kVectorBytes];
  uint8_t controls[kMaxTerms][kVectorBytes];  // A byte's position in its part's patches, or kNotMine.
  const uint8_t* patches[kMaxTerms][Router::kPatches];
  size_t terms;

  // `origins` has one address per lane. Returns false if they are too scattered.
  template <size_t W>
  bool plan(const uint8_t** origins, uint64_t fill_word, const uint8_t* any_origin) {
    terms = 0;
    add_term(any_origin);
    for (size_t lane = 0; lane < kLanes<W>; ++lane)
      write(fill + lane * W, Uint<W>(origins[lane] ? 0 : fill_word));
    for (size_t part = 0; part < kVectorBytes / kPatchBytes; ++part) {
      if (!cover<W>(part, origins, any_origin)) return false;
    }
    return true;
  }

 private:
  static constexpr size_t kPatchBytes = Router::kPatchBytes;

  // Patches that the term turns out not to need load from anywhere safe.
  void add_term(const uint8_t* any_origin) {
    memset(controls[terms], kNotMine, kVectorBytes);
    for (auto& patch : patches[terms]) patch = any_origin;
    ++terms;
  }

  // Starts each patch at the lowest address that is still wanted, which takes the fewest patches.
  template <size_t W>
  bool cover(size_t part, const uint8_t** origins, const uint8_t* any_origin) {
    const size_t first = part * kPatchBytes / W;
    const size_t end = first + kPatchBytes / W;
    for (size_t patch = 0;; ++patch) {
      uintptr_t below_start = ~uintptr_t{0};  // Null wraps around to this.
      for (size_t lane = first; lane < end; ++lane)
        below_start = lesser(below_start, uintptr_t(origins[lane]) - 1);
      const uintptr_t start = below_start + 1;
      if (start == 0) return true;

      const size_t term = patch / Router::kPatchesPerPart;
      const size_t slot = patch % Router::kPatchesPerPart;
      if (term == Router::most_terms(W)) return false;
      if (term == terms) add_term(any_origin);
      for (size_t lane = first; lane < end; ++lane) {
        const size_t distance = uintptr_t(origins[lane]) - start;
        // Two misaligned views of one buffer can put an element between the lanes of a patch.
        if (distance >= kPatchBytes || distance % W != 0) continue;
        if (distance == 0) patches[term][part * Router::kPatchesPerPart + slot] = origins[lane];
        write(controls[term] + lane * W,
              Uint<W>(repeat<1>(slot * kPatchBytes + distance) + 0x0706050403020100));
        origins[lane] = nullptr;
      }
    }
  }
};

template <class Router>
struct Plan {
  size_t step_groups;
  size_t vectors_per_output;
  PlannedVector<Router> vectors[kMaxGroupElements];

  explicit Plan(const Permutation& p)
      : step_groups(kVectorBytes / alignment_of(p.out_bytes(), kVectorBytes)),
        vectors_per_output(step_groups * p.out_bytes() / kVectorBytes) {}

  // Plans the step that starts at `first_group`.
  bool plan(const Permutation& p, size_t first_group) {
    const uint8_t* any_origin = nullptr;
    for (size_t i = 0; i < p.output_count * p.out_lanes && !any_origin; ++i) any_origin = p.origins[i];
    if (!any_origin) return false;
    const ptrdiff_t start = static_cast<ptrdiff_t>(first_group) * p.in_stride;

    return for_width(p.width, [&]<size_t W> {
      PlannedVector<Router>* vector = vectors;
      for (size_t output = 0; output < p.output_count; ++output) {
        ptrdiff_t offset = start;
        size_t lane = 0;
        for (size_t i = 0; i < vectors_per_output; ++i) {
          const uint8_t* origins[kLanes<W>];
          for (auto& origin : origins) {
            origin = p.origins[output * p.out_lanes + lane];
            if (origin) origin += offset;
            if (++lane == p.out_lanes) {
              lane = 0;
              offset += p.in_stride;
            }
          }
          if (!vector++->template plan<W>(origins, p.fill, any_origin + start)) return false;
        }
      }
      return true;
    });
  }
};

}  // namespace
}  // namespace lanewise
