// Runs a plan on one piece of a call. Generated code takes the whole laps, and the interpreter all else: the
// last few items, the loads and effects that the code leaves to it, and without code everything.
#pragma once

#include "formula/interpreter.h"

namespace lanewise {
namespace {

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the scratch is sized from the members before it.
class Engine {
 public:
  Engine(const Plan& plan, const Columns& columns, const Extras& extras, const Reduction& reduction = {})
      : plan_(plan),
        code_(plan.code),
        columns_(columns),
        reduction_(reduction),
        tile_(lesser(tile_for(plan), divide_up(columns.items, kBlockItems) * kBlockItems)),
        scratch_(frame_bytes() + Scratch::rounded(plan.slots * sizeof(uint8_t*)) +
                 plan.lasting_slots * 8 * tile_ + reused_slots() * reused_bytes() +
                 code_.ports.count * kShiftedBytes + reduction.bytes(slack())),
        interpreter_{plan, columns_, extras, reduction_} {
    refusal_ = !fits(extras) ? kMalformed : scratch_.exists() ? 0 : kNoMemory;
    if (refusal_ == 0) start();
  }

  size_t refusal() const { return refusal_; }
  const Reduction& reduction() const { return reduction_; }

  // Stores the results of the items from `first` to `end`.
  void run(size_t first, size_t end) {
    for (size_t count = 0; first < end && refusal_ == 0; first += count) {
      count = within_row(first, end - first);
      run_row(first, first + count);
    }
  }

  // Puts `count` items from `first` on into the rings.
  void absorb(size_t first, size_t count, Cursor cursor) {
    size_t head = 0;
    if (reduction_.is_one_long_column && count >= 16 * cursor.period) {
      head = lesser(count, cursor.turn_by(items_before_line(columns_.widest(), first)));
    }
    if (cursor.is_fresh && adds_in_code_) reduction_.clear(cursor.start, count);
    interpreter_.cursor = cursor;
    absorbed_first_ = first;
    absorbed_end_ = first + count;
    run_tiles(first, first + head);
    run_tiles(first + head, first + count);
  }

 private:
  static constexpr int64_t kFirstBudget = 1024;
  static constexpr size_t kItemsWorthAligning = 2048;
  // About an L2 cache. Asking ahead for what lies there only costs time.
  static constexpr size_t kNearBytes = size_t{1} << 20;
  static constexpr size_t kLongestTile = 1024;
  // Some milliseconds of the longest formula, between two looks at the budget.
  static constexpr size_t kLongestWatchedTile = size_t{1} << 14;
  static constexpr size_t kShiftedBytes = kLongestTile / 8;

  // The slots that a tile uses stay in the L1 cache. Any tile has whole laps.
  static size_t tile_for(const Plan& plan) {
    const size_t used =
        plan.code.entry ? plan.code.before.count + plan.code.after.count : plan.slots - plan.uniform_slots;
    return used == 1 ? kLongestTile : used == 2 ? 512 : used <= 8 ? 256 : 128;
  }

  size_t frame_bytes() const {
    return Scratch::rounded(greater(plan_.uniform_slots * kUniformBytes + kUniformBytes, code_.frame_bytes));
  }
  // After a ring come the spare entries of a lap, and room for a vector to overshoot.
  size_t slack() const { return 8 * code_.lap_items + 2 * kCacheLineBytes; }
  size_t reused_slots() const { return plan_.slots - plan_.uniform_slots - plan_.lasting_slots; }
  size_t reused_bytes() const { return 8 * (code_.entry ? greater(code_.lap_items, kBlockItems) : tile_); }

  bool fits(const Extras& extras) const {
    bool all_fit = columns_.output_count == plan_.outputs && columns_.count() == plan_.item_bytes.count &&
                   extras.scalars.byte_length / 8 >= plan_.scalars && extras.table_count == plan_.tables &&
                   plan_.results == reduction_.results;
    for (size_t i = 0; all_fit && i < columns_.count(); ++i)
      all_fit = columns_[i].item_bytes == plan_.item_bytes.first[i];
    return all_fit;
  }

  // How many of `count` items from `first` on lie in one row.
  size_t within_row(size_t first, size_t count) const {
    if (row_items_ == 0) return count;
    const uint64_t left = row_items_ - (interpreter_.extras.origin + first) % row_items_;
    return left < count ? left : count;
  }

