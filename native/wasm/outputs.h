// The stores that end a group of items, and its additions to rings.
#pragma once

#include "wasm/places.h"

namespace lanewise::wasm {

class Outputs {
 public:
  Outputs(Encoder& out, const Program& program, const Ports& ports, Places& places);

  void store();

 private:
  void store_long(size_t port, const std::vector<size_t>& fields);
  void store_short(size_t port, const std::vector<size_t>& fields);
  void store_narrowed(Address to, size_t node, size_t width);
  void store_bits(size_t port, size_t node);

  Encoder& out_;
  const Program& program_;
  const Ports& ports_;
  Places& places_;
  std::vector<Local> even_bits_;  // By port: those that wait for the next quad to fill a byte.
};

}  // namespace lanewise::wasm
