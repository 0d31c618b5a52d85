// Runs a short call, as the kernels `evaluate` and `reduce` would.
#pragma once

#include "formula/reduce_tiles.h"

namespace lanewise {
namespace {

// The ring is that of a longer call's first run, so a sum has the same bits either way.
constexpr Layout kOneRun{
    .grain = kMaxShortItems, .components = 1, .period = kSummedItems, .rows = 1, .run_rows = 1};

inline size_t run_one_piece(const Plan& plan, const ShortCall& call) {
  const Piece piece{
      .arguments = call.arrays, .first = 0, .count = call.items, .total = call.items, .streams = false};
  const Argument* inputs = call.arrays + plan.outputs;
  const size_t input_count = plan.item_bytes.count - plan.outputs;
  const Columns columns{call.items, plan.outputs, input_count, {call.arrays, &piece}, {inputs, &piece}};
  const Whole scalars = Whole::from(call.scalars, piece);
  Extras extras{scalars, plan.tables, {inputs + input_count, &piece}, 0, nullptr};
  if (plan.results == 0) return evaluate_items(plan, columns, extras, 0, call.items);
  const Outcome outcome{.out = {scalars.data + scalars.byte_length - 8, 8},
                        .type = ElementType::kFloat64,
                        .planes = 1,
                        .finish = Finish::kTotal,
                        .entries = call.items,
                        .origin = 0,
                        .unbeaten = 0};
  return reduce_tiles(plan, columns, extras, {0, call.items, call.items}, kOneRun, {}, outcome);
}

}  // namespace
}  // namespace lanewise
