// A program's values, reduced. formula/driver.h explains the parameters. `first_item` is a chunk's position.
#pragma once

#include "kernels/evaluate.h"
#include "kernels/join_partials.h"

namespace lanewise {
namespace {

inline size_t reduce(Items items, Prepared program, size_t input_count, size_t table_count, size_t grain,
                     size_t components, ElementType type, size_t planes, size_t rows, size_t run_rows,
                     size_t period, size_t /* weight */, Finish finish, uint64_t entries, uint64_t origin,
                     uint64_t unbeaten, uint64_t first_item, Whole scalars, Whole row_mask, Whole out,
                     Planes<Column> inputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  const Columns columns{items.total * rows, 0, input_count, inputs, inputs};
  const Extras extras{scalars, table_count, tables, first_item + items.position - items.first, program.watch};
  return reduce_tiles(*program.plan, columns, extras, items, {grain, components, period, rows, run_rows},
                      row_mask, {out, type, planes, finish, entries, origin, unbeaten});
}

constexpr auto kRows = number(1, size_t{1} << 15);
constexpr Kernel kReduce =
    describe<reduce>("reduce", kHandle, kColumnCount, kColumnCount,
                     number(1, size_t{1} << 25).with(&Parameter::is_grain, true), kRingEntries, kNumberType,
                     number(1, kMaxRings* kMaxResults), kRows.with(&Parameter::is_row_count, true), kRows,
                     kRingEntries, kWeight, kFinish, kCount, kCount, kCount, kCount, kOptionalInput,
                     kOptionalInput, kWholeOutput.placed(Placement::kPerGrain).sized_by(4).times(5).times(6),
                     kInput.columns_counted_by(1), tables_counted_by(2));

}  // namespace
}  // namespace lanewise
