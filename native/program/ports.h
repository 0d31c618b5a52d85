// Which loads and effects generated code does itself, and where it meets the interpreter for the others.
#pragma once

#include <map>

#include "program/steps.h"

namespace lanewise {

struct Ports {
  Ports(const Program& program, const Steps& steps);

  std::vector<Port> ports;
  std::vector<Step> before;
  std::vector<Step> after;

  // By the position of an input, the port that has it: its column, or the slot that the interpreter fills.
  std::map<size_t, size_t> of_input;
  // By port, the values that go there, in the order of their fields.
  std::map<size_t, std::vector<size_t>> outputs;
};

}  // namespace lanewise
