// A program as a small WebAssembly module.
#pragma once

#include "program/ports.h"

namespace lanewise::wasm {

struct Generated {
  std::vector<uint8_t> module;  // Empty if the interpreter has all the work.
  size_t lap_items = 0;
  size_t row_lap_items = 0;  // Of both codes of rows, or 0 if there are none.
  size_t frame_bytes = 0;
};

// The module has one function for all of a Plan's codes. It tells them apart by their `constants`, which it
// has no other use for.
enum class Variant : uint8_t { kCode, kRowCode, kRowEndCode };

// `row_ports` may be null.
Generated generate(const Program& program, const Steps& steps, const Ports& ports, const Ports* row_ports);

}  // namespace lanewise::wasm
