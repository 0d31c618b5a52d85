// What Linux, macOS and the BSDs have in common.

#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <thread>

#include "system/system.h"
#include "system/threads.h"

namespace lanewise::system {

uint8_t* allocate_aligned(size_t alignment, size_t bytes) {
  return static_cast<uint8_t*>(aligned_alloc(alignment, bytes));
}

void free_aligned(uint8_t* start) { free(start); }

uint8_t* map_pages(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<uint8_t*>(start);
}

void unmap_pages(uint8_t* start, size_t bytes) { munmap(start, bytes); }

Answer make_executable(uint8_t* start, size_t bytes) {
  if (mprotect(start, bytes, PROT_READ | PROT_EXEC) == 0) return Answer::kGranted;
  return errno == ENOMEM || errno == EAGAIN ? Answer::kLacksMemory : Answer::kForbidden;
}

// A condition variable would need a newer libstdc++ than some systems have.
void wait_while(std::atomic<int>& word, int value) { word.wait(value); }
void wake_one(std::atomic<int>& word) { word.notify_one(); }
void wake_all(std::atomic<int>& word) { word.notify_all(); }

// An atomic has no timed wait.
void nap_while(std::atomic<int>&, int, std::chrono::microseconds time) { std::this_thread::sleep_for(time); }

}  // namespace lanewise::system
