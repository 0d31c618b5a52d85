// Runs a plan on one piece of a call. Generated code takes the whole laps, and the interpreter all else: the
// last few items, the loads and effects that the code leaves to it, and without code everything.
#pragma once

#include "formula/interpreter.h"

namespace lanewise {
namespace {

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the scratch is sized from the members before it.
class Engine {
 public:
  LANEWISE_INLINE Engine(const Plan& plan, const Columns& columns, const Extras& extras,
                         const Reduction& reduction = {})
      : plan_(plan),
        code_(reduction.adds_up_rows ? plan.row_code : code_for(plan, columns.items, extras)),
        columns_(columns),
        reduction_(reduction),
        tile_(lesser(tile_for(plan, code_), divide_up(columns.items, kBlockItems) * kBlockItems)),
        scratch_(frame_bytes() + Scratch::rounded(plan.slots * sizeof(uint8_t*)) +
                 plan.lasting_slots * 8 * tile_ + reused_slots() * reused_bytes() +
                 code_.ports.count * staged_bytes() + Nest::scratch_bytes(plan) + reduction.bytes(slack())),
        nest_(plan),
        panels_(plan, nest_, code_.entry ? code_.lap_items : kBlockItems),
        interpreter_{plan, columns_, extras, reduction_, nest_, panels_} {
    columns_.output_count *= columns_.block_rows = plan.block.rows;
    refusal_ = !fits(extras) ? kMalformed : scratch_.exists() ? 0 : kNoMemory;
    if (refusal_ == 0 && plan.axes > 0) refusal_ = read_nest(extras);
    if (refusal_ == 0) start();
  }

  size_t refusal() const { return refusal_; }
  const Reduction& reduction() const { return reduction_; }

  // Stores the results of those items from `first` to `end` that lie in the box.
  void run(size_t first, size_t end) {
    if (plan_.axes == 0) return run_row(first, end);
    while (first < end && refusal_ == 0) {
      const Stretch stretch = stretch_at(first, end - first);
      run_rows(first, stretch);
      first += stretch.items + (stretch.rows > 1 ? (stretch.rows - 1) * nest_.pitch() : 0);
    }
  }

  // Puts `count` items from `first` on into the rings. All of them must lie in the box.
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

 protected:
  static constexpr int64_t kFirstBudget = 1024;
  static constexpr size_t kItemsWorthAligning = 2048;
  // About an L2 cache. Asking ahead for what lies there only costs time.
  static constexpr size_t kNearBytes = size_t{1} << 20;
  static constexpr size_t kLapsOfLongRow = 32;
  static constexpr size_t kLongestTile = 1024;
  // Some milliseconds of the longest formula, between two looks at the budget.
  static constexpr size_t kLongestWatchedTile = size_t{1} << 14;
  // The ends of so many items' rows are still in the cache when their turn comes.
  static constexpr size_t kSweptItems = 8192;

  // Long laps are faster, unless they would do much of each row twice. A wrong choice costs only time, so
  // this reads the length of a row unchecked.
  static const Code& code_for(const Plan& plan, size_t count, const Extras& extras) {
    if (plan.single_code.entry && Nest::claimed_row_items(plan, extras) == 1) return plan.single_code;
    if (!plan.short_code.entry) return plan.code;
    const double length = plan.axes == 0 ? double(count) : Nest::claimed_row_items(plan, extras);
    // Rows that fill no whole laps move a ring out of step, and each turn of it then costs odd laps.
    if (plan.results > 0)
      return length >= 1 && length < double(kLapsOfLongRow * plan.code.lap_items) &&
                     size_t(length) % plan.code.lap_items != 0
                 ? plan.short_code
                 : plan.code;
    const bool is_short = length >= 1 && length < double(4 * plan.code.lap_items);
    if (!is_short) return plan.code;
    const auto done_by = [items = size_t(length)](const Code& code) {
      return divide_up(items, code.lap_items) * code.lap_items;
    };
    const bool is_long_enough = length >= double(plan.code.lap_items);
    return is_long_enough && 4 * done_by(plan.code) <= 5 * done_by(plan.short_code) ? plan.code
                                                                                    : plan.short_code;
  }

  // The slots that a tile uses stay in the L1 cache. Any tile has whole laps.
  static size_t tile_for(const Plan& plan, const Code& code) {
    const size_t used = code.entry ? code.before.count + code.after.count : plan.slots - plan.uniform_slots;
    return used == 1 ? kLongestTile : used == 2 ? 512 : used <= 8 ? 256 : 128;
  }

