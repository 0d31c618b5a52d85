// One call of a kernel, as baseline code sees it.
#pragma once

#include <span>
#include <vector>

#include "contract/table.h"

namespace lanewise {

struct Call {
  const Kernel& kernel;
  size_t parameter_count = 0;
  size_t items = 0;
  bool is_in_place = false;
  Argument arguments[kMaxParameters];
  uint64_t splats[kMaxParameters][kSplatBytes / 8];
  std::vector<Argument> planes;  // Those of every list.

  explicit Call(const Kernel& called) : kernel(called) {
    while (kernel.parameters[parameter_count].kind != Kind::kEnd) ++parameter_count;
  }

  enum Role : uint8_t { kInputs = 1, kOutputs = 2, kAll = kInputs | kOutputs };

  // Calls `visit(parameter, argument)` for the arrays in a role, and for each plane of such a list.
  template <class Visit>
  void for_each_array(Role role, Visit visit) {
    for (size_t i = 0; i < parameter_count; ++i) {
      const Parameter& parameter = kernel.parameters[i];
      if ((role & (parameter.is_output ? kOutputs : kInputs)) == 0) continue;
      if (parameter.is_list) {
        for (Argument& plane : std::span(arguments[i].planes, arguments[i].number)) visit(parameter, plane);
      } else if (parameter.kind != Kind::kNumber && !arguments[i].is_scalar) {
        visit(parameter, arguments[i]);
      }
    }
  }
};

}  // namespace lanewise
