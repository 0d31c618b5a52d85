// Puts values into the cells of their groups. A key past the last group goes to one more, which nobody reads.
#pragma once

#include "contract/operands.h"
#include "contract/specialize.h"
#include "reduce/rules.h"

namespace lanewise {
namespace {

// The items that have a copy of a cell each, where there are the most copies.
constexpr size_t kRound = 8;

// What a program has given for some items: 32-bit keys, and for each of those a row of 64-bit values.
struct Keyed {
  const uint8_t* keys;
  const uint8_t* values;
  size_t count;
  size_t fields;
  uint64_t position;  // Of the first.

  Keyed part(size_t first, size_t end) const {
    return {keys + 4 * first, values + 8 * fields * first, end - first, fields, position + first};
  }
};

// A group has `copies` rows, which items take in turn. So a run of one key does not wait for each addition.
struct Cells {
  uint8_t* data;
  size_t groups;
  size_t copies;

  size_t row_of(const uint8_t* key, size_t turn) const {
    return lesser(read_once<uint32_t>(key), groups) * copies + (turn & (copies - 1));
  }
};

// Calls `visit(item, row)`. The copy is a constant within each round.
LANEWISE_INLINE void for_each_keyed(Cells cells, Keyed keyed, auto visit) {
  const auto take = [&](size_t item, size_t turn) { visit(item, cells.row_of(keyed.keys + 4 * item, turn)); };
  size_t item = 0;
  for (; item < keyed.count && (keyed.position + item) % kRound != 0; ++item)
    take(item, keyed.position + item);
  for (; item + kRound <= keyed.count; item += kRound)
    for_each_index<kRound>(0, [&](size_t i) { take(item + i, i); });
  for (; item < keyed.count; ++item) take(item, keyed.position + item);
}

// Calls `loop(cells)` with the number of copies as a constant.
LANEWISE_INLINE void with_copies(Cells cells, auto loop) {
  specialize<1, 4, 8>(cells.copies, [=]<size_t kCopies> { loop(Cells{cells.data, cells.groups, kCopies}); });
}

inline void count_keys(Cells counts, Keyed keyed) {
  with_copies(counts, [=](Cells cells) {
    for_each_keyed(cells, keyed, [=](size_t, size_t row) {
      write(cells.data + 4 * row, read<uint32_t>(cells.data + 4 * row) + 1);
    });
  });
}

// The doubles of a row of sums. They are added as whole vectors, and those past the last field mean nothing.
constexpr size_t pitch_of(size_t fields) {
  return fields <= 8 ? round_up_to_power_of_two(fields) : divide_up(fields, 8) * 8;
}

template <size_t kPitch>
LANEWISE_INLINE void add_row(uint8_t* to, const uint8_t* from) {
  using Part =
      std::conditional_t<kPitch == 1 || kVectorBytes == 8, double,
                         typename VectorOf<double, lesser(8 * kPitch, lesser(kVectorBytes, 32))>::Type>;
  for_each_index<8 * kPitch / sizeof(Part)>(0, [=](size_t i) {
    write(to + i * sizeof(Part), read<Part>(to + i * sizeof(Part)) + read<Part>(from + i * sizeof(Part)));
  });
}

inline void scatter_values(Cells sums, Keyed keyed) {
  specialize_or<0, 1, 2, 4, 8>(pitch_of(keyed.fields), [=]<size_t kPitch> {
    const size_t pitch = kPitch != 0 ? kPitch : pitch_of(keyed.fields);
    const size_t fields = kPitch == 1 ? 1 : keyed.fields;
    const auto add_all = [=](Cells cells) {
      for_each_keyed(cells, keyed, [=](size_t item, size_t row) {
        constexpr size_t kStep = kPitch != 0 ? kPitch : 8;
        for (size_t at = 0; at < pitch; at += kStep)
          add_row<kStep>(cells.data + 8 * (row * pitch + at), keyed.values + 8 * (item * fields + at));
      });
    };
    if constexpr (kPitch == 0)
      return add_all(sums);
    else
      with_copies(sums, add_all);
  });
}

// The copies of a cell are here the lanes of a vector, to which each round is added under a mask. `keyed` has
// whole rounds of one field.
template <size_t kGroups>
void add_under_masks(Cells sums, Keyed keyed) {
  Vec totals[kGroups];
  for_each_index<kGroups>(0, [&](size_t group) { totals[group] = load(sums.data + group * kVectorBytes); });
  for (size_t item = 0; item < keyed.count; item += kRound) {
    prefetch(keyed.keys + 4 * item + kFarAhead);
    prefetch(keyed.values + 8 * item + kFarAhead);
    const Vec keys = promote<int32_t, int64_t, 0>(load_front(keyed.keys + 4 * item, 4 * kRound));
    const auto values = as<double>(load(keyed.values + 8 * item));
    for_each_index<kGroups>(0, [&](size_t group) {
      const Vec sum = bits_of(as<double>(totals[group]) + values);
      totals[group] = pick<8>(equal<8>(keys, splat<8>(group)), sum, totals[group]);
    });
  }
  for_each_index<kGroups>(0, [&](size_t group) { store(sums.data + group * kVectorBytes, totals[group]); });
}

inline void add_values(Cells sums, Keyed keyed) {
  if constexpr (kLanes<8> == kRound) {
    const size_t head = -keyed.position % kRound;
    if (keyed.fields == 1 && sums.copies == kRound && sums.groups - 1 < 8 && keyed.count >= head + kRound) {
      const size_t end = keyed.count - (keyed.count - head) % kRound;
      if (head > 0) scatter_values(sums, keyed.part(0, head));
      specialize<1, 2, 3, 4, 5, 6, 7, 8>(
          sums.groups, [=]<size_t kGroups> { add_under_masks<kGroups>(sums, keyed.part(head, end)); });
      keyed = keyed.part(end, keyed.count);
    }
  }
  if (keyed.count > 0) scatter_values(sums, keyed);
}

// Empties the sums into totals of two doubles each, of which the second has what the first has rounded off.
// That keeps sums of integers exact, and the error of others from growing with their length.
inline void fold_sums(Cells sums, size_t fields, uint8_t* totals) {
  const size_t pitch = pitch_of(fields);
  for (size_t group = 0; group < sums.groups; ++group) {
    for (size_t field = 0; field < fields; ++field, totals += 16) {
      double sum = 0;
      for (size_t copy = 0; copy < sums.copies; ++copy)
        sum += read<double>(sums.data + 8 * ((group * sums.copies + copy) * pitch + field));
      const double before = read<double>(totals), after = before + sum, taken = after - before;
      write(totals, after);
      write(totals + 8, read<double>(totals + 8) + ((before - (after - taken)) + (sum - taken)));
    }
  }
  memset(sums.data, 0, 8 * (sums.groups + 1) * sums.copies * pitch);
}

// A cell has the best value so far, and as a double its position plus one, which is 0 while it has none.
template <class Rule>
void keep_extremes(Cells cells, Keyed keyed, bool skips_nan) {
  using T = typename Rule::Value;
  constexpr bool kIsLeast = Rule::kEnding == Ending::kLeast || Rule::kEnding == Ending::kFirstLeast;
  const auto as_vector = [](T value) { return splat<8>(__builtin_bit_cast(uint64_t, value)); };
  for (size_t item = 0; item < keyed.count; ++item) {
    uint8_t* cell = cells.data + 16 * keyed.fields * cells.row_of(keyed.keys + 4 * item, 0);
    for (size_t field = 0; field < keyed.fields; ++field, cell += 16) {
      const T value = read<T>(keyed.values + 8 * (item * keyed.fields + field)), best = read<T>(cell);
      const bool is_first = read<double>(cell + 8) == 0;
      // Most values lose at once. The rule decides on NaNs and ties.
      if ((!is_first && (kIsLeast ? best < value : best > value)) ||
          (skips_nan && __builtin_isnan(double(value))))
        continue;
      auto kept = __builtin_bit_cast(uint64_t, value);
      if constexpr (requires { Rule::rank_of; }) {
        if (!is_first &&
            !any_lane<8>(less_signed<8>(Rule::rank_of(as_vector(best)), Rule::rank_of(as_vector(value)))))
          continue;
      } else if (!is_first) {
        kept = lane_of<8>(Rule::combine({as_vector(best)}, {as_vector(value)}).rings[0], 0);
      }
      write(cell, kept);
      write(cell + 8, double(int64_t(keyed.position + item + 1)));
    }
  }
}

inline void keep_extremes(Cells cells, Keyed keyed, Ending ending, bool is_of_integers, bool skips_nan) {
  with_rule<void>(ending, is_of_integers ? ElementType::kInt64 : ElementType::kFloat64,
                  [&]<class Rule>(Rule) {
                    if constexpr (Rule::W == 8 && Rule::kEnding != Ending::kSum)
                      keep_extremes<Rule>(cells, keyed, skips_nan);
                  });
}

}  // namespace
}  // namespace lanewise
