// An Entry around a lap: the calling convention, and the loops over laps and rows.
#pragma once

#include "program/ports.h"
#include "x86/assembler.h"
#include "x86/lifetimes.h"

namespace lanewise::x86 {

struct Function {
  const Program& program;
  const Ports& ports;
  const Lap& lap;
  const Lifetimes& lifetimes;
  bool streams = false;
  bool holds_sums = false;  // As `Code::summing_entry` does.
};

// Returns the bytes that its frame needs.
size_t write_function(Assembler& assembler, const Function& function);

}  // namespace lanewise::x86
