// Where a program's values are while the code works on one quad, which is four items. A value of 64-bit
// lanes has two halves.
#pragma once

#include <optional>

#include "program/ports.h"
#include "wasm/encoder.h"

namespace lanewise::wasm {

constexpr size_t kQuadItems = 4;

constexpr size_t halves_of(LaneType type) { return lane_bytes(type) / 4; }

// A local, or else memory.
struct Vector {
  Local local = {};
  std::optional<Address> address = {};
};

// A 32-bit lane of a vector.
struct Pick {
  Vector vector;
  size_t number;  // Tells the vectors of some picks apart.
  size_t lane;
};

class Places {
 public:
  Places(Encoder& out, const Program& program, const Steps& steps, const Ports& ports);

  // What a stage moves along its items: a pointer into each port, and one each for the buffers of 32-bit and
  // of 64-bit lanes.
  std::vector<Local> cursors;
  std::array<Local, 2> buffer_cursors;
  // By node, its lanes for a whole lap in the frame, if it passes from one stage to another.
  std::vector<std::optional<size_t>> buffers;
  size_t quad = 0;  // Counts from the cursors.
  Local scratch;

  Address uniform_slot(size_t node) const {
    return {Encoder::kFrame, steps_.of(node).result * kUniformBytes};
  }
  void load_uniform(size_t node);

  Vector of(size_t node, size_t half = 0);
  Encoder& push(const Vector& vector);

  // `push_value()` leaves the vector on the stack.
  void write(const Vector& to, auto push_value) {
    if (to.address) out_.get(to.address->base);
    push_value();
    to.address ? out_.access(Simd::kStore, to.address->offset) : out_.set(to.local);
  }

  void push_narrow(Address from, ElementType element);
  // The lanes that start at `offset` of each item.
  void push_field(Address items, size_t item_bytes, size_t offset, size_t halves, size_t half);
  // Of the vector on the stack.
  void convert_float16();

  void load_input(size_t node);
  void store_outputs();

 private:
  Local local_of(size_t node, size_t half);
  Address items_in(size_t port) const;
  Address items_of(size_t input) const;
  void push_splat(Address from, ElementType element);
  bool is_lanes_in_port(size_t node) const;
  void push_picks(auto pick_of);
  void store_narrow(Address to, size_t node, size_t width);
  void store_bits(size_t port, size_t node);

  Encoder& out_;
  const Program& program_;
  const Steps& steps_;
  const Ports& ports_;
  std::vector<std::optional<Local>> locals_;  // Two for each of the interpreter's slots.
  std::vector<Local> even_bits_;              // By port: those that wait for the next quad to fill a byte.
};

}  // namespace lanewise::wasm
