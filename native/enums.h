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
};

enum class Bitwise : uint8_t { kAnd, kOr, kXor };

enum class Shift : uint8_t { kLeft, kRight, kRightSigned };

enum class Relation : uint8_t { kLess, kLessOrEqual, kEqual };

// What a range is a range of. A magnitude is an element's bits less the top one, as an integer.
enum class Measure : uint8_t { kInteger, kMagnitude, kFloat };

// What becomes of an index outside an array. kRaise promises that there is none, but is not trusted.
enum class Stray : uint8_t { kRaise, kWrap, kClip };

}  // namespace lanewise
