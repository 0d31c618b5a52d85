// A program's values, reduced by groups. The program stores keys and values in a tile, which is then
// scattered. The items go in their order, so no tier or thread changes a bit.
#pragma once

#include "formula/fields.h"
#include "kernels/evaluate.h"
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

// Each item has kKeys keys and kValues values. Without values it counts the keys, of which an item may then
// have several. `cells` and `totals` start as zeros, and keep the state from chunk to chunk. If there are
// totals, sums are folded into them every kPeriod items, and after the last of kAllItems. `room` is scratch.
inline size_t group(Items items, Prepared program, size_t input_count, size_t table_count, Whole scalars,
                    Whole cell_bytes, Whole totals, Whole room, Planes<Column> inputs, Planes<Whole> tables) {
  if (!program.plan) return kUnknownProgram;
  using enum GroupField;
  Fields<GroupField> given(scalars);
  const Ending ending = given.choice(kEnding, Ending::kFirstGreatest);
  const bool is_of_integers = given.choice(kIsOfIntegers, true);
  const bool skips_nan = given.choice(kSkipsNaN, true);
  const size_t keys = given.take(kKeys, 1, kMaxResults);
  const size_t fields = given.take(kValues, 0, 3 * kMaxResults);
  const size_t groups = given.take(kGroups, 0, INT32_MAX);
  const size_t copies = given.take(kCopies, 1, 8);
  const size_t period = given.take(kPeriod, 1, INT32_MAX);
  const uint64_t origin = given.count(kFirstItem) + items.position - items.first;
  const uint64_t all_items = given.count(kAllItems);
  if (!given.is_sound() || (copies != 1 && copies != 4 && copies != 8)) return kMalformed;

  const bool sums = ending == Ending::kSum && fields > 0;
  const uint64_t row_bytes = fields == 0 ? 4 : sums ? 8 * pitch_of(fields) : 16 * fields;
  const size_t item_bytes = 4 * keys + 8 * fields;
  const size_t tile = greater(kGroupTileBytes / item_bytes / 128, 1) * 128;
  const bool folds = sums && totals.byte_length > 0;
  room = from_first_line(room);
  if ((fields > 0 && keys > 1) || cell_bytes.byte_length / row_bytes / copies <= groups ||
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

constexpr Kernel kGroup =
    in_order(describe<group>("group", kHandle, kColumnCount, kColumnCount, kWholeInput, kWholeOutput,
                             kWholeOutput, kWholeOutput, kInput.columns_counted_by(1), tables_counted_by(2)));

}  // namespace
}  // namespace lanewise
