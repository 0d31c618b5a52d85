// The axes of one call, the box within them that its program runs, and where its accesses point.
//
// These follow the program's scalars, each as a double:
//
// - for each axis: its size, the first index of the box, and the one after its last
// - for each counter: the turns of its loop
// - for each access: its byte where all indices are 0, its stride along each axis, and its stride for each
//   counter. Only a steep access has a stride for the last axis.
//
// Nothing checks an access again, so this proves that each stays within its table, at the corners of the box.
#pragma once

#include "formula/call.h"

namespace lanewise {
namespace {

// Items that follow a position. They are the first `items` of each of so many rows, or with no rows, items
// outside the box.
struct Stretch {
  size_t items;
  size_t rows;
};

// The bytes that one item's loads may touch. So many of them lie before its address.
struct Segment {
  size_t before;
  size_t bytes;
};

class Nest {
 public:
  explicit Nest(const Plan& plan) : plan_(plan), last_(plan.axes - 1) {}

  static size_t scratch_bytes(const Plan& plan) {
    return Scratch::rounded(plan.accesses.count * sizeof(Path));
  }

  // Takes a copy, since another thread may write to the scalars. False if the call must be refused.
  bool read(const Extras& extras, size_t items, Scratch& scratch) {
    size_t words = 3 * plan_.axes + plan_.counters;
    for (size_t i = 0; i < plan_.accesses.count; ++i)
      words += plan_.axes + plan_.counters + plan_.accesses.first[i].is_steep;
    if (extras.scalars.byte_length / 8 < plan_.scalars + words) return false;
    const uint8_t* next = extras.scalars.data + 8 * plan_.scalars;
    bool is_sound = true;
    const auto take = [&](double least, double most) {
      const auto number = __builtin_bit_cast(double, read_once<uint64_t>(next));
      next += 8;
      is_sound = is_sound && number >= least && number <= most;
      return is_sound ? int64_t(number) : 0;
    };
    for (size_t axis = 0; axis < plan_.axes; ++axis) {
      sizes_[axis] = take(1, kLargest);
      box_.first[axis] = take(0, double(sizes_[axis] - 1));
      box_.end[axis] = take(double(box_.first[axis] + 1), double(sizes_[axis]));
      if (axis < last_ && sizes_[axis] > 1) row_axis_ = axis;
    }
    for (size_t counter = 0; counter < plan_.counters; ++counter) turns_[counter] = take(1, INT32_MAX);
    paths_ = scratch.take<Path>(plan_.accesses.count);
    for (size_t i = 0; i < plan_.accesses.count; ++i) {
      Path& path = paths_[i];
      const Whole table = extras.table(plan_.accesses.first[i].table);
      path.data = table.data;
      path.byte_length = table.byte_length;
      path.start = take(-kLargest, kLargest);
      for (size_t axis = 0; axis < last_; ++axis) path.strides[axis] = take(-kLargest, kLargest);
      const Access& access = plan_.accesses.first[i];
      path.strides[last_] = access.is_steep ? take(-kLargest, kLargest) : access.item_bytes;
      for (size_t counter = 0; counter < plan_.counters; ++counter)
        path.steps[counter] = take(-kLargest, kLargest);
    }
    if (!is_sound || !blocks_fit(extras.origin, items)) return false;
    box_.end[plan_.block.axis] -= int64_t(plan_.block.rows - 1);
    for (size_t i = 0; i < plan_.accesses.count; ++i) {
      if (!fits(i, box_) || (plan_.accesses.first[i].is_steep && !fits_panel(i))) return false;
    }
    return true;
  }

  // The items of a row that lie in the box, by the call's own word. It may be any number.
  static double claimed_row_items(const Plan& plan, const Extras& extras) {
    const size_t end = plan.scalars + 3 * plan.axes;
    if (extras.scalars.byte_length / 8 < end) return 0;
    const auto word = [&](size_t i) {
      return __builtin_bit_cast(double, read_once<uint64_t>(extras.scalars.data + 8 * i));
    };
    return word(end - 1) - word(end - 2);
  }

  // The items from one row of a stretch to the next, and from one row of a block to the next.
  uint64_t pitch() const { return sizes_[last_] * row_step(); }
  uint64_t block_gap() const {
    uint64_t gap = 1;
    for (size_t axis = plan_.block.axis + 1; axis <= last_; ++axis) gap *= sizes_[axis];
    return gap;
  }
  // What the coordinate along `row_axis` grows by, from one row of a stretch to the next.
  size_t row_step() const { return row_axis_ == plan_.block.axis ? plan_.block.rows : 1; }
  size_t turns_of(size_t counter) const { return turns_[counter]; }

  // The methods below speak of the item that this has moved to.
  void move_to(uint64_t position) {
    if (position == position_) return;
    position_ = position;
    for (size_t axis = last_; axis > 0; --axis) {
      at_[axis] = int64_t(position % sizes_[axis]);
      position /= sizes_[axis];
    }
    at_[0] = int64_t(position);
  }

  int64_t coordinate(size_t axis) const { return at_[axis]; }

