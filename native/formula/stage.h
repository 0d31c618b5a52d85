// The formula machine is a list of steps. Each is a small function, a stage, which works on an accumulator of
// eight vectors and hands them to the next in registers. Its other operands are in memory: a column, or a
// slot of scratch.
//
// One pass of the list is a stride of items. A program has lanes of L bytes at most, and its stride is what
// eight vectors hold of those. So with L = 8, a value of 4-byte lanes fills only four.
#pragma once

#include "contract/operands.h"

// These types cross between units, so they have their tier's name.
namespace lanewise::LANEWISE_TIER {

constexpr size_t kAccumulatorVectors = 8;

struct Step;

// Where an operand is during this stride.
struct Place {
  uint8_t* at;
  size_t item_bytes;
  unsigned shift;  // For bits: the position of the first in its byte.
};

struct Frame {
  size_t count;  // The items that are real. The last stride may have fewer than it has lanes.
  bool streams;
  size_t phase;     // In a reduction: the first item's place in the rings,
  size_t position;  // and in its run.
  const Step* resume;  // See `pause`.
  Vec saved[kAccumulatorVectors];
};

using Stage = void (*)(const Step*, Frame*, Vec, Vec, Vec, Vec, Vec, Vec, Vec, Vec);

struct Step {
  Stage stage;
  const Place* operands[3];
  size_t offset;  // Of a field.
};

// An operation on lanes, compiled for each operand that may be the accumulator, and last for none.
struct Form {
  size_t arity = 0;
  size_t operand_bytes = 0;
  Stage stages[4] = {};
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

LANEWISE_INLINE void run_from(const Step* step, Frame* frame, const Accumulator& v) {
  step->stage(step, frame, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

template <class Body>
[[gnu::flatten]] void run_stage(const Step* step, Frame* frame, Vec v0, Vec v1, Vec v2, Vec v3, Vec v4,
                                Vec v5, Vec v6, Vec v7) {
  {
    // This ends before the call, which can then be a jump.
    Accumulator v = {v0, v1, v2, v3, v4, v5, v6, v7};
    Body{}(*step, *frame, v);
    v0 = v[0], v1 = v[1], v2 = v[2], v3 = v[3], v4 = v[4], v5 = v[5], v6 = v[6], v7 = v[7];
  }
  step[1].stage(step + 1, frame, v0, v1, v2, v3, v4, v5, v6, v7);
}

// `body(step, frame, accumulator)` captures nothing.
template <class Body>
constexpr Stage stage_of(Body) {
  return run_stage<Body>;
}

inline void finish(const Step*, Frame*, Vec, Vec, Vec, Vec, Vec, Vec, Vec, Vec) {}

// No compiler promises that jump. So a long program returns now and then, and its stack stays shallow.
inline void pause(const Step* step, Frame* frame, Vec v0, Vec v1, Vec v2, Vec v3, Vec v4, Vec v5, Vec v6,
                  Vec v7) {
  const Accumulator v = {v0, v1, v2, v3, v4, v5, v6, v7};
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
