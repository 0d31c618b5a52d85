// The formula machine is a list of steps. Each is a small function, a stage, which works on an accumulator of
// eight vectors and hands them to the next in registers. Its other operands are in memory: a column, or a
// slot of scratch.
//
// One pass of the list is a stride of items. A program has lanes of L bytes at most, and its stride is what
// eight vectors hold of those. So with L = 8, a value of 4-byte lanes fills only four.
//
// Where a call cannot pass vectors, the accumulator is longer, to make up for the calls, and is wherever
// the last step put its result.
#pragma once

#include "contract/operands.h"

// These types cross between units, so they have their tier's name.
namespace lanewise::LANEWISE_TIER {

constexpr size_t kRegisters = 8;
constexpr bool kPassesVectors = sizeof(Register) == kVectorBytes;
constexpr size_t kAccumulatorVectors = kPassesVectors ? kRegisters : 64;

struct Step;

// Where an operand is during this stride.
struct Place {
  uint8_t* at;
  size_t item_bytes = 0;
  size_t stride_bytes = 0;
  unsigned shift = 0;  // For bits: the position of the first in its byte.
};

struct Frame {
  Register saved[kRegisters];                           // See `pause`.
  Place held{};                                         // Where the accumulator is, if it is not passed.
  Vec spare[kPassesVectors ? 1 : kAccumulatorVectors];  // For such a one that no step keeps.
  Vec best{};                                           // Of a reduction's run so far, in every lane.
  const Step* resume = nullptr;
  size_t count = 0;     // The items that are real. The last stride may have fewer than it has lanes.
  size_t phase = 0;     // In a reduction: the first item's place in the rings,
  size_t position = 0;  // and in its run.
  bool streams = false;
};

using Stage = void (*)(const Step*, Frame*, Register, Register, Register, Register, Register, Register,
                       Register, Register);

struct Step {
  Stage stage;
  const Place* operands[3];
  size_t offset;         // Of a field.
  const uint8_t* table;  // Of a lookup or a line.
  const Place* keep;     // A slot or a column that gets the result too, or null.
};

// Where an operand is. A uniform one is in a slot too, but as all its vectors are alike, one load serves.
enum class Access : uint8_t { kMemory, kHeld, kUniform };

// An operation on lanes. Its stages go by the accesses of its operands, as digits in base 3 from the lowest.
struct Form {
  size_t arity = 0;
  size_t operand_bytes = 0;
  const Stage* stages =
      nullptr;  // Some are null, but none for one held operand or none, and the rest in memory.
};

using FormFinder = Form (*)(Operation, ElementType, size_t lane_bytes);
extern const FormFinder kFunctionForms;  // They have a unit of their own.

}  // namespace lanewise::LANEWISE_TIER

namespace lanewise {
namespace {

using namespace LANEWISE_TIER;
using Accumulator = Vec[kAccumulatorVectors];

constexpr size_t kSlotBytes = kAccumulatorVectors * kVectorBytes;

template <size_t L>
constexpr size_t kStrideItems = kSlotBytes / L;

// Calls `body(i)` for each vector of a value with W-byte lanes.
template <size_t L, size_t W>
LANEWISE_INLINE void for_each_of(auto body) {
  LANEWISE_UNROLL
  for (size_t i = 0; i < kAccumulatorVectors * W / L; ++i) body(i);
}

using Registers = Register[kRegisters];

LANEWISE_INLINE void run_from(const Step* step, Frame* frame, const Registers& v) {
  step->stage(step, frame, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

template <class Body, size_t kResultVectors, class... Held>
[[gnu::flatten]] void run_stage(const Step* step, Frame* frame, Held... held) {
  if constexpr (kPassesVectors) {
    // This ends before the call, which can then be a jump.
    Accumulator v = {bits_of(held)...};
    Body{}(*step, *frame, v);
    if (kResultVectors > 0 && step->keep) {
      uint8_t* slot = step->keep->at;
      LANEWISE_UNROLL
      for (size_t i = 0; i < kResultVectors; ++i) store(slot + i * kVectorBytes, v[i]);
    }
    size_t i = 0;
    ((held = __builtin_bit_cast(Held, v[i++])), ...);
  } else {
    uint8_t* const result = step->keep ? step->keep->at : reinterpret_cast<uint8_t*>(frame->spare);
    Body{}(*step, *frame, *reinterpret_cast<Accumulator*>(kResultVectors > 0 ? result : frame->held.at));
    if constexpr (kResultVectors > 0) frame->held.at = result;
  }
  step[1].stage(step + 1, frame, held...);
}

// `body(step, frame, accumulator)` captures nothing. It leaves a value of W-byte lanes, or with W = 0 none.
// One that leaves a value reads the one before through `Operands` alone.
template <size_t L = 1, size_t W = 0, class Body>
constexpr Stage stage_of(Body) {
  return run_stage<Body, kAccumulatorVectors * W / L>;
}

inline void finish(const Step*, Frame*, Register, Register, Register, Register, Register, Register, Register,
                   Register) {}

// No compiler promises that jump. So a long program returns now and then, and its stack stays shallow.
inline void pause(const Step* step, Frame* frame, Register v0, Register v1, Register v2, Register v3,
                  Register v4, Register v5, Register v6, Register v7) {
  const Registers v = {v0, v1, v2, v3, v4, v5, v6, v7};
  memcpy(frame->saved, v, sizeof v);
  frame->resume = step + 1;
}

LANEWISE_INLINE void run_steps(const Step* first, Frame& frame) {
  run_from(first, &frame, {});
  while (const Step* next = frame.resume) {
    frame.resume = nullptr;
    run_from(next, &frame, frame.saved);
  }
}

}  // namespace
}  // namespace lanewise
