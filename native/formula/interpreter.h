// Runs steps on a tile of items, one plain loop after another. Each value has a slot with a lane for each
// item.
#pragma once

#include "formula/absorb.h"
#include "formula/elements.h"
#include "formula/panels.h"
#include "formula/reads.h"

namespace lanewise {
namespace {

inline ElementType element_of(LaneType type) {
  using enum ElementType;
  return type == LaneType::kI32   ? kInt32
         : type == LaneType::kI64 ? kInt64
         : type == LaneType::kF32 ? kFloat32
                                  : kFloat64;
}

struct Interpreter {
  const Plan& plan;
  const Columns& columns;
  const Extras& extras;
  Reduction& reduction;
  Nest& nest;
  const Panels& panels;
  Budget* budget = nullptr;
  uint8_t** slots = nullptr;  // A load may point its slot at its column.
  uint8_t* lasting = nullptr;
  size_t lasting_bytes = 0;  // Of each such slot.
  Cursor cursor = {};
  Vec best = {};

  uint8_t* memory_of(size_t slot) const { return lasting + (slot - plan.uniform_slots) * lasting_bytes; }

  // Gives every uniform slot its value in all lanes.
  void run_prologue() const {
    for (const Step *step = plan.prologue.first, *end = step + plan.prologue.count; step < end; ++step) {
      uint8_t* slot = slots[step->result];
      const uint32_t number = step->arguments[0];
      if (step->opcode == Opcode::kTable) {
        write_table(slot, number);
      } else if (step->opcode == Opcode::kConstant) {
        store(slot, splat_word(uint64_t{step->arguments[1]} << 32 | number));
      } else if (step->opcode == Opcode::kScalar) {
        store(slot, splat_word(read<uint64_t>(extras.scalars.data + 8 * size_t{number})));
      } else if (step->opcode == Opcode::kEntries) {
        copy_entries(slot, step->type, slots[number], step->arguments + 1);
      } else if (step->opcode == Opcode::kLookUp) {
        step->meaning(slot, slots[number], slots[step->arguments[1]], nullptr,
                      kVectorBytes / lane_bytes(step->type), step->uniforms);
      } else {
        // A conversion reads or writes two vectors.
        Vec result[2];
        Vec operands[3][2];
        for (size_t i = 0; i < 3 && (step->uniforms >> i & 1); ++i) {
          memcpy(operands[i], slots[step->arguments[i]], sizeof operands[i]);
          if (i > 0 || !takes_table(*step)) operands[i][1] = operands[i][0];
        }
        const auto bytes = [](Vec* vectors) { return reinterpret_cast<uint8_t*>(vectors); };
        step->meaning(bytes(result), bytes(operands[0]), bytes(operands[1]), bytes(operands[2]), kLanes<4>,
                      step->uniforms >> kFillShift << kFillShift);
        store(slot, result[0]);
      }
    }
  }

  // The items must lie in one row of the box. Gives what an Entry does.
  size_t run(List<Step> steps, size_t first, size_t count) {
    const size_t lanes = divide_up(count, kLanes<4>) * kLanes<4>;
    size_t turns[kMaxRegions];
    size_t counted[1 + kMaxCounters];  // By a step's `counter`, the turns that are done.
    if (plan.axes > 0) nest.move_to(extras.origin + first);
    for (size_t next = 0; next < steps.count; ++next) {
      const Step& step = steps.first[next];
      const auto operand = [&](size_t i) { return slots[step.arguments[i]]; };
      switch (step.opcode) {
        using enum Opcode;
        case kLoad:
        case kLoadBits: load_input(step, first, count, lanes); break;
        case kLoadAccess:
          load_items(step, address_of(step.arguments, counted + 1),
                     plan.accesses.first[step.arguments[0]].item_bytes, count);
          break;
        case kStoreAccess:
          step.meaning(address_of(step.arguments + 2, counted + 1), operand(0), operand(1), nullptr, count,
                       step.uniforms);
          break;
        case kStoreAt:
          step.meaning(operand(3), operand(0), operand(1), operand(2), count, step.uniforms);
          break;
        case kCoordinate: load_coordinate(step, lanes); break;
        case kStore:
        case kStoreBits: store_output(step, first, count); break;
        case kAbsorb:
        case kAbsorbIf: absorb(step, count); break;
        case kLoop: turns[step.depth] = counted[step.counter] = 0; break;
        case kCount:
          if (++turns[step.depth] > plan.max_turns) return kTooManyTurns;
          break;
        case kFail:
          if (any(operand(0), step.type, count)) return kFirstFault + step.arguments[1];
          break;
        case kAgain:
          if (!spend(*budget, step.cost * divide_up(lanes, 16))) return kTooManyTurns;
          if (step.counter != 0 && ++counted[step.counter] == nest.turns_of(step.counter - 1)) break;
          next = any(operand(0), step.type, count) ? step.partner : next;
          break;
        case kWhen: next = any(operand(0), step.type, count) ? next : step.partner; break;
        case kEnd: break;
        default:
          step.meaning(step.opcode == kSet ? operand(0) : slots[step.result], operand(0), operand(1),
                       operand(2), lanes, step.uniforms);
      }
    }
    return 0;
  }

  static bool takes_table(const Step& step) {
    return step.opcode >= Opcode::kRead && step.opcode <= Opcode::kReadFar;
  }

