#include "x86/allocate.h"

#include <algorithm>
#include <utility>

#include "contract/table.h"
#include "x86/asking.h"
#include "x86/general.h"
#include "x86/notes.h"

namespace lanewise::x86 {
namespace {

constexpr int kNoRegister = -1;

class Allocator {
 public:
  Allocator(Assembler& assembler, const Function& function)
      : out_(assembler),
        function_(function),
        lap_(function.lap),
        frame_bytes_(lap_.frame_bytes),
        states_(lap_.values.size()) {
    for (Id value = 0; value < states_.size(); ++value) {
      states_[value].home = lap_.values[value].home;
      states_[value].is_stored = lap_.values[value].home.has_value();
    }
    holders_.fill(kNoValue);
  }

  size_t run() {
    out_.note([&] { return note_on_values(lap_, function_.pointers); });
    enter();
    for (; lap_.ops[now_].kind != Op::kStart; ++now_) write(lap_.ops[now_]);
    const size_t start = now_;
    for (int reg = 0; reg < int(holders_.size()); ++reg) release(reg);
    size_t free = lap_.calls.empty() ? vector_registers(lap_) : 0;
    if (function_.holds_sums) pin_sums(free);
    pin_invariants(free);
    const size_t unless_far = jump_unless_far();
    const size_t far_top = out_.here();
    for (size_t port = 0; port < function_.ports.size(); ++port) look_far_ahead_in(port);
    out_.land(unless_far);
    const size_t near_top = out_.here();
    const std::vector<State> at_start = states_;
    for (first_item_ = 0; first_item_ < items(); first_item_ += lap_.items) {
      states_ = at_start;
      out_.note([&] { return note_on_lap(displacements()); });
      for (now_ = start; now_ < lap_.ops.size(); ++now_) write(lap_.ops[now_]);
    }
    first_item_ = 0;
    for (size_t port = 0; port < function_.ports.size(); ++port) advance(port);
    turn_again(near_top, far_top);
    for (const auto& [at, reg] : sums_)
      out_.vector(kStoreVector, lap_.vector_bytes, place_of(at), {}, place_of(reg));
    leave(0);
    if (!lap_.budget) return std::max(frame_bytes_, frame_needed_);
    for (const size_t jump : write_asking(out_, lap_, spent_, frame_bytes_)) out_.land(jump);
    for (const size_t jump : overruns_) out_.land(jump);
    leave(1);
    return std::max(frame_bytes_ + kAskingBytes, frame_needed_);
  }

 private:
  // The vector registers count from 0, and the mask registers from kFirstMask.
  static constexpr int kFirstMask = 32;
  using Holders = std::array<Id, kFirstMask + 8>;

  struct State {
    int reg = kNoRegister;
    std::optional<Address> home;
    bool is_stored = false;
    bool is_pinned = false;
  };

  // The registers at a region's start, which must be the same at its end, as that may be reached by a jump.
  struct Region {
    Holders holders;
    std::array<bool, Holders{}.size()> are_stored;
    size_t label;
  };

  void enter() {
    out_.plain("endbr64", {0xf3, 0x0f, 0x1e, 0xfa});
    for (const Gpr gpr : kSaved) out_.push(gpr);
    out_.push(kRcx);  // This is `is_far`. It also aligns the stack to 16 bytes, as a call needs.
    out_.legacy(kMove, general(kFrame), general(kRdi));
    out_.legacy(kMove, general(kConstants), general(kRsi));
    out_.legacy(kMove, general(kLaps), general(kRdx));
    for (size_t port = 0; port < function_.ports.size(); ++port) {
      if (pointer_of(port).kind == Place::kGeneral)
        out_.legacy(kMove, pointer_of(port), in_frame(port, offsetof(Pointers, next)));
    }
  }

  void leave(int32_t result) {
    out_.plain("vzeroupper", {0xc5, 0xf8, 0x77});
    out_.pop(kRax);
    for (size_t i = std::size(kSaved); i-- > 0;) out_.pop(kSaved[i]);
    out_.legacy(kSet32, general(kRax), {}, result);
    out_.plain("ret", {0xc3});
  }