  void run_row(size_t first, size_t end) {
    const size_t lap = code_.lap_items;
    const size_t head =
        end - first >= kItemsWorthAligning && !columns_[0].streams && columns_[0].item_bytes != 0
            ? items_before_line(columns_.widest(), first)
            : 0;
    const size_t start = first + head;
    const size_t stop = code_.entry ? end - ((end - start) & (lap - 1)) : end;
    // The odd items at either end are fastest as a whole lap, which does some of their neighbours once more.
    const bool may_repeat =
        (start > first || stop < end) && code_.entry && end - first >= lap && !is_in_place();
    run_tiles(first, may_repeat && head > 0 ? greater(start, first + lap) : start);
    run_tiles(start, stop);
    run_tiles(may_repeat && stop < end ? end - lap : stop, end);
  }

  void run_tiles(size_t first, size_t end) {
    if (first == end) return;
    const bool has_slots = code_.before.count + code_.after.count > 0 || !code_.entry;
    const size_t longest = interpreter_.budget->watch ? kLongestWatchedTile : SIZE_MAX;
    const size_t tile = plan_.is_direct || !(has_slots || has_shifted_bits(first)) ? longest : tile_;
    while (first < end && refusal_ == 0) {
      const size_t wanted = lesser(lesser(tile, within_row(first, end - first)), items_before_ring_ends());
      const bool holds_sums = code_.summing_entry && reduction_.is_one_long_column &&
                              interpreter_.cursor.period == kSummedItems && interpreter_.cursor.phase == 0 &&
                              wanted >= kSummedItems;
      const size_t lap_items = holds_sums ? kSummedItems : code_.lap_items;
      const size_t in_laps = code_.entry ? wanted & -lap_items : 0;
      const size_t count = in_laps > 0 ? in_laps : wanted;
      const bool is_done = in_laps > 0 ? run_code(first, count, holds_sums) : run_odd_items(first, count);
      if (!is_done || !spend(*interpreter_.budget, divide_up(count, 16) * plan_.body.count))
        refusal_ = kTooManyTurns;
      first += count;
      if (reduction_.entries == 0) continue;
      Cursor& cursor = interpreter_.cursor;
      cursor.position += count;
      cursor.phase += count;
      if (cursor.phase >= cursor.period) cursor.phase %= cursor.period;
    }
  }

  // Sums of items that fill no lap are fastest as a whole lap among their neighbours. That goes into spare
  // entries, of which only these items' own are then added to the rings.
  bool run_odd_items(size_t first, size_t count) {
    const size_t lap = code_.lap_items;
    const auto has_lap_from = [&](size_t start) {
      return start >= absorbed_first_ && start < absorbed_end_ &&
             within_row(start, absorbed_end_ - start) >= lap;
    };
    const size_t start = has_lap_from(first) ? first : first + count - lap;
    if (!adds_in_code_ || code_.after.count > 0 || !has_lap_from(start))
      return interpreter_.run(plan_.body, first, count);

    const Cursor cursor = interpreter_.cursor;
    const size_t spare = reduction_.entries;
    reduction_.clear(spare, lap);
    interpreter_.cursor = {cursor.position, spare, lap, 0};
    const bool is_done = run_code(start, lap, false);
    interpreter_.cursor = cursor;
    reduction_.merge({cursor.start + cursor.phase, spare + first - start, count});
    return is_done;
  }

  bool is_in_place() const {
    for (size_t i = 0; i < columns_.input_count; ++i) {
      if (columns_.inputs[i].data == columns_[0].data) return true;
    }
    return false;
  }

  void start() {
    frame_ = scratch_.take<uint8_t>(frame_bytes());
    interpreter_.budget = code_.budget != 0 ? reinterpret_cast<Budget*>(frame_ + code_.budget) : &own_budget_;
    *interpreter_.budget = {kFirstBudget, interpreter_.extras.watch};
    uint8_t** slots = interpreter_.slots = scratch_.take<uint8_t*>(plan_.slots);
    interpreter_.lasting_bytes = 8 * tile_;
    interpreter_.lasting = scratch_.take<uint8_t>(plan_.lasting_slots * 8 * tile_);
    size_t slot = 0;
    for (; slot < plan_.uniform_slots; ++slot) slots[slot] = frame_ + slot * kUniformBytes;
    for (; slot < plan_.uniform_slots + plan_.lasting_slots; ++slot)
      slots[slot] = interpreter_.memory_of(slot);
    for (; slot < plan_.slots; ++slot) slots[slot] = scratch_.take<uint8_t>(reused_bytes());
    shifted_ = scratch_.take<uint8_t>(code_.ports.count * kShiftedBytes);
    is_far_ = columns_.bytes() > kNearBytes;
    interpreter_.run_prologue();
    if (plan_.row_scalar != 0) {
      const auto length = read<double>(interpreter_.extras.scalars.data + 8 * (plan_.row_scalar - 1));
      row_items_ = length >= 1 && length < 0x1p53 ? uint64_t(length) : 0;
    }

    if (reduction_.entries == 0) return;
    reduction_.take_from(scratch_, slack());
    for (size_t i = 0; i < code_.ports.count; ++i) adds_in_code_ |= code_.ports.first[i].kind == Port::kRing;
    for (const Step *step = plan_.absorbs.first, *end = step + plan_.absorbs.count; step < end; ++step) {
      const uint32_t* numbers = step->arguments + 1 + (step->opcode == Opcode::kAbsorbIf);
      reduction_.rings[numbers[0] / kMaxRings].combiners[numbers[0] % kMaxRings] =
          combiner_for(static_cast<Ending>(numbers[1]), element_of(step->type));
    }
  }

