// Where a program's values are while the code works on one group of items. That is as many as a vector has of
// the program's narrowest lanes: one quad of four items, or up to four quads. A quad's 64-bit lanes are two
// halves, and a vector of short lanes serves several quads.
#pragma once

#include <optional>

#include "program/ports.h"
#include "wasm/encoder.h"

namespace lanewise::wasm {

constexpr size_t kQuadItems = 4;

constexpr size_t halves_of(LaneType type) { return lane_bytes(type) == 8 ? 2 : 1; }
// Those that a vector of this type reaches into.
constexpr size_t quads_of(LaneType type) { return is_short(type) ? 4 / lane_bytes(type) : 1; }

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
  Places(Encoder& out, const Program& program, const Steps& steps, const Ports& ports, size_t narrowest_lane);

  // What a stage moves along its items: a pointer into each port, and one for the buffers of each width of
  // lanes.
  std::vector<Local> cursors;
  std::array<Local, 4> buffer_cursors;
  // By node, its lanes for a whole lap in the frame, if it passes from one stage to another.
  std::vector<std::optional<size_t>> buffers;
  size_t lap_items = 0;
  size_t group_quads;
  size_t group = 0;  // Its first quad. These two count from the cursors.
  size_t quad = 0;
  Local scratch;

  Address uniform_slot(size_t node) const {
    return {Encoder::kFrame, steps_.of(node).result * kUniformBytes};
  }
  void load_uniform(size_t node);

  // Calls `visit()` for each quad of the group with which a vector of this type starts.
  void for_each_quad(LaneType type, auto visit) {
    for (quad = group; quad < group + group_quads; quad += quads_of(type)) visit();
  }

  // The vector that has the present quad, or one of the vectors after that.
  Vector of(size_t node, size_t half = 0);
  Address items_in(size_t port) const;
  Address items_of(size_t input) const;
  Encoder& push(const Vector& vector);

  // `push_value()` leaves the vector on the stack.
  void write(const Vector& to, auto push_value) {
    if (to.address) out_.get(to.address->base);
    push_value();
    to.address ? out_.access(Simd::kStore, to.address->offset) : out_.set(to.local);
  }

  void push_narrow(Address from, ElementType element, size_t lane = 4);
  // The lanes that start at `offset` of each item.
  void push_field(Address items, size_t item_bytes, size_t offset, size_t halves, size_t half);
  // Of the vector on the stack.
  void convert_float16();

  void push_picks(std::array<Pick, 4> picks);

  void load_input(size_t node);
  // What was loaded on the way to some inputs may not serve those after this.
  void forget_fields() { fields_.clear(); }

 private:
  Local local_of(size_t node, size_t vector);
  void push_splat(Address from, ElementType element, LaneType type);
  void push_coordinate(const Node& input, size_t port);
  Local short_field(size_t node, size_t item_bytes);
  bool is_lanes_in_port(size_t node) const;

  Encoder& out_;
  const Program& program_;
  const Steps& steps_;
  const Ports& ports_;
  std::map<std::pair<size_t, size_t>, Local>
      locals_;  // By the interpreter's slot, and the vector within a group.
  std::map<std::array<size_t, 3>, std::vector<Local>> fields_;  // By port, offset and the bytes of a lane.
};

}  // namespace lanewise::wasm