  // Of one turn of the function's loop.
  size_t items() const { return function_.holds_sums ? kSummedItems : lap_.items; }

  // The registers below `free` are not pinned yet.
  bool can_pin(size_t free) const {
    return free > std::max<size_t>(function_.lifetimes.vectors, 3) + kSpareRegisters;
  }

  // Where an Add puts the items of this lap. Exact sums need only one lap's entries.
  Address sums_for(const Op& op, size_t first_item) const {
    return op.address.plus(op.is_exact ? 0 : first_item * function_.ports[op.address.port].item_bytes);
  }

  void pin_sums(size_t& free) {
    for (size_t first_item = 0; first_item < items(); first_item += lap_.items) {
      for (const Op& op : lap_.ops) {
        if (op.kind != Op::kAdd || !can_pin(free) || sums_.contains(sums_for(op, first_item))) continue;
        out_.vector(kLoadVector, lap_.vector_bytes, place_of(int(--free)), {},
                    place_of(sums_for(op, first_item)));
        sums_[sums_for(op, first_item)] = int(free);
      }
    }
    usable_vectors_ = free;
  }

  // The registers that no lap needs keep the invariants that are used most. A call would overwrite them.
  void pin_invariants(size_t free) {
    const auto& uses = function_.lifetimes.uses;
    std::vector<Id> invariants;
    for (Id value = 0; value < lap_.values.size(); ++value) {
      if (lap_.values[value].is_invariant && !lap_.values[value].is_mask() && !uses[value].empty())
        invariants.push_back(value);
    }
    std::ranges::stable_sort(invariants, std::greater{}, [&](Id value) { return uses[value].size(); });
    for (const Id value : invariants) {
      if (!can_pin(free)) break;
      load(value, int(--free));
      states_[value].is_pinned = true;
    }
  }

  size_t bytes_of(size_t port, size_t count) const {
    const size_t item_bytes = function_.ports[port].item_bytes;
    return item_bytes == 0 ? count / 8 : count * item_bytes;
  }

  // Asks for each cache line that starts within some bytes, a page further on. That never faults.
  void look_far_ahead(Address from, size_t bytes) {
    for (size_t at = 0; at < bytes; at += kCacheLineBytes)
      out_.legacy(kPrefetch, place_of(from.plus(at + kFarAhead)));
  }

  void look_far_ahead_in(size_t port) {
    if (function_.ports[port].kind == Port::kColumn && function_.ports[port].number >= function_.outputs)
      look_far_ahead({Address::kPort, 0, port}, bytes_of(port, items()));
  }

  size_t jump_unless_far(size_t target = 0) {
    out_.legacy(kCompareWith, memory(kRsp, 0), {}, 0);
    return out_.jump(Condition::kIfZero, target);
  }

  // Either way, a turn takes only one jump.
  void turn_again(size_t near_top, size_t far_top) {
    out_.legacy(kAdd, general(kLaps), {}, -1);
    const size_t if_done = out_.jump(Condition::kIfZero);
    jump_unless_far(near_top);
    out_.jump(Condition::kIfNotZero, far_top);
    out_.land(if_done);
  }

  void advance(size_t port) {
    const Port::Kind kind = function_.ports[port].kind;
    const Place pointer = pointer_of(port);
    if (kind == Port::kRing && function_.holds_sums) return;
    out_.legacy(kAdd, pointer, {}, bytes_of(port, items()));
    if (kind != Port::kRing) return;
    const Place next = pointer.kind == Place::kGeneral ? pointer : general(kRax);
    if (pointer.kind == Place::kMemory) out_.legacy(kMove, next, pointer);
    out_.legacy(kCompare, next, in_frame(port, offsetof(Pointers, end)));
    out_.legacy(kMoveIfEqual, next, in_frame(port, offsetof(Pointers, start)));
    if (pointer.kind == Place::kMemory) out_.legacy(kStore, pointer, next);
  }

