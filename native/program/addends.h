// What a sum of integers is made of. A row's total may take its values in any order and in any groups, and
// CPUs have instructions that add neighbouring short lanes, or their products, into long ones.
#pragma once

#include "program/program.h"

namespace lanewise {

// A value in long lanes that short ones hold too. `node` has those, or is a load that can be made into them.
struct Short {
  size_t node;
  size_t bytes;
  bool is_signed;

  bool fits_int16() const { return bytes == 1 || is_signed; }
};

struct Addend {
  size_t node;
  // None, the value itself, or the two of which it is the product. All of them fit an int16.
  std::vector<Short> factors;
};

// Their sum is the value of `node`, which has lanes of 32 bits.
std::vector<Addend> addends_of(const Program& program, size_t node);

}  // namespace lanewise