  // Generated code needs bits that start on a byte. Others go through a copy.
  size_t shift_of(const Port& port, size_t first) const {
    return port.item_bytes == 0 ? (columns_[port.number].first_bit + first) % 8 : 0;
  }

  bool has_shifted_bits(size_t first) const {
    for (size_t i = 0; i < code_.ports.count; ++i) {
      if (shift_of(code_.ports.first[i], first) != 0) return true;
    }
    return false;
  }

  // Generated code goes round a ring only if that has whole laps.
  size_t items_before_ring_ends() const {
    const Cursor& cursor = interpreter_.cursor;
    return adds_in_code_ && ((cursor.period | cursor.phase) & (code_.lap_items - 1)) != 0
               ? cursor.period - cursor.phase
               : SIZE_MAX;
  }

  Pointers pointers_of(const Port& port, size_t first) const {
    if (port.kind == Port::kSlot) return {interpreter_.slots[port.number], nullptr, nullptr};
    if (port.kind == Port::kPosition)  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
      return {reinterpret_cast<uint8_t*>(interpreter_.extras.origin + first), nullptr, nullptr};
    if (port.kind == Port::kRing) {
      const Cursor& cursor = interpreter_.cursor;
      uint8_t* start = *reduction_.ring(port.number) + cursor.start * port.item_bytes;
      return {start + cursor.phase * port.item_bytes, start, start + cursor.period * port.item_bytes};
    }
    const Column column = columns_[port.number];
    return {column.data + (port.item_bytes == 0 ? (column.first_bit + first) / 8 : first * port.item_bytes),
            nullptr, nullptr};
  }

  bool run_code(size_t first, size_t count, bool holds_sums) {
    if (code_.before.count > 0) interpreter_.run(code_.before, first, count);
    auto* pointers = reinterpret_cast<Pointers*>(frame_ + plan_.uniform_slots * kUniformBytes);
    for (size_t i = 0; i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      const unsigned shift = shift_of(port, first);
      pointers[i] = pointers_of(port, first);
      if (shift == 0) continue;
      const uint8_t* address = pointers[i].next;
      uint8_t* copy = shifted_ + i * kShiftedBytes;
      if (port.number >= plan_.outputs)
        for_each_word(count, [=](size_t at, size_t bits) {
          write(copy + at / 8, word_of_bits(address + at / 8, shift, bits));
        });
      pointers[i].next = copy;
    }

    const bool streams =
        plan_.outputs == 1 && columns_[0].streams &&
        reinterpret_cast<uintptr_t>(columns_[0].data + first * columns_[0].item_bytes) % kCacheLineBytes == 0;
    const Entry entry = holds_sums ? code_.summing_entry : streams ? code_.streaming_entry : code_.entry;
    const size_t laps = count >> lowest_one(holds_sums ? kSummedItems : code_.lap_items);
    if (entry(frame_, code_.constants, laps, is_far_) != 0) return false;

    for (size_t i = 0; i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      const unsigned shift = shift_of(port, first);
      if (shift == 0 || port.number >= plan_.outputs) continue;
      for_each_word(count, [=, address = pointers_of(port, first).next, copy = shifted_ + i * kShiftedBytes](
                               size_t at, size_t bits) {
        write_bits(address + at / 8, shift, bits, read<uint64_t>(copy + at / 8));
      });
    }
    return code_.after.count == 0 || interpreter_.run(code_.after, first, count);
  }

  const Plan& plan_;
  const Code& code_;
  const Columns& columns_;
  Reduction reduction_;
  size_t tile_;
  size_t refusal_ = 0;
  uint64_t row_items_ = 0;  // Zero if a lap may take any items.
  bool adds_in_code_ = false;
  bool is_far_ = false;
  size_t absorbed_first_ = 0;  // The items that `absorb` has been given.
  size_t absorbed_end_ = 0;
  Budget own_budget_ = {};  // For a plan whose code has none.
  uint8_t* frame_ = nullptr;
  uint8_t* shifted_ = nullptr;
  Scratch scratch_;
  Interpreter interpreter_;
};

}  // namespace
}  // namespace lanewise
