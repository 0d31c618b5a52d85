// Which loads and effects generated code does itself, and where it meets the interpreter for the others.
#pragma once

#include <array>
#include <map>

#include "program/steps.h"

namespace lanewise {

struct Ports {
  // With `adds_up_rows`, they are for a Plan's two codes of rows.
  Ports(const Program& program, const Steps& steps, bool adds_up_rows = false);

  // Whether the program can have those codes.
  bool may_add_up_rows(const Program& program) const;

  // A Code with the fields that are the same for all generators.
  Code code() const;

  // Whether generated code would have anything to do.
  bool has_work(const Program& program) const { return !outputs.empty() || program.targets > 0; }

  // Places in the frame.
  size_t pointers_of(size_t port) const { return pointers + port * sizeof(Pointers); }
  size_t turning_of(size_t port, size_t counter) const {
    return pointers_of(port) + offsetof(Pointers, turnings) + counter * sizeof(Pointers::Turning);
  }
  size_t turns_of(size_t counter) const {
    return counts + offsetof(Counts, turns) + counter * sizeof(size_t);
  }

  size_t bytes_of(size_t port, size_t items) const {
    return ports[port].is_bits ? items / 8 : items * ports[port].item_bytes;
  }

  std::vector<Port> ports;
  std::vector<Step> before;
  std::vector<Step> after;

  // By the position of an input, the port that has it: its column, or the slot that the interpreter fills.
  std::map<size_t, size_t> of_input;
  // The same for each StoreAccess.
  std::map<size_t, size_t> of_store;
  // By port, the values that go there, in the order of their fields.
  std::map<size_t, std::vector<size_t>> outputs;
  size_t counted = 0;  // The port of that kind, if there is one.
  // By counter, the ports of the accesses that it moves.
  std::array<std::vector<size_t>, kMaxCounters> moved_by;
  // By port, its place among those that want a register. The ones that loops move come first.
  std::vector<size_t> ranks;

  size_t counts;
  size_t pointers;
  size_t frame_bytes;  // Up to the generator's own part.
};

}  // namespace lanewise
