// out[i] = total += x[i], with a total for each component, which starts at 0 every `restart` items.
#pragma once

#include "contract/describe.h"
#include "contract/specialize.h"

namespace lanewise {
namespace {

struct Scan {
  size_t items;
  size_t components;
  uint64_t restart;
  uint64_t position;
  uint8_t* totals;  // 16 bytes for each component, which last from window to window.
  uint8_t* out;
  const uint8_t* x;

  // Calls `visit(first, end, restarts)` for the items of each run.
  LANEWISE_INLINE void for_each_run(auto visit) const {
    uint64_t done = position % restart;
    for (size_t first = 0, end = 0; first < items; first = end, done = 0) {
      end = first + lesser(items - first, restart - done);
      visit(first, end, done == 0);
    }
  }
};

// One element after another, which is the only order for floats. Up to kComponents totals stay in registers.
template <class From, class Total, size_t kComponents>
LANEWISE_INLINE void scan_in_order(Scan scan, auto stored) {
  const size_t components = kComponents != 0 ? kComponents : scan.components;
  const auto value_at = [=](size_t i) { return static_cast<Total>(+read<From>(scan.x + i * sizeof(From))); };
  Total held[greater(kComponents, 1)];
  // One by one, since GCC keeps what memcpy has filled in integer registers.
  for_each_index<kComponents>(0, [&](size_t i) { held[i] = read<Total>(scan.totals + i * sizeof(Total)); });
  scan.for_each_run([&](size_t first, size_t end, bool restarts) {
    if (restarts && kComponents == 0) memset(scan.totals, 0, components * sizeof(Total));
    if (restarts) for_each_index<kComponents>(0, [&](size_t i) { held[i] = 0; });
    // Conversions share a unit with the additions, and delay those less when they come four at a time.
    for (; kComponents == 1 && std::is_same_v<Total, double> && first + 4 <= end; first += 4) {
      Total four[4];
      for_each_index<4>(0, [&](size_t i) { four[i] = value_at(first + i); });
      for_each_index<4>(0, [&](size_t i) { four[i] = held[0] += four[i]; });
      for_each_index<4>(
          0, [&](size_t i) { write(scan.out + (first + i) * sizeof stored(four[i]), stored(four[i])); });
    }
    for (size_t at = first * components; at < end * components; at += components) {
      for_each_index<kComponents>(components, [&](size_t i) {
        uint8_t* kept = scan.totals + i * sizeof(Total);
        const Total total = (kComponents != 0 ? held[i] : read<Total>(kept)) + value_at(at + i);
        kComponents != 0 ? void(held[i] = total) : write(kept, total);
        write(scan.out + (at + i) * sizeof stored(total), stored(total));
      });
    }
  });
  for_each_index<kComponents>(0, [&](size_t i) { write(scan.totals + i * sizeof(Total), held[i]); });
}

template <class From, class Total, size_t... kHeld>
void scan_as(Scan scan, auto stored) {
  specialize_or<0, kHeld...>(
      scan.components, [=]<size_t kComponents> { scan_in_order<From, Total, kComponents>(scan, stored); });
}

// Integers that wrap may be added in any order. Each lane takes in the one a whole item before it, then that
// two items before, then four, and at last the total from the vector before.
template <size_t W>
class AnyItems {
  static constexpr size_t L = kLanes<W>, kSteps = lowest_one(L);

 public:
  explicit AnyItems(size_t components)
      : lasts_(from_lanes<W>([=](size_t lane) { return L - components + lane % components; })) {
    for (size_t step = 0; step < kSteps; ++step) {
      const Vec distance = splat<W>(lesser(components << step, L));
      sources_[step] = subtract<W>(lane_numbers<W>(), distance) & splat<W>(L - 1);
      have_source_[step] = less_signed<W>(distance, add<W>(lane_numbers<W>(), splat<W>(1)));
    }
  }

  // `totals` has that of each lane's component, and is left so for the next vector.
  Vec scan(Vec v, Vec& totals) const {
    for_each_index<kSteps>(0, [&](size_t step) {
      v = add<W>(v, pick<W>(have_source_[step], permute<W>(v, sources_[step]), Vec{}));
    });
    v = add<W>(v, totals);
    totals = permute<W>(v, lasts_);
    return v;
  }

 private:
  Vec lasts_;
  Vec sources_[kSteps + 1];
  Flags<W> have_source_[kSteps + 1];
};

// The same for items of 1, 2, 4 or 8 bytes, which shifts move within a word. A vector waits for the one
// before it by a single addition.
template <size_t W, size_t kItemBytes>
struct WordItems {
  template <size_t kDistance>
  static Vec scan_words(Vec words) {
    if constexpr (kDistance >= kLanes<8>) {
      return words;
    } else {
      const Vec before = rearrange<8, [](size_t i) { return kLanes<8> + i - kDistance; }>(Vec{}, words);
      return scan_words<2 * kDistance>(add<W>(words, before));
    }
  }

