// Which items of a call go into which result. lib/reduce/layout.ts chooses that, and has examples.
#pragma once

#include "reduce/rings.h"

namespace lanewise {
namespace {

// The results that are made together. Their entries stay in the L1 cache.
constexpr size_t kTileEntries = 1024;
constexpr size_t kTotalsOfTile = 256;
constexpr size_t kMaxRingEntries = size_t{1} << 24;
constexpr size_t kMaxRows = size_t{1} << 15;

// Each `grain` items give `components` results, and item i belongs to number i % components of those.
// With several `rows`, each column of the call holds so many rows of all its items, which share their
// results.
struct Layout {
  size_t grain;
  size_t components;
  size_t period;
  size_t rows;
  size_t run_rows;
  bool adds_up_rows = false;  // The engine leaves each grain's total in one entry.

  bool is_sound() const { return period % components == 0 && (rows == 1 || grain * components == 1); }

  // Short grains lie side by side in the rings, and are then folded all at once. Each has `pitch` entries:
  // one for each of its items, or a ring of its own. That takes a call for each grain, which pays if
  // the grain is long, or leaves no odd items.
  bool shares_rings() const { return adds_up_rows || (components == 1 && grain < 4 * kTileEntries); }
  size_t pitch() const {
    return adds_up_rows ? 1 : period > 1 && grain > (grain % 32 == 0 ? 2 : 4) * period ? period : grain;
  }
  uint64_t tile_items() const {
    return shares_rings()
               ? uint64_t{adds_up_rows ? kTotalsOfTile : greater(kTileEntries / pitch(), 1)} * grain
               : grain;
  }
  size_t runs() const { return divide_up(rows, run_rows); }

  size_t results_of(size_t items) const { return divide_up(items, grain) * components; }
  size_t entries_for(size_t items) const {
    return shares_rings() ? divide_up(items, grain) * pitch()
                          : divide_up(lesser(period, items), components) * components;
  }

  // Leaves the results of a tile of `items` in the first entries.
  void fold(const Rings& rings, size_t items) const {
    if (!shares_rings()) return rings.fold(entries_for(items) / components, components);
    if (grain == 1 || adds_up_rows) return;
    const size_t results = results_of(items);
    if (period == 1) return rings.fold_rows_in_order(grain, results);
    for (size_t from = period; from < pitch(); from += period)
      rings.merge({0, from, lesser(period, grain - from), results, grain});
    rings.fold_rows(lesser(period, grain), results, pitch());
  }
};

}  // namespace
}  // namespace lanewise
