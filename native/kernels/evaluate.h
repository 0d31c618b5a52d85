// out[i] = a program's value for item i of its input columns
#pragma once

#include "contract/describe.h"
#include "formula/engine.h"

namespace lanewise {
namespace {

// A program that the binding has looked up by its handle. The plan is null if that is unknown.
struct Prepared {
  const Plan* plan;
  Watch* watch;

  static Prepared from(const Argument& argument, const Piece& piece) {
    return {reinterpret_cast<const Plan*>(argument.data), piece.watch};
  }
};

// No piece writes before it has checked the whole call.
inline size_t evaluate(Items items, Prepared program, size_t output_count, size_t input_count,
                       size_t table_count, size_t /* weight */, Whole scalars, Planes<Column> outputs,
                       Planes<Column> inputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  const Columns columns{items.total, output_count, input_count, outputs, inputs};
  const Extras extras{scalars, table_count, tables, items.position - items.first, program.watch};
  return evaluate_items(*program.plan, columns, extras, items.first, items.first + items.count);
}

constexpr auto kHandle = number<Prepared>(0, low_bits(53)).with(&Parameter::is_program, true);
constexpr auto kColumnCount = number(0, kMaxColumns);

// Each comes as a column does, but may have any length.
constexpr Spec<Planes<Whole>> tables_counted_by(size_t position) {
  return kWholeInput.planes_counted_by(position).with(&Parameter::has_columns, true);
}

constexpr Kernel kEvaluate = describe<evaluate>(
    "evaluate", kHandle, number(1, kMaxColumns), kColumnCount, kColumnCount, kWeight, kOptionalInput,
    kOutput.columns_counted_by(1), kInput.columns_counted_by(2), tables_counted_by(3));

}  // namespace
}  // namespace lanewise
