#include "x86/emit.h"

#include <utility>

#include "x86/general.h"
#include "x86/notes.h"

namespace lanewise::x86 {

// An instruction's last operand may stay in memory. One that is needed again is loaded, if that evicts
// nothing.
bool Emitter::stays_in_memory(const Encoding& encoding, Id value) const {
  if (register_of(value) != kNoRegister || lap_.values[value].is_mask() ||
      encoding.destination != Destination::kInReg)
    return false;
  return lap_.values[value].stays_in_memory || allocator_.is_dead(value) || !allocator_.has_free_vector();
}

// A result that only goes to a variable is computed in that one's register. Else this gives kNoRegister.
int Emitter::register_to_assign(const Op& op) const {
  const size_t next = allocator_.now + 1;
  if (next == lap_.ops.size() || lap_.ops[next].kind != Op::kAssign || lap_.ops[next].second != op.result)
    return kNoRegister;
  const Id variable = lap_.ops[next].first;
  const bool is_alike = lap_.values[variable].bytes == lap_.values[op.result].bytes &&
                        (!op.encoding.overwrites || op.third == variable);
  return is_alike && allocator_.is_dead_after(op.result, next) && !allocator_.states[variable].is_stored
             ? register_of(variable)
             : kNoRegister;
}

void Emitter::compute(const Op& op) {
  const bool swaps = op.encoding.commutes && register_of(op.first) == kNoRegister &&
                     (register_of(op.second) != kNoRegister || allocator_.is_dead(op.first));
  const Id last = swaps ? op.first : op.second;
  const Place first = in_register(swaps ? op.second : op.first);
  const Masking masking{in_register(op.mask), op.zeroes};
  const bool is_in_memory = stays_in_memory(op.encoding, last);
  Place second = is_in_memory ? Place{} : in_register(last);

  int reg = register_to_assign(op);
  is_assigned_ = reg != kNoRegister;
  const bool needs_third = op.encoding.overwrites && !is_assigned_;
  if (needs_third && allocator_.is_dead(op.third) && register_of(op.third) != kNoRegister) {
    reg = register_of(op.third);
  } else if (needs_third) {
    reg = allocator_.take_register(op.result);
    allocator_.move(op.third, place_of_register(reg), allocator_.where(op.third));
  }
  for (const Id operand : op.operands()) {
    if (operand != kNoValue && allocator_.is_dead(operand) && register_of(operand) != kNoRegister)
      allocator_.release(register_of(operand));
  }
  if (reg == kNoRegister) reg = allocator_.take_register(op.result);
  if (is_in_memory) second = allocator_.home_of(last);
  out_.vector(op.encoding, op.length, place_of_register(reg), first, second, masking);
  if (!is_assigned_) allocator_.hold(op.result, reg);
}

void Emitter::copy(const Op& op) {
  const int reg = allocator_.take_register(op.result);
  // A copy may be of the lower half of a register, or of a whole mask from a byte.
  allocator_.move(lap_.values[op.second].bytes < lap_.values[op.result].bytes ? op.second : op.result,
                  place_of_register(reg), allocator_.where(op.second));
  allocator_.hold(op.result, reg);
}

// The instruction clears its mask, and faults if two of its registers are one.
void Emitter::gather(const Op& op) {
  const Place indices = in_register(op.first);
  const Place mask = in_register(op.mask);
  copy({.kind = Op::kCopy, .result = op.result, .second = op.third});
  out_.legacy(op.is_in_frame ? kLoadAddress : kMove, general(kRax), place_of(op.address));
  static_assert(offsetof(TableValue, data) == 0);
  const Place elements{Place::kMemory, kRax, 0, indices.number, uint8_t(op.number)};
  out_.vector(op.encoding, op.length, allocator_.where(op.result), lap_.has_masks() ? Place{} : mask,
              elements, {lap_.has_masks() ? mask : Place{}});
}

void Emitter::coordinate(const Op& op) {
  const int reg = allocator_.take_register(op.result);
  out_.legacy(kLoadAddress, general(kRax), place_of(op.address));
  out_.vector(packed("vmovd", 0x0f6e), 16, place_of_register(reg), {}, general(kRax));
  allocator_.hold(op.result, reg);
}

// It leaves the flags for the kWhen that follows. No instruction on vectors between the two changes them.
void Emitter::locate(const Op& op) {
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
  missed_bytes = std::max(missed_bytes, op.number);
  // A single element, or a run in a loop, is seldom part of a stream.
  if (op.number > op.length && !allocator_.is_in_region())
    addressing_.look_far_ahead({Address::kRun}, op.number);
}

// Whatever holds the variable gets the new value.
void Emitter::assign(const Op& op) {
  if (std::exchange(is_assigned_, false)) return;
  const Place from = in_register(op.second);
  const Allocator::State& variable = allocator_.states[op.first];
  if (variable.reg != kNoRegister) allocator_.move(op.first, place_of_register(variable.reg), from);
  if (variable.is_stored) allocator_.move(op.first, allocator_.home_of(op.first), from);
}

void Emitter::store(const Op& op) {
  const Place from = in_register(op.second);
  const bool streams = op.may_stream && streams_;
  out_.vector(streams ? to_rm({"vmovntps", "", 0, 0x0f2b}) : op.encoding, op.length, place_of(op.address), {},
              from);
}

void Emitter::add(const Op& op) {
  const Address address = sums_for(op, addressing_.first_item);
  if (const auto held = held_sums.find(address); held != held_sums.end())
    return out_.vector(op.encoding, op.length, place_of_register(held->second),
                       place_of_register(held->second), allocator_.where(op.second));
  const Place values = in_register(op.second);
  const Place sums = place_of_register(allocator_.take_register(op.result));
  out_.vector(op.encoding, op.length, sums, values, place_of(address));
  out_.vector(kStoreVector, op.length, place_of(address), {}, sums);
}

void Emitter::store_few(const Op& op) {
  out_.vector(op.encoding, op.length, general(kRcx), {}, in_register(op.second));
  out_.legacy(op.number == 1   ? kStoreByte
              : op.number == 2 ? kStore16
                               : kStore32,
              place_of(op.address), general(kRcx));
}

void Emitter::call(const Call& call) {
  allocator_.evict_all();
  out_.legacy(kLoadAddress, general(kArguments[0]), place_of(call.result));
  for (size_t i = 0; i < call.operands.size(); ++i)
    out_.legacy(kLoadAddress, general(kArguments[1 + i]), place_of(call.operands[i]));
  out_.legacy(kSet32, general(kArguments[4]), {}, lap_.items);
  out_.legacy(kSet32, general(kArguments[5]), {}, call.uniforms);
  out_.legacy(kCallIndirect, allocator_.home_of(call.function));
}

void Emitter::test(const Op& op) {
  const Place mask = in_register(op.second);
  out_.vector(op.encoding, op.length, mask, {}, mask);
  allocator_.drop_if_dead(op.second);
}

void Emitter::enter_loop(const Op& op) {
  allocator_.evict_bystanders();
  if (op.length != 0) out_.legacy(kSet32, place_of(op.address), {}, program_.max_turns + 1);
  if (op.counter != 0) {
    out_.legacy(kMove, general(kRax), memory(kFrame, ports_.turns_of(op.counter - 1)));
    out_.legacy(kStore, turns_left(op), general(kRax));
    addressing_.save_pointers(op.counter - 1);
  }
  const Place left = place_of(lap_.budget.value_or(Address{}).plus(offsetof(Budget, left)));
  const auto cost = int32_t(op.number * lap_.items / lap_.full());
  if (!is_tight(allocator_.now)) {
    allocator_.enter_region(out_.here());
    out_.legacy(kAdd, left, {}, -cost);
    return spent.push_back(out_.jump(Condition::kIfNegative));
  }
  tight_top_ = out_.here();
  out_.legacy(kMove, general(kRax), turns_left(op));
  out_.legacy(kAdd, general(kRax), {}, -1);
  out_.legacy(kAnd, general(kRax), {}, kTurnsInRegister - 1);
  out_.legacy(kMultiply, general(kRax), general(kRax), -cost);
  out_.legacy(kAddTo, left, general(kRax));
  spent.push_back(out_.jump(Condition::kIfNegative));
  out_.legacy(kMove, general(kRun), turns_left(op));
  allocator_.enter_region(out_.here());
}

// Such a loop counts in kRun, which nothing in it needs, and pays for many turns at once. A count in memory
// would take longer than a short turn does.
bool Emitter::is_tight(size_t loop) const {
  const auto end = std::find_if(lap_.ops.begin() + loop + 1, lap_.ops.end(), [](const Op& op) {
    return op.kind == Op::kAgain || op.kind == Op::kLoop || op.kind == Op::kLocate || op.kind == Op::kCall;
  });
  return end->kind == Op::kAgain && end->counter != 0 && end->second == kNoValue;
}

void Emitter::end_tight_loop(const Op& op) {
  addressing_.step_pointers(op.counter - 1);
  out_.legacy(kAdd, general(kRun), {}, -1);
  out_.legacy(kTest32, general(kRun), {}, kTurnsInRegister - 1);
  out_.jump(Condition::kIfNotZero, allocator_.leave_region());
  out_.legacy(kStore, turns_left(op), general(kRun));
  out_.legacy(kCompareWith, general(kRun), {}, 0);
  out_.jump(Condition::kIfNotZero, std::exchange(tight_top_, 0));
  addressing_.restore_pointers(op.counter - 1);
}

void Emitter::end_loop(const Op& op) {
  if (tight_top_ != 0) return end_tight_loop(op);
  if (op.second != kNoValue) test(op);
  if (op.counter == 0) return void(out_.jump(Condition::kIfNotZero, allocator_.leave_region()));
  // If no lane goes on, this turn becomes the counter's last.
  if (op.second != kNoValue) {
    out_.legacy(kSet32, general(kRax), {}, 1);
    out_.legacy(kMoveIfUnequal, general(kRax), turns_left(op));
    out_.legacy(kStore, turns_left(op), general(kRax));
  }
  addressing_.step_pointers(op.counter - 1);
  out_.legacy(kAdd, turns_left(op), {}, -1);
  out_.jump(Condition::kIfNotZero, allocator_.leave_region());
  addressing_.restore_pointers(op.counter - 1);
}

void Emitter::write(const Op& op) {
  switch (op.kind) {
    case Op::kCompute: return compute(op);
    case Op::kCopy: return copy(op);
    case Op::kGather: return gather(op);
    case Op::kCoordinate: return coordinate(op);
    case Op::kLocate: return locate(op);
    case Op::kAssign: return assign(op);
    case Op::kStore: return store(op);
    case Op::kStoreFew: return store_few(op);
    case Op::kAdd: return add(op);
    case Op::kCall: return call(lap_.calls[op.number]);
    case Op::kLoop: return enter_loop(op);
    case Op::kCount:
      out_.legacy(kAdd32, place_of(op.address), {}, -1);
      return refusals[kTooManyTurns].push_back(out_.jump(Condition::kIfZero));
    case Op::kFail: test(op); return refusals[op.number].push_back(out_.jump(Condition::kIfNotZero));
    case Op::kAgain: return end_loop(op);
    case Op::kWhen:
      if (op.second != kNoValue) test(op);
      return allocator_.enter_region(
          out_.jump(op.second != kNoValue ? Condition::kIfZero : Condition::kIfNotAbove));
    case Op::kEnd: return out_.land(allocator_.leave_region());
    case Op::kStart:
    case Op::kFinish: return;
  }
}

void Emitter::write(size_t first, size_t end) {
  for (size_t& now = allocator_.now = first; now < end; ++now) {
    const Op& op = lap_.ops[now];
    out_.note([&] {
      return note_on_op(lap_, op, op.kind == Op::kAdd ? sums_for(op, addressing_.first_item) : op.address);
    });
    write(op);
    out_.note([] { return std::string("; done"); });
    for (const Id operand : op.operands()) allocator_.drop_if_dead(operand);
    allocator_.drop_if_dead(op.result);
    // What a loop had kept alive dies here, with no use of its own.
    if (now > 0 && lap_.ops[now - 1].kind == Op::kAgain) allocator_.drop_all_dead();
  }
}

}  // namespace lanewise::x86
