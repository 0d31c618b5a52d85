// Gives a lap's values their registers, in one pass, and writes the moves that this takes.
#pragma once

#include "x86/addressing.h"
#include "x86/lifetimes.h"

namespace lanewise::x86 {

constexpr size_t kMaskRegisters = 7;
// What one instruction may have to load, beside the values that are live.
constexpr size_t kSpareRegisters = 2;

inline size_t vector_registers(const Lap& lap) { return lap.has_masks() ? 32 : 16; }

// The vector registers count from 0, and the mask registers from kFirstMask.
constexpr int kFirstMask = 32;
constexpr int kNoRegister = -1;

constexpr Place place_of_register(int reg) {
  return reg >= kFirstMask ? Place{Place::kMask, uint8_t(reg - kFirstMask)}
                           : Place{Place::kVector, uint8_t(reg)};
}

class Allocator {
 public:
  struct State {
    int reg = kNoRegister;
    std::optional<Address> home;
    bool is_stored = false;
    bool is_pinned = false;
  };

  Allocator(Assembler& out, Addressing& addressing, const Lap& lap, const Lifetimes& lifetimes);

  size_t now = 0;             // The op that is being written.
  std::vector<State> states;  // By value.
  size_t frame_bytes;         // With the spills.

  // Takes a register away from all values, if the lap can spare one. Else gives kNoRegister.
  int set_aside();
  // The registers that no lap needs keep the invariants that are used most.
  void pin_invariants();

  Place home_of(Id value);
  Place where(Id value);
  Place in_register(Id value);
  // Evicts a value if it must. The register is not held yet.
  int take_register(Id value);
  bool has_free_vector() const { return holders_[best_register(false)] == kNoValue; }
  void hold(Id value, int reg);
  void release(int reg);
  void release_all();
  void evict_all();
  // Copies a value like `model`. At most one of the places is in memory.
  void move(Id model, Place to, Place from);

  bool is_dead(Id value) const { return is_dead_after(value, now); }
  bool is_dead_after(Id value, size_t op) const;
  void drop_if_dead(Id value);
  void drop_all_dead();

  // What the loop that starts now does not use could else be stored and loaded again in each turn.
  void evict_bystanders();
  // A region's end may be reached by a jump, so the registers there must be those of its start.
  void enter_region(size_t label);
  size_t leave_region();
  bool is_in_region() const { return !regions_.empty(); }

 private:
  using Holders = std::array<Id, kFirstMask + 8>;

  struct Region {
    Holders holders;
    std::array<bool, Holders{}.size()> are_stored;
    size_t label;
  };

  bool can_spare(size_t vectors) const;
  int best_register(bool is_mask) const;
  void load(Id value, int reg);
  void evict(int reg);

  Assembler& out_;
  Addressing& addressing_;
  const Lap& lap_;
  const Lifetimes& lifetimes_;
  Holders holders_;
  std::vector<size_t> free_slots_;
  std::vector<Region> regions_;
  size_t usable_vectors_;
};

}  // namespace lanewise::x86