  // Of at most `most` items in all.
  Stretch stretch(size_t most) const {
    const auto limited = [most](int64_t items) { return uint64_t(items) < most ? size_t(items) : most; };
    const int64_t x = at_[last_];
    if (at_[0] >= box_.end[0]) return {most, 0};
    for (size_t axis = 0; axis <= last_; ++axis) {
      if (at_[axis] >= box_.end[axis] || (axis < last_ && at_[axis] < box_.first[axis]))
        return {limited(sizes_[last_] - x), 0};
    }
    if (!starts_block()) return {limited(sizes_[last_] - x), 0};
    if (x < box_.first[last_]) return {limited(box_.first[last_] - x), 0};
    const size_t items = limited(box_.end[last_] - x);
    if (x > box_.first[last_] || last_ == 0) return {items, 1};
    const uint64_t further = (most - items) / pitch();
    const int64_t rows = (box_.end[row_axis_] - at_[row_axis_] - 1) / int64_t(row_step()) + 1;
    return {items, lesser(size_t(further) + 1, limited(rows))};
  }

  // Whether the accesses also fit if the row went on for so many items. A panel repeats its last item.
  bool has_room_for(size_t items) const {
    Box box;
    for (size_t axis = 0; axis < plan_.axes; ++axis) {
      box.first[axis] = at_[axis];
      box.end[axis] = at_[axis] + int64_t(axis == last_ ? items : 1);
    }
    for (size_t i = 0; i < plan_.accesses.count; ++i) {
      if (!plan_.accesses.first[i].is_steep && !fits(i, box)) return false;
    }
    return true;
  }

  // In the first turn of every loop.
  uint8_t* address_of(size_t access) const {
    const Path& path = paths_[access];
    int64_t offset = path.start;
    for (size_t axis = 0; axis < plan_.axes; ++axis) offset += path.strides[axis] * at_[axis];
    return path.data + offset;
  }

  size_t table_bytes_of(size_t access) const { return paths_[access].byte_length; }
  int64_t step_of(size_t access, size_t counter) const { return paths_[access].steps[counter]; }
  int64_t item_stride_of(size_t access) const { return paths_[access].strides[last_]; }
  int64_t row_stride_of(size_t access) const {
    return paths_[access].strides[row_axis_] * int64_t(row_step());
  }
  // From row to row, only this coordinate changes.
  size_t row_axis() const { return row_axis_; }

  // In all turns, and in so many rows of a stretch.
  Segment segment_of(size_t access, size_t rows) const {
    Segment segment{0, plan_.accesses.first[access].reach};
    const auto add = [&](int64_t distance) {
      segment.before += size_t(distance < 0 ? -distance : 0);
      segment.bytes += size_t(distance < 0 ? -distance : distance);
    };
    add(row_stride_of(access) * int64_t(rows - 1));
    for (size_t counter = 0; counter < plan_.counters; ++counter) {
      if (plan_.accesses.first[access].counters >> counter & 1)
        add(step_of(access, counter) * (turns_[counter] - 1));
    }
    return segment;
  }

 private:
  // A double adds a few terms of this size exactly.
  static constexpr double kLargest = 0x1p48;

  struct Box {
    int64_t first[kMaxAxes];
    int64_t end[kMaxAxes];
  };

  struct Path {
    uint8_t* data;
    size_t byte_length;
    int64_t start;
    int64_t strides[kMaxAxes];
    int64_t steps[kMaxCounters];
  };

  // The last block ends with the box, and so may do some rows once more.
  bool starts_block() const {
    const auto [rows, axis] = plan_.block;
    return rows == 1 || (at_[axis] - box_.first[axis]) % int64_t(rows) == 0 ||
           at_[axis] + 1 == box_.end[axis];
  }

  // A block stores beyond its own piece, so the columns must have the whole shape.
  bool blocks_fit(uint64_t origin, size_t items) const {
    const auto [rows, axis] = plan_.block;
    if (rows == 1) return true;
    double count = 1;
    for (size_t each = 0; each <= last_; ++each) count *= double(sizes_[each]);
    return origin == 0 && count <= double(items) && box_.end[axis] - box_.first[axis] >= int64_t(rows);
  }

  bool fits(size_t i, const Box& box) const {
    const Path& path = paths_[i];
    const Access& access = plan_.accesses.first[i];
    double least = double(path.start), most = least;
    bool is_exact = true;
    const auto add_term = [&](int64_t stride, int64_t first, int64_t end) {
      const double near = double(stride) * double(first), far = double(stride) * double(end - 1);
      is_exact = is_exact && __builtin_fabs(far) <= kLargest;
      least += stride < 0 ? far : near;
      most += stride < 0 ? near : far;
    };
    for (size_t axis = 0; axis < plan_.axes; ++axis)
      add_term(path.strides[axis], box.first[axis], box.end[axis]);
    for (size_t counter = 0; counter < plan_.counters; ++counter) {
      if (access.counters >> counter & 1) add_term(path.steps[counter], 0, turns_[counter]);
    }
    return is_exact && least >= 0 && most + access.reach <= double(path.byte_length);
  }

  // For an access that fits its table. A panel has only whole elements.
  bool fits_panel(size_t i) const {
    const Access& access = plan_.accesses.first[i];
    int64_t all = paths_[i].strides[row_axis_];
    for (size_t counter = 0; counter < plan_.counters; ++counter) all |= paths_[i].steps[counter];
    return all % access.item_bytes == 0 && access.reach > 0 && segment_of(i, 1).bytes <= kMaxSegment;
  }

  const Plan& plan_;
  size_t last_;  // The axis along a row.
  size_t row_axis_ = 0;
  int64_t sizes_[kMaxAxes];
  Box box_;  // With blocks, it ends after the first row of the last.
  int64_t turns_[kMaxCounters];
  Path* paths_ = nullptr;
  uint64_t position_ = UINT64_MAX;
  int64_t at_[kMaxAxes];
};

}  // namespace
}  // namespace lanewise
