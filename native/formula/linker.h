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

  // Its stage is null if the instruction is malformed. A prologue may touch no column.
  template <size_t L>
  Step link(Instruction instruction, bool is_prologue) const {
    Step step = link_operation<L>(instruction, is_prologue);
    if (instruction.keep == 0) return step;
    if (instruction.keep < columns || instruction.keep >= columns + program.slots) return {};
    step.keep = places[instruction.keep].at;
    return step;
  }

 private:
  template <size_t L>
  Step link_operation(const Instruction& instruction, bool is_prologue) const {
    const auto& [operation_number, type_number, operands, keep] = instruction;
    if (operation_number > UINT8_MAX || type_number > static_cast<size_t>(ElementType::kUint8clamped))
      return {};
    const auto operation = static_cast<Operation>(operation_number);
    const auto type = static_cast<ElementType>(type_number);
    if (operation >= Operation::kSum && operation <= Operation::kFirstGreatest)
      return is_prologue ? Step{}
                         : link_ending(ending_for<L>(operation, type, reduction.is_one_long_column),
                                       operands[0], operands[1]);
    if (operation == Operation::kLookUp) {
      if (operands[1] >= program.tables) return {};
      Step step = link_lanes(kLookUpForm<L>, operands, is_prologue);
      step.table = program.table(operands[1]);
      return step;
    }
    if (operation == Operation::kFetch || operation > Operation::kStoreBits)
      return link_lanes(form_for<L>(operation, type), operands, is_prologue);

    const size_t place = operands[0];
    if (place >= columns + program.slots || (place < columns && is_prologue)) return {};
    Step step{nullptr, {places + place}};
    const size_t bytes = width_of(type);
    if (place >= columns) {
      if (operation == Operation::kSpread) step.stage = kSpread;
    } else if (place >= outputs) {
      step.stage = link_load<L>(operation, type, operands[1], step);
    } else {
      step.stage = link_store<L>(operation, bytes, operands[1], step);
    }
    return step;
  }

  Step link_ending(const Ending& ending, size_t ring, size_t mask) const {
    if (!ending.stage || ring + ending.rings > reduction.ring_count || mask < columns ||
        mask >= columns + program.slots)
      return {};
    reduction.endings[ring] = ending;
    const bool all_count = mask < columns + program.uniforms && read<int64_t>(places[mask].at) == -1;
    return {ending.stage, {reduction.rings + ring, places + mask}, all_count ? kAllCount : 0};
  }

  Step link_lanes(const Form& form, const uint32_t (&operands)[3], bool is_prologue) const {
    Step step{};
    size_t plain = 0;
    size_t best = 0;
    for (size_t i = 0; i < form.arity; ++i) {
      const size_t place = operands[i];
      if (place != kHeld) {
        if (place < outputs || place >= columns + program.slots) return {};
        if (place < columns && (is_prologue || places[place].item_bytes != form.operand_bytes)) return {};
        step.operands[i] = places + place;
      }
      const Access access = place == kHeld ? Access::kHeld : Access::kMemory;
      const bool is_uniform = place >= columns && place < columns + program.uniforms;
      plain += kPowersOfThree[i] * static_cast<size_t>(access);
      best +=
          kPowersOfThree[i] * static_cast<size_t>(is_uniform && place != kHeld ? Access::kUniform : access);
    }
    if (form.stages) step.stage = form.stages[best] ? form.stages[best] : form.stages[plain];
    return step;
  }

  template <size_t L>
  static Stage link_load(Operation operation, ElementType type, size_t offset, Step& step) {
    const size_t item_bytes = step.operands[0]->item_bytes;
    switch (operation) {
      case Operation::kLoad: return load_stage<L>(type, item_bytes);
      case Operation::kLoadField:
        step.offset = offset;
        return (width_of(type) == 8 ? load_field_stage<L, 8> : load_field_stage<L, 4>)(item_bytes, offset);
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
        if (second < columns || second >= columns + program.slots) return nullptr;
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
