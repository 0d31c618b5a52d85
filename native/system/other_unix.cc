// The BSDs and their kin, which share no way to ask for huge pages or to name a thread.

#include "system/system.h"
#include "system/threads.h"

namespace lanewise::system {

const uint32_t kTrustedSavedBits = ~0U;

void advise_huge_pages(uint8_t*, size_t) {}
void name_this_thread() {}

}  // namespace lanewise::system
