// A linked program, with its slots and its columns, which runs a stride at a time.
#pragma once

#include "formula/linker.h"
#include "formula/scratch.h"

namespace lanewise {
namespace {

constexpr size_t kMaxColumns = 128;  // Of each kind.

// What a piece returns when it refuses. A call sums its pieces, so these lie far apart.
constexpr size_t kMalformed = 1;
constexpr size_t kNoMemory = size_t{1} << 20;

struct Columns {
  size_t items;
  size_t output_count;
  size_t input_count;
  Planes<Column> outputs;
  Planes<Column> inputs;

  size_t count() const { return output_count + input_count; }
  Column operator[](size_t i) const { return i < output_count ? outputs[i] : inputs[i - output_count]; }
};

class Machine {
 public:
  // The program must be sound.
  Machine(const Program& program, Columns columns, const Reduction& reduction = {})
      : columns_(columns),
        reduction_(reduction),
        stride_(kSlotBytes / greater(program.lane_bytes, reduction.ring_count > 0 ? kNarrowestReduction : 0)),
        streams_(columns.output_count > 0 && columns[0].streams),
        scratch_(bytes_needed(program)) {
    if (!scratch_.exists()) return;
    places_ = scratch_.take<Place>(columns.count() + program.slots);
    steps_ = scratch_.take<Step>(steps_needed(program));
    slots_ = scratch_.take<uint8_t>(program.slots * kSlotBytes);
    padding_ = scratch_.take<uint8_t>(padding_needed());
    for (size_t i = 0; i < reduction.ring_count; ++i)
      reduction_.rings[i].at = scratch_.take<uint8_t>(reduction.ring_bytes());
    size_t item_bytes = 0;
    for (size_t i = 0; i < columns.count(); ++i) {
      places_[i] = {nullptr, columns[i].item_bytes, greater(stride_ * columns[i].item_bytes, stride_ / 8)};
      item_bytes += columns[i].item_bytes;
    }
    prefetches_ = columns.items * item_bytes >= kBytesWorthPrefetching;
    for (size_t i = 0; i < program.slots; ++i) places_[columns.count() + i] = {slots_ + i * kSlotBytes};
    refusal_ = start(program) ? 0 : kMalformed;
  }

  size_t refusal() const { return refusal_; }

  [[gnu::flatten]] void run(size_t first, size_t end) {
    seek(first);
    frame_.count = stride_;
    frame_.streams = streams_;
    for (; first + stride_ <= end; first += stride_) {
      run_steps(steps_, frame_);
      advance();
    }
    if (first < end) run_padded(end - first);
  }

  // Reduces `count` items from `first` on. Each ring gives `out` 8 bytes of room for each component.
  [[gnu::flatten]] void reduce(size_t first, size_t count, size_t components, uint8_t* out) {
    const size_t groups = divide_up(lesser(reduction_.period, count), components);
    for_each_ending([&](const Ending& ending, size_t ring) {
      ending.clear(reduction_.rings + ring, groups * components);
    });
    absorb(first, count);
    for_each_ending([&](const Ending& ending, size_t ring) {
      ending.fold(reduction_.rings + ring, groups, components);
      for (size_t i = ring; i < ring + ending.rings; ++i)
        memcpy(out + 8 * components * i, reduction_.rings[i].at, ending.lane_bytes * components);
    });
  }

 private:
  void for_each_ending(auto visit) const {
    for (size_t ring = 0; ring < reduction_.ring_count; ++ring) {
      if (reduction_.endings[ring].stage) visit(reduction_.endings[ring], ring);
    }
  }

  void absorb(size_t first, size_t count) {
    const size_t stride = stride_;
    const size_t period = reduction_.period;
    seek(first);
    for (size_t position = 0, phase = first_phase(count); position < count;) {
      const size_t taken = lesser(stride, lesser(period - phase, count - position));
      frame_.count = taken, frame_.phase = phase, frame_.position = position;
      // A short stride may read on, as long as the columns do.
      const bool has_room = first + position + stride <= columns_.items;
      if (has_room) run_steps(steps_, frame_);
      if (!has_room) run_padded(taken);
      position += taken;
      phase = phase + taken == period ? 0 : phase + taken;
      if (has_room && taken == stride) {
        advance();
      } else {
        seek(first + position);
      }
    }
  }

  // A fold joins entries that are half a ring apart, so turning the ring changes no bit. It is turned until
  // the first stride ends where the widest column reaches a cache line, and no later load straddles two.
  size_t first_phase(size_t count) const {
    const size_t period = reduction_.period;
    if (!reduction_.is_one_long_column || count < period || (period & (period - 1)) != 0) return 0;
    const Place* widest = nullptr;
    for (const Place* place = places_; place < places_ + columns_.count(); ++place) {
      if (place->item_bytes > (widest ? widest->item_bytes : 0)) widest = place;
    }
    return widest ? -(-uintptr_t(widest->at) % kCacheLineBytes / widest->item_bytes) % period : 0;
  }

