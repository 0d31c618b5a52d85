// A verified program, ready to run on one tier. Baseline code makes it and tier code reads it, so like
// table.h it is plain data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "enums.h"
#include "system/system.h"

namespace lanewise {

enum class Opcode : uint8_t {
#define OPERATION(name, ...) k##name,
#include "contract/operations.def"
#undef OPERATION
};

constexpr size_t kMaxArguments = 6;
constexpr size_t kMaxColumns = 512;  // Of each kind.
constexpr size_t kUniformBytes = 64;
constexpr size_t kMaxResults = 64;  // Of a reduction.
constexpr size_t kMaxRings = 2;     // Of each result.
constexpr size_t kSummedItems = 128;
constexpr size_t kLongestRowLap = 128;
constexpr size_t kOwnTableBytes = 1024;

// Sets of lane types. The short ones have 8 or 16 bits, and the long ones 32 or 64.
constexpr unsigned kI8 = 1, kI16 = 2, kI32 = 4, kI64 = 8, kF32 = 16, kF64 = 32;
constexpr unsigned kM8 = 64, kM16 = 128, kM32 = 256, kM64 = 512;
constexpr unsigned kShorts = kI8 | kI16, kLongIntegers = kI32 | kI64, kIntegers = kShorts | kLongIntegers;
constexpr unsigned kFloats = kF32 | kF64, kLongNumbers = kLongIntegers | kFloats,
                   kNumbers = kIntegers | kFloats;
constexpr unsigned kShortMasks = kM8 | kM16, kMasks = kShortMasks | kM32 | kM64, kAll = kNumbers | kMasks;
constexpr size_t kLaneTypes = 10;  // That an instruction may have.

namespace {

constexpr bool is_among(LaneType type, unsigned set) { return (set >> static_cast<unsigned>(type) & 1) != 0; }
constexpr bool is_short(LaneType type) { return is_among(type, kShorts | kShortMasks); }
constexpr size_t lane_bytes(LaneType type) {
  return is_among(type, kI8 | kM8) ? 1 : is_short(type) ? 2 : is_among(type, kI64 | kF64 | kM64) ? 8 : 4;
}

}  // namespace

// An argument is a plain number, or the position of the instruction that gives its value.
struct Instruction {
  Opcode opcode;
  LaneType type;
  uint32_t arguments[kMaxArguments];
};

// Computes an operation for `count` items, which fill whole vectors of 32-bit lanes. Bit i of `uniforms` says
// that operand i is the same for all items, and so has only one vector. A read's last two numbers come in the
// bits from kFillShift and kStrideShift on, as does the count of a LookUp's entries. A store has no result.
// StoreAt's mask takes that place, and for StoreAccess it is the first element's address, with the bytes per
// item from kStrideShift on.
using Meaning = void(LANEWISE_SYSTEM_V*)(uint8_t* result, const uint8_t* a, const uint8_t* b,
                                         const uint8_t* c, size_t count, size_t uniforms);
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
  uint8_t* home;  // The caller's own bytes, which a store changes beside any padded copy.
};
static_assert(sizeof(TableValue) <= kUniformBytes);

// An instruction for the interpreter. Its result, and those arguments that are values, are numbers of slots.
struct Step : Instruction {
  Meaning meaning;
  uint32_t result;
  uint32_t uniforms;
  uint32_t partner;  // Of Again and When: the step that they jump to.
  uint32_t depth;    // Of Loop, and of a Count's loop.
  uint32_t cost;     // Of Again: that of a turn, as a Budget counts it.
  uint32_t counter;  // Of Loop and Again, as in Node.
};

// A way through a table, whose address is linear in the axes and the counters. A call gives its start and
// its other strides, as formula/nest.h explains.
struct Access {
  uint32_t table;       // Among the call's.
  uint32_t item_bytes;  // The stride along the last axis. Zero if a row's items all read the same bytes.
  uint32_t counters;    // Bit i: counter i moves it.
  uint32_t reach;       // The bytes that an item's loads may touch, from its address on.
  // A steep access has items of one element, whose stride the call gives. It is loaded from a panel, in which
  // each offset is as many times larger as a lap has items. formula/panels.h explains that.
  bool is_steep;
};

