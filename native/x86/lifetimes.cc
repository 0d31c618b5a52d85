#include "x86/lifetimes.h"

#include <algorithm>
#include <utility>

namespace lanewise::x86 {

void drop_unused(Lap& lap) {
  std::vector<bool> is_used(lap.values.size());
  const auto is_needed = [&](const Op& op) {
    if (op.kind == Op::kAssign) return bool{is_used[op.first]};
    return !op.is_pure() || is_used[op.result];
  };
  // An assignment may come after the use of its variable, so one pass is not enough.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (size_t i = lap.ops.size(); i-- > 0;) {
      if (!is_needed(lap.ops[i])) continue;
      for (const Id operand : lap.ops[i].operands()) {
        if (operand != kNoValue && !is_used[operand]) is_used[operand] = has_grown = true;
      }
    }
  }
  std::erase_if(lap.ops, [&](const Op& op) { return !is_needed(op); });
}

void order_by_assignments(Lap& lap) {
  std::vector<Op> ordered;
  std::vector<const Op*> waiting;
  std::vector<const Op*> makers(lap.values.size());  // Of the values that wait.
  const auto place = [&](Id wanted) {
    for (std::vector<Id> pending{wanted}; !pending.empty();) {
      const Op* maker = makers[pending.back()];
      const auto operands = maker ? maker->operands() : std::array{kNoValue, kNoValue, kNoValue, kNoValue};
      const auto next =
          std::ranges::find_if(operands, [&](Id each) { return each != kNoValue && makers[each]; });
      if (next != operands.end()) {
        pending.push_back(*next);
        continue;
      }
      if (maker) ordered.push_back(*maker);
      makers[pending.back()] = nullptr;
      pending.pop_back();
    }
  };
  for (const Op& op : lap.ops) {
    if (op.is_pure()) {
      waiting.push_back(makers[op.result] = &op);
      continue;
    }
    const bool assigns = op.kind == Op::kAssign;
    if (assigns && makers[op.first]) place(op.first);
    for (const Op* other : waiting) {
      const bool reads_variable =
          assigns && other->result != op.second && std::ranges::count(other->operands(), op.first) > 0;
      if (!assigns || reads_variable) place(other->result);
    }
    if (assigns) place(op.second);
    std::erase_if(waiting, [&](const Op* other) { return !makers[other->result]; });
    ordered.push_back(op);
  }
  lap.ops = std::move(ordered);
}

Lifetimes::Lifetimes(const Lap& lap) : uses(lap.values.size()) {
  std::vector<size_t> made_at(lap.values.size());
  std::vector<size_t> loops;
  const auto note_uses = [&](const Op& op, size_t position, size_t made_before) {
    for (const Id value : op.operands()) {
      if (value != kNoValue && made_at[value] <= made_before) uses[value].push_back(position);
    }
  };
  for (size_t i = 0; i < lap.ops.size(); ++i) {
    const Op& op = lap.ops[i];
    // A value in memory starts at its first use, and so no loop around that keeps it alive. That matters for
    // a run, whose address is gone with the next kLocate.
    for (const Id value : op.operands()) {
      if (value != kNoValue && uses[value].empty() && lap.values[value].home &&
          !lap.values[value].is_invariant)
        made_at[value] = i;
    }
    note_uses(op, i, i);
    if (op.result != kNoValue) made_at[op.result] = i;
    if (op.kind == Op::kLoop) loops.push_back(i);
    if (op.kind != Op::kAgain) continue;
    for (size_t inner = loops.back(); inner <= i; ++inner) note_uses(lap.ops[inner], i + 1, loops.back());
    loop_ends[loops.back()] = i;
    loops.pop_back();
  }

  std::vector<std::array<ptrdiff_t, 2>> changes(lap.ops.size() + 1);
  for (Id value = 0; value < lap.values.size(); ++value) {
    if (uses[value].empty() || lap.values[value].is_invariant) continue;
    ++changes[made_at[value]][lap.values[value].is_mask()];
    --changes[uses[value].back()][lap.values[value].is_mask()];
  }
  std::array<ptrdiff_t, 2> live = {};
  for (const auto& change : changes) {
    vectors = std::max<size_t>(vectors, live[0] += change[0]);
    masks = std::max<size_t>(masks, live[1] += change[1]);
  }
  for (auto loop = loop_ends.begin(); loop != loop_ends.end(); ++loop) {
    const auto [start, end] = *loop;
    if (std::next(loop) != loop_ends.end() && std::next(loop)->first < end) continue;
    std::vector<ptrdiff_t> within(end - start + 2);
    for (Id value = 0; value < lap.values.size(); ++value) {
      if (lap.values[value].is_invariant || lap.values[value].is_mask() || next_use(value, start) > end)
        continue;
      ++within[std::max(made_at[value], start) - start];
      --within[std::min<size_t>(uses[value].back(), end + 1) - start];
    }
    ptrdiff_t count = 0;
    for (const ptrdiff_t change : within)
      looping_vectors = std::max<size_t>(looping_vectors, count += change);
  }
}

size_t Lifetimes::next_use(Id value, size_t position) const {
  const auto next = std::ranges::upper_bound(uses[value], position);
  return next == uses[value].end() ? kNever : *next;
}

}  // namespace lanewise::x86
