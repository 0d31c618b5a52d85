#include "runtime/tiers.h"

#include <algorithm>

#if LANEWISE_VECTOR_TIERS > 0
#include <cpuid.h>
#endif

namespace lanewise {
namespace {

constexpr Tier kTiers[] = {
    {"scalar", &kScalarTable},
#if LANEWISE_VECTOR_TIERS >= 1
    {"avx2", &kAvx2Table},
#endif
#if LANEWISE_VECTOR_TIERS >= 2
    {"avx512", &kAvx512Table},
#endif
#if LANEWISE_VECTOR_TIERS >= 3
    {"avx512vbmi", &kAvx512VbmiTable},
#endif
};

#if LANEWISE_VECTOR_TIERS > 0

constexpr bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

// The registers that the system saves when it switches threads. An instruction is no use without them.
uint32_t saved_registers() {
  uint32_t low = 0;
  uint32_t high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
#ifdef __APPLE__
  low &= 0x1f;  // macOS sets the AVX-512 bits only after first use, so they prove nothing either way.
#endif
  return low;
}

// These lists must equal the -m flags in CMakeLists.txt, with what those imply.
size_t count_tiers() {
  constexpr uint32_t kYmmState = 0x06;
  constexpr uint32_t kZmmState = 0xe6;
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;

  const uint32_t avx = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_OSXSAVE | bit_AVX;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, avx)) return 1;
  const bool has_fma_and_f16c = has_all(ecx, bit_FMA | bit_F16C);  // Clang's -mavx512f implies both.
  const uint32_t saved = saved_registers();

  if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) return 1;
  if (!has_all(saved, kYmmState) || !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;

  const uint32_t avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
  if (!has_all(saved, kZmmState) || !has_all(ebx, avx512) || !has_fma_and_f16c) return 2;

  return has_all(ecx, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ) ? 4 : 3;
}

#else

size_t count_tiers() { return 1; }

#endif

}  // namespace

std::span<const Tier> available_tiers() {
  static const size_t count = std::min(count_tiers(), std::size(kTiers));
  return {kTiers, count};
}

}  // namespace lanewise
