// Where a lap's addresses are in general registers, and how the ports' pointers move.
#pragma once

#include "program/ports.h"
#include "x86/assembler.h"
#include "x86/lap.h"

namespace lanewise::x86 {

class Addressing {
 public:
  Addressing(Assembler& out, const Lap& lap, const Ports& ports) : out_(out), lap_(lap), ports_(ports) {}

  // How many items this lap lies beyond the pointers. The function that holds sums has several laps in a row.
  size_t first_item = 0;

  // Good until the next one is asked for.
  Place place_of(const Address& address);

  // By port, how far this lap's items lie beyond the pointer.
  std::vector<size_t> displacements() const;

  void load_pointers();
  void advance(size_t items, bool moves_rings);
  void advance_to_next_row();

  // A counter's loop moves its accesses after each turn, and puts them back after the last.
  void save_pointers(size_t counter);
  void step_pointers(size_t counter);
  void restore_pointers(size_t counter);

  // Asks for each cache line that starts within some bytes, a page further on. That never faults.
  void look_far_ahead(Address from, size_t bytes);
  void look_far_ahead_in_inputs(size_t items, size_t outputs);

 private:
  Place field_of(size_t port, size_t offset) const;
  Place turning_of(size_t port, size_t counter, size_t offset) const;
  Place pointer_of(size_t port) const;
  size_t displacement_of(size_t port) const;
  void copy(Place to, Place from);
  void add(size_t port, Place step);

  Assembler& out_;
  const Lap& lap_;
  const Ports& ports_;
};

}  // namespace lanewise::x86