  Place in_frame(size_t port, size_t field) const {
    return memory(kFrame, function_.pointers + port * sizeof(Pointers) + field);
  }

  Place pointer_of(size_t port) const {
    const size_t kept = lap_.calls.empty() ? std::size(kPointers) : kPointersKeptByCalls;
    return port < kept ? general(kPointers[port]) : in_frame(port, offsetof(Pointers, next));
  }

  // How far this lap's items lie beyond a port's pointer. An address in a ring includes that already.
  size_t displacement_of(size_t port) const {
    return function_.ports[port].kind == Port::kRing ? 0 : bytes_of(port, first_item_);
  }

  std::vector<size_t> displacements() const {
    std::vector<size_t> all(function_.ports.size());
    for (size_t port = 0; port < all.size(); ++port) all[port] = displacement_of(port);
    return all;
  }

  // Good until the next one is asked for.
  Place place_of(const Address& address) {
    if (address.base == Address::kRun) return memory(kRun, address.offset);
    if (address.base != Address::kPort)
      return memory(address.base == Address::kFrame ? kFrame : kConstants, address.offset);
    const Place pointer = pointer_of(address.port);
    const size_t offset = address.offset + displacement_of(address.port);
    if (pointer.kind == Place::kGeneral) return memory(static_cast<Gpr>(pointer.number), offset);
    out_.legacy(kMove, general(kRax), pointer);
    return memory(kRax, offset);
  }

  static Place place_of(int reg) {
    return reg >= kFirstMask ? Place{Place::kMask, uint8_t(reg - kFirstMask)}
                             : Place{Place::kVector, uint8_t(reg)};
  }

  Place home_of(Id value) {
    auto& home = states_[value].home;
    if (!home && free_slots_.empty()) free_slots_.push_back(std::exchange(frame_bytes_, frame_bytes_ + 64));
    if (!home) {
      home = Address{Address::kFrame, free_slots_.back()};
      free_slots_.pop_back();
    }
    return place_of(*home);
  }

  Place where(Id value) {
    return states_[value].reg == kNoRegister ? home_of(value) : place_of(states_[value].reg);
  }

  // Copies a value like `model`. At most one of the places is in memory.
  void move(Id model, Place to, Place from) {
    const size_t bytes = lap_.values[model].bytes;
    const bool stores = to.kind == Place::kMemory;
    const Encoding of_mask =
        on_masks(bytes == 1 ? "kmovb" : "kmovw", stores ? 0x0f91 : 0x0f90, bytes == 1 ? 0x66 : 0);
    if (bytes <= 2) return out_.vector(stores ? to_rm(of_mask) : of_mask, 16, to, {}, from);
    out_.vector(stores ? kStoreVector : kLoadVector, bytes, to, {}, from);
  }

  void hold(Id value, int reg) {
    holders_[reg] = value;
    states_[value].reg = reg;
  }

  void release(int reg) {
    if (holders_[reg] != kNoValue) states_[std::exchange(holders_[reg], kNoValue)].reg = kNoRegister;
  }

  void load(Id value, int reg) {
    move(value, place_of(reg), home_of(value));
    hold(value, reg);
  }

  void evict(int reg) {
    const Id value = holders_[reg];
    if (value != kNoValue && !std::exchange(states_[value].is_stored, true))
      move(value, home_of(value), place_of(reg));
    release(reg);
  }

  bool is_dead(Id value) const {
    return function_.lifetimes.next_use(value, now_) == kNever && !states_[value].is_pinned;
  }

  void drop_if_dead(Id value) {
    if (value == kNoValue || !is_dead(value)) return;
    State& state = states_[value];
    if (state.reg != kNoRegister) release(state.reg);
    if (!state.home || lap_.values[value].home) return;
    free_slots_.push_back(state.home->offset);
    state.home.reset();
  }

