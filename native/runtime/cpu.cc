#include "runtime/cpu.h"

#ifdef __x86_64__

#include <cpuid.h>

#include <algorithm>
#include <cstdint>

#include "system/system.h"

namespace lanewise {
namespace {

// CPUID's bits, and the registers that the system saves when it switches threads.
struct Bits {
  uint32_t leaf1_ecx = 0;
  uint32_t leaf7_ebx = 0;
  uint32_t leaf7_ecx = 0;
  uint32_t saved = 0;
};

struct Feature {
  std::string_view name;
  Bits needs;
};

// A flag lets the compiler use what it implies, too. Clang's -mavx512f implies FMA and F16C.
constexpr uint32_t kAvx = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_AVX;
constexpr Feature kFeatures[] = {
    {"popcnt", {.leaf1_ecx = bit_POPCNT}},
    {"bmi", {.leaf7_ebx = bit_BMI}},
    {"bmi2", {.leaf7_ebx = bit_BMI2}},
    {"f16c", {.leaf1_ecx = bit_F16C}},
    {"fma", {.leaf1_ecx = bit_FMA}},
    {"avx2", {.leaf1_ecx = kAvx, .leaf7_ebx = bit_AVX2, .saved = 0x06}},
    {"avx512f", {.leaf1_ecx = bit_FMA | bit_F16C, .leaf7_ebx = bit_AVX512F, .saved = 0xe6}},
    {"avx512bw", {.leaf7_ebx = bit_AVX512BW}},
    {"avx512dq", {.leaf7_ebx = bit_AVX512DQ}},
    {"avx512vl", {.leaf7_ebx = bit_AVX512VL}},
    {"avx512vbmi", {.leaf7_ecx = bit_AVX512VBMI}},
    {"avx512vbmi2", {.leaf7_ecx = bit_AVX512VBMI2}},
    {"avx512vnni", {.leaf7_ecx = bit_AVX512VNNI}},
    {"avx512bitalg", {.leaf7_ecx = bit_AVX512BITALG}},
    {"avx512vpopcntdq", {.leaf7_ecx = bit_AVX512VPOPCNTDQ}},
};

Bits read_bits() {
  Bits bits;
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t edx = 0;
  __get_cpuid(1, &eax, &ebx, &bits.leaf1_ecx, &edx);
  __get_cpuid_count(7, 0, &eax, &bits.leaf7_ebx, &bits.leaf7_ecx, &edx);
  if (bits.leaf1_ecx & bit_OSXSAVE) asm volatile("xgetbv" : "=a"(bits.saved), "=d"(edx) : "c"(0));
  bits.saved &= system::kTrustedSavedBits;
  return bits;
}

}  // namespace

bool has_feature(std::string_view name) {
  static const Bits bits = read_bits();
  const Feature* feature = std::ranges::find(kFeatures, name, &Feature::name);
  if (feature == std::end(kFeatures)) return false;
  const auto has = [&](uint32_t Bits::*word) { return (feature->needs.*word & ~(bits.*word)) == 0; };
  return has(&Bits::leaf1_ecx) && has(&Bits::leaf7_ebx) && has(&Bits::leaf7_ecx) && has(&Bits::saved);
}

bool is_amd() {
  uint32_t vendor = 0;
  __get_cpuid_max(0, &vendor);
  return vendor == signature_AMD_ebx;
}

}  // namespace lanewise

#else

bool lanewise::has_feature(std::string_view) { return false; }
bool lanewise::is_amd() { return false; }

#endif
