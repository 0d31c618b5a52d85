#include "x86/asking.h"

#include "x86/allocate.h"
#include "x86/general.h"

namespace lanewise::x86 {
namespace {

void copy_registers(Assembler& out, const Lap& lap, size_t room, bool saves) {
  const auto copy = [&](const Encoding& load, const Encoding& store, size_t length, Place reg,
                        size_t offset) {
    const Place kept = memory(kFrame, room + offset);
    out.vector(saves ? store : load, length, saves ? kept : reg, {}, saves ? reg : kept);
  };
  for (size_t i = 0; i < vector_registers(lap); ++i)
    copy(kLoadVector, kStoreVector, lap.vector_bytes, {Place::kVector, uint8_t(i)}, 64 * (i + 1));
  for (size_t i = 1; lap.has_masks() && i <= kMaskRegisters; ++i)
    copy(move_of_mask(8, false), move_of_mask(8, true), 16, {Place::kMask, uint8_t(i)}, 8 * i);
}

// Leaves the zero flag set if the call must end.
void write_routine(Assembler& out, const Lap& lap, size_t budget, size_t room) {
  // With the return address, these keep the stack aligned.
  constexpr auto kVolatile = std::span(kPointers).subspan<kPointersKeptByCalls>();
  static_assert(kVolatile.size() % 2 == 1);
  for (const Gpr gpr : kVolatile) out.push(gpr);
  copy_registers(out, lap, room, true);
  out.plain("vzeroupper", {0xc5, 0xf8, 0x77});
  out.legacy(kMove, general(kArguments[0]), memory(kFrame, budget + offsetof(Budget, watch)));
  out.legacy(kCallIndirect, memory(kArguments[0], offsetof(Watch, ask)));
  out.legacy(kStore, memory(kFrame, budget + offsetof(Budget, left)), general(kRax));
  copy_registers(out, lap, room, false);
  for (size_t i = kVolatile.size(); i-- > 0;) out.pop(kVolatile[i]);
  out.legacy(kCompareWith, general(kRax), {}, 0);
  out.plain("ret", {0xc3});
}

}  // namespace

std::vector<size_t> write_asking(Assembler& out, const Lap& lap, std::span<const size_t> jumps, size_t room) {
  std::vector<size_t> calls, endings;
  if (!lap.budget) return endings;
  for (const size_t jump : jumps) {
    out.land(jump);
    calls.push_back(out.call());
    out.jump(Condition::kIfNotZero, jump);
    endings.push_back(out.jump(Condition::kIfZero));
  }
  for (const size_t call : calls) out.land(call);
  write_routine(out, lap, lap.budget->offset, room);
  return endings;
}

}  // namespace lanewise::x86
