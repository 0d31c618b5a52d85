// Reads of a table for one quad: loads where the indices allow that, and else one lane after another.
#pragma once

#include "wasm/places.h"

namespace lanewise::wasm {

class Reader {
 public:
  Reader(Encoder& out, const Program& program, Places& places);

  // Leaves that half of a Read or a ReadRun on the stack.
  void push(const Node& node, size_t half);

 private:
  Encoder& push_operand(size_t i);
  Encoder& push_offsets();
  Encoder& push_fill();
  Address field(size_t offset) const;
  Address length() const;
  void push_address();
  void extend();
  void push_run(size_t half);
  void push_gathered(size_t half);

  Encoder& out_;
  const Program& program_;
  Places& places_;
  Local first_;  // An index, and then its address.
  Local indices_;
  Local inside_;
  const Node* node_ = nullptr;
  ElementType element_ = {};
  size_t width_ = 0;
  size_t stride_ = 0;  // Zero for a Read.
  size_t shift_ = 0;   // Of a ReadRepeated.
};

}  // namespace lanewise::wasm
