#include "x86/allocate.h"

#include <algorithm>
#include <utility>

namespace lanewise::x86 {

Allocator::Allocator(Assembler& out, Addressing& addressing, const Lap& lap, const Lifetimes& lifetimes)
    : states(lap.values.size()),
      frame_bytes(lap.frame_bytes),
      out_(out),
      addressing_(addressing),
      lap_(lap),
      lifetimes_(lifetimes),
      usable_vectors_(vector_registers(lap)) {
  for (Id value = 0; value < states.size(); ++value) {
    states[value].home = lap.values[value].home;
    states[value].is_stored = lap.values[value].home.has_value();
  }
  holders_.fill(kNoValue);
}

// Whether the lap could do with one less than so many. A call would overwrite any register.
bool Allocator::can_spare(size_t vectors) const {
  return lap_.calls.empty() && vectors > std::max<size_t>(lifetimes_.vectors, 3) + kSpareRegisters;
}

int Allocator::set_aside() { return can_spare(usable_vectors_) ? int(--usable_vectors_) : kNoRegister; }

void Allocator::pin_invariants() {
  const auto& uses = lifetimes_.uses;
  std::vector<Id> invariants;
  for (Id value = 0; value < lap_.values.size(); ++value) {
    const Value& each = lap_.values[value];
    if (each.is_invariant && !each.is_mask() && lifetimes_.next_use(value, now) != kNever)
      invariants.push_back(value);
  }
  std::ranges::stable_sort(invariants, std::greater{}, [&](Id value) { return uses[value].size(); });
  size_t free = usable_vectors_;
  for (const Id value : invariants) {
    if (!can_spare(free)) break;
    load(value, int(--free));
    states[value].is_pinned = true;
  }
}

Place Allocator::home_of(Id value) {
  auto& home = states[value].home;
  if (!home && free_slots_.empty()) free_slots_.push_back(std::exchange(frame_bytes, frame_bytes + 64));
  if (!home) {
    home = Address{Address::kFrame, free_slots_.back()};
    free_slots_.pop_back();
  }
  return addressing_.place_of(*home);
}

Place Allocator::where(Id value) {
  return states[value].reg == kNoRegister ? home_of(value) : place_of_register(states[value].reg);
}

void Allocator::move(Id model, Place to, Place from) {
  const size_t bytes = lap_.values[model].bytes;
  const bool stores = to.kind == Place::kMemory;
  if (lap_.values[model].is_mask()) return out_.vector(move_of_mask(bytes, stores), 16, to, {}, from);
  out_.vector(stores ? kStoreVector : kLoadVector, bytes, to, {}, from);
}

void Allocator::hold(Id value, int reg) {
  holders_[reg] = value;
  states[value].reg = reg;
}

void Allocator::release(int reg) {
  if (holders_[reg] != kNoValue) states[std::exchange(holders_[reg], kNoValue)].reg = kNoRegister;
}

void Allocator::load(Id value, int reg) {
  move(value, place_of_register(reg), home_of(value));
  hold(value, reg);
}

void Allocator::evict(int reg) {
  const Id value = holders_[reg];
  if (value != kNoValue && !std::exchange(states[value].is_stored, true))
    move(value, home_of(value), place_of_register(reg));
  release(reg);
}

void Allocator::release_all() {
  for (int reg = 0; reg < int(holders_.size()); ++reg) release(reg);
}

void Allocator::evict_all() {
  for (int reg = 0; reg < int(holders_.size()); ++reg) evict(reg);
}

bool Allocator::is_dead_after(Id value, size_t op) const {
  return lifetimes_.next_use(value, op) == kNever && !states[value].is_pinned;
}

void Allocator::drop_if_dead(Id value) {
  if (value == kNoValue || !is_dead(value)) return;
  State& state = states[value];
  if (state.reg != kNoRegister) release(state.reg);
  if (!state.home || lap_.values[value].home) return;
  free_slots_.push_back(state.home->offset);
  state.home.reset();
}

void Allocator::drop_all_dead() {
  for (const Id value : Holders{holders_}) drop_if_dead(value);
}

// A free register if there is one. Else that of a value which is in memory too, or is needed last.
int Allocator::best_register(bool is_mask) const {
  const auto operands = lap_.ops[now].operands();
  const int first = is_mask ? kFirstMask + 1 : 0;
  int best = kNoRegister;
  std::pair<bool, size_t> best_score;
  for (int reg = first; reg < first + int(is_mask ? kMaskRegisters : usable_vectors_); ++reg) {
    const Id value = holders_[reg];
    if (value == kNoValue) return reg;
    if (states[value].is_pinned || std::ranges::find(operands, value) != operands.end()) continue;
    const std::pair score{states[value].is_stored, lifetimes_.next_use(value, now)};
    if (best == kNoRegister || score > best_score) best = reg, best_score = score;
  }
  return best;
}

int Allocator::take_register(Id value) {
  const int reg = best_register(lap_.values[value].is_mask());
  evict(reg);
  return reg;
}

Place Allocator::in_register(Id value) {
  if (value == kNoValue) return {};
  if (states[value].reg == kNoRegister) load(value, take_register(value));
  return place_of_register(states[value].reg);
}

void Allocator::evict_bystanders() {
  const size_t end = lifetimes_.loop_ends.at(now);
  for (int reg = 0; reg < int(holders_.size()); ++reg) {
    const Id value = holders_[reg];
    if (value != kNoValue && !states[value].is_pinned && lifetimes_.next_use(value, now) > end) evict(reg);
  }
}

void Allocator::enter_region(size_t label) {
  Region& region = regions_.emplace_back(Region{holders_, {}, label});
  for (size_t reg = 0; reg < holders_.size(); ++reg)
    region.are_stored[reg] = holders_[reg] != kNoValue && states[holders_[reg]].is_stored;
}

// A value that has lost its register within the region is in memory, so loads alone bring all back. They
// leave the flags as they are.
size_t Allocator::leave_region() {
  const Region region = regions_.back();
  regions_.pop_back();
  for (int reg = 0; reg < int(holders_.size()); ++reg) {
    if (holders_[reg] != region.holders[reg]) release(reg);
  }
  for (int reg = 0; reg < int(holders_.size()); ++reg) {
    const Id value = region.holders[reg];
    if (value == kNoValue || is_dead(value)) continue;
    if (holders_[reg] != value) load(value, reg);
    states[value].is_stored = region.are_stored[reg];
  }
  return region.label;
}

}  // namespace lanewise::x86
