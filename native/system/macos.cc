#include <dlfcn.h>
#include <pthread.h>

#include "system/system.h"
#include "system/threads.h"

namespace lanewise::system {
namespace {

// The linker has no flag for it. The handle is never closed.
[[gnu::constructor]] void keep_loaded() {
  Dl_info library;
  if (dladdr(&kTrustedSavedBits, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace

// macOS sets the bits for AVX-512 only after first use, so they prove nothing either way.
const uint32_t kTrustedSavedBits = 0x1f;

// It has no such advice.
void advise_huge_pages(uint8_t*, size_t) {}

void name_this_thread() { pthread_setname_np("lanewise"); }

}  // namespace lanewise::system
