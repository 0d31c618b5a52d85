// What an engine gets from its kernel, and what it gives back.
#pragma once

#include "contract/plan.h"
#include "formula/scratch.h"
#include "reduce/rings.h"

namespace lanewise {
namespace {

struct Columns {
  size_t items;
  size_t output_count;
  size_t input_count;
  Planes<Column> outputs;
  Planes<Column> inputs;
  // Whether the tables may have the outputs' memory too. No item is then stored twice.
  bool are_in_tables = false;
  // The rows of a block lie so many items apart. Each counts as an output of its own.
  size_t block_rows = 1;
  size_t block_gap = 0;

  size_t count() const { return output_count + input_count; }
  Column operator[](size_t i) const {
    if (i >= output_count || block_rows == 1) return i < output_count ? outputs[i] : inputs[i - output_count];
    Column row = outputs[i / block_rows];
    row.data += i % block_rows * block_gap * row.item_bytes;
    return row;
  }

  uint64_t bytes() const {
    uint64_t item_bytes = 0;
    for (size_t i = 0; i < count(); ++i) item_bytes += (*this)[i].item_bytes;
    return item_bytes * items;
  }

  Column widest() const {
    Column found = {};
    for (size_t i = 0; i < count(); ++i)
      found = (*this)[i].item_bytes > found.item_bytes ? (*this)[i] : found;
    return found;
  }
};

// How many items from `first` on come before one that starts a cache line, if any does.
inline size_t items_before_line(Column column, size_t first) {
  if (column.item_bytes == 0) return 0;
  // This solves n * item_bytes = gap, modulo 64. There any odd k has k^16 = 1, so dividing by k is
  // multiplying by k^15.
  const size_t even = alignment_of(column.item_bytes, kCacheLineBytes);
  const size_t odd = column.item_bytes >> lowest_one(even);
  const size_t cube = odd * odd * odd;
  const size_t gap = -reinterpret_cast<uintptr_t>(column.data + first * column.item_bytes) % kCacheLineBytes;
  return (gap >> lowest_one(even)) * cube * cube * cube * cube * cube &
         ((kCacheLineBytes >> lowest_one(even)) - 1);
}

// What a call gives a program beside its columns.
struct Extras {
  Whole scalars;
  size_t table_count;
  Planes<Whole> tables;
  uint64_t origin;  // The position of the columns' first item.
  Watch* watch;
  size_t target_count = 0;
  Planes<Whole> targets = {};  // They count after the other tables.

  Whole table(size_t number) const {
    return number < table_count ? tables[number] : targets[number - table_count];
  }
};

// False if the call must end.
inline bool spend(Budget& budget, size_t cost) {
  budget.left -= int64_t(cost);
  if (budget.left >= 0 || !budget.watch) return true;
  budget.left = int64_t(budget.watch->ask(budget.watch));
  return budget.left != 0;
}

// What an engine must know to reduce. It finds the memory, and the combiners of the rings.
struct Reduction {
  size_t entries = 0;  // Of each ring. Zero if the program stores.
  size_t spare_bytes = 0;
  bool is_one_long_column = false;
  size_t results = 0;
  bool adds_up_rows = false;  // By a RowEngine.
  Rings* rings = nullptr;     // For each result.
  uint8_t* spare = nullptr;

  // `slack` is how far the engine may go beyond the last entry.
  size_t ring_bytes(size_t slack) const { return Scratch::rounded(8 * entries + slack); }
  size_t bytes(size_t slack) const {
    return results * kMaxRings * ring_bytes(slack) + Scratch::rounded(results * sizeof(Rings)) +
           Scratch::rounded(spare_bytes);
  }

  void take_from(Scratch& scratch, size_t slack) {
    rings = scratch.take<Rings>(results);
    for (size_t i = 0; i < results; ++i)
      rings[i] = {{scratch.take<uint8_t>(ring_bytes(slack)), scratch.take<uint8_t>(ring_bytes(slack))}};
    spare = scratch.take<uint8_t>(spare_bytes);
  }

  uint8_t** ring(size_t number) const { return rings[number / kMaxRings].data + number % kMaxRings; }
  void clear(size_t start, size_t count) const {
    for (size_t i = 0; i < results; ++i) rings[i].clear(start, count);
  }
  void merge(const Merge& merge) const {
    for (size_t i = 0; i < results; ++i) rings[i].merge(merge);
  }
};

// Where the next item goes: to the entry `phase` of a ring of `period` entries, which begins at the entry
// `start`.
struct Cursor {
  size_t position;  // Of the item in its run.
  size_t start;
  size_t period;
  size_t phase;
  bool is_fresh = false;  // Each item has an entry of its own, which is not cleared yet.

  // A fold joins entries that are half a ring apart, so turning the ring changes no bit. This turns it so
  // that the item after `head` goes to the first entry. Returns `head`, or 0 for a ring that cannot turn.
  size_t turn_by(size_t head) {
    if ((period & (period - 1)) != 0) return 0;
    phase = -head & (period - 1);
    return head;
  }
};

}  // namespace
}  // namespace lanewise
