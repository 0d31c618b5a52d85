#include "x86/addressing.h"

#include "contract/table.h"
#include "x86/general.h"

namespace lanewise::x86 {

Place Addressing::field_of(size_t port, size_t offset) const {
  return memory(kFrame, ports_.pointers_of(port) + offset);
}

Place Addressing::turning_of(size_t port, size_t counter, size_t offset) const {
  return memory(kFrame, ports_.turning_of(port, counter) + offset);
}

Place Addressing::pointer_of(size_t port) const {
  const size_t kept = lap_.calls.empty() ? std::size(kPointers) : kPointersKeptByCalls;
  const size_t rank = ports_.ranks[port];
  return rank < kept ? general(kPointers[rank]) : field_of(port, offsetof(Pointers, next));
}

// An address in a ring includes the displacement already.
size_t Addressing::displacement_of(size_t port) const {
  return ports_.ports[port].kind == Port::kRing ? 0 : ports_.bytes_of(port, first_item);
}

std::vector<size_t> Addressing::displacements() const {
  std::vector<size_t> all(ports_.ports.size());
  for (size_t port = 0; port < all.size(); ++port) all[port] = displacement_of(port);
  return all;
}

Place Addressing::place_of(const Address& address) {
  if (address.base == Address::kRun) return memory(kRun, address.offset);
  if (address.base != Address::kPort)
    return memory(address.base == Address::kFrame ? kFrame : kConstants, address.offset);
  const Place pointer = pointer_of(address.port);
  const size_t offset = address.offset + displacement_of(address.port);
  if (pointer.kind == Place::kGeneral) return memory(static_cast<Gpr>(pointer.number), offset);
  out_.legacy(kMove, general(kRax), pointer);
  return memory(kRax, offset);
}

void Addressing::copy(Place to, Place from) {
  if (to.kind == Place::kGeneral) return out_.legacy(kMove, to, from);
  if (from.kind == Place::kMemory) out_.legacy(kMove, general(kRax), from);
  out_.legacy(kStore, to, from.kind == Place::kMemory ? general(kRax) : from);
}

void Addressing::add(size_t port, Place step) {
  const Place pointer = pointer_of(port);
  if (pointer.kind == Place::kGeneral) return out_.legacy(kAddFrom, pointer, step);
  out_.legacy(kMove, general(kRax), step);
  out_.legacy(kAddTo, pointer, general(kRax));
}

void Addressing::load_pointers() {
  for (size_t port = 0; port < ports_.ports.size(); ++port) {
    if (pointer_of(port).kind == Place::kGeneral)
      copy(pointer_of(port), field_of(port, offsetof(Pointers, next)));
  }
}

void Addressing::advance(size_t items, bool moves_rings) {
  for (size_t port = 0; port < ports_.ports.size(); ++port) {
    const bool is_ring = ports_.ports[port].kind == Port::kRing;
    const Place pointer = pointer_of(port);
    if (ports_.bytes_of(port, items) == 0 || (is_ring && !moves_rings)) continue;
    out_.legacy(kAdd, pointer, {}, ports_.bytes_of(port, items));
    if (!is_ring) continue;
    const Place next = pointer.kind == Place::kGeneral ? pointer : general(kRax);
    if (pointer.kind == Place::kMemory) copy(next, pointer);
    out_.legacy(kCompare, next, field_of(port, offsetof(Pointers, end)));
    out_.legacy(kMoveIfEqual, next, field_of(port, offsetof(Pointers, start)));
    if (pointer.kind == Place::kMemory) copy(pointer, next);
  }
}

void Addressing::advance_to_next_row() {
  for (size_t port = 0; port < ports_.ports.size(); ++port)
    add(port, field_of(port, offsetof(Pointers, row_step)));
}

void Addressing::save_pointers(size_t counter) {
  for (const size_t port : ports_.moved_by[counter])
    copy(turning_of(port, counter, offsetof(Pointers::Turning, start)), pointer_of(port));
}

void Addressing::step_pointers(size_t counter) {
  for (const size_t port : ports_.moved_by[counter])
    add(port, turning_of(port, counter, offsetof(Pointers::Turning, step)));
}

void Addressing::restore_pointers(size_t counter) {
  for (const size_t port : ports_.moved_by[counter])
    copy(pointer_of(port), turning_of(port, counter, offsetof(Pointers::Turning, start)));
}

void Addressing::look_far_ahead(Address from, size_t bytes) {
  for (size_t at = 0; at < bytes; at += kCacheLineBytes)
    out_.legacy(kPrefetch, place_of(from.plus(at + kFarAhead)));
}

void Addressing::look_far_ahead_in_inputs(size_t items, size_t outputs) {
  for (size_t i = 0; i < ports_.ports.size(); ++i) {
    const Port& port = ports_.ports[i];
    if (port.kind == Port::kAccess || (port.kind == Port::kColumn && port.number >= outputs))
      look_far_ahead({Address::kPort, 0, i}, ports_.bytes_of(i, items));
  }
}

}  // namespace lanewise::x86
