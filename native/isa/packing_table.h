// Shuffle controls that stand in for the compress and expand instructions.
#pragma once

#include "isa/words.h"

namespace lanewise {
namespace {

// A row per set of kept lanes among kCount. A lane is kUnits of whatever the shuffle moves, with a control
// byte each.
template <size_t kCount, size_t kUnits>
struct PackingTable {
  alignas(64) uint8_t compress[1 << kCount][kCount * kUnits] = {};
  alignas(64) uint8_t expand[1 << kCount][kCount * kUnits] = {};

  constexpr PackingTable() {
    for (size_t keep = 0; keep < 1 << kCount; ++keep) {
      size_t packed = 0;
      for (size_t unit = 0; unit < kCount * kUnits; ++unit) {
        const bool is_kept = keep >> unit / kUnits & 1;
        expand[keep][unit] = is_kept ? packed : 0x80;  // The top bit marks a gap.
        if (is_kept) compress[keep][packed++] = unit;
      }
    }
  }
};

template <size_t kCount, size_t kUnits>
constexpr PackingTable<kCount, kUnits> kPacking;

// The same for controls that put the kept lanes first, and the others after them.
template <size_t kCount, size_t kUnits>
struct PartitionTable {
  alignas(64) uint8_t rows[1 << kCount][kCount * kUnits] = {};

  constexpr PartitionTable() {
    for (size_t keep = 0; keep < 1 << kCount; ++keep) {
      size_t next[] = {count_ones(keep) * kUnits, 0};
      for (size_t unit = 0; unit < kCount * kUnits; ++unit)
        rows[keep][next[keep >> unit / kUnits & 1]++] = unit;
    }
  }
};

template <size_t kCount, size_t kUnits>
constexpr PartitionTable<kCount, kUnits> kPartitions;

}  // namespace
}  // namespace lanewise
