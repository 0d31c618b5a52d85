// An engine for exact sums along rows. Its code keeps a row's sums in registers, and adds their total to one
// entry of the ring, so no ring has to be folded.
#pragma once

#include "formula/engine.h"

namespace lanewise {
namespace {

class RowEngine : public Engine {
 public:
  using Engine::Engine;

  // Adds `count` items from `first` on to the rings, `grain` to each entry. All of them must lie in the box.
  void add_up(size_t first, size_t count, size_t grain) {
    for (size_t done = 0; done < count && refusal_ == 0;) {
      const size_t left = count - done, left_in_grain = grain - done % grain;
      const Stretch found = plan_.axes == 0 ? Stretch{left, 1} : stretch_at(first + done, left);
      if (found.rows == 0) return void(refusal_ = kMalformed);
      const size_t length = lesser(found.items, left_in_grain);
      const bool is_of_nest = found.rows > 1 && length == nest_.pitch();
      const size_t alike = length == grain ? (is_of_nest ? found.rows : found.items / grain)
                                           : (is_of_nest ? lesser(found.rows, left_in_grain / length) : 1);
      const Rows rows{.first = first + done,
                      .length = length,
                      .count = lesser(alike, divide_up(kRowItems, length)),
                      .is_of_nest = is_of_nest,
                      .entry = done / grain,
                      .entry_step = length == grain ? 1U : 0U};
      length < plan_.row_end_code.lap_items ? interpret(rows) : run_laps(rows);
      done += rows.length * rows.count;
      account_for(0, rows.length * rows.count);
    }
  }

 private:
  // The ends of so many items' rows are still in the cache when their turn comes.
  static constexpr size_t kRowItems = 1 << 14;

  // Each is a whole row of the nest, or else all lie within one.
  struct Rows {
    size_t first;
    size_t length;
    size_t count;
    bool is_of_nest;
    size_t entry;
    size_t entry_step;
  };

  // Zeros, and then as many bytes of all ones.
  struct Counted {
    uint8_t bytes[2 * kLongestRowLap] = {};
    constexpr Counted() {
      for (size_t i = kLongestRowLap; i < sizeof bytes; ++i) bytes[i] = 0xff;
    }
  };

  void interpret(const Rows& rows) {
    for (size_t row = 0; row < rows.count; ++row) {
      interpreter_.cursor = {0, rows.entry + row * rows.entry_step, 1, 0};
      interpreter_.run(plan_.body, rows.first + row * rows.length, rows.length);
    }
  }

  // The long laps come first. Short ones then end with the row, and so may start among items that are done.
  void run_laps(const Rows& rows) {
    const size_t lap = plan_.row_end_code.lap_items;
    size_t done = rows.length & -code_.lap_items;
    if (done > 0) run_code(code_, rows, 0, done, 0);
    while (done < rows.length) {
      const size_t items = lesser(divide_up(rows.length - done, lap) * lap, rows.length & -lap);
      const size_t start = lesser(done, rows.length - items);
      run_code(plan_.row_end_code, rows, start, items, done - start);
      done = start + items;
    }
  }

  // Takes `items` of each row from `start` on. The first few of those may be `uncounted`.
  void run_code(const Code& code, const Rows& rows, size_t start, size_t items, size_t uncounted) {
    static constexpr Counted kCounted;
    if (plan_.axes > 0) nest_.move_to(interpreter_.extras.origin + rows.first + start);
    for (size_t i = 0; i < code.ports.count; ++i) {
      const Port& port = code.ports.first[i];
      Pointers& pointers = pointers_[i];
      uintptr_t stride = 0;
      if (port.kind == Port::kTotal) {
        pointers.next = *reduction_.ring(port.number) + 4 * rows.entry;
        stride = 4 * rows.entry_step;
      } else if (port.kind == Port::kCounted) {
        pointers.next = const_cast<uint8_t*>(kCounted.bytes) + kLongestRowLap - uncounted;
      } else {
        pointers.next = start_of(port, rows.first + start);
        stride = rows.is_of_nest ? row_stride_of(port) : rows.length * port.item_bytes;
      }
      pointers.row_step = stride - items * port.item_bytes;
    }
    counts_->rows = rows.count;
    counts_->laps = items >> lowest_one(code.lap_items);
    code.entry(frame_, code.constants, counts_->laps, is_far_);
  }
};

}  // namespace
}  // namespace lanewise
