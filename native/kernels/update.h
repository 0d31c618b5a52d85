// Runs some of a program's items, with outputs that may lie among each other and among its tables.
#pragma once

#include "kernels/evaluate.h"

namespace lanewise {
namespace {

// The outputs start at the item `origin` of the program's shape. With `is_in_place`, an item may read what it
// overwrites, since a lap loads all before it stores. No item may read what another writes.
inline size_t update(Items items, Prepared program, size_t output_count, size_t table_count,
                     size_t /* weight */, uint64_t origin, bool is_in_place, Whole scalars,
                     Planes<Column> outputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  const Columns columns{items.total, output_count, 0, outputs, outputs, is_in_place};
  const Extras extras{scalars, table_count, tables, origin + items.position - items.first, program.watch};
  return evaluate_items(*program.plan, columns, extras, items.first, items.first + items.count);
}

constexpr Kernel kUpdate = with_overlaps(describe<update>(
    "update", kHandle, number(1, kMaxColumns), kColumnCount, kWeight, number<uint64_t>(0, low_bits(53)),
    kFlag, kOptionalInput, kOutput.columns_counted_by(1), tables_counted_by(2)));

}  // namespace
}  // namespace lanewise
