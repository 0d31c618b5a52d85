// The programs of one JavaScript thread, by their handles.
//
// No finalizer runs during a synchronous loop, so this forgets the oldest by itself, and the caller then
// prepares one again. Only its own thread uses it, so no code is freed while a thread runs it.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>

#include "runtime/tiers.h"
#include "x86/generate.h"

namespace lanewise {

// Whether programs become machine code on this tier, if that is wanted.
bool can_generate(const Tier& tier);

class Programs {
 public:
  // Throws std::invalid_argument for a malformed program. No handle is 0, and none is given twice.
  uint64_t prepare(const std::vector<uint32_t>& words);

  // Null for a handle that is unknown. Good until the next call of either function.
  const Plan* find(uint64_t handle, const Tier& tier, bool wants_code);

  // While this is not 0, a program is running, and so none is forgotten.
  size_t holds = 0;

  // The listing of x86::Generated. Empty if there is no code. Nothing runs, so the CPU need not have such
  // vectors.
  std::string inspect(uint64_t handle, const Tier& tier, x86::Target target);

 private:
  struct Variant {
    Variant(const Program& program, const Tier& for_tier, bool with_code);

    const Tier* tier;
    bool wants_code;
    Steps steps;
    std::unique_ptr<x86::Generated> generated;
    Plan plan;
  };

  struct Known {
    Program program;
    std::list<Variant> variants;
    size_t bytes = 0;
    uint64_t last_use = 0;
  };

  void grow(Known& known, size_t bytes);

  std::unordered_map<uint64_t, Known> known_;
  // What `find` has found last. A short call would notice the search.
  Known* found_ = nullptr;
  uint64_t found_handle_ = 0;
  uint64_t last_handle_ = 0;
  uint64_t uses_ = 0;
  size_t bytes_ = 0;
};

}  // namespace lanewise
