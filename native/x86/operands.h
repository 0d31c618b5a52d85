// A program's values as registers of a lap, with the loads and stores that this takes.
//
// A value of 64-bit lanes has a register for each half of a vector's 32-bit lanes. One of 32-bit lanes has
// full registers, or half ones that match those, or both: each form is made when an instruction first asks
// for it. Short lanes have one form, which `Lap::lanes_of` gives.
#pragma once

#include <tuple>

#include "program/ports.h"
#include "x86/shuffles.h"

namespace lanewise::x86 {

// The instruction that loads narrow elements into wider lanes.
Encoding extension_of(ElementType element, size_t lane = 4);

class Operands {
 public:
  Operands(Lap& lap, const Program& program, const Steps& steps, const Ports& ports);

  // With `lanes` items in each register.
  Parts get(size_t node, size_t lanes);
  // The narrow elements of a load that has whole items, in any lanes that hold them.
  Parts load_as(size_t node, LaneType type, size_t lanes);
  void set(size_t node, size_t lanes, Parts parts);

  // Where a value's lanes lie side by side, as a call takes and leaves them.
  Address address_of(size_t node);
  void set_address(size_t node, Address address) { addresses_[node] = address; }

  // A store may change what an input reads, so its lanes go into registers of their own at once.
  void load_now(size_t node);

  // Keeps a shared number in the frame, for all laps.
  void make_invariant(size_t node);

  // For a ReadRun's offsets: a register whose first lane is the first, and one that has a bit set unless the
  // others count on from that. A coordinate needs none.
  std::pair<Id, Id> first_and_doubt(size_t node, size_t lanes);

  // What several reads of a table by the neighbours of one index have in common. `make` gives it the first
  // time.
  Parts shared_by_reads(size_t table, size_t index, size_t lanes, size_t part, auto make) {
    const Key key{index, lanes, 2 + table, part};
    return known_.contains(key) ? known_[key] : remember(key, make());
  }

  // Full vectors, even of a mask.
  Parts as_lanes(size_t node);
  // The registers that a value has already, with 32-bit lanes for half of a vector's items. May be empty.
  Parts halves_of(size_t node) const;
  void store(Address to, Id value, size_t bytes, bool may_stream = false);

  // What is made within a region may not exist after it.
  void enter_region() { marks_.push_back(made_.size()); }
  void leave_region();

 private:
  // A node, or a place in a port, counted on from the last node. Then the lanes, or for a column the sizes of
  // its registers and elements, and which of those these are: the step and the phase.
  using Key = std::tuple<size_t, size_t, size_t, size_t>;

  Parts remember(const Key& key, Parts parts);
  Parts make(size_t node, size_t lanes);
  Parts load(size_t node, size_t lanes);
  Address items_of(size_t input) const;
  Id first_coordinate(size_t node);
  Parts count_items(size_t node, size_t lanes);
  Id broadcast(Address from, ElementType element, size_t lane, size_t lanes);
  Parts load_bits(Address from, size_t lanes);
  Parts load_field(Address items, size_t element_bytes, size_t step, size_t phase, size_t length);
  Parts load_short_field(Address items, LaneType type, size_t step, size_t phase);
  Parts in_memory(Address from, size_t count, size_t bytes);

  Lap& lap_;
  const Program& program_;
  const Steps& steps_;
  const Ports& ports_;
  std::vector<std::optional<Address>> addresses_;
  std::map<size_t, Id> invariants_;
  std::map<Key, Parts> known_;
  std::vector<Key> made_;
  std::vector<size_t> marks_;
};

}  // namespace lanewise::x86
