// A panel is a dense copy of what one lap reads through an access, in all the turns of its loops.
//
// - A steep access always has one. Each of its items has a segment of the table, and the panel holds those
//   side by side, so that a lap's elements are plain vectors. If all segments are one element, whatever the
//   row, the panels are wide enough for many laps.
// - Another access gets one if many rows read the same through it, with a long step in each turn. The columns
//   of a matrix would else miss the cache in every turn, and at a pitch such as 1,024 evict each other.
#pragma once

#include "formula/nest.h"
#include "permute/transpose.h"
#include "system/system.h"

namespace lanewise {
namespace {

class Panels {
 public:
  // `lanes` are the items of a lap.
  Panels(const Plan& plan, const Nest& nest, size_t lanes)
      : plan_(plan), nest_(nest), lanes_(lanes), width_(lanes) {}
  Panels(const Panels&) = delete;
  ~Panels() {
    if (memory_) system::free_aligned(memory_);
  }

  // The most items of a row that the panels hold. They make whole laps.
  size_t width() const { return width_; }
  bool are_needed() const { return steep_ != 0; }
  bool serve(size_t rows) const { return (steep_ | (rows >= kLeastRows ? shared_ : 0)) != 0; }
  // So many rows can have the same panels.
  size_t most_rows() const { return most_rows_; }

  // Once the nest is read. False if there is no memory.
  bool prepare(bool may_share) {
    bool are_single = may_share;
    for (size_t i = 0; i < plan_.accesses.count; ++i) {
      if (plan_.accesses.first[i].is_steep) {
        steep_ |= uint64_t{1} << i;
        const size_t apart = magnitude(nest_.row_stride_of(i));
        if (apart > 0) most_rows_ = lesser(most_rows_, 1 + kBytesOfRows / apart);
        are_single = are_single && nest_.segment_of(i, 2).bytes == plan_.accesses.first[i].item_bytes;
      } else if (may_share && is_worth_sharing(i)) {
        shared_ |= uint64_t{1} << i;
      }
    }
    if (are_single && shared_ == 0) width_ = greater(lanes_, kWidestItems);
    size_t bytes = 0;
    for (uint64_t left = steep_ | shared_; left != 0; left &= left - 1) bytes += room_of(lowest_one(left));
    if (bytes > 0) memory_ = system::allocate_aligned(kCacheLineBytes, bytes);
    if (!memory_) shared_ = 0;
    return memory_ || steep_ == 0;
  }

  // For at most `width()` items from where the nest stands, in each of their rows.
  void fill(Stretch stretch) {
    filled_ = steep_ | (stretch.rows >= kLeastRows && stretch.items == lanes_ ? shared_ : 0);
    uint8_t* panel = memory_;
    for (uint64_t left = filled_; left != 0; left &= left - 1) {
      const size_t i = lowest_one(left);
      origins_[i] = plan_.accesses.first[i].is_steep ? fill_steep(panel, i, stretch) : fill_shared(panel, i);
      panel += room_of(i);
    }
  }

  // These four are as in the nest, but for the panel if an access has one now.
  uint8_t* address_of(size_t access) const {
    return is_filled(access) ? origins_[access] : nest_.address_of(access);
  }
  int64_t scale_of(size_t access) const { return steep_ >> access & 1 ? int64_t(lanes_) : 1; }
  int64_t row_stride_of(size_t access) const { return nest_.row_stride_of(access) * scale_of(access); }
  int64_t step_of(size_t access, size_t counter) const {
    const bool is_copied = is_filled(access) && !plan_.accesses.first[access].is_steep;
    return is_copied ? int64_t(pitch_of(access)) : nest_.step_of(access, counter) * scale_of(access);
  }

