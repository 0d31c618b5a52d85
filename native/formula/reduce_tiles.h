// Reduces a piece of a call, a tile of results at a time.
#pragma once

#include "formula/row_engine.h"
#include "reduce/layout.h"
#include "reduce/results.h"

namespace lanewise {
namespace {

// Calls `visit(first, count)` for each range of true bytes from `first` to `end`. Without a mask all are
// true.
inline void for_each_selected(Whole mask, size_t first, size_t end, auto visit) {
  if (mask.byte_length == 0) return visit(first, end - first);
  for (size_t row = first; row < end; ++row) {
    const size_t start = row;
    while (row < end && mask.data[row] != 0) ++row;
    if (row > start) visit(start, row - start);
  }
}

// Puts the `count` items of a tile into the rings. `row` is the number of their first row in `row_mask`.
LANEWISE_INLINE void absorb_tile(RowEngine& engine, Extras& extras, const Layout& layout, const Items& items,
                                 size_t first, size_t count, Whole row_mask, size_t row) {
  const Reduction& rings = engine.reduction();
  const uint64_t origin = extras.origin;
  const size_t entries = layout.entries_for(count);
  const size_t period = layout.shares_rings() ? entries : layout.period;
  join_runs(rings, 0, layout.runs(), 0, entries, [&](size_t run, size_t start) {
    if (layout.shares_rings() && layout.rows == 1 && row_mask.byte_length == 0 && count == entries)
      return engine.absorb(first, count, {0, 0, period, 0, true});
    rings.clear(start, entries);
    if (layout.adds_up_rows) return engine.add_up(first, count, layout.grain);
    if (layout.shares_rings() && layout.pitch() < layout.grain) {
      for (size_t at = 0, entry = 0; at < count; at += layout.grain, entry += layout.period)
        engine.absorb(first + at, lesser(layout.grain, count - at), {at, entry, layout.period, 0});
      return;
    }
    if (layout.rows == 1) {
      const size_t size = layout.components;
      return for_each_selected(row_mask, row, row + divide_up(count, size), [&](size_t from, size_t rows) {
        const size_t at = (from - row) * size;
        engine.absorb(first + at, lesser(rows * size, count - at), {at, 0, period, at % period});
      });
    }
    const size_t end = lesser(layout.rows, (run + 1) * layout.run_rows);
    for_each_selected(row_mask, run * layout.run_rows, end, [&](size_t from, size_t rows) {
      for (size_t i = from; i < from + rows; ++i) {
        // A window lacks some items of each row.
        extras.origin = origin + i * (items.callers_total - items.total);
        engine.absorb(i * items.total + first, count, {i, start, period, 0});
      }
    });
  });
  extras.origin = origin;
}

// `out` gets `planes` elements of `type` for each result of the layout. That is one for each of the program's
// results, side by side. If they are partial, each grain has a plane of those for each ring, and positions
// count from `origin`. results.h explains the rest.
struct Outcome {
  Whole out;
  ElementType type;
  size_t planes;
  Finish finish;
  uint64_t entries;
  uint64_t origin;
  uint64_t unbeaten;
};

inline void write_results(uint8_t* to, const Outcome& outcome, const Rings& rings, size_t count,
                          Positions positions, uint8_t* spare) {
  const bool is_partial = outcome.finish == Finish::kPartials;
  for (size_t i = 0; is_partial && i < rings.count(); ++i)
    convert(to + 8 * count * i, widened(rings, i), rings.data[i], rings.lane(i), count);
  if (rings.has_positions())
    write_positions(is_partial ? to + 8 * count : to, is_partial ? ElementType::kInt64 : outcome.type, rings,
                    count, positions, spare);
  else if (!is_partial)
    write_values(to, outcome.type, rings, count, outcome.finish, double(outcome.entries), spare);
}

inline void spread_elements(uint8_t* to, size_t step, const uint8_t* from, size_t width, size_t count) {
  for_width(width, [=]<size_t W> {
    for (size_t i = 0; i < count; ++i) memcpy(to + i * step * W, from + i * W, W);
  });
}

// `row_mask` is empty, or has a byte for each row. This is inlined, so that a constant layout costs no
// divisions.
LANEWISE_INLINE size_t reduce_tiles(const Plan& plan, const Columns& columns, Extras& extras,
                                    const Items& items, Layout layout, Whole row_mask,
                                    const Outcome& outcome) {
  const auto [grain, components, period, rows, run_rows, _] = layout;
  layout.adds_up_rows = plan.row_code.entry && components * rows == 1 && row_mask.byte_length == 0 &&
                        grain >= plan.row_end_code.lap_items;
  const auto [out, type, planes, finish, entries, origin, unbeaten] = outcome;
  const bool is_partial = finish == Finish::kPartials;
  const size_t grain_bytes = width_of(type) * planes * components;
  const uint64_t masked_rows = rows > 1 ? rows : (items.position + items.count + components - 1) / components;
  if (!layout.is_sound() || (is_partial && width_of(type) != 8) ||
      out.byte_length / grain_bytes < divide_up(items.total, grain) ||
      (row_mask.byte_length != 0 && row_mask.byte_length < masked_rows))
    return kMalformed;

  const size_t longest = lesser(layout.tile_items(), items.count);
  const bool is_one_long_column = components == 1 && grain > kTileEntries && grain >= 32 * period &&
                                  row_mask.byte_length == 0 && !layout.adds_up_rows;
  const size_t most = layout.results_of(longest);
  if (plan.results == 0) return kMalformed;
  RowEngine engine(plan, columns, extras,
                   {Rings::room_for(layout.runs(), layout.entries_for(longest)), 32 * most,
                    is_one_long_column, plan.results, layout.adds_up_rows});
  const Reduction& reduction = engine.reduction();
  if (engine.refusal() != 0) return engine.refusal();
  for (size_t i = 0; i < plan.results; ++i) {
    const size_t rings = reduction.rings[i].count();
    if (rings == 0 || planes != plan.results * (is_partial ? rings : 1)) return kMalformed;
  }

  for (size_t done = 0; done < items.count && engine.refusal() == 0; done += longest) {
    const size_t first = items.first + done;
    const size_t count = lesser(longest, items.count - done);
    const uint64_t row = (items.position + done) / components;
    absorb_tile(engine, extras, layout, items, first, count, row_mask, row_mask.byte_length != 0 ? row : 0);
    const size_t results = layout.results_of(count);
    const Positions positions{is_partial ? origin + row : 0, layout.shares_rings() ? grain : 1, components,
                              unbeaten};
    for (size_t i = 0; i < plan.results; ++i) {
      uint8_t* to = out.data + first / grain * grain_bytes + i * width_of(type);
      const size_t width = width_of(type), own_planes = planes / plan.results;
      const bool has_planes_in_grain = layout.shares_rings() && own_planes > 1;
      uint8_t* alone = plan.results == 1 && !has_planes_in_grain ? to : reduction.spare + 16 * most;
      layout.fold(reduction.rings[i], count);
      write_results(alone, outcome, reduction.rings[i], results, positions, reduction.spare);
      for (size_t plane = 0; has_planes_in_grain && plane < own_planes; ++plane)
        spread_elements(to + plane * plan.results * width, planes, alone + plane * results * width, width,
                        results);
      if (alone != to && !has_planes_in_grain)
        spread_elements(to, plan.results, alone, width, results * own_planes);
    }
  }
  return engine.refusal();
}

}  // namespace
}  // namespace lanewise
