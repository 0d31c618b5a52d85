// Turns an instruction into a step. It trusts nothing: any step that it gives stays within its places.
#pragma once

#include "formula/endings.h"
#include "formula/operations.h"
#include "formula/program.h"
#include "formula/stores.h"
#include "formula/tables.h"

namespace lanewise {
namespace {

struct Linker {
  const Place* places;
  size_t outputs;
  size_t columns;  // Outputs included.
  const Program& program;
  Reduction& reduction;
  const Place* held;  // Of an accumulator that is not passed, and so is an operand like any other.

  // Leaves the stage null if the instruction is malformed. A prologue may touch no column.
  template <size_t L>
  void link(const Instruction& instruction, bool is_prologue, Step& step) const {
    const size_t keep = instruction.keep;
    step.offset = 0;
    step.keep = is_slot(keep) ? places + keep : nullptr;
    step.stage = keep == 0 || step.keep ? link_operation<L>(instruction, is_prologue, step) : nullptr;
  }

  // Where a step can write its result to a column as it would to a slot, a plain store needs no step of its
  // own.
  template <size_t L>
  static bool absorbs(Step& step, const Step& next) {
    if (step.keep || next.stage != kStore<L, L>) return false;
    step.keep = next.operands[0];
    return true;
  }

 private:
  bool is_slot(size_t place) const { return place >= columns && place < columns + program.slots; }

  template <size_t L>
  Stage link_operation(const Instruction& instruction, bool is_prologue, Step& step) const {
    const auto& [operation_number, type_number, operands, keep] = instruction;
    if (operation_number > UINT8_MAX || type_number > static_cast<size_t>(ElementType::kUint8clamped))
      return nullptr;
    const auto operation = static_cast<Operation>(operation_number);
    const auto type = static_cast<ElementType>(type_number);
    if (operation >= Operation::kSum && operation <= Operation::kFirstGreatest)
      return is_prologue ? nullptr
                         : link_ending(ending_for<L>(operation, type, reduction.is_one_long_column),
                                       operands[0], operands[1], step);
    if (operation == Operation::kLookUp || operation == Operation::kLine) {
      if (operands[1] >= program.tables) return nullptr;
      step.table = program.table(operands[1]);
      return link_lanes(operation == Operation::kLine ? kLineForm<L> : kLookUpForm<L>, operands, is_prologue,
                        step);
    }
    if (operation == Operation::kFetch || operation > Operation::kStoreBits)
      return link_lanes(form_for<L>(operation, type), operands, is_prologue, step);

    const size_t place = operands[0];
    if (!is_slot(place) && (place >= columns || is_prologue)) return nullptr;
    step.operands[0] = places + place;
    if (is_slot(place)) return operation == Operation::kSpread ? kSpread : nullptr;
    return place >= outputs ? link_load<L>(operation, type, operands[1], step)
                            : link_store<L>(operation, width_of(type), operands[1], step);
  }

  Stage link_ending(const Ending& ending, size_t ring, size_t mask, Step& step) const {
    if (!ending.stage || ring + ending.rings > reduction.ring_count || !is_slot(mask)) return nullptr;
    reduction.endings[ring] = ending;
    step.operands[0] = reduction.rings + ring;
    step.operands[1] = places + mask;
    step.offset = mask < columns + program.uniforms && read<int64_t>(places[mask].at) == -1 ? kAllCount : 0;
    return ending.stage;
  }

  Stage link_lanes(const Form& form, const uint32_t (&operands)[3], bool is_prologue, Step& step) const {
    size_t plain = 0;
    size_t best = 0;
    for (size_t i = 0; i < form.arity; ++i) {
      const size_t place = operands[i];
      if (place != kHeld) {
        if (place < outputs || place >= columns + program.slots) return nullptr;
        if (place < columns && (is_prologue || places[place].item_bytes != form.operand_bytes))
          return nullptr;
      }
      step.operands[i] = place == kHeld ? held : places + place;
      const Access access = place == kHeld && kPassesVectors ? Access::kHeld : Access::kMemory;
      const bool is_uniform = place >= columns && place < columns + program.uniforms;
      plain += kPowersOfThree[i] * static_cast<size_t>(access);
      best +=
          kPowersOfThree[i] * static_cast<size_t>(is_uniform && place != kHeld ? Access::kUniform : access);
    }
    if (!form.stages) return nullptr;
    return form.stages[best] ? form.stages[best] : form.stages[plain];
  }

  template <size_t L>
  Stage link_load(Operation operation, ElementType type, size_t second, Step& step) const {
    const size_t item_bytes = step.operands[0]->item_bytes;
    switch (operation) {
      case Operation::kLoad: return load_stage<L>(type, item_bytes);
      case Operation::kLoadField:
        step.offset = second;
        return (width_of(type) == 8 ? load_field_stage<L, 8> : load_field_stage<L, 4>)(item_bytes, second);
      case Operation::kLoadPair:
        if (!is_slot(second)) return nullptr;
        step.operands[1] = places + second;
        return (width_of(type) == 8 ? load_pair_stage<L, 8> : load_pair_stage<L, 4>)(item_bytes);
      case Operation::kLoadBits: return item_bytes == 0 ? kLoadBits<L> : nullptr;
      default: return nullptr;
    }
  }

  template <size_t L>
  Stage link_store(Operation operation, size_t bytes, size_t second, Step& step) const {
    const size_t item_bytes = step.operands[0]->item_bytes;
    switch (operation) {
      case Operation::kStore: return store_stage<L>(bytes, item_bytes);
      case Operation::kStoreField:
        step.offset = second;
        return store_field_stage<L>(bytes, item_bytes, second);
      case Operation::kStoreInterleaved:
        if (!is_slot(second)) return nullptr;
        step.operands[1] = places + second;
        return (bytes == 8 ? store_interleaved_stage<L, 8>
                           : store_interleaved_stage<L, 4>)(item_bytes, columns + program.slots - second);
      case Operation::kStoreBits: return item_bytes == 0 ? kStoreBits<L> : nullptr;
      default: return nullptr;
    }
  }
};

}  // namespace
}  // namespace lanewise