 private:
  static constexpr size_t kLeastRows = 4;
  // Going down the rows with a lap's few cache lines of each takes four times as long, at a pitch such as
  // 4,096.
  static constexpr size_t kWidestItems = 512;
  // What the rows of a tile may add to each segment. A few cache lines of each keep memory streaming.
  static constexpr size_t kBytesOfRows = 512;
  // A shared panel pays if the turns span more than the L1 cache, and it stays in the L2 cache itself.
  static constexpr uint64_t kLeastSpan = 1 << 15, kMostSharedBytes = 1 << 20;
  // Asking ahead costs a table in the cache up to a fifth, and gains as much or more from memory (Zen 5).
  static constexpr size_t kFarBytes = size_t{6} << 20;

  static uint64_t magnitude(int64_t number) { return number < 0 ? -number : number; }
  bool is_filled(size_t access) const { return (filled_ >> access & 1) != 0; }

  // These three are for an access that one counter moves.
  size_t counter_of(size_t access) const { return lowest_one(plan_.accesses.first[access].counters); }
  size_t lap_bytes_of(size_t access) const {
    return (lanes_ - 1) * plan_.accesses.first[access].item_bytes + plan_.accesses.first[access].reach;
  }
  size_t pitch_of(size_t access) const {
    return divide_up(lap_bytes_of(access), kVectorBytes) * kVectorBytes;
  }

  bool is_worth_sharing(size_t i) const {
    const Access& access = plan_.accesses.first[i];
    const bool has_one_counter = access.counters != 0 && (access.counters & (access.counters - 1)) == 0;
    if (!has_one_counter || access.item_bytes == 0 || access.reach == 0 || plan_.axes == 1 ||
        nest_.row_stride_of(i) != 0)
      return false;
    const uint64_t turns = nest_.turns_of(counter_of(i)), step = magnitude(nest_.step_of(i, counter_of(i)));
    return step > 2 * pitch_of(i) && (turns - 1) * step > kLeastSpan &&
           turns * pitch_of(i) <= kMostSharedBytes;
  }

  size_t room_of(size_t i) const {
    if (!plan_.accesses.first[i].is_steep)
      return Scratch::rounded(nest_.turns_of(counter_of(i)) * pitch_of(i));
    const size_t of_rows = nest_.row_stride_of(i) != 0 ? kBytesOfRows : 0;
    return Scratch::rounded((nest_.segment_of(i, 1).bytes + of_rows) * width_ + kVectorBytes);
  }

  uint8_t* fill_steep(uint8_t* panel, size_t i, Stretch stretch) const {
    const Segment segment = nest_.segment_of(i, stretch.rows);
    const RowsApart rows{nest_.address_of(i) - segment.before, ptrdiff_t(nest_.item_stride_of(i)),
                         stretch.items, segment.bytes, nest_.table_bytes_of(i) >= kFarBytes};
    const size_t lanes = divide_up(stretch.items, lanes_) * lanes_;
    for_width(plan_.accesses.first[i].item_bytes, [&]<size_t W> { transpose<W>(panel, lanes, rows); });
    return panel + segment.before * lanes_;
  }

  uint8_t* fill_shared(uint8_t* panel, size_t i) const {
    const size_t counter = counter_of(i), bytes = lap_bytes_of(i), pitch = pitch_of(i);
    const uint8_t* from = nest_.address_of(i);
    for (size_t turn = 0; turn < nest_.turns_of(counter); ++turn) {
      const Array row{from + int64_t(turn) * nest_.step_of(i, counter)};
      for_each_vector(bytes, [&](auto part) { part.store(cached(panel + turn * pitch), part.load(row)); });
    }
    return panel;
  }

  const Plan& plan_;
  const Nest& nest_;
  size_t lanes_;
  size_t width_;
  size_t most_rows_ = SIZE_MAX;
  uint64_t steep_ = 0;  // Each of these three has a bit for each access.
  uint64_t shared_ = 0;
  uint64_t filled_ = 0;
  uint8_t* memory_ = nullptr;
  uint8_t* origins_[kMaxAccesses];  // In each filled panel, where the lap is before any turn.
};

}  // namespace
}  // namespace lanewise