  Vec scan(Vec v, Vec& totals) const {
    for (size_t bytes = kItemBytes; bytes < 8; bytes *= 2)
      v = add<W>(v, bits_of(as<uint64_t>(v) << 8 * bytes));
    constexpr size_t kPerWord = 8 / kItemBytes;
    const Vec own = rearrange<kItemBytes, [](size_t i) { return i | (kPerWord - 1); }>(v, v);
    const Vec words = scan_words<1>(own);
    v = add<W>(add<W>(v, subtract<W>(words, own)), totals);
    totals = add<W>(totals, rearrange<8, [](size_t) { return kLanes<8> - 1; }>(words, words));
    return v;
  }
};

template <size_t W>
void scan_lanes(Scan scan, auto items) {
  const size_t components = scan.components;
  scan.for_each_run([&](size_t first, size_t end, bool restarts) {
    Vec totals = {};
    if (!restarts)
      totals = from_lanes<W>([=](size_t lane) { return read<Uint<W>>(scan.totals + lane % components * W); });
    size_t at = first * components * W;
    const size_t stop = end * components * W;
    for (; at + kVectorBytes <= stop; at += kVectorBytes)
      store(scan.out + at, items.scan(load(scan.x + at), totals));
    if (at < stop)
      store_front(scan.out + at, stop - at, items.scan(load_front(scan.x + at, stop - at), totals));
  });
  memcpy(scan.totals, scan.out + (scan.items - 1) * components * W, components * W);
}

// The same for items that are longer than a vector: each is added to the one before.
template <size_t W>
void scan_rows(Scan scan) {
  const size_t bytes = scan.components * W;
  scan.for_each_run([&](size_t first, size_t end, bool restarts) {
    if (restarts) memset(scan.totals, 0, bytes);
    for (size_t start = first * bytes; start < end * bytes; start += bytes) {
      const auto sum_at = [&](size_t at) {
        return add<W>(load(scan.totals + at), load(scan.x + start + at));
      };
      // The last vector overlaps the one before it, so it is read first.
      const Vec last = sum_at(bytes - kVectorBytes);
      for (size_t at = 0; at < bytes; at += kVectorBytes) {
        const size_t to = lesser(at, bytes - kVectorBytes);
        const Vec sum = to == bytes - kVectorBytes ? last : sum_at(at);
        store(scan.totals + to, sum);
        store(scan.out + start + to, sum);
      }
    }
  });
}

template <size_t W>
void scan_wrapping(Scan scan) {
  if (scan.components >= kLanes<W>) return scan_rows<W>(scan);
  const size_t item_bytes = scan.components * W;
  if (kCanPermute && kVectorBytes > 8 && scan.restart >= 4 * kLanes<W>) {
    if (8 % item_bytes == 0)
      return for_width(item_bytes, [=]<size_t kBytes> {
        if constexpr (kBytes >= W) scan_lanes<W>(scan, WordItems<W, kBytes>{});
      });
    if (kLanes<W> > 4) return scan_lanes<W>(scan, AnyItems<W>(scan.components));
  }
  scan_as<Uint<W>, Uint<W>, 1, 2, 3, 4>(scan, [](Uint<W> total) { return total; });
}

// With `to_odd`, a double that has lost bits is odd, and so rounds to a narrower float as the integer would.
inline double double_of(__int128 total, bool to_odd) {
  const double nearest = total == int64_t(total) ? double(int64_t(total)) : double(total);
  if (!to_odd || __int128(nearest) == total) return nearest;
  const bool has_grown = (__int128(nearest) > total) == (total > 0);
  return __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, nearest) - has_grown) | 1);
}

// Integers go to their own type, or to float64. Floats go to float32 or float64.
inline void cumsum(Items items, ElementType from, ElementType to, size_t components, uint64_t restart,
                   uint64_t first_item, bool to_odd, Whole totals, Sink out, Array x) {
  using enum ElementType;
  if (totals.byte_length / 16 < components) return;
  const Scan scan{items.count, components, restart, first_item + items.position,
                  totals.data, out.data,   x.data};
  const auto of_floats = [=]<class From>(From) {
    if (to == kFloat64) scan_as<From, double, 1, 2, 3, 4>(scan, [](double total) { return total; });
    if (to == kFloat32) scan_as<From, double, 1, 2, 3, 4>(scan, [](double total) { return float(total); });
  };
  if (from == kFloat32) return of_floats(float{});
  if (from == kFloat64) return of_floats(double{});
  if (from == to) return for_width(width_of(from), [=]<size_t W> { scan_wrapping<W>(scan); });
  if (to != kFloat64) return;
  for_width(width_of(from), [=]<size_t W> {
    const auto of_integers = [=]<class From>(From) {
      using Total = std::conditional_t<std::is_same_v<From, uint32_t>, uint64_t, int64_t>;
      if constexpr (W == 8)
        scan_as<From, __int128>(scan, [=](__int128 total) { return double_of(total, to_odd); });
      else
        scan_as<From, Total, 1, 2, 3>(scan, [](Total total) { return double(total); });
    };
    is_signed_integer(from) ? of_integers(Int<W>{}) : of_integers(Uint<W>{});
  });
}

constexpr Kernel kCumsum =
    in_order(describe<cumsum>("cumsum", kNumberType, kNumberType, number(1, size_t{1} << 24),
                              number<uint64_t>(1, low_bits(53)), number<uint64_t>(0, low_bits(53)), kFlag,
                              kWholeOutput, kOutput.sized_by(1).times(2), kInput.sized_by(0).times(2)));

}  // namespace
}  // namespace lanewise
