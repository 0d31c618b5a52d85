// The instructions that add up rows. Each sum has a local, which starts a row as zeros and ends it as one
// total.
#pragma once

#include "program/addends.h"
#include "wasm/places.h"

namespace lanewise::wasm {

class Totals {
 public:
  // With `counts`, only the items that the port of that kind names are taken.
  Totals(Encoder& out, const Program& program, const Ports& ports, Places& places, bool counts);

  void clear();
  void add_up();  // Of one group.
  void finish(const std::vector<Local>& pointers);

 private:
  void push_words(const Short& value);
  void leave_out_uncounted(LaneType type);
  void push_sums(const Addend& addend, LaneType type);

  Encoder& out_;
  const Program& program_;
  const Ports& ports_;
  Places& places_;
  bool counts_;
  std::map<size_t, Local> sums_;  // By port.
};

}  // namespace lanewise::wasm
