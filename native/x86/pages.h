// Memory for machine code. It is writable, and then executable, but never both.
#pragma once

#include <cstdint>
#include <span>

namespace lanewise::x86 {

class Pages {
 public:
  // Has no `start` if the system refuses.
  explicit Pages(std::span<const uint8_t> code);
  Pages(const Pages&) = delete;
  ~Pages();

  uint8_t* start() const { return start_; }
  size_t size() const { return size_; }

  // False once the system has refused, after which it is not asked again.
  static bool are_allowed();

 private:
  uint8_t* start_ = nullptr;
  size_t size_ = 0;
};

}  // namespace lanewise::x86
