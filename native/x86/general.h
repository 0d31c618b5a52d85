// What generated code keeps in its general registers, and the instructions that it uses on them.
#pragma once

#include "x86/assembler.h"

namespace lanewise::x86 {

constexpr Gpr kFrame = kRbx;
constexpr Gpr kConstants = kR14;
constexpr Gpr kLaps = kR15;
constexpr Gpr kRun = kRcx;
constexpr Gpr kSaved[] = {kRbx, kRbp, kR12, kR13, kR14, kR15};
constexpr size_t kPointersKeptByCalls = 3;
constexpr Gpr kArguments[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
// For the ports' pointers. A call keeps only the first few. The other pointers stay in the frame, and pass
// through rax.
constexpr Gpr kPointers[] = {kRbp, kR12, kR13, kRsi, kRdi, kRdx, kR8, kR9, kR10, kR11};

constexpr Legacy kMove{"mov", 0x8b, true, -1, true};
constexpr Legacy kMoveIfEqual{"cmove", 0x0f44, true, -1, true};
constexpr Legacy kMoveIfUnequal{"cmovne", 0x0f45, true, -1, true};
constexpr Legacy kMoveIfAbove{"cmova", 0x0f47, true, -1, true};
constexpr Legacy kMultiply{"imul", 0x69, true, -1, true};
constexpr Legacy kAddFrom{"add", 0x03, true, -1, true};
constexpr Legacy kAddTo{"add", 0x01};
constexpr Legacy kCompare{"cmp", 0x3b, true, -1, true};
constexpr Legacy kCompareWith{"cmp", 0x81, true, 7};
constexpr Legacy kStore{"mov", 0x89};
constexpr Legacy kLoadAddress{"lea", 0x8d, true, -1, true};
constexpr Legacy kAdd{"add", 0x81, true, 0};
constexpr Legacy kAnd{"and", 0x81, true, 4};
constexpr Legacy kTest32{"test", 0xf7, false, 0};
constexpr Legacy kSet32{"mov", 0xc7, false, 0};
constexpr Legacy kAdd32{"add", 0x81, false, 0};
constexpr Legacy kStoreByte{"mov", 0x88, false};
constexpr Legacy kStore16{"mov", 0x89, false, -1, false, true};
constexpr Legacy kStore32{"mov", 0x89, false};
constexpr Legacy kCallIndirect{"call", 0xff, false, 2};
constexpr Legacy kPrefetch{"prefetcht0", 0x0f18, false, 1};

}  // namespace lanewise::x86
