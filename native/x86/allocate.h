// Gives a lap's values their registers, in one pass, and writes its instructions as it goes.
#pragma once

#include "x86/assembler.h"
#include "x86/lifetimes.h"

namespace lanewise::x86 {

constexpr size_t kMaskRegisters = 7;
// What one instruction may have to load, beside the values that are live.
constexpr size_t kSpareRegisters = 2;

inline size_t vector_registers(const Lap& lap) { return lap.has_masks() ? 32 : 16; }

struct Function {
  const Lap& lap;
  const Lifetimes& lifetimes;
  const std::vector<Port>& ports;
  size_t outputs;   // The columns that count before the inputs.
  size_t pointers;  // Where the frame has those of the ports.
  size_t max_turns;
  bool streams;
  bool holds_sums;  // As `Code::summing_entry` does.
};

// Writes an `Entry`, and returns the bytes that its frame needs.
size_t write_function(Assembler& assembler, const Function& function);

}  // namespace lanewise::x86
