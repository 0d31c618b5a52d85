// A program as machine code for AVX2 or AVX-512.
#pragma once

#include <memory>
#include <string>

#include "program/ports.h"
#include "x86/pages.h"

namespace lanewise::x86 {

class Generated {
 public:
  // `vector_bytes` is 32 or 64. With a `listing`, that gets a line with the items of a lap and the bytes of
  // the code, one with those in hex, and one for each instruction and each of x86/notes.h.
  Generated(const Program& program, const Steps& steps, size_t vector_bytes, std::string* listing = nullptr);

  // Has no entry if the interpreter has all the work anyway, or if the system refuses.
  const Code& code() const { return codes_[0]; }
  const Code& short_code() const { return codes_[1]; }
  size_t bytes() const { return (pages_ ? pages_->size() : 0) + sizeof(Line) * constants_.size(); }

 private:
  struct alignas(64) Line {
    uint32_t words[16];
  };

  Ports ports_;
  std::vector<Line> constants_;  // Apart from the code, so that no number of a formula is ever executable.
  std::unique_ptr<Pages> pages_;
  Code codes_[2];
};

}  // namespace lanewise::x86
