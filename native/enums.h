// The enums and limits that cross into TypeScript. `npm run generate` writes lib/host/enums.ts from this
// file.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lanewise {

constexpr size_t kMaxAxes = 4;
constexpr size_t kMaxRegions = 33;  // Within each other.
constexpr size_t kMaxCounters = 8;
constexpr size_t kMaxAccesses = 64;
constexpr size_t kMaxSegment = 0x10000;  // The bytes that one item of a steep access may range over.
constexpr size_t kMaxBlockRows = 4;
constexpr size_t kMaxStride = 8;       // In lanes. Up to this, the neighbours in a row are loaded together.
constexpr size_t kMaxShortFields = 4;  // The same for lanes of 8 and 16 bits.
constexpr size_t kMaxRepeatShift = 2;  // So an element serves up to 4 neighbours in a row.
constexpr size_t kLeastEntries = 16;   // Of a table that is looked up.
constexpr size_t kMostEntries = 512;
constexpr size_t kMaxEntryLists = 256;      // Of one program.
constexpr size_t kMaxPeriod = 128;          // Of a coordinate in lanes of 8 bits.
constexpr size_t kMaxReach = 0x7fffffff;    // The bytes of a table that an index of 32 bits may read.
constexpr size_t kMaxTurns = 0x1000000;     // From one entry of a loop, unless its count is fixed there.
constexpr size_t kMaxShortItems = 0x8000;   // One run of a sum.
constexpr size_t kFields = 10;              // Of either kind of reduction.
constexpr size_t kGroupTileBytes = 0x3000;  // Of the keys and values that wait to be scattered.

// What a piece of a program's call returns when it refuses. The call returns the greatest.
constexpr size_t kMalformed = 1;
constexpr size_t kNoMemory = 0x400;
constexpr size_t kTooManyTurns = 0x100000;  // Also if the watch has ended the piece.
constexpr size_t kFirstFault = 0x200000;    // Plus a Fault.
constexpr size_t kUnknownProgram = 0x40000000;
constexpr size_t kNotShort = 0x40000001;  // The call must go to the program's kernel.

// Why an item has no result. lib/faults.ts has the messages.
enum class Fault : uint8_t { kZeroDivisor, kNotWhole, kUndefined, kOutsideArray, kRounded, kTimeOverflow };

// The types that can index come first.
enum class ElementType : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat16,
  kFloat32,
  kFloat64,
  kBfloat16,
  kInt24,
  kUint8clamped,
};

enum class Bitwise : uint8_t { kAnd, kOr, kXor };

enum class Shift : uint8_t { kLeft, kRight, kRightSigned };

enum class Relation : uint8_t { kLess, kLessOrEqual, kEqual };

// What a range is a range of. A magnitude is an element's bits less the top one, as an integer.
enum class Measure : uint8_t { kInteger, kMagnitude, kFloat };

// What becomes of an index outside an array. kRaise promises that there is none, but is not trusted.
enum class Stray : uint8_t { kRaise, kWrap, kClip };

// How `isIn` is given its set: a few elements, a bit for each integer from the least on, or elements sorted
// by their bits.
enum class SetForm : uint8_t { kFew, kBitmap, kSorted };

// What the lanes of a program's value hold. A mask has a truth for each lane of that width. No instruction
// has the last two types, but one gives each.
enum class LaneType : uint8_t { kI8, kI16, kI32, kI64, kF32, kF64, kM8, kM16, kM32, kM64, kTable, kEntries };

// What a reduction makes of its rings. A sum of 64-bit integers has a ring for each half.
enum class Finish : uint8_t { kPartials, kTotal, kMean, kHalves, kMeanOfHalves };

// The numbers that end the scalars of a reduction. kernels/reduce.h explains them.
enum class ReduceField : uint8_t {
  kComponents,
  kPeriod,
  kRunRows,
  kType,
  kPlanes,
  kFinish,
  kEntries,
  kOrigin,
  kUnbeaten,
  kFirstItem,
};

// The same for a reduction by groups, which kernels/group.h explains.
enum class GroupField : uint8_t {
  kEnding,
  kIsOfIntegers,
  kSkipsNaN,
  kKeys,
  kValues,
  kGroups,
  kCopies,
  kPeriod,
  kFirstItem,
  kAllItems,
};

// What a reduction keeps of its values.
enum class Ending : uint8_t {
  kSum,
  kWideSum,  // Of float32, in float64.
  kLeast,
  kGreatest,
  // These two take the next ring too, for positions. NaN beats any number, and the zeros are equal.
  kFirstLeast,
  kFirstGreatest,
};

}  // namespace lanewise