  size_t frame_bytes() const {
    return Scratch::rounded(greater(plan_.uniform_slots * kUniformBytes + kUniformBytes, code_.frame_bytes));
  }
  // After a ring come the spare entries of a lap, and room for a vector to overshoot.
  size_t slack() const { return 8 * code_.lap_items + 2 * kCacheLineBytes; }
  // Each port has room for a tile of bits, or for a lap of the widest items that generated code moves.
  size_t staged_bytes() const {
    return plan_.has_loops || columns_.are_in_tables ? code_.lap_items * 8 * kMaxStride : kLongestTile / 8;
  }
  size_t reused_slots() const { return plan_.slots - plan_.uniform_slots - plan_.lasting_slots; }
  size_t reused_bytes() const { return 8 * (code_.entry ? greater(code_.lap_items, kBlockItems) : tile_); }

  bool fits(const Extras& extras) const {
    bool all_fit = columns_.output_count == plan_.outputs && columns_.count() == plan_.item_bytes.count &&
                   extras.scalars.byte_length / 8 >= plan_.scalars && extras.target_count == plan_.targets &&
                   extras.table_count + extras.target_count == plan_.tables &&
                   plan_.results == reduction_.results;
    for (size_t i = 0; all_fit && i < columns_.count(); ++i)
      all_fit = columns_[i].item_bytes == plan_.item_bytes.first[i];
    return all_fit;
  }

  // Gives the refusal.
  size_t read_nest(const Extras& extras) {
    if (!nest_.read(extras, columns_.items, scratch_)) return kMalformed;
    if (plan_.block.rows > 1) columns_.block_gap = nest_.block_gap();
    return panels_.prepare(code_.entry && plan_.outputs > 0) ? 0 : kNoMemory;
  }

  Stretch stretch_at(size_t first, size_t count) {
    nest_.move_to(interpreter_.extras.origin + first);
    return nest_.stretch(count);
  }

  // How many of `count` items from `first` on lie in one row of the box.
  size_t within_row(size_t first, size_t count) {
    if (plan_.axes == 0) return count;
    const Stretch stretch = stretch_at(first, count);
    return stretch.rows == 0 ? 0 : stretch.items;
  }

  // The code loops over the rows by itself: first over their whole laps, and then over the laps that end
  // them.
  void run_rows(size_t first, Stretch stretch) {
    const auto [items, rows] = stretch;
    const size_t lap = code_.lap_items;
    const bool has_laps = rows > 1 && is_all_code_ && items >= lap &&
                          (items % lap == 0 || may_repeat_items() || may_run_aside());
    if (has_laps && panels_.serve(rows)) return run_strips(first, stretch);
    if (!has_laps || items >= kItemsWorthAligning) {
      for (size_t row = 0; row < rows; ++row, first += nest_.pitch()) run_row(first, first + items);
      return;
    }
    const size_t most = kSweptItems / items;
    for (size_t row = 0; row < rows && refusal_ == 0; row += most, first += most * nest_.pitch()) {
      const size_t count = lesser(most, rows - row);
      size_t refusal = run_code(first, {items & -lap, count}, false);
      if (refusal == 0 && items % lap != 0) refusal = run_last_laps(first, {items, count});
      account_for(refusal, count * items);
    }
  }

  // For the items that the whole laps of each row have left.
  size_t run_last_laps(size_t first, Stretch stretch) {
    const size_t lap = code_.lap_items, odd = stretch.items % lap, start = first + stretch.items - lap;
    if (may_repeat_items()) return run_code(start, {lap, stretch.rows}, false);
    const size_t most = greater(1, staged_bytes() / lap / greater(1, columns_.widest().item_bytes));
    for (size_t row = 0; row < stretch.rows; row += most) {
      const Stretch laps{lap, lesser(most, stretch.rows - row)};
      if (const size_t refusal = run_aside(start + row * nest_.pitch(), laps, lap - odd, odd)) return refusal;
    }
    return 0;
  }

  // As many laps as the panels hold go down all the rows that those serve.
  void run_strips(size_t first, Stretch stretch) {
    const size_t in_laps = stretch.items & -code_.lap_items;
    for (size_t row = 0; row < stretch.rows && refusal_ == 0;) {
      const size_t rows = lesser(panels_.most_rows(), stretch.rows - row);
      const size_t start = first + row * nest_.pitch();
      for (size_t done = 0; done < in_laps && refusal_ == 0; done += panels_.width()) {
        const size_t items = lesser(panels_.width(), in_laps - done);
        account_for(run_code(start + done, {items, rows}, false), rows * items);
      }
      if (in_laps < stretch.items && refusal_ == 0)
        account_for(run_last_laps(start, {stretch.items, rows}), rows * code_.lap_items);
      row += rows;
    }
  }

