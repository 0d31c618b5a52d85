#include "x86/pages.h"

#include <atomic>
#include <cstring>

#include "system/system.h"

namespace lanewise::x86 {
namespace {

constexpr size_t kPageBytes = 4096;
constinit std::atomic<bool> was_refused = false;

}  // namespace

Pages::Pages(std::span<const uint8_t> code) {
  const size_t size = (code.size() + kPageBytes - 1) / kPageBytes * kPageBytes;
  uint8_t* start = system::map_pages(size);
  if (!start) return;
  std::memcpy(start, code.data(), code.size());
  const system::Answer answer = system::make_executable(start, size);
  if (answer == system::Answer::kGranted) {
    start_ = start;
    size_ = size;
    return;
  }
  // Want of memory or of mappings passes, so then only this program does without code.
  if (answer == system::Answer::kForbidden) was_refused = true;
  system::unmap_pages(start, size);
}

Pages::~Pages() {
  if (start_) system::unmap_pages(start_, size_);
}

bool Pages::are_allowed() {
  static constexpr uint8_t kReturn[] = {0xc3};
  [[maybe_unused]] static const bool has_tried = Pages(kReturn).start() != nullptr;
  return !was_refused;
}

}  // namespace lanewise::x86
