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

// What the formula machine does. An instruction has one of these, the type of its operands, and three
// operands. Values sit in lanes of 32 or 64 bits, and a truth value is a lane of all ones or all zeros.
enum class Operation : uint8_t {
  // Memory. The first operand is a column, or for the first two a slot.
  kFetch,
  kSpread,  // Keeps the first vector throughout the slot. The prologue's results are the same in every lane.
  kLoad,    // Items of up to 3 bytes, extended. kInt24 is extended by zeros, and kFloat16 to a float32.
  kLoadField,  // The lane at the byte of each item that the second operand gives.
  kLoadPair,   // The second lane of items that have two. The first goes to the slot that the second operand
               // gives.
  kLoadBits,
  kStore,             // The low bytes of each lane.
  kStoreField,        // The same, at the byte of each item that the second operand gives.
  kStoreInterleaved,  // The last lane of each item. Those before it are in slots, from the second operand on,
                      // and one more is scratch.
  kStoreBits,

  // Endings of a reduction. The first operand is the number of a ring, and the second a slot that tells which
  // lanes count.
  kSum,
  kWideSum,  // Of float32, in float64. Every lane counts.
  kLeast,
  kGreatest,
  kFirstLeast,  // These two take the next ring too, for positions. NaN beats any number, and the zeros are
                // equal.
  kFirstGreatest,

  // Arithmetic, as JavaScript's. Integers wrap around.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMinimum,
  kMaximum,
  kClamp,  // Between the second and third operands, with NaN as 0.
  kBound,  // The same, with NaN as the second.
  kSquareRoot,
  kFloor,
  kCeil,
  kTrunc,
  kNearest,         // Ties to even.
  kNearestProduct,  // As isa.h's nearest_product.
  kLess,
  kLessOrEqual,
  kEqual,

  // Bits. A shift's count is less than the lane's width.
  kAnd,
  kOr,
  kXor,
  kSelect,  // The bits of the second operand where the first has ones, and else of the third.
  kShiftLeft,
  kShiftRight,
  kShiftRightSigned,
  kLeadingZeros,
  kLookUp,  // The entry for the lane's low byte, in the table whose number is the second operand.
  kLine,    // The float32 (x * t0 + t1) + (x * t2 + t3) for an integer x, where t is such a table.

  // Two operations in one step, since a step costs more than most operations. Each rounds as the two would.
  kMultiplyAdd,       // a * b + c
  kMultiplySubtract,  // a * b - c
  kSubtractProduct,   // c - a * b
  kAddMultiply,       // (a + b) * c
  kMultiplyAnd,       // a * b & c
  kWidenMultiply,     // a as a float64, times a uniform b
  kClampToInt32,      // kClamp, then kTruncToInt32
  kBoundToInt32,      // kBound, then kTruncToInt32
  kLessAnd,           // a < b & c
  kLessOrEqualAnd,    // a <= b & c
  kShiftRightAnd,     // a >>> b & c
  kShiftBothWays,     // a << b >> c
  kShiftAdd,          // (a >> b) + c
  kDivideAsFloats,    // a as a float32, over b as one
  kSelectIfZero,      // a == 0 ? b : c

  // Conversions. Those to a float round to nearest even.
  kToFloat64,
  kToFloat32,
  kToOddFloat32,  // Truncates, and sets the last bit if that lost any. A second rounding is then as good as
                  // the only one.
  kToFloat16,
  kToInt64,
  kToInt32,         // As JavaScript's `| 0`.
  kTruncToInt32,    // The same, for a float within range.
  kNearestToInt32,  // For a float within range.

  // Math's functions of those names, within 4 units in the last place.
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kLog2,
  kLog10,
  kPow,
  kSin,
  kCos,
  kTan,
  kTanh,
  kAsin,
  kAcos,
  kAtan2,
  kHypot,
};

}  // namespace lanewise
