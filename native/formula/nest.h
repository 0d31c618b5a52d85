// The axes of one call, the box within them that its program runs, and where its accesses point.
//
// These follow the program's scalars, each as a double:
//
// - for each axis: its size, the first index of the box, and the one after its last
// - for each counter: the turns of its loop
// - for each access: its byte where all indices are 0, its stride along each axis but the last, and its
// stride
//   for each counter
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

class Nest {
 public:
  explicit Nest(const Plan& plan) : plan_(plan), last_(plan.axes - 1) {}

  static size_t scratch_bytes(const Plan& plan) {
    return Scratch::rounded(plan.accesses.count * sizeof(Path));
  }

  // Takes a copy, since another thread may write to the scalars. False if the call must be refused.
  bool read(const Extras& extras, Scratch& scratch) {
    const size_t words =
        3 * plan_.axes + plan_.counters + plan_.accesses.count * (plan_.axes + plan_.counters);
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
      path.strides[last_] = plan_.accesses.first[i].item_bytes;
      for (size_t counter = 0; counter < plan_.counters; ++counter)
        path.steps[counter] = take(-kLargest, kLargest);
    }
    return is_sound && accesses_fit(box_);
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

  // The items of a whole row.
  uint64_t pitch() const { return sizes_[last_]; }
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
    if (x < box_.first[last_]) return {limited(box_.first[last_] - x), 0};
    const size_t items = limited(box_.end[last_] - x);
    if (x > box_.first[last_] || last_ == 0) return {items, 1};
    const uint64_t further = (most - items) / pitch();
    return {items, lesser(size_t(further) + 1, limited(box_.end[row_axis_] - at_[row_axis_]))};
  }

  // Whether the accesses also fit if the row went on for so many items.
  bool has_room_for(size_t items) const {
    Box box;
    for (size_t axis = 0; axis < plan_.axes; ++axis) {
      box.first[axis] = at_[axis];
      box.end[axis] = at_[axis] + int64_t(axis == last_ ? items : 1);
    }
    return accesses_fit(box);
  }

  // In the first turn of every loop.
  uint8_t* address_of(size_t access) const {
    const Path& path = paths_[access];
    int64_t offset = path.start;
    for (size_t axis = 0; axis < plan_.axes; ++axis) offset += path.strides[axis] * at_[axis];
    return path.data + offset;
  }

  int64_t step_of(size_t access, size_t counter) const { return paths_[access].steps[counter]; }
  int64_t row_stride_of(size_t access) const { return paths_[access].strides[row_axis_]; }
  // From row to row, only this coordinate changes.
  size_t row_axis() const { return row_axis_; }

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

  bool accesses_fit(const Box& box) const {
    for (size_t i = 0; i < plan_.accesses.count; ++i) {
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
      if (!is_exact || least < 0 || most + access.reach > double(path.byte_length)) return false;
    }
    return true;
  }

  const Plan& plan_;
  size_t last_;  // The axis along a row.
  size_t row_axis_ = 0;
  int64_t sizes_[kMaxAxes];
  Box box_;
  int64_t turns_[kMaxCounters];
  Path* paths_ = nullptr;
  uint64_t position_ = UINT64_MAX;
  int64_t at_[kMaxAxes];
};

}  // namespace
}  // namespace lanewise
