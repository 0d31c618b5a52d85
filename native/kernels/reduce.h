// Reduces a program's values, a run of items at a time. The caller combines the runs.
#pragma once

#include "contract/describe.h"
#include "formula/machine.h"

namespace lanewise {
namespace {

// Item i belongs to component i % components. `partials` gets the results by run, then by ring, then by
// component.
inline size_t reduce(Items items, size_t input_count, size_t /* weight */, size_t run_items, size_t period,
                     size_t components, size_t rings, Whole words, Whole partials, Planes<Column> inputs) {
  const Program program(words);
  const size_t run_bytes = 8 * rings * components;
  if (!program.is_sound() || period % components != 0 ||
      partials.byte_length / run_bytes < divide_up(items.total, run_items))
    return kMalformed;
  Machine machine(program, {items.total, 0, input_count, inputs, inputs},
                  {rings, period, components == 1 && run_items >= 32 * period});
  for (size_t first = items.first; first < items.first + items.count && machine.refusal() == 0;
       first += run_items)
    machine.reduce(first, lesser(run_items, items.total - first), components,
                   partials.data + first / run_items * run_bytes);
  return machine.refusal();
}

constexpr auto kRingEntries = number(1, size_t{1} << 26);
constexpr auto kPartials = kWholeOutput.placed(Placement::kPerGrain).bytes_each(8).times(4).times(5);
constexpr Kernel kReduce =
    describe<reduce>("reduce", number(0, kMaxColumns), kWeight, kGrain, kRingEntries, kRingEntries,
                     number(1, kMaxRings), kWholeInput, kPartials, kInput.columns_counted_by(0));

}  // namespace
}  // namespace lanewise
