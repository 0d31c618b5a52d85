// A program's values, reduced.
#pragma once

#include "formula/fields.h"
#include "formula/reduce_tiles.h"
#include "kernels/evaluate.h"

namespace lanewise {
namespace {

// The fields make a Layout and an Outcome, and kFirstItem is the chunk's position. `grain` and `rows` belong
// to the layout too, but the binding needs them, and `grain_bytes`, to cut the call.
inline size_t reduce(Items items, Prepared program, size_t input_count, size_t table_count, size_t grain,
                     size_t grain_bytes, size_t rows, size_t /* weight */, Whole scalars, Whole row_mask,
                     Whole out, Planes<Column> inputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  using enum ReduceField;
  Fields<ReduceField> fields(scalars);
  const Layout layout{.grain = grain,
                      .components = fields.take(kComponents, 1, kMaxRingEntries),
                      .period = fields.take(kPeriod, 1, kMaxRingEntries),
                      .rows = rows,
                      .run_rows = fields.take(kRunRows, 1, kMaxRows)};
  const Outcome outcome{.out = out,
                        .type = fields.choice(kType, ElementType::kFloat64),
                        .planes = fields.take(kPlanes, 1, kMaxRings * kMaxResults),
                        .finish = fields.choice(kFinish, Finish::kMeanOfHalves),
                        .entries = fields.count(kEntries),
                        .origin = fields.count(kOrigin),
                        .unbeaten = fields.count(kUnbeaten)};
  const uint64_t origin = fields.count(kFirstItem) + items.position - items.first;
  if (!fields.is_sound() ||
      grain_bytes != uint64_t{width_of(outcome.type)} * outcome.planes * layout.components)
    return kMalformed;
  const Columns columns{items.total * rows, 0, input_count, inputs, inputs};
  Extras extras{scalars, table_count, tables, origin, program.watch};
  return reduce_tiles(*program.plan, columns, extras, items, layout, row_mask, outcome);
}

constexpr Kernel kReduce =
    describe<reduce>("reduce", kHandle, kColumnCount, kColumnCount,
                     number(1, size_t{1} << 25).with(&Parameter::is_grain, true), kSize,
                     number(1, kMaxRows).with(&Parameter::is_row_count, true), kWeight, kWholeInput,
                     kOptionalInput, kWholeOutput.placed(Placement::kPerGrain).sized_by(4),
                     kInput.columns_counted_by(1), tables_counted_by(2));

}  // namespace
}  // namespace lanewise
