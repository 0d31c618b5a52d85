// All that is asked of the operating system. CMakeLists.txt here chooses the files that answer.
#pragma once

#include <cstddef>
#include <cstdint>

// Generated code has System V's calling convention on every system. So this marks it, and all that it calls.
// Only Windows has another, and Clang 16 crashes on a marked lambda.
#if defined(_WIN32) && defined(__x86_64__)
#define LANEWISE_SYSTEM_V __attribute__((sysv_abi))
#else
#define LANEWISE_SYSTEM_V
#endif

namespace lanewise::system {

// Null if there is no memory. `bytes` is a multiple of `alignment`.
uint8_t* allocate_aligned(size_t alignment, size_t bytes);
void free_aligned(uint8_t* start);

// For memory that is about to be written. Faulting in small pages costs several times more than any kernel.
// The contents stay as they are.
void advise_huge_pages(uint8_t* data, size_t byte_length);

// Writable pages, or null.
uint8_t* map_pages(size_t bytes);
void unmap_pages(uint8_t* start, size_t bytes);

enum class Answer : uint8_t { kGranted, kLacksMemory, kForbidden };

// The pages are then no longer writable.
Answer make_executable(uint8_t* start, size_t bytes);

// The bits of XCR0 that say truly which registers the system saves.
extern const uint32_t kTrustedSavedBits;

}  // namespace lanewise::system
