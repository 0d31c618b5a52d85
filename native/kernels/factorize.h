// Numbers the distinct elements or strings in the order in which they first come, by a hash table that the
// caller owns and grows.
#pragma once

#include "contract/elements.h"
#include "kernels/columnar/string_sets.h"

namespace lanewise {
namespace {

struct Numbered {
  uint64_t key;
  uint64_t number;  // Plus one, so that a free entry has 0.
};

// `entries` has a power of two of those. For each number, `firsts` has the row that had it first.
class Numbering {
 public:
  Numbering(Whole entries, Whole firsts, size_t known, uint64_t seed)
      : count(known),
        seed_(seed),
        entries_(entries.data),
        firsts_(firsts.data),
        last_(alignment_of(entries.byte_length / sizeof(Numbered), size_t{1} << 31) - 1),
        room_(entries.byte_length < sizeof(Numbered) ? 0 : lesser(firsts.byte_length / 4, last_)) {}

  size_t count;

  bool exists() const { return room_ > 0; }

  size_t home_of(uint64_t key) const { return scrambled(key ^ seed_) >> 32 & last_; }

  void prefetch(size_t home) const { lanewise::prefetch(entries_ + home * sizeof(Numbered)); }
  bool is_large() const { return last_ >= 1 << 14; }

  // The number plus one if the key lies at its home or just after, as nearly all do, and else 0.
  size_t find_near(uint64_t key) const {
    const size_t home = home_of(key);
    const auto number_at = [&](size_t at) {
      const auto entry = read<Numbered>(entries_ + at * sizeof(Numbered));
      return entry.number & -uint64_t{entry.key == key};
    };
    return number_at(home) | number_at((home + 1) & last_);
  }

  // SIZE_MAX if the key is new and there is no room. `is_same(number)` settles a key that is only a hash.
  LANEWISE_INLINE size_t number_of(uint64_t key, uint64_t row, auto is_same) {
    for (size_t at = home_of(key), left = last_; left > 0; at = (at + 1) & last_, --left) {
      const auto entry = read<Numbered>(entries_ + at * sizeof(Numbered));
      if (entry.key == key && entry.number != 0 && is_same(entry.number - 1)) return entry.number - 1;
      if (entry.number != 0) continue;
      if (count >= room_) break;
      write(entries_ + at * sizeof(Numbered), Numbered{key, count + 1});
      write<uint32_t>(firsts_ + 4 * count, row);
      return count++;
    }
    return SIZE_MAX;
  }

  void take_over(Numbered entry) const {
    size_t at = home_of(entry.key);
    for (size_t left = last_; left > 0 && read<Numbered>(entries_ + at * sizeof(Numbered)).number != 0;
         --left)
      at = (at + 1) & last_;
    write(entries_ + at * sizeof(Numbered), entry);
  }

