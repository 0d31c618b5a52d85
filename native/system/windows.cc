#include <malloc.h>
#include <windows.h>

#include "system/system.h"
#include "system/threads.h"

namespace lanewise::system {
namespace {

[[gnu::constructor]] void keep_loaded() {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<LPCWSTR>(&kTrustedSavedBits), &library);
}

}  // namespace

const uint32_t kTrustedSavedBits = ~0U;

uint8_t* allocate_aligned(size_t alignment, size_t bytes) {
  return static_cast<uint8_t*>(_aligned_malloc(bytes, alignment));
}

void free_aligned(uint8_t* start) { _aligned_free(start); }

// Large pages need a privilege, and must be asked for when memory is allocated.
void advise_huge_pages(uint8_t*, size_t) {}

uint8_t* map_pages(size_t bytes) {
  return static_cast<uint8_t*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void unmap_pages(uint8_t* start, size_t) { VirtualFree(start, 0, MEM_RELEASE); }

Answer make_executable(uint8_t* start, size_t bytes) {
  DWORD before = 0;
  if (VirtualProtect(start, bytes, PAGE_EXECUTE_READ, &before)) {
    FlushInstructionCache(GetCurrentProcess(), start, bytes);
    return Answer::kGranted;
  }
  const DWORD error = GetLastError();
  const bool lacks_memory = error == ERROR_NOT_ENOUGH_MEMORY || error == ERROR_COMMITMENT_LIMIT ||
                            error == ERROR_NO_SYSTEM_RESOURCES;
  return lacks_memory ? Answer::kLacksMemory : Answer::kForbidden;
}

// The call for it is missing from Kernel32 on Windows Server 2016.
void name_this_thread() {}

void wait_while(std::atomic<int>& word, int value) {
  while (word == value) WaitOnAddress(&word, &value, sizeof value, INFINITE);
}

void wake_one(std::atomic<int>& word) { WakeByAddressSingle(&word); }
void wake_all(std::atomic<int>& word) { WakeByAddressAll(&word); }

// The shortest sleep can last 15 ms here, so it matters that a nap ends when the thread is woken.
void nap_while(std::atomic<int>& word, int value, std::chrono::microseconds time) {
  WaitOnAddress(&word, &value, sizeof value, std::chrono::ceil<std::chrono::milliseconds>(time).count());
}

}  // namespace lanewise::system