  void advance() {
    for (Place *place = places_, *end = place + columns_.count(); place < end; ++place)
      place->at += place->stride_bytes;
    if (prefetches_) prefetch();
  }

  // Steps read each column in bursts, which the CPU does not foresee. From memory this is up to three times
  // as fast (Zen 5).
  void prefetch() const {
    constexpr size_t kAhead = 2048;
    for (const Place *place = places_ + columns_.output_count, *end = places_ + columns_.count(); place < end;
         ++place) {
      for (size_t at = 0; at < padded_bytes(place->item_bytes); at += kCacheLineBytes) {
        __builtin_prefetch(place->at + kAhead + at);
        asm volatile("");  // GCC drops a loop that only prefetches.
      }
    }
  }

  static constexpr size_t kBytesWorthPrefetching = size_t{8} << 20;
  static constexpr size_t kStepsBetweenPauses = 128;

  static size_t steps_needed(const Program& program) {
    return program.length + program.length / kStepsBetweenPauses + 1;
  }

  size_t padded_bytes(size_t item_bytes) const {
    return item_bytes <= kMaxPaddedItemBytes ? stride_ * item_bytes : 0;
  }

  size_t padding_needed() const {
    size_t bytes = 0;
    for (size_t i = 0; i < columns_.count(); ++i) bytes += padded_bytes(columns_[i].item_bytes);
    return bytes;
  }

  size_t bytes_needed(const Program& program) const {
    return Scratch::rounded((columns_.count() + program.slots) * sizeof(Place)) +
           Scratch::rounded(steps_needed(program) * sizeof(Step)) + program.slots * kSlotBytes +
           Scratch::rounded(padding_needed()) + reduction_.ring_count * reduction_.ring_bytes();
  }

  template <size_t L>
  bool link(const Program& program, size_t first, size_t end, bool is_prologue) {
    const Linker linker{places_, columns_.output_count, columns_.count(), program, reduction_, &frame_.held};
    Step* next = steps_;
    bool has_value = false;
    for (size_t i = first; i < end; ++i) {
      const Instruction instruction = program[i];
      linker.link<L>(instruction, is_prologue, *next);
      if (next->stage == nullptr) return false;
      if (!has_value || streams_ || !Linker::absorbs<L>(next[-1], *next)) ++next;
      has_value = instruction.gives_value();
      if ((i + 1 - first) % kStepsBetweenPauses == 0) next++->stage = pause, has_value = false;
    }
    next->stage = finish;
    return true;
  }

  bool start(const Program& program) {
    for (size_t i = 0; i < program.constants; ++i) {
      for_each_of<8, 8>([&, v = splat_word(program.constant(i))](size_t part) {
        store(slots_ + i * kSlotBytes + part * kVectorBytes, v);
      });
    }
    if (!link<8>(program, 0, program.prologue, true)) return false;
    if (program.prologue > 0) run_steps(steps_, frame_);
    return stride_ == kStrideItems<8> ? link<8>(program, program.prologue, program.length, false)
                                      : link<4>(program, program.prologue, program.length, false);
  }

  void seek(size_t item) {
    for (size_t i = 0; i < columns_.count(); ++i) {
      const Column column = columns_[i];
      const size_t bit = column.first_bit + item;
      places_[i].at = column.data + (column.item_bytes == 0 ? bit / 8 : item * column.item_bytes);
      places_[i].shift = bit % 8;
    }
  }

  // Runs the `count` items at the places, which are a stride at most, through copies of the columns.
  [[gnu::noinline]] void run_padded(size_t count) {
    const size_t outputs = columns_.output_count;
    uint8_t* copy = padding_;
    uint8_t* destinations[kMaxColumns];
    for (size_t i = 0; i < columns_.count(); ++i) {
      Place& place = places_[i];
      const size_t size = padded_bytes(place.item_bytes);
      if (i < outputs) destinations[i] = place.at;
      if (size == 0) continue;
      if (i >= outputs) {
        memcpy(copy, place.at, count * place.item_bytes);
        memset(copy + count * place.item_bytes, 0, size - count * place.item_bytes);
      }
      place.at = copy;
      copy += size;
    }
    frame_.count = count;
    frame_.streams = false;
    run_steps(steps_, frame_);
    for (size_t i = 0; i < outputs; ++i) {
      if (destinations[i] != places_[i].at)
        memcpy(destinations[i], places_[i].at, count * places_[i].item_bytes);
    }
  }

  Columns columns_;
  Reduction reduction_;
  size_t stride_;
  bool streams_;
  size_t refusal_ = kNoMemory;
  bool prefetches_ = false;
  Place* places_ = nullptr;
  Step* steps_ = nullptr;
  uint8_t* slots_ = nullptr;
  uint8_t* padding_ = nullptr;
  Frame frame_;
  Scratch scratch_;
};

}  // namespace
}  // namespace lanewise
