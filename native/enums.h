// The enums that cross into TypeScript. `npm run generate` writes lib/host/enums.ts from this file.
#pragma once

#include <cstdint>

namespace lanewise {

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
// has the type kTable, but one gives it.
enum class LaneType : uint8_t { kI32, kI64, kF32, kF64, kM32, kM64, kTable };

// What a reduction makes of its rings. A sum of 64-bit integers has a ring for each half.
enum class Finish : uint8_t { kPartials, kTotal, kMean, kHalves, kMeanOfHalves };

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
