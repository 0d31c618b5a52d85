// A program's values, reduced by groups. The program stores keys and values in a tile, which is then
// scattered. The items go in their order, so no tier or thread changes a bit.
#pragma once

#include "kernels/evaluate.h"
#include "kernels/join_partials.h"
#include "reduce/scatter.h"

namespace lanewise {
namespace {

// The bytes from the first cache line of `whole` on.
inline Whole from_first_line(Whole whole) {
  const size_t skipped =
      lesser(-reinterpret_cast<uintptr_t>(whole.data) % kCacheLineBytes, whole.byte_length);
  return {whole.data + skipped, whole.byte_length - skipped};
}

// The input that a program merely copies to an output, or else null.
inline const uint8_t* source_of(const Plan& plan, const Columns& columns, size_t output) {
  if (plan.body.count != 2 * plan.outputs) return nullptr;
  for (const Step *store = plan.body.first, *end = store + plan.body.count; store < end; ++store) {
    if (store->opcode != Opcode::kStore || store->arguments[1] != output) continue;
    for (const Step* load = plan.body.first; load < store; ++load) {
      if (load->opcode != Opcode::kLoad || load->result != store->arguments[0]) continue;
      const Column input = columns.inputs[load->arguments[0]];
      const size_t width = width_of(static_cast<ElementType>(load->arguments[2]));
      if (width == input.item_bytes && width == columns[output].item_bytes) return input.data;
    }
  }
  return nullptr;
}

// Without fields it counts the keys, of which an item may have several. `cells` and `totals` start as zeros,
// and keep the state from chunk to chunk. If there are totals, sums are folded into them every `period`
// items, and after the last of `all_items`. `room` is scratch.
inline size_t group(Items items, Prepared program, size_t input_count, size_t table_count, Ending ending,
                    bool is_of_integers, bool skips_nan, size_t keys, size_t fields, size_t groups,
                    size_t copies, size_t period, uint64_t first_item, uint64_t all_items, Whole scalars,
                    Whole cell_bytes, Whole totals, Whole room, Planes<Column> inputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  const bool sums = ending == Ending::kSum && fields > 0;
  const uint64_t row_bytes = fields == 0 ? 4 : sums ? 8 * pitch_of(fields) : 16 * fields;
  const size_t item_bytes = 4 * keys + 8 * fields;
  const size_t tile = greater(kGroupTileBytes / item_bytes / 128, 1) * 128;
  const uint64_t origin = first_item + items.position - items.first;
  const bool folds = sums && totals.byte_length > 0;
  room = from_first_line(room);
  if (copies == 2 || (fields > 0 && keys > 1) || cell_bytes.byte_length / row_bytes / copies <= groups ||
      (folds && totals.byte_length / 16 / fields < groups) ||
      room.byte_length < tile * item_bytes + kCacheLineBytes)
    return kMalformed;

  Argument outputs[2] = {};
  outputs[0].item_bytes = 4 * keys;
  outputs[1].item_bytes = 8 * fields;
  const Columns columns{items.total, fields == 0 ? 1U : 2U, input_count, {outputs, inputs.piece}, inputs};
  const Extras extras{scalars, table_count, tables, origin, program.watch};
  Engine engine(*program.plan, columns, extras);
  if (engine.refusal() != 0) return engine.refusal();
  // Plain keys and values need no tile.
  const uint8_t* const plain_keys = source_of(*program.plan, columns, 0);
  const uint8_t* const plain_values = source_of(*program.plan, columns, 1);
  const bool is_plain = plain_keys && (fields == 0 || plain_values);
  // A few rows of sums are faster in a copy, where no vector straddles two cache lines.
  alignas(kCacheLineBytes) uint8_t aligned[8 << 10];
  const bool is_copied = sums && cell_bytes.byte_length <= lesser(sizeof aligned, items.count);
  if (is_copied) memcpy(aligned, cell_bytes.data, cell_bytes.byte_length);
  const Cells cells{is_copied ? aligned : cell_bytes.data, groups, copies};
  uint8_t* const starts[] = {room.data, room.data + 4 * keys * tile};
  const auto keyed_from = [&](size_t first, size_t count) -> Keyed {
    if (is_plain)
      return {plain_keys + 4 * keys * first, plain_values + 8 * fields * first, count * keys, fields,
              origin + first};
    // The engine counts from the call's first item.
    for (size_t i = 0; i < 2; ++i) {
      const uintptr_t start = reinterpret_cast<uintptr_t>(starts[i]) - first * outputs[i].item_bytes;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that may lie outside any array.
      outputs[i].data = reinterpret_cast<uint8_t*>(start);
    }
    engine.run(first, first + count);
    return {starts[0], starts[1], count * keys, fields, origin + first};
  };
  for (size_t first = items.first, end = first + items.count; first < end && engine.refusal() == 0;) {
    const size_t count =
        lesser(lesser(is_plain ? SIZE_MAX : tile, end - first), period - (origin + first) % period);
    const Keyed keyed = keyed_from(first, count);
    if (fields == 0) {
      count_keys(cells, keyed);
    } else if (sums) {
      add_values(cells, keyed);
    } else {
      keep_extremes(cells, keyed, ending, is_of_integers, skips_nan);
    }
    first += count;
    if (folds && ((origin + first) % period == 0 || origin + first == all_items))
      fold_sums(cells, fields, totals.data);
  }
  if (is_copied) memcpy(cell_bytes.data, aligned, cell_bytes.byte_length);
  return engine.refusal();
}

constexpr Kernel kGroup = in_order(
    describe<group>("group", kHandle, kColumnCount, kColumnCount, choice_up_to(Ending::kFirstGreatest), kFlag,
                    kFlag, number(1, kMaxResults), number(0, 3 * kMaxResults), number(0, INT32_MAX),
                    power_of_two(1, 8), number(1, INT32_MAX), kCount, kCount, kOptionalInput, kWholeOutput,
                    kWholeOutput, kWholeOutput, kInput.columns_counted_by(1), tables_counted_by(2)));

}  // namespace
}  // namespace lanewise
