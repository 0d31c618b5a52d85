// The ops of a lap that adds up rows. Each sum has a few vectors, which start a row as zeros and end it as
// one total.
#pragma once

#include "program/addends.h"
#include "x86/operands.h"

namespace lanewise::x86 {

class Totals {
 public:
  Totals(Lap& lap, const Program& program, const Ports& ports, Operands& operands)
      : lap_(lap), program_(program), ports_(ports), operands_(operands) {}

  // The ops before a row's first lap. There are none if the lap has rings.
  void clear();
  // Those that end a lap, and those after a row's last.
  void add_up();

 private:
  Parts lanes_of(const Short& value, LaneType type);
  Parts counted(Parts parts, LaneType type);
  Parts sums_of_bytes(const Short& value);
  Parts products_of_bytes(Short a, Short b);
  Parts products_of_words(const std::vector<Short>& factors);
  Parts sums_of(const Addend& addend);
  void finish(size_t port, Address sums);

  Lap& lap_;
  const Program& program_;
  const Ports& ports_;
  Operands& operands_;
  std::map<size_t, Address> sums_;  // By port.
};

}  // namespace lanewise::x86
