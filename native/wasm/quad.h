// A program's operations as instructions on one quad, or on the quads of one vector of short lanes.
#pragma once

#include "wasm/reads.h"

namespace lanewise::wasm {

class Quad {
 public:
  Quad(Encoder& out, const Program& program, Places& places);

  // Any other operation is a call of its meaning.
  bool has_instructions_for(const Node& node) const;
  void compute(size_t position);

 private:
  Encoder& push(size_t operand, size_t half);
  Encoder& push_half(size_t operand, size_t half);
  Encoder& splat(double value);
  std::optional<uint64_t> constant_at(size_t operand) const;

  void push_result(size_t half);
  void push_lanewise(size_t half);
  void push_choice(size_t half);
  void push_shifted(size_t half);
  void push_wrapped(size_t half);
  void push_high_product();
  void push_resized();

  Encoder& out_;
  const Program& program_;
  Places& places_;
  Reader reader_;
  Local scratch_;
  const Node* node_ = nullptr;  // The one being computed.
};

}  // namespace lanewise::wasm
