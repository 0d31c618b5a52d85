#include "x86/function.h"

#include <algorithm>

#include "x86/asking.h"
#include "x86/emit.h"
#include "x86/general.h"
#include "x86/notes.h"

namespace lanewise::x86 {
namespace {

class Writer {
 public:
  Writer(Assembler& out, const Function& function)
      : out_(out),
        function_(function),
        lap_(function.lap),
        addressing_(out, lap_, function.ports),
        allocator_(out, addressing_, lap_, function.lifetimes),
        emitter_(out, addressing_, allocator_, lap_, function.program, function.ports, function.streams) {}

  size_t run() {
    out_.note([&] { return note_on_values(lap_, function_.ports); });
    enter();
    const size_t row_top = out_.here();
    write_row();
    // Rings take one row at a time.
    if ((function_.program.axes > 1 && function_.program.stores()) || adds_up_rows()) next_row(row_top);
    leave(0);
    for (const size_t jump : write_asking(out_, lap_, emitter_.spent, allocator_.frame_bytes))
      emitter_.refusals[kTooManyTurns].push_back(jump);
    for (const auto& [refusal, jumps] : emitter_.refusals) {
      for (const size_t jump : jumps) out_.land(jump);
      leave(int32_t(refusal));
    }
    return std::max(allocator_.frame_bytes + (lap_.budget ? kAskingBytes : 0), emitter_.missed_bytes);
  }

 private:
  void enter() {
    out_.plain("endbr64", {0xf3, 0x0f, 0x1e, 0xfa});
    for (const Gpr gpr : kSaved) out_.push(gpr);
    out_.push(kArguments[3]);  // This is `is_far`. It also aligns the stack to 16 bytes, as a call needs.
    out_.legacy(kMove, general(kFrame), general(kArguments[0]));
    out_.legacy(kMove, general(kConstants), general(kArguments[1]));
    out_.legacy(kMove, general(kLaps), general(kArguments[2]));
    addressing_.load_pointers();
  }

  void leave(int32_t result) {
    out_.plain("vzeroupper", {0xc5, 0xf8, 0x77});
    out_.pop(kRax);
    for (size_t i = std::size(kSaved); i-- > 0;) out_.pop(kSaved[i]);
    out_.legacy(kSet32, general(kRax), {}, result);
    out_.plain("ret", {0xc3});
  }

  bool adds_up_rows() const { return lap_.sums != Sums::kInRings; }
  // Of one turn of the function's loop.
  size_t items() const { return function_.holds_sums ? kSummedItems : lap_.distinct_items(); }

  void hold_sums() {
    for (size_t first_item = 0; first_item < items(); first_item += lap_.items) {
      for (const Op& op : lap_.ops) {
        if (op.kind != Op::kAdd || emitter_.held_sums.contains(emitter_.sums_for(op, first_item))) continue;
        const int reg = allocator_.set_aside();
        if (reg == kNoRegister) return;
        const Address sums = emitter_.sums_for(op, first_item);
        out_.vector(kLoadVector, lap_.vector_bytes, place_of_register(reg), {}, addressing_.place_of(sums));
        emitter_.held_sums[sums] = reg;
      }
    }
  }

  void write_row() {
    const size_t start = std::ranges::find(lap_.ops, Op::kStart, &Op::kind) - lap_.ops.begin();
    const size_t finish = std::ranges::find(lap_.ops, Op::kFinish, &Op::kind) - lap_.ops.begin();
    emitter_.write(0, start);
    allocator_.release_all();
    if (function_.holds_sums || adds_up_rows()) hold_sums();
    allocator_.pin_invariants();

    const size_t unless_far = jump_unless_far();
    const size_t far_top = out_.here();
    addressing_.look_far_ahead_in_inputs(items(), function_.program.outputs);
    out_.land(unless_far);
    const size_t near_top = out_.here();
    const std::vector<Allocator::State> at_start = allocator_.states;
    for (size_t& first = addressing_.first_item; first < items(); first += lap_.items) {
      allocator_.states = at_start;
      out_.note([&] { return note_on_lap(addressing_.displacements()); });
      emitter_.write(start, finish);
    }
    addressing_.first_item = 0;
    addressing_.advance(items(), !function_.holds_sums);
    turn_again(near_top, far_top);

    for (const auto& [at, reg] : emitter_.held_sums)
      out_.vector(kStoreVector, lap_.vector_bytes, addressing_.place_of(at), {}, place_of_register(reg));
    emitter_.write(finish, lap_.ops.size());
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

  void next_row(size_t top) {
    const size_t counts = function_.ports.counts;
    addressing_.advance_to_next_row();
    out_.legacy(kMove, general(kLaps), memory(kFrame, counts + offsetof(Counts, laps)));
    out_.legacy(kAdd, memory(kFrame, counts + offsetof(Counts, rows)), {}, -1);
    out_.jump(Condition::kIfNotZero, top);
  }

  Assembler& out_;
  const Function& function_;
  const Lap& lap_;
  Addressing addressing_;
  Allocator allocator_;
  Emitter emitter_;
};

}  // namespace

size_t write_function(Assembler& assembler, const Function& function) {
  return Writer(assembler, function).run();
}

}  // namespace lanewise::x86
