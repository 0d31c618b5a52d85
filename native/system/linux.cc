#include <pthread.h>
#include <sys/mman.h>

#include "system/system.h"
#include "system/threads.h"

namespace lanewise::system {

const uint32_t kTrustedSavedBits = ~0U;

void advise_huge_pages(uint8_t* data, size_t byte_length) {
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  const size_t head = -reinterpret_cast<uintptr_t>(data) % kHugePageBytes;
  if (byte_length < head + kHugePageBytes) return;
  // A system without huge pages refuses, which changes nothing.
  madvise(data + head, (byte_length - head) / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

void name_this_thread() { pthread_setname_np(pthread_self(), "lanewise"); }

}  // namespace lanewise::system
