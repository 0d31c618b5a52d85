// A program as machine code for AVX2 or AVX-512.
#pragma once

#include <memory>
#include <string>

#include "program/ports.h"
#include "x86/lap.h"
#include "x86/pages.h"

namespace lanewise::x86 {

class Generated {
 public:
  // With a `listing`, that gets a line with the items of a lap and the bytes of
  // the code, one with those in hex, and one for each instruction and each of x86/notes.h.
  Generated(const Program& program, const Steps& steps, Target target, std::string* listing = nullptr);

  // `steps.plan()` with its codes. It has none if the interpreter has all the work anyway, or if the system
  // refuses.
  const Plan& plan() const { return plan_; }
  size_t bytes() const { return (pages_ ? pages_->size() : 0) + sizeof(Line) * constants_.size(); }

 private:
  struct alignas(64) Line {
    uint32_t words[16];
  };

  Ports ports_;
  std::unique_ptr<Ports> row_ports_;
  std::vector<Line> constants_;  // Apart from the code, so that no number of a formula is ever executable.
  std::unique_ptr<Pages> pages_;
  Plan plan_;
};

}  // namespace lanewise::x86
