// A program's nodes as steps of the interpreter, with a slot for each value.
#pragma once

#include "program/program.h"

namespace lanewise {

template <class T>
List<T> list_of(const std::vector<T>& items) {
  return {items.data(), items.size()};
}

// A plan without code, and the memory that it points to.
class Steps {
 public:
  // `program` must outlast this.
  Steps(const Program& program, MeaningFinder meaning_of);

  const Plan& plan() const { return plan_; }
  const Step& of(size_t node) const { return by_node_[node]; }

 private:
  std::vector<Step> by_node_;
  std::vector<Step> prologue_;
  std::vector<Step> body_;
  std::vector<Step> absorbs_;
  Plan plan_{};
};

}  // namespace lanewise