  // A free register if there is one. Else that of a value which is in memory too, or is needed last.
  int best_register(bool is_mask) const {
    const auto operands = lap_.ops[now_].operands();
    const int first = is_mask ? kFirstMask + 1 : 0;
    int best = kNoRegister;
    std::pair<bool, size_t> best_score;
    for (int reg = first; reg < first + int(is_mask ? kMaskRegisters : usable_vectors_); ++reg) {
      const Id value = holders_[reg];
      if (value == kNoValue) return reg;
      if (states_[value].is_pinned || std::ranges::find(operands, value) != operands.end()) continue;
      const std::pair score{states_[value].is_stored, function_.lifetimes.next_use(value, now_)};
      if (best == kNoRegister || score > best_score) best = reg, best_score = score;
    }
    return best;
  }

  int take_register(Id value) {
    const int reg = best_register(lap_.values[value].is_mask());
    evict(reg);
    return reg;
  }

  Place in_register(Id value) {
    if (value == kNoValue) return {};
    if (states_[value].reg == kNoRegister) load(value, take_register(value));
    return place_of(states_[value].reg);
  }

  // An instruction's last operand may stay in memory. One that is needed again is loaded, if that evicts
  // nothing.
  bool stays_in_memory(const Encoding& encoding, Id value) const {
    if (states_[value].reg != kNoRegister || lap_.values[value].is_mask() ||
        encoding.destination != Destination::kInReg)
      return false;
    return lap_.values[value].stays_in_memory || is_dead(value) || holders_[best_register(false)] != kNoValue;
  }

  void compute(const Op& op) {
    const bool swaps = op.encoding.commutes && states_[op.first].reg == kNoRegister &&
                       (states_[op.second].reg != kNoRegister || is_dead(op.first));
    const Id last = swaps ? op.first : op.second;
    const Place first = in_register(swaps ? op.second : op.first);
    const Masking masking{in_register(op.mask), op.zeroes};
    const bool is_in_memory = stays_in_memory(op.encoding, last);
    Place second = is_in_memory ? Place{} : in_register(last);

    int reg = kNoRegister;
    if (op.encoding.overwrites && is_dead(op.third) && states_[op.third].reg != kNoRegister) {
      reg = states_[op.third].reg;
    } else if (op.encoding.overwrites) {
      reg = take_register(op.result);
      move(op.third, place_of(reg), where(op.third));
    }
    for (const Id operand : op.operands()) {
      if (operand != kNoValue && is_dead(operand) && states_[operand].reg != kNoRegister)
        release(states_[operand].reg);
    }
    if (reg == kNoRegister) reg = take_register(op.result);
    if (is_in_memory) second = home_of(last);
    out_.vector(op.encoding, op.length, place_of(reg), first, second, masking);
    hold(op.result, reg);
  }

  void copy(const Op& op) {
    const int reg = take_register(op.result);
    // A copy may be of the lower half of a register, or of a whole mask from a byte.
    move(lap_.values[op.second].bytes < lap_.values[op.result].bytes ? op.second : op.result, place_of(reg),
         where(op.second));
    hold(op.result, reg);
  }

  // The instruction clears its mask, and faults if two of its registers are one.
  void gather(const Op& op) {
    const Place indices = in_register(op.first);
    const Place mask = in_register(op.mask);
    copy({.kind = Op::kCopy, .result = op.result, .second = op.third});
    out_.legacy(kMove, general(kRax), place_of(op.address.plus(offsetof(TableValue, data))));
    const Place elements{Place::kMemory, kRax, 0, indices.number, uint8_t(op.number)};
    out_.vector(op.encoding, op.length, where(op.result), lap_.has_masks() ? Place{} : mask, elements,
                {lap_.has_masks() ? mask : Place{}});
  }

  void position(const Op& op) {
    const int reg = take_register(op.result);
    out_.legacy(kLoadAddress, general(kRax), place_of(op.address));
    out_.vector(packed("vmovd", 0x0f6e), 16, place_of(reg), {}, general(kRax));
    hold(op.result, reg);
  }

