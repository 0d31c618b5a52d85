// Writes the instructions of a lap's ops.
#pragma once

#include "x86/allocate.h"

namespace lanewise::x86 {

class Emitter {
 public:
  Emitter(Assembler& out, Addressing& addressing, Allocator& allocator, const Lap& lap,
          const Program& program, const Ports& ports, bool streams)
      : out_(out),
        addressing_(addressing),
        allocator_(allocator),
        lap_(lap),
        program_(program),
        ports_(ports),
        streams_(streams) {}

  // Of the ops from `first` to `end`.
  void write(size_t first, size_t end);

  // Where an Add puts the items of the lap that starts so many items on. Exact sums need only one lap's
  // entries.
  Address sums_for(const Op& op, size_t first_item) const {
    return op.address.plus(op.is_exact ? 0 : ports_.bytes_of(op.address.port, first_item));
  }

  std::map<Address, int> held_sums;                // The entries of rings that are in registers.
  std::map<size_t, std::vector<size_t>> refusals;  // The jumps that end the call, by what it then returns.
  std::vector<size_t> spent;                       // The jumps of loops that have spent the budget.
  size_t missed_bytes = 0;                         // A run that is missed is loaded from the frame instead.

 private:
  static constexpr int32_t kTurnsInRegister = 256;

  Place place_of(const Address& address) { return addressing_.place_of(address); }
  Place in_register(Id value) { return allocator_.in_register(value); }
  int register_of(Id value) const { return allocator_.states[value].reg; }
  Place turns_left(const Op& op) { return place_of(lap_.turns_left.plus((op.counter - 1) * sizeof(size_t))); }

  bool is_tight(size_t loop) const;
  int register_to_assign(const Op& op) const;
  bool stays_in_memory(const Encoding& encoding, Id value) const;
  void compute(const Op& op);
  void copy(const Op& op);
  void gather(const Op& op);
  void coordinate(const Op& op);
  void locate(const Op& op);
  void assign(const Op& op);
  void store(const Op& op);
  void add(const Op& op);
  void store_few(const Op& op);
  void call(const Call& call);
  void test(const Op& op);
  void enter_loop(const Op& op);
  void end_loop(const Op& op);
  void end_tight_loop(const Op& op);
  void write(const Op& op);

  Assembler& out_;
  Addressing& addressing_;
  Allocator& allocator_;
  const Lap& lap_;
  const Program& program_;
  const Ports& ports_;
  bool streams_;
  bool is_assigned_ = false;  // The last op has done the kAssign that follows it.
  size_t tight_top_ = 0;      // Of an open tight loop: where it pays for its next turns.
};

}  // namespace lanewise::x86
