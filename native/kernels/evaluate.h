// out[i] = a program's value for item i of its input columns
#pragma once

#include "contract/describe.h"
#include "formula/machine.h"

namespace lanewise {
namespace {

// Every piece links the whole program before it writes.
inline size_t evaluate(Items items, size_t output_count, size_t input_count, size_t /* weight */, Whole words,
                       Planes<Column> outputs, Planes<Column> inputs) {
  const Program program(words);
  if (!program.is_sound()) return kMalformed;
  Machine machine(program, {items.total, output_count, input_count, outputs, inputs});
  if (machine.refusal() == 0) machine.run(items.first, items.first + items.count);
  return machine.refusal();
}

constexpr Kernel kEvaluate =
    describe<evaluate>("evaluate", number(1, kMaxColumns), number(0, kMaxColumns), kWeight, kWholeInput,
                       kOutput.columns_counted_by(0), kInput.columns_counted_by(1));

}  // namespace
}  // namespace lanewise