  // It leaves the flags for the kWhen that follows. No instruction on vectors between the two changes them.
  void locate(const Op& op) {
    const Place reach = place_of(op.address.plus(offsetof(TableValue, reach)));
    out_.vector(to_rm(packed("vmovd", 0x0f7e)), 16, general(kRun), {}, in_register(op.second));
    if (op.mask != kNoValue) {
      const Place mask = in_register(op.mask);
      out_.vector(op.encoding, lap_.has_masks() ? 16 : lap_.values[op.mask].bytes, mask, {}, mask);
      out_.legacy(kMoveIfUnequal, general(kRun), reach);
    }
    if (op.length > 1) out_.legacy(kMultiply, general(kRun), general(kRun), op.length);
    out_.legacy(kLoadAddress, general(kRax), memory(kRun, op.number));
    out_.legacy(kAddFrom, general(kRun), place_of(op.address.plus(offsetof(TableValue, data))));
    out_.legacy(kCompare, general(kRax), reach);
    out_.legacy(kMoveIfAbove, general(kRun), general(kFrame));
    frame_needed_ = std::max(frame_needed_, op.number);
    // A single element, or a run in a loop, is seldom part of a stream.
    if (op.number > op.length && regions_.empty()) look_far_ahead({Address::kRun}, op.number);
  }

  // Whatever holds the variable gets the new value.
  void assign(const Op& op) {
    const Place from = in_register(op.second);
    const State& variable = states_[op.first];
    if (variable.reg != kNoRegister) move(op.first, place_of(variable.reg), from);
    if (variable.is_stored) move(op.first, home_of(op.first), from);
  }

  void store(const Op& op) {
    const Place from = in_register(op.second);
    const bool streams = op.may_stream && function_.streams;
    out_.vector(streams ? to_rm({"vmovntps", "", 0, 0x0f2b}) : op.encoding, op.length, place_of(op.address),
                {}, from);
  }

  void add(const Op& op) {
    const Address address = sums_for(op, first_item_);
    if (const auto held = sums_.find(address); held != sums_.end())
      return out_.vector(op.encoding, op.length, place_of(held->second), place_of(held->second),
                         where(op.second));
    const Place values = in_register(op.second);
    const Place sums = place_of(take_register(op.result));
    out_.vector(op.encoding, op.length, sums, values, place_of(address));
    out_.vector(kStoreVector, op.length, place_of(address), {}, sums);
  }

  void store_signs(const Op& op) {
    out_.vector({"vmovmskps", "", 0, 0x0f50}, 32, general(kRcx), {}, in_register(op.second));
    out_.legacy(kStoreByte, place_of(op.address), general(kRcx));
  }

  void call(const Call& call) {
    for (int reg = 0; reg < int(holders_.size()); ++reg) evict(reg);
    out_.legacy(kLoadAddress, general(kArguments[0]), place_of(call.result));
    for (size_t i = 0; i < call.operands.size(); ++i)
      out_.legacy(kLoadAddress, general(kArguments[1 + i]), place_of(call.operands[i]));
    out_.legacy(kSet32, general(kArguments[4]), {}, lap_.items);
    out_.legacy(kSet32, general(kArguments[5]), {}, call.uniforms);
    out_.legacy(kCallIndirect, home_of(call.function));
  }

  void test(const Op& op) {
    const Place mask = in_register(op.second);
    out_.vector(op.encoding, op.length, mask, {}, mask);
    drop_if_dead(op.second);
  }

  // What a loop does not use could else be stored and loaded again in each turn.
  void evict_bystanders() {
    const size_t end = function_.lifetimes.loop_ends.at(now_);
    for (int reg = 0; reg < int(holders_.size()); ++reg) {
      const Id value = holders_[reg];
      if (value != kNoValue && !states_[value].is_pinned && function_.lifetimes.next_use(value, now_) > end)
        evict(reg);
    }
  }

