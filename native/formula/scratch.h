// Memory for one piece of a call: on the stack if it is little.
#pragma once

#include "contract/operands.h"
#include "system/system.h"

namespace lanewise {
namespace {

class Scratch {
 public:
  static constexpr size_t rounded(size_t bytes) {
    return divide_up(bytes, kCacheLineBytes) * kCacheLineBytes;
  }

  // `bytes` is the sum of the rounded sizes of all that will be taken.
  explicit Scratch(size_t bytes)
      : heap_(bytes > sizeof stack_ ? system::allocate_aligned(kCacheLineBytes, bytes) : nullptr),
        next_(bytes > sizeof stack_ ? heap_ : stack_) {}
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    if (heap_) system::free_aligned(heap_);
  }

  bool exists() const { return next_ != nullptr; }

  template <class T>
  T* take(size_t count) {
    uint8_t* start = next_;
    next_ += rounded(count * sizeof(T));
    return reinterpret_cast<T*>(start);
  }

 private:
  alignas(kCacheLineBytes) uint8_t stack_[24 << 10];
  uint8_t* heap_;
  uint8_t* next_;
};

}  // namespace
}  // namespace lanewise
