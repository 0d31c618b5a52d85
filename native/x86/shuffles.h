// Moves lanes between registers: for items of several fields, narrow elements, and halves of vectors.
#pragma once

#include "x86/lap.h"

namespace lanewise::x86 {

// A 32-bit lane of a register. Without a source, any lane will do.
struct Pick {
  Id source = kNoValue;
  size_t lane = 0;
};

// A register whose first lanes are these.
Id route(Lap& lap, std::vector<Pick> picks);

// For each lane of `indices`, that 32-bit lane of the two vectors at `from`.
Id permute_two(Lap& lap, Id indices, Address from);

// `length` is that of the whole.
Id upper_half(Lap& lap, Id value, size_t length);
Id join_halves(Lap& lap, Id low, Id high, size_t length);

// The same for mask registers, where a whole has so many `lanes`.
Parts split_masks(Lap& lap, const Parts& parts, size_t lanes);
Parts join_masks(Lap& lap, const Parts& halves, size_t lanes);

// Between registers with 32-bit lanes for a vector's items, and for half of them.
Parts split(Lap& lap, const Parts& parts);
Parts join(Lap& lap, const Parts& halves);

// Of all the elements in `vectors`, number `phase` and then each `step`-th.
Parts every(Lap& lap, const Parts& vectors, size_t element_bytes, size_t step, size_t phase);

// The even elements of AVX2 registers, and the odd ones, which share half of their work.
std::array<Parts, 2> unzip(Lap& lap, const Parts& vectors, size_t element_bytes, size_t length);

// The first element of each field, then the second of each, and so on.
Parts interleave(Lap& lap, std::vector<Parts> fields, size_t element_bytes);

// The low `bytes` of each 32-bit lane, side by side.
std::vector<Pick> compress(Lap& lap, const Parts& parts, size_t bytes);

// The same, but a lane beyond the range of `element` becomes the nearer end of that.
std::vector<Pick> saturate(Lap& lap, const Parts& parts, ElementType element);

// Elements of three bytes, each extended to a lane by a zero.
Parts load_triples(Lap& lap, Address from);

}  // namespace lanewise::x86
