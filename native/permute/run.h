// Runs a permutation with the best loop that its shape allows.
#pragma once

#include "permute/matrix.h"

namespace lanewise {
namespace {

// For groups that keep their size and divide a cell, such as BGRA to RGBA: a load and a pshufb for each
// input.
template <size_t kInputs>
[[gnu::flatten]] bool permute_within_cells(const Permutation& p) {
  const size_t group_bytes = p.out_bytes();
  if (p.output_count != 1 || p.in_stride != static_cast<ptrdiff_t>(group_bytes) ||
      kCellBytes % group_bytes != 0)
    return false;
  uint8_t cell[kInputs][kCellBytes];
  memset(cell, kNotMine, sizeof cell);
  for (size_t lane = 0; lane < p.out_lanes; ++lane) {
    if (!p.origins[lane]) continue;
    const auto distance = [&](size_t input) {
      return uintptr_t(p.origins[lane]) - uintptr_t(p.inputs[input]);
    };
    const size_t input = distance(0) <= group_bytes - p.width ? 0 : kInputs - 1;
    if (distance(input) > group_bytes - p.width) return false;
    for (size_t group = 0; group < kCellBytes; group += group_bytes) {
      for (size_t byte = 0; byte < p.width; ++byte)
        cell[input][group + lane * p.width + byte] = group + distance(input) + byte;
    }
  }

  Array inputs[kInputs];
  Vec controls[kInputs];
  Vec fill = splat_word(p.fill);
  for (size_t input = 0; input < kInputs; ++input) {
    inputs[input] = {p.inputs[input]};
    controls[input] = CellUnits::load(cell[input], 0);
    fill = fill & spread_top_bit<1>(controls[input]);
  }
  const Sink out = p.outputs[0];
  for_each_vector(p.groups * group_bytes, [&](auto part) {
    Vec merged = fill;
    for_each_index<kInputs>(
        0, [&](size_t i) { merged = merged | shuffle_cells(part.load(inputs[i]), controls[i]); });
    part.store(out, merged);
  });
  return true;
}

// Makes one of a step's vectors for `steps` steps in a row, so that its controls stay in registers.
template <class Router>
void run_vector(const PlannedVector<Router>& vector, size_t steps, ptrdiff_t offset, ptrdiff_t in_step,
                Sink out, size_t out_step) {
  specialize<1, 2, 3, 4, 5, 6, 7, kMaxTerms>(vector.terms, [=, &vector]<size_t kTerms> {
    const Vec fill = load(vector.fill);
    Vec controls[kTerms];
    const uint8_t* patches[kTerms][Router::kPatches];
    LANEWISE_UNROLL
    for (size_t term = 0; term < kTerms; ++term) {
      controls[term] = load(vector.controls[term]);
      LANEWISE_UNROLL
      for (size_t patch = 0; patch < Router::kPatches; ++patch)
        patches[term][patch] = vector.patches[term][patch];
    }
    ptrdiff_t in_offset = offset;
    for (size_t out_offset = 0; out_offset != steps * out_step;
         out_offset += out_step, in_offset += in_step) {
      look_ahead(patches[0][0] + in_offset, in_step < 0 ? -1 : 1);
      Vec merged = fill;
      LANEWISE_UNROLL
      for (size_t term = 0; term < kTerms; ++term)
        merged = Router::merge(merged, patches[term], in_offset, controls[term]);
      out.put_looking_ahead(out_offset, merged);
    }
  });
}

template <class Router>
[[gnu::noinline]] void permute_by_plan(const Permutation& p) {
  Plan<Router> plan(p);
  // A patch reaches past the byte that it starts at, so the groups at the inputs' far end go by elements.
  // Walking backwards they come first, in whole steps, which keeps a streamed output aligned.
  const size_t margin = divide_up(Router::kPatchBytes, p.in_bytes());
  const size_t first = p.in_stride < 0 ? divide_up(margin, plan.step_groups) * plan.step_groups : 0;
  const size_t reserved = greater(first, margin);
  const size_t steps = p.groups < reserved ? 0 : (p.groups - reserved) / plan.step_groups;
  if (steps < kStepsWorthPlanning || !plan.plan(p, first)) return permute_elements(p, 0, p.groups);

  const ptrdiff_t in_step = p.in_stride * static_cast<ptrdiff_t>(plan.step_groups);
  const size_t out_step = plan.vectors_per_output * kVectorBytes;
  const size_t tile_steps = plan.vectors_per_output * p.output_count == 1
                                ? steps
                                : greater(1, kTileBytes / greater(out_step, plan.step_groups * p.in_bytes()));
  const Sink out = p.outputs[0].skip(first * p.out_bytes());
  const bool is_staged = plan.vectors_per_output > 1 && (p.is_in_place || out.streams);

  permute_elements(p, 0, first);
  for_each_tile(steps, tile_steps, out_step, is_staged, out, [&](size_t step, size_t count, Sink to) {
    const PlannedVector<Router>* vector = plan.vectors;
    for (size_t output = 0; output < p.output_count; ++output) {
      if (output > 0) to = p.outputs[output].skip(step * out_step);
      for (size_t offset = 0; offset < out_step; offset += kVectorBytes) {
        run_vector(*vector++, count, static_cast<ptrdiff_t>(step) * in_step, in_step, to.skip(offset),
                   out_step);
      }
    }
  });
  permute_elements(p, first + steps * plan.step_groups, p.groups);
}

template <class Units, class Router>
void permute_with(const Permutation& p) {
  // A plan of one vector takes one pass too, and merges only the terms that it needs.
  const bool is_one_vector = p.output_count == 1 && p.input_count == 1 && kVectorBytes % p.out_bytes() == 0;
  if (!is_one_vector && Matrix<Units>(p).run(p)) return;
  if (!is_one_vector && p.width == 4 && Units::kLaneBytes != 4 && Matrix<VectorUnits<4>>(p).run(p)) return;
  // Many narrow channels would take a plan as many passes.
  if (p.output_count > 4 && p.width <= 2 && Units::kBytes != kCellBytes && Matrix<CellUnits>(p).run(p))
    return;
  permute_by_plan<Router>(p);
}

inline void run_permutation(const Permutation& p) {
  if constexpr (!kCanPermute) {
    permute_elements(p, 0, p.groups);
  } else if (!(p.input_count == 2 ? permute_within_cells<2>(p) : permute_within_cells<1>(p))) {
    if constexpr (kNarrowestPermute2 > 1) {
      if (p.width < kNarrowestPermute2) return permute_with<CellUnits, CellRouter>(p);
    }
    // An element of 8 bytes moves as two lanes of 4.
    specialize<1, 2, 4>(lesser(p.width, 4), [&]<size_t W> {
      if constexpr (W >= kNarrowestPermute2) permute_with<VectorUnits<W>, PairRouter<W>>(p);
    });
  }
}

// out[i] = the item that lies i items before `last`.
inline void copy_backwards(size_t count, size_t item_bytes, Sink out, const uint8_t* last) {
  if (2 * item_bytes >= kVectorBytes) {
    return with_mover(item_bytes, [=](auto move) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) move(out.data + i * move.bytes(), Array{last - i * move.bytes()});
    });
  }
  const size_t width = alignment_of(item_bytes, 8);
  Permutation permutation(width, count, -static_cast<ptrdiff_t>(item_bytes), item_bytes / width);
  permutation.inputs[0] = last;
  permutation.outputs[0] = out;
  for (size_t lane = 0; lane < permutation.out_lanes; ++lane) permutation.origins[lane] = last + lane * width;
  run_permutation(permutation);
}

}  // namespace
}  // namespace lanewise