 private:
  uint64_t seed_;
  uint8_t* entries_;
  uint8_t* firsts_;
  size_t last_;
  size_t room_;
};

// Its items are the old entries.
inline void rehash(Items items, Whole entries, Array old, uint64_t seed) {
  const Numbering numbering(entries, entries, 0, seed);
  for (size_t i = 0; i < items.count && numbering.exists(); ++i) {
    if (const auto entry = read<Numbered>(old.at(i * sizeof(Numbered))); entry.number != 0)
      numbering.take_over(entry);
  }
}

// Numbers rows until there is no room, and gives how many. `count` is a uint32 with the numbers so far.
// `hash_bit` marks a key that is only a hash.
LANEWISE_INLINE size_t number_rows(size_t rows, Numbering numbering, Whole count, Sink out, uint64_t hash_bit,
                                   auto key_of, auto number_of) {
  constexpr size_t kAhead = 16;
  if (!numbering.exists()) return 0;
  const Numbering table = numbering;  // Unlike the count, this can stay in registers.
  size_t row = 0;
  for (; row < rows; ++row) {
    if (table.is_large() && row + kAhead < rows) table.prefetch(table.home_of(key_of(row + kAhead)));
    const uint64_t key = key_of(row);
    size_t number = (key & hash_bit ? 0 : table.find_near(key)) - 1;
    if (number == SIZE_MAX) [[unlikely]] {
      number = number_of(numbering, key, row);
      if (number == SIZE_MAX) break;
    }
    write<uint32_t>(out.data + 4 * row, number);
  }
  write<uint32_t>(count.data, numbering.count);
  return row;
}

// As in a Set, all NaNs are one key, and so are the zeros.
inline size_t factorize(Items items, ElementType type, uint64_t first_row, Sink out, Whole entries,
                        Whole firsts, Whole count, Array x, uint64_t seed) {
  if (count.byte_length < 4) return 0;
  return for_width(width_of(type), [=]<size_t W> {
    const uint64_t infinity = W == 2 ? 0x7c00 : W == 4 ? 0x7f800000 : uint64_t{0x7ff} << 52;
    const auto key_of = [=, has_nans = W > 1 && is_float(type)](size_t row) {
      const uint64_t bits = read<Uint<W>>(x.at(row * W)), size = bits & low_bits(8 * W - 1);
      return has_nans && size - 1 >= infinity ? (size == 0 ? 0 : infinity + 1) : bits;
    };
    return number_rows(items.count, {entries, firsts, read<uint32_t>(count.data), seed}, count, out, 0,
                       key_of, [=](Numbering& numbering, uint64_t key, size_t row) {
                         return numbering.number_of(key, first_row + row, [](size_t) { return true; });
                       });
  });
}

// A string of up to 7 bytes is its own key, with its length on top.
LANEWISE_INLINE uint64_t key_of_text(Bytes text, uint64_t seed) {
  const auto [data, length] = text;
  if (length >= 8) return hash_of(text, seed) | kTopBits<8>;
  uint64_t key = uint64_t{length} << 56;
  for (size_t i = 0; i < length; ++i) key |= uint64_t{data[i]} << 8 * i;
  return key;
}

// The same for the string from `start` to `end`. A short one is a single load, whatever its length.
LANEWISE_INLINE uint64_t key_of_text(Whole bytes, size_t start, size_t end, uint64_t seed) {
  const uint64_t length = end - start;
  if (length < 8 && uint64_t{start} + 8 <= bytes.byte_length) [[likely]]
    return (read<uint64_t>(bytes.data + start) & ((uint64_t{1} << 8 * length) - 1)) | length << 56;
  const auto clipped = Span{start, end > start ? length : 0}.clipped_to(bytes.byte_length);
  return key_of_text(bytes.part(clipped.start, clipped.length), seed);
}

// The same for Arrow's strings from number `skipped` on. Each distinct one is copied to `texts`, and its end
// there to the uint32 `ends`, which start with a 0.
[[gnu::flatten]] inline size_t factorize_strings(Items items, size_t buffer_count, size_t skipped,
                                                 uint64_t first_row, size_t slot_bytes, Sink out,
                                                 Whole entries, Whole firsts, Whole count, Whole ends,
                                                 Whole texts, Planes<Whole> buffers, Whole slots,
                                                 uint64_t seed) {
  if (count.byte_length < 4 || ends.byte_length < firsts.byte_length + 4) return 0;
  const Strings x{slot_bytes, slots, buffers, 0, buffer_count};
  const auto end_of = [=](size_t number) {
    return lesser(read_once<uint32_t>(ends.data + 4 * lesser(number, ends.byte_length / 4 - 1)),
                  texts.byte_length);
  };
  const auto number_of = [&](Numbering& numbering, uint64_t key, size_t row) -> size_t {
    const Bytes text = x[skipped + row];
    const size_t known = numbering.count, end = end_of(known);
    if (text.length > texts.byte_length - end) return SIZE_MAX;
    const size_t number = numbering.number_of(key, first_row + row, [&](size_t other) {
      if (text.length < 8) return true;
      const size_t start = end_of(other);
      return end_of(other + 1) == start + text.length && text.length <= texts.byte_length - start &&
             memcmp(texts.data + start, text.data, text.length) == 0;
    });
    if (numbering.count == known) return number;
    if (text.length > 0) memcpy(texts.data + end, text.data, text.length);
    write<uint32_t>(ends.data + 4 * numbering.count, end + text.length);
    return number;
  };
  const auto number_all = [&](auto key_of) {
    return number_rows(items.count, {entries, firsts, read<uint32_t>(count.data), seed}, count, out,
                       kTopBits<8>, key_of, number_of);
  };
  if (slot_bytes != 4 || buffer_count == 0 || slots.byte_length / 4 <= uint64_t{skipped} + items.count)
    return number_all([=](size_t row) { return key_of_text(x[skipped + row], seed); });
  return number_all([bytes = buffers[0], offsets = slots.data + 4 * skipped, seed](size_t row) {
    return key_of_text(bytes, read_once<uint32_t>(offsets + 4 * row),
                       read_once<uint32_t>(offsets + 4 * row + 4), seed);
  });
}

// Views of short strings need no buffer.
constexpr auto kBufferCount = number(0, low_bits(32));
constexpr auto kRow = number<uint64_t>(0, UINT32_MAX);
constexpr Kernel kRehash =
    in_one_piece(describe<rehash>("rehash", kWholeOutput, kInput.bytes_each(sizeof(Numbered)), kSeed));
constexpr Kernel kFactorize =
    in_one_piece(describe<factorize>("factorize", kNumberType, kRow, kOutput.bytes_each(4), kWholeOutput,
                                     kWholeOutput, kWholeOutput, kInput, kSeed));
constexpr Kernel kFactorizeStrings = in_one_piece(
    describe<factorize_strings>("factorizeStrings", kBufferCount, kPosition, kRow, kSlotBytes,
                                kOutput.bytes_each(4), kWholeOutput, kWholeOutput, kWholeOutput, kWholeOutput,
                                kWholeOutput, kWholeInput.planes_counted_by(0), kWholeInput, kSeed));

}  // namespace
}  // namespace lanewise
