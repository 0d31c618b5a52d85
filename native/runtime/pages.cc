#include "runtime/pages.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lanewise {

void advise_huge_pages([[maybe_unused]] uint8_t* data, [[maybe_unused]] size_t byte_length) {
#ifdef __linux__
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  const size_t head = -reinterpret_cast<uintptr_t>(data) % kHugePageBytes;
  if (byte_length < head + kHugePageBytes) return;
  // A system without huge pages refuses, which changes nothing.
  madvise(data + head, (byte_length - head) / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
#endif
}

}  // namespace lanewise
