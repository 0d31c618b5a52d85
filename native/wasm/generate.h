// A program as a small WebAssembly module.
#pragma once

#include "program/ports.h"

namespace lanewise::wasm {

struct Generated {
  std::vector<uint8_t> module;  // Empty if the interpreter has all the work.
  size_t lap_items = 0;
  size_t frame_bytes = 0;
};

Generated generate(const Program& program, const Steps& steps, const Ports& ports);

}  // namespace lanewise::wasm
