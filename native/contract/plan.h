// A verified program, ready to run on one tier. Baseline code makes it and tier code reads it, so like
// table.h it is plain data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "enums.h"

namespace lanewise {

enum class Opcode : uint8_t {
#define OPERATION(name, ...) k##name,
#include "contract/operations.def"
#undef OPERATION
};

constexpr size_t kMaxArguments = 6;
constexpr size_t kMaxColumns = 512;  // Of each kind.
constexpr size_t kMaxDepth = 33;     // Of regions within regions.
constexpr size_t kUniformBytes = 64;
constexpr size_t kMaxResults = 64;  // Of a reduction.
constexpr size_t kMaxRings = 2;     // Of each result.
constexpr size_t kSummedItems = 128;
constexpr size_t kLookUpBytes = 1024;
constexpr size_t kMaxStride = 8;

// An argument is a plain number, or the position of the instruction that gives its value.
struct Instruction {
  Opcode opcode;
  LaneType type;
  uint32_t arguments[kMaxArguments];
};

// Computes an operation for `count` items, which fill whole vectors of 32-bit lanes. Bit i of `uniforms` says
// that operand i is the same for all items, and so has only one vector. A read's last two numbers come in the
// bits from kFillShift and kStrideShift on.
using Meaning = void (*)(uint8_t* result, const uint8_t* a, const uint8_t* b, const uint8_t* c, size_t count,
                         size_t uniforms);
constexpr size_t kFillShift = 3;
constexpr size_t kStrideShift = 4;
using MeaningFinder = Meaning (*)(const Instruction&);

// The value of a Table instruction. The fields after the first two are for generated code.
struct TableValue {
  const uint8_t* data;  // Always has 8 bytes, since a shorter table is copied to `padded`.
  size_t byte_length;
  uint64_t reach;       // The bytes that an index of 32 bits may read.
  uint32_t lengths[4];  // The same in elements of 1, 2, 4 and 8 bytes.
  uint32_t last_word;   // The last offset that has 4 bytes.
  uint8_t padded[8];
};
constexpr size_t kMaxReach = INT32_MAX;
static_assert(sizeof(TableValue) <= kUniformBytes);

// An instruction for the interpreter. Its result, and those arguments that are values, are numbers of slots.
struct Step : Instruction {
  Meaning meaning;
  uint32_t result;
  uint32_t uniforms;
  uint32_t partner;  // Of Again and When: the step that they jump to.
  uint32_t depth;    // Of Loop, and of a Count's loop.
  uint32_t cost;     // Of Again: that of a turn, as a Budget counts it.
};

template <class T>
struct List {
  const T* first;
  size_t count;
};

// Where generated code finds some items: in a column, in a slot that the interpreter fills or empties, or in
// the ring of a sum, to which it adds them. The pointer of kPosition is the item's position.
struct Port {
  enum Kind : uint8_t { kColumn, kSlot, kRing, kPosition };

  Kind kind;
  uint32_t number;      // Output columns count first.
  uint32_t item_bytes;  // Zero for bits.
};

// What the frame has for each port. At `end`, the pointer of a ring goes back to `start`.
struct Pointers {
  uint8_t* next;
  uint8_t* start;
  uint8_t* end;
};

// Says whether a long call may go on. Any of the call's threads may ask.
struct Watch {
  // A new budget, or 0 if the call must end.
  size_t (*ask)(Watch*);
};

// The work that a thread may do before it asks again, in operations on one lap.
struct Budget {
  int64_t left;
  Watch* watch;  // Null where the host can end a call by itself.
};

// Runs `laps` laps, and returns nonzero if a loop turned too often, or if the watch ends the call. The frame
// starts with the uniform slots. Next are the ports' pointers, and the rest is the code's own. `is_far` says
// that the columns are too long for the nearer caches.
using Entry = int (*)(uint8_t* frame, const uint8_t* constants, size_t laps, size_t is_far);

struct Code {
  Entry entry = nullptr;
  Entry streaming_entry = nullptr;  // Needs a single output that starts on a cache line.
  // May be null. For one long column, at the start of a ring of kSummedItems, which it keeps in registers. It
  // counts those periods and not laps.
  Entry summing_entry = nullptr;
  const uint8_t* constants = nullptr;
  size_t lap_items = 0;
  size_t frame_bytes = 0;
  size_t budget = 0;  // Where the frame has the Budget, if the code spends any.
  List<Port> ports = {};
  List<Step> before = {};  // The loads and effects that the interpreter does for the code.
  List<Step> after = {};
};

// Slots count in this order: the uniform ones, those of loads and of what effects take, and those that are
// reused.
struct Plan {
  size_t outputs;
  List<uint32_t> item_bytes;  // By column. Zero for bits.
  size_t scalars;
  size_t own_tables;  // The call's tables count after these.
  size_t tables;
  const uint8_t* table_bytes;
  size_t max_turns;
  size_t row_scalar;  // As in Program.
  size_t results;     // Of a reduction, and else 0.
  size_t uniform_slots;
  size_t lasting_slots;
  size_t slots;
  bool may_run_long;  // No array bounds its work, since it has loops or counts its items itself.
  bool is_direct;     // The program only hands lanes from its columns to its rings.
  List<Step> prologue;
  List<Step> body;
  List<Step> absorbs;
  Code code;
};

}  // namespace lanewise
