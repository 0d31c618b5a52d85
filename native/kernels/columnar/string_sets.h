// Whether each of Arrow's strings is among some members, by a hash table that is built once for all chunks.
#pragma once

#include "kernels/columnar/strings.h"

namespace lanewise {
namespace {

// Two rounds. Through one product, keys with a stride would keep a pattern, and a change of the top bit would
// have the same effect under any seed. The upper half is the best mixed.
LANEWISE_INLINE uint64_t scrambled(uint64_t key) {
  key *= 0x9e37'79b9'7f4a'7c15;
  return (key ^ key >> 32) * 0xd6e8'feb8'6659'fd93;
}

// The caller draws each table's seed at random, so that nobody can choose keys that collide.
constexpr auto kSeed = number<uint64_t>(0, low_bits(53));

// Loads overlap, so that no length needs a loop over bytes.
LANEWISE_INLINE uint64_t hash_of(Bytes text, uint64_t seed) {
  const auto mix = [](uint64_t hash, uint64_t word) {
    hash = scrambled(hash ^ word);
    return hash ^ hash >> 32;
  };
  const auto [data, length] = text;
  uint64_t hash = seed * (2 * length + 1);
  for (size_t at = 0; at + 8 < length; at += 8) hash = mix(hash, read<uint64_t>(data + at));
  if (length >= 8) return mix(hash, read<uint64_t>(data + length - 8));
  if (length >= 4) return mix(hash, uint64_t{read<uint32_t>(data)} << 32 | read<uint32_t>(data + length - 4));
  return length == 0 ? 0 : mix(hash, data[0] | data[length / 2] << 8 | data[length - 1] << 16);
}

// An entry is a member's number plus one, or 0 if it is free. There should be a power of two of them.
struct StringSet {
  Whole entries;
  Strings members;
  uint64_t seed;

  // The entry that holds `text`, or else the free one that would. Null if the table is full.
  uint8_t* entry_for(Bytes text) const {
    const size_t size = entries.byte_length / 4;
    const uint64_t hash = hash_of(text, seed);
    for (size_t probe = 0; probe < size; ++probe) {
      uint8_t* entry = entries.data + 4 * ((hash + probe) & (size - 1));
      const size_t number = read_once<uint32_t>(entry);
      if (number == 0) return entry;
      const Bytes member = members[number - 1];
      if (member.length == text.length && order_of(member, text) == 1) return entry;
    }
    return nullptr;
  }
};

// `entries` start free. The members have offsets of 4 bytes into the one buffer.
[[gnu::flatten]] inline void index_strings(Items items, size_t buffer_count, Whole entries,
                                           Planes<Whole> buffers, Whole offsets, uint64_t seed) {
  const StringSet set{entries, {4, offsets, buffers, 0, buffer_count}, seed};
  for (size_t i = 0; i < lesser(items.count, offsets.byte_length / 4); ++i) {
    if (uint8_t* entry = set.entry_for(set.members[i])) write<uint32_t>(entry, i + 1);
  }
}

// The first buffer is that of the members.
[[gnu::flatten]] inline void find_strings(Items items, size_t buffer_count, Mask out, Whole entries,
                                          Planes<Whole> buffers, Whole offsets, size_t slot_bytes,
                                          Whole slots, uint64_t seed) {
  const StringSet set{entries, {4, offsets, buffers, 0, buffer_count}, seed};
  const Strings x{slot_bytes, slots, buffers, 1, buffer_count};
  for_each_block(items.count, [&](auto block) {
    uint64_t word = 0;
    for (size_t i = 0; i < block.count; ++i) {
      const uint8_t* entry = set.entry_for(x[items.position + block.first + i]);
      word |= uint64_t{entry && read<uint32_t>(entry) != 0} << i;
    }
    block.write(out, word);
  });
}

constexpr Kernel kIndexStrings = in_one_piece(describe<index_strings>(
    "indexStrings", kChunkCount, kWholeOutput, kWholeInput.planes_counted_by(0), kWholeInput, kSeed));
constexpr Kernel kFindStrings =
    describe<find_strings>("findStrings", kChunkCount, kMaskOutput, kWholeInput,
                           kPickedInput.planes_counted_by(0), kWholeInput, kSlotBytes, kWholeInput, kSeed);

}  // namespace
}  // namespace lanewise