  // `refusal` is what running these items has given.
  void account_for(size_t refusal, size_t items) {
    if (refusal != 0)
      refusal_ = refusal;
    else if (!spend(*interpreter_.budget, divide_up(items, 16) * plan_.body.count))
      refusal_ = kTooManyTurns;
  }

  void run_row(size_t first, size_t end) {
    const size_t lap = code_.lap_items;
    const size_t head = end - first >= kItemsWorthAligning && plan_.outputs > 0 && !columns_[0].streams &&
                                columns_[0].item_bytes != 0
                            ? items_before_line(columns_.widest(), first)
                            : 0;
    const size_t start = first + head;
    const size_t stop = code_.entry ? end - ((end - start) & (lap - 1)) : end;
    // The odd items at either end are fastest as a whole lap, which does some of their neighbours once more.
    const bool may_repeat =
        (start > first || stop < end) && code_.entry && end - first >= lap && may_repeat_items();
    run_tiles(first, may_repeat && head > 0 ? greater(start, first + lap) : start);
    run_tiles(start, stop);
    run_tiles(may_repeat && stop < end ? end - lap : stop, end);
  }

  void run_tiles(size_t first, size_t end) {
    if (first == end) return;
    const bool has_slots = code_.before.count + code_.after.count > 0 || !code_.entry;
    const size_t longest = interpreter_.budget->watch ? kLongestWatchedTile : SIZE_MAX;
    const size_t usual = plan_.is_direct || !(has_slots || has_shifted_bits(first)) ? longest : tile_;
    const size_t tile = panels_.are_needed() ? lesser(usual, panels_.width()) : usual;
    while (first < end && refusal_ == 0) {
      const size_t wanted = lesser(lesser(tile, within_row(first, end - first)), items_before_ring_ends());
      if (wanted == 0) return void(refusal_ = kMalformed);
      const bool holds_sums = code_.summing_entry && reduction_.is_one_long_column &&
                              interpreter_.cursor.period == kSummedItems && interpreter_.cursor.phase == 0 &&
                              wanted >= kSummedItems;
      const size_t lap_items = holds_sums ? kSummedItems : code_.lap_items;
      const size_t in_laps = code_.entry ? wanted & -lap_items : 0;
      const size_t count = in_laps > 0 ? in_laps : wanted;
      account_for(in_laps > 0 ? run_code(first, {count, 1}, holds_sums) : run_odd_items(first, count), count);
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
  size_t run_odd_items(size_t first, size_t count) {
    const size_t lap = code_.lap_items;
    if (may_fill_lap(first)) return run_aside(first, {count, 1}, 0, count);
    if (may_run_aside()) {
      const size_t skipped = within_row(first, lap) == lap ? 0 : lap - count;
      if (skipped <= first && within_row(first - skipped, lap) == lap)
        return run_aside(first - skipped, {lap, 1}, skipped, count);
    }
    const auto has_lap_from = [&](size_t start) {
      return start >= absorbed_first_ && start < absorbed_end_ &&
             within_row(start, absorbed_end_ - start) >= lap;
    };
    const size_t start = has_lap_from(first) ? first : first + count - lap;
    if (!adds_in_code_ || code_.after.count > 0 || !has_lap_from(start)) {
      move_to(first, {count, 1});
      return interpreter_.run(plan_.body, first, count);
    }

    const Cursor cursor = interpreter_.cursor;
    const size_t spare = reduction_.entries;
    reduction_.clear(spare, lap);
    interpreter_.cursor = {cursor.position, spare, lap, 0};
    const size_t refusal = run_code(start, {lap, 1}, false);
    interpreter_.cursor = cursor;
    reduction_.merge({cursor.start + cursor.phase, spare + first - start, count});
    return refusal;
  }

  // A few items with long loops are far faster as one lap.
  // The lanes after the last item repeat its columns, but their indices go on. So they must steer no loop
  // and raise no fault, and their accesses must fit.
  bool may_fill_lap(size_t first) {
    if (!plan_.has_loops || !is_all_code_ || plan_.outputs == 0) return false;
    if (plan_.axes == 0) return true;
    nest_.move_to(interpreter_.extras.origin + first);
    return !plan_.diverges && !plan_.may_fail && nest_.has_room_for(code_.lap_items);
  }

  // Whether odd items may share a lap with neighbours that are done. Those then compute nonsense, which must
  // steer no loop and raise no fault.
  bool may_run_aside() const {
    return columns_.are_in_tables && is_all_code_ && plan_.axes > 0 && !plan_.has_loops && !plan_.may_fail;
  }

  // Runs one lap in each row, on copies of the columns. Of a lap's results, it stores only `count` after the
  // first `skipped`.
  size_t run_aside(size_t first, Stretch stretch, size_t skipped, size_t count) {
    const size_t lap = code_.lap_items;
    set_pointers(first, stretch);
    const auto for_each_column = [&](bool is_output, auto visit) {
      for (size_t i = 0; i < code_.ports.count; ++i) {
        const Port& port = code_.ports.first[i];
        if (port.kind != Port::kColumn || (port.number < plan_.outputs) != is_output) continue;
        pointers_[i].next = staged_ + i * staged_bytes();
        pointers_[i].row_step = 0;
        visit(pointers_[i].next, start_of(port, first), size_t{port.item_bytes});
      }
    };
    for_each_column(false, [&](uint8_t* copy, const uint8_t* items, size_t bytes) {
      for (size_t lane = 0; lane < lap; ++lane)
        memcpy(copy + lane * bytes, items + lesser(lane, count - 1) * bytes, bytes);
    });
    for_each_column(true, [](const uint8_t*, const uint8_t*, size_t) {});
    counts_->laps = 1;
    if (const size_t refusal = code_.entry(frame_, code_.constants, 1, false)) return refusal;
    for_each_column(true, [&](const uint8_t* copy, uint8_t* items, size_t bytes) {
      for (size_t row = 0; row < stretch.rows; ++row)
        copy_bytes(cached(items + ((row == 0 ? 0 : row * nest_.pitch()) + skipped) * bytes),
                   Array{copy + (row * lap + skipped) * bytes}, count * bytes);
    });
    return 0;
  }

  // Not if an item's first run may have changed what its second would read.
  bool may_repeat_items() const {
    if (columns_.are_in_tables) return false;
    for (size_t i = 0; i < columns_.input_count && plan_.targets == 0; ++i) {
      if (columns_.inputs[i].data == columns_[0].data) return false;
    }
    return plan_.targets == 0;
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
    staged_ = scratch_.take<uint8_t>(code_.ports.count * staged_bytes());
    interpreter_.run_prologue();
    if (code_.entry) start_code();

    if (reduction_.entries == 0) return;
    reduction_.take_from(scratch_, slack());
    for (size_t i = 0; i < code_.ports.count; ++i) adds_in_code_ |= code_.ports.first[i].kind == Port::kRing;
    for (const Step *step = plan_.absorbs.first, *end = step + plan_.absorbs.count; step < end; ++step) {
      const uint32_t* numbers = step->arguments + 1 + (step->opcode == Opcode::kAbsorbIf);
      reduction_.rings[numbers[0] / kMaxRings].combiners[numbers[0] % kMaxRings] =
          combiner_for(static_cast<Ending>(numbers[1]), element_of(step->type));
    }
  }

  void start_code() {
    counts_ = reinterpret_cast<Counts*>(frame_ + code_.counts);
    pointers_ = reinterpret_cast<Pointers*>(frame_ + code_.pointers);
    for (size_t counter = 0; counter < plan_.counters; ++counter)
      counts_->turns[counter] = nest_.turns_of(counter);
    uint64_t bytes = columns_.bytes();
    for (size_t i = 0; i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      has_bits_ |= port.is_bits;
      if (port.kind == Port::kAccess) bytes += uint64_t{port.item_bytes} * columns_.items;
    }
    is_all_code_ = code_.before.count + code_.after.count == 0 && !has_bits_;
    is_far_ = bytes > kNearBytes && !panels_.serve(SIZE_MAX);
  }

  // Generated code needs bits that start on a byte. Others go through a copy.
  size_t shift_of(const Port& port, size_t first) const {
    return port.is_bits ? (columns_[port.number].first_bit + first) % 8 : 0;
  }

  bool has_shifted_bits(size_t first) const {
    for (size_t i = 0; has_bits_ && i < code_.ports.count; ++i) {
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

  // Of any port but a ring. The nest must be at `first`.
  uint8_t* start_of(const Port& port, size_t first) const {
    if (port.kind == Port::kSlot) return interpreter_.slots[port.number];
    if (port.kind == Port::kAccess) return panels_.address_of(port.number);
    if (port.kind == Port::kCoordinate)  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
      return reinterpret_cast<uint8_t*>(nest_.coordinate(port.number));
    const Column column = columns_[port.number];
    return column.data + (port.is_bits ? (column.first_bit + first) / 8 : first * port.item_bytes);
  }

  uintptr_t row_stride_of(const Port& port) const {
    if (port.kind == Port::kAccess) return panels_.row_stride_of(port.number);
    if (port.kind == Port::kColumn) return nest_.pitch() * port.item_bytes;
    return port.number == nest_.row_axis() ? nest_.row_step() : 0;
  }

  void move_to(size_t first, Stretch stretch) {
    if (plan_.axes == 0) return;
    nest_.move_to(interpreter_.extras.origin + first);
    panels_.fill(stretch);
  }

  void set_pointers(size_t first, Stretch stretch) {
    move_to(first, stretch);
    counts_->rows = stretch.rows;
    for (size_t i = 0; i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      Pointers& pointers = pointers_[i];
      if (port.kind == Port::kRing) {
        const Cursor& cursor = interpreter_.cursor;
        pointers.start = *reduction_.ring(port.number) + cursor.start * port.item_bytes;
        pointers.next = pointers.start + cursor.phase * port.item_bytes;
        pointers.end = pointers.start + cursor.period * port.item_bytes;
        continue;
      }
      pointers.next = start_of(port, first);
      for (size_t counter = 0; port.kind == Port::kAccess && counter < plan_.counters; ++counter)
        pointers.turnings[counter].step = panels_.step_of(port.number, counter);
      if (stretch.rows > 1) pointers.row_step = row_stride_of(port) - stretch.items * port.item_bytes;
    }
  }

  // The stretch has whole laps. It has several rows only if the code does all the work.
  size_t run_code(size_t first, Stretch stretch, bool holds_sums) {
    const size_t count = stretch.items;
    if (code_.before.count > 0) interpreter_.run(code_.before, first, count);
    set_pointers(first, stretch);
    for (size_t i = 0; has_bits_ && i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      const unsigned shift = shift_of(port, first);
      if (shift == 0) continue;
      const uint8_t* address = pointers_[i].next;
      uint8_t* copy = pointers_[i].next = staged_ + i * staged_bytes();
      if (port.number >= plan_.outputs)
        for_each_word(count, [=](size_t at, size_t bits) {
          write(copy + at / 8, word_of_bits(address + at / 8, shift, bits));
        });
    }

    const auto starts_line = [&](size_t item) {
      return reinterpret_cast<uintptr_t>(columns_[0].data + item * columns_[0].item_bytes) %
                 kCacheLineBytes ==
             0;
    };
    const bool streams = plan_.outputs == 1 && columns_[0].streams && starts_line(first) &&
                         (stretch.rows == 1 || starts_line(first + nest_.pitch()));
    const Entry entry = holds_sums ? code_.summing_entry : streams ? code_.streaming_entry : code_.entry;
    counts_->laps = count >> lowest_one(holds_sums ? kSummedItems : code_.lap_items);
    if (const size_t refusal = entry(frame_, code_.constants, counts_->laps, is_far_)) return refusal;

    for (size_t i = 0; has_bits_ && i < code_.ports.count; ++i) {
      const Port& port = code_.ports.first[i];
      const unsigned shift = shift_of(port, first);
      if (shift == 0 || port.number >= plan_.outputs) continue;
      for_each_word(count, [=, address = start_of(port, first), copy = staged_ + i * staged_bytes()](
                               size_t at, size_t bits) {
        write_bits(address + at / 8, shift, bits, read<uint64_t>(copy + at / 8));
      });
    }
    return code_.after.count == 0 ? 0 : interpreter_.run(code_.after, first, count);
  }

  const Plan& plan_;
  const Code& code_;
  Columns columns_;
  Reduction reduction_;
  size_t tile_;
  size_t refusal_ = 0;
  bool is_all_code_ = false;  // It has no steps for the interpreter, and no bits.
  bool has_bits_ = false;
  bool adds_in_code_ = false;
  bool is_far_ = false;
  size_t absorbed_first_ = 0;  // The items that `absorb` has been given.
  size_t absorbed_end_ = 0;
  Budget own_budget_ = {};  // For a plan whose code has none.
  uint8_t* frame_ = nullptr;
  Counts* counts_ = nullptr;
  Pointers* pointers_ = nullptr;
  uint8_t* staged_ = nullptr;
  Scratch scratch_;
  Nest nest_;
  Panels panels_;
  Interpreter interpreter_;
};

// Stores the results of the items from `first` to `end`, and gives the refusal.
inline size_t evaluate_items(const Plan& plan, const Columns& columns, const Extras& extras, size_t first,
                             size_t end) {
  Engine engine(plan, columns, extras);
  if (engine.refusal() == 0) engine.run(first, end);
  return engine.refusal();
}

}  // namespace
}  // namespace lanewise
