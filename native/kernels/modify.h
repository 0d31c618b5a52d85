// Runs a program whose results are its stores to targets.
#pragma once

#include "kernels/evaluate.h"

namespace lanewise {
namespace {

// An array that is both read and written is passed once, as a target. Any other that overlaps one is copied.
inline size_t modify(Items items, Prepared program, size_t input_count, size_t table_count,
                     size_t target_count, size_t /* weight */, Whole scalars, Planes<Column> inputs,
                     Planes<Whole> tables, Planes<Whole> targets) {
  if (!program.plan) return kUnknownProgram;
  const Columns columns{items.total, 0, input_count, inputs, inputs};
  const Extras extras{scalars,       table_count,  tables, items.position - items.first,
                      program.watch, target_count, targets};
  return evaluate_items(*program.plan, columns, extras, items.first, items.first + items.count);
}

constexpr Kernel kModify =
    describe<modify>("modify", kHandle, kColumnCount, kColumnCount, number(1, kMaxColumns), kWeight,
                     kOptionalInput, kInput.columns_counted_by(1), tables_counted_by(2),
                     tables_counted_by(3).with(&Parameter::is_output, true));

}  // namespace
}  // namespace lanewise