  void write_table(uint8_t* slot, size_t number) const {
    TableValue table{};
    if (number >= plan.tables) {
      table.data = plan.table_bytes + (number - plan.tables) * kOwnTableBytes;
      table.byte_length = kOwnTableBytes;
    } else {
      const Whole whole = extras.table(number);
      table.data = table.home = whole.data;
      table.byte_length = whole.byte_length;
    }
    if (table.byte_length < sizeof table.padded) {
      for (size_t i = 0; i < table.byte_length; ++i) table.padded[i] = table.data[i];
      table.data = slot + offsetof(TableValue, padded);
    }
    table.reach = lesser(table.byte_length, kMaxReach);
    for (size_t i = 0; i < 4; ++i) table.lengths[i] = table.reach >> i;
    table.last_word = greater(table.reach, 4) - 4;
    write(slot, table);
  }

  // The lanes after the last item do not count, so no loop runs for their sake.
  static bool any(const uint8_t* mask, LaneType type, size_t count) {
    uint8_t seen = 0;
    for (size_t item = 0; item < count; ++item) seen |= mask[item * lane_bytes(type)];
    return seen != 0;
  }

  void load_coordinate(const Step& step, size_t lanes) const {
    uint8_t* slot = slots[step.result];
    const int64_t start = nest.coordinate(step.arguments[0]);
    const size_t slope = step.arguments[0] + 1 == plan.axes ? 1 : 0;
    if (is_short(step.type)) {
      const size_t bytes = lane_bytes(step.type);
      const uint32_t period = step.arguments[1] != 0 ? step.arguments[1] : 1 << 16;
      for (uint32_t i = 0, phase = uint64_t(start) % period; i < lanes; ++i) {
        bytes == 1 ? write(slot + i, uint8_t(phase)) : write(slot + 2 * i, uint16_t(phase));
        phase = phase + slope == period ? 0 : phase + slope;
      }
    } else if (step.type == LaneType::kF64) {
      for (size_t i = 0; i < lanes; ++i) write(slot + 8 * i, double(start + int64_t(slope * i)));
    } else {
      for (size_t i = 0; i < lanes; i += kLanes<4>)
        store(slot + 4 * i, add<4>(slope == 0 ? Vec{} : lane_numbers<4>(), splat<4>(start + slope * i)));
    }
  }

  // `numbers` are an access and an offset, and `turns` has the turn that each counter is in.
  uint8_t* address_of(const uint32_t* numbers, const size_t* turns) const {
    uint8_t* address = panels.address_of(numbers[0]) + numbers[1] * panels.scale_of(numbers[0]);
    for (size_t counter = 0; counter < plan.counters; ++counter) {
      if (plan.accesses.first[numbers[0]].counters >> counter & 1)
        address += panels.step_of(numbers[0], counter) * int64_t(turns[counter]);
    }
    return address;
  }

  void load_input(const Step& step, size_t first, size_t count, size_t lanes) const {
    uint8_t* slot = slots[step.result] = memory_of(step.result);
    const Column column = columns.inputs[step.arguments[0]];
    const size_t bit = column.first_bit + first;
    if (step.opcode == Opcode::kLoadBits) return load_bits(slot, column.data + bit / 8, bit % 8, count);
    const auto element = static_cast<ElementType>(step.arguments[2]);
    uint8_t* items = column.data + first * column.item_bytes + step.arguments[1];
    // An ending reads no further than the last item.
    const bool is_as_lanes = column.item_bytes >= 4 && column.item_bytes == width_of(element);
    if (is_as_lanes && (count == lanes || plan.is_direct)) return void(slots[step.result] = items);
    // Each field asks for its share of the next tile, so that memory stays busy throughout this one.
    const uint8_t* share = items - step.arguments[1] + (column.item_bytes + step.arguments[1]) * count;
    for (size_t at = 0; at < count * width_of(element); at += kCacheLineBytes) prefetch(share + at);
    load_items(step, items, column.item_bytes, count);
  }

  void load_items(const Step& step, const uint8_t* from, size_t item_bytes, size_t count) const {
    const auto element = static_cast<ElementType>(step.arguments[2]);
    is_short(step.type)
        ? load_short_elements(slots[step.result], lane_bytes(step.type), from, item_bytes, element, count)
        : load_elements(slots[step.result], from, item_bytes, element, count);
  }

  void store_output(const Step& step, size_t first, size_t count) const {
    const Column column = columns[step.arguments[1]];
    const size_t bit = column.first_bit + first;
    const uint8_t* lanes = slots[step.arguments[0]];
    if (step.opcode == Opcode::kStoreBits)
      return (is_short(step.type) ? store_bits<1> : store_bits<4>)(column.data + bit / 8, bit % 8, lanes,
                                                                   count);
    (is_short(step.type) ? store_short_elements : store_elements)(
        column.data + first * column.item_bytes + step.arguments[2], column.item_bytes,
        width_of(static_cast<ElementType>(step.arguments[3])), lanes, count);
  }

  void absorb(const Step& step, size_t count) {
    const bool has_counts = step.opcode == Opcode::kAbsorbIf;
    const uint32_t* numbers = step.arguments + 1 + has_counts;
    Cursor at = cursor;
    at.position += numbers[2];
    at.is_fresh = at.is_fresh && numbers[2] == 0;
    const Values values{slots[step.arguments[0]], has_counts ? slots[step.arguments[1]] : nullptr, count};
    absorb_for(static_cast<Ending>(numbers[1]), element_of(step.type), has_counts)(
        reduction.ring(numbers[0]), values, at,
        reduction.is_one_long_column && numbers[0] == 0 ? &best : nullptr);
  }
};

}  // namespace
}  // namespace lanewise
