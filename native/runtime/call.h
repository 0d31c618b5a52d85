// One call of a kernel, as baseline code sees it.
#pragma once

#include <bit>
#include <span>

#include "contract/table.h"

namespace lanewise {

class Watcher;

struct Call {
  const Kernel& kernel;
  size_t items = 0;
  bool is_in_place = false;
  Watcher* watcher = nullptr;  // For a program that may run long.
  // Bit i: argument i is an array or a list of them. check_bounds finds these.
  unsigned inputs = 0;
  unsigned outputs = 0;
  Argument arguments[kMaxParameters];

  explicit Call(const Kernel& called) : kernel(called) {}

  // Calls `visit(parameter, argument)` for those arrays, and for each plane of those lists.
  template <class Visit>
  void for_each_array(unsigned positions, Visit visit) {
    for (; positions != 0; positions &= positions - 1) {
      const Parameter& parameter = kernel.parameters[std::countr_zero(positions)];
      Argument& argument = arguments[std::countr_zero(positions)];
      for (Argument& array :
           parameter.is_list ? std::span(argument.planes, argument.number) : std::span(&argument, 1))
        visit(parameter, array);
    }
  }
};

}  // namespace lanewise