  void enter_loop(const Op& op) {
    evict_bystanders();
    if (op.length != 0) out_.legacy(kSet32, place_of(op.address), {}, function_.max_turns + 1);
    enter_region(out_.here());
    const Address left = lap_.budget.value_or(Address{}).plus(offsetof(Budget, left));
    out_.legacy(kAdd, place_of(left), {}, -int32_t(op.number * lap_.items / lap_.full()));
    spent_.push_back(out_.jump(Condition::kIfNegative));
  }

  void enter_region(size_t label) {
    Region& region = regions_.emplace_back(Region{holders_, {}, label});
    for (size_t reg = 0; reg < holders_.size(); ++reg)
      region.are_stored[reg] = holders_[reg] != kNoValue && states_[holders_[reg]].is_stored;
  }

  // A value that has lost its register within the region is in memory, so loads alone bring all back. They
  // leave the flags as they are.
  size_t leave_region() {
    const Region region = regions_.back();
    regions_.pop_back();
    for (int reg = 0; reg < int(holders_.size()); ++reg) {
      if (holders_[reg] != region.holders[reg]) release(reg);
    }
    for (int reg = 0; reg < int(holders_.size()); ++reg) {
      const Id value = region.holders[reg];
      if (value == kNoValue || is_dead(value)) continue;
      if (holders_[reg] != value) load(value, reg);
      states_[value].is_stored = region.are_stored[reg];
    }
    return region.label;
  }

  void write(const Op& op) {
    out_.note(
        [&] { return note_on_op(lap_, op, op.kind == Op::kAdd ? sums_for(op, first_item_) : op.address); });
    switch (op.kind) {
      case Op::kCompute: compute(op); break;
      case Op::kCopy: copy(op); break;
      case Op::kGather: gather(op); break;
      case Op::kPosition: position(op); break;
      case Op::kLocate: locate(op); break;
      case Op::kAssign: assign(op); break;
      case Op::kStore: store(op); break;
      case Op::kStoreSigns: store_signs(op); break;
      case Op::kAdd: add(op); break;
      case Op::kCall: call(lap_.calls[op.number]); break;
      case Op::kLoop: enter_loop(op); break;
      case Op::kCount:
        out_.legacy(kAdd32, place_of(op.address), {}, -1);
        overruns_.push_back(out_.jump(Condition::kIfZero));
        break;
      case Op::kAgain:
        test(op);
        out_.jump(Condition::kIfNotZero, leave_region());
        break;
      case Op::kWhen:
        if (op.second != kNoValue) test(op);
        enter_region(out_.jump(op.second != kNoValue ? Condition::kIfZero : Condition::kIfNotAbove));
        break;
      case Op::kStart: break;
      case Op::kEnd: out_.land(leave_region()); break;
    }
    out_.note([] { return std::string("; done"); });
    for (const Id operand : op.operands()) drop_if_dead(operand);
    drop_if_dead(op.result);
    // What a loop had kept alive dies here, with no use of its own.
    if (now_ > 0 && lap_.ops[now_ - 1].kind == Op::kAgain) {
      for (const Id value : Holders{holders_}) drop_if_dead(value);
    }
  }

  Assembler& out_;
  const Function& function_;
  const Lap& lap_;
  size_t frame_bytes_;
  size_t frame_needed_ = 0;  // For the loads of a run that is missed.
  std::vector<State> states_;
  Holders holders_;
  std::vector<size_t> free_slots_;
  std::vector<Region> regions_;
  std::vector<size_t> overruns_;  // The jumps of loops that have turned too often.
  std::vector<size_t> spent_;     // The jumps of loops that have spent the budget.
  std::map<Address, int> sums_;   // The entries of rings that are in registers.
  size_t usable_vectors_ = vector_registers(lap_);
  size_t first_item_ = 0;  // Of the lap, within a turn of the loop.
  size_t now_ = 0;
};

}  // namespace

size_t write_function(Assembler& assembler, const Function& function) {
  return Allocator(assembler, function).run();
}

}  // namespace lanewise::x86
