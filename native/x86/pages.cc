#include "x86/pages.h"

#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <cstring>

namespace lanewise::x86 {
namespace {

constexpr size_t kPageBytes = 4096;
constinit std::atomic<bool> was_refused = false;

}  // namespace

Pages::Pages(std::span<const uint8_t> code) {
  const size_t size = (code.size() + kPageBytes - 1) / kPageBytes * kPageBytes;
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return;
  std::memcpy(start, code.data(), code.size());
  if (mprotect(start, size, PROT_READ | PROT_EXEC) == 0) {
    start_ = static_cast<uint8_t*>(start);
    size_ = size;
    return;
  }
  // Want of memory or of mappings passes, so then only this program does without code.
  if (errno != ENOMEM && errno != EAGAIN) was_refused = true;
  munmap(start, size);
}

Pages::~Pages() {
  if (start_) munmap(start_, size_);
}

bool Pages::are_allowed() {
  static constexpr uint8_t kReturn[] = {0xc3};
  [[maybe_unused]] static const bool has_tried = Pages(kReturn).start() != nullptr;
  return !was_refused;
}

}  // namespace lanewise::x86