// A program may compute several rows at once, which follow each other along an axis before the last. Each
// output of the call is then as many of the program's. It runs only the items in the first row of each block.
struct Block {
  size_t rows = 1;
  size_t axis = 0;
};

template <class T>
struct List {
  const T* first;
  size_t count;
};

// Where generated code finds some items: in a column, in a slot that the interpreter fills or empties, in the
// ring of a sum, to which it adds them, or through an access. The pointer of kCoordinate is that number.
// Code that adds up rows has a kTotal in the place of each ring, and kCounted has a byte for each item, which
// is 0 or all ones.
struct Port {
  enum Kind : uint8_t { kColumn, kSlot, kRing, kAccess, kCoordinate, kTotal, kCounted };

  Kind kind;
  bool is_bits;
  uint32_t number;  // Output columns count first.
  uint32_t item_bytes;
};

// What the frame has for each port. At `end`, the pointer of a ring goes back to `start`.
struct Pointers {
  // How an access moves with each turn of a counter's loop, and where it was before the first.
  struct Turning {
    uintptr_t step;
    uint8_t* start;
  };

  uint8_t* next;
  uint8_t* start;
  uint8_t* end;
  uintptr_t row_step;  // From the end of a row's last lap to the next row's first.
  Turning turnings[kMaxCounters];
};

// What the frame has for the loops of generated code. Only a program with several axes takes several rows.
struct Counts {
  size_t rows;
  size_t laps;  // Of each row.
  size_t turns[kMaxCounters];
};

// Says whether a long call may go on. Any of the call's threads may ask.
struct Watch {
  // A new budget, or 0 if the call must end.
  size_t(LANEWISE_SYSTEM_V* ask)(Watch*);
};

// The work that a thread may do before it asks again, in operations on one lap.
struct Budget {
  int64_t left;
  Watch* watch;  // Null where the host can end a call by itself.
};

// Runs `laps` laps, and returns 0, or else kTooManyTurns or the refusal of a fault. The frame
// starts with the uniform slots. Next are the Counts and the ports' pointers, and the rest is the code's own.
// `is_far` says that the columns are too long for the nearer caches.
using Entry = int(LANEWISE_SYSTEM_V*)(uint8_t* frame, const uint8_t* constants, size_t laps, size_t is_far);

struct Code {
  Entry entry = nullptr;
  Entry streaming_entry = nullptr;  // Needs a single output that starts on a cache line.
  // May be null. For one long column, at the start of a ring of kSummedItems, which it keeps in registers. It
  // counts those periods and not laps.
  Entry summing_entry = nullptr;
  const uint8_t* constants = nullptr;
  size_t lap_items = 0;
  size_t frame_bytes = 0;
  size_t counts = 0;  // These three are places in the frame. Code without loops has no Budget.
  size_t pointers = 0;
  size_t budget = 0;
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
  size_t tables;   // The call's. The program's own count after these.
  size_t targets;  // So many of them, from the last back, may be written.
  const uint8_t* table_bytes;
  size_t max_turns;
  size_t axes;
  size_t counters;
  Block block;
  List<Access> accesses;
  size_t results;  // Of a reduction, and else 0.
  size_t uniform_slots;
  size_t lasting_slots;
  size_t slots;
  bool has_loops;
  bool diverges;  // Some loop may turn more often for one lane than for another.
  bool may_fail;
  bool is_direct;  // The program only hands lanes from its columns to its rings.
  List<Step> prologue;
  List<Step> body;
  List<Step> absorbs;
  Code code;
  Code short_code;   // May have no entry. Its laps are shorter, for rows that the others fit badly.
  Code single_code;  // Only if all the program's values are shared. Its lap is one item, for rows of one.
  // Only a program without loops, whose effects are all sums of integers, has these. Those are exact in any
  // order, so each adds up whole rows in registers. The second has the shortest lap, and leaves out the items
  // that are not counted.
  Code row_code;
  Code row_end_code;
};

}  // namespace lanewise
