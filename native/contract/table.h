// All that passes between baseline code and a tier. It is plain data, because a function defined here
// would be compiled for every tier, and the linker would keep any one of the copies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contract/plan.h"

namespace lanewise {

constexpr size_t kMaxParameters = 24;
constexpr size_t kCacheLineBytes = 64;
// How far ahead to ask for bytes that may be in no cache. A CPU's own guesses stop at the end of a page.
constexpr size_t kFarAhead = 4096;
constexpr size_t kSplatBytes = 256;

enum class Kind : uint8_t {
  kNumber,
  kScalar,  // A bit pattern that repeats every 8 bytes.
  kItems,   // An array with so many bytes per item.
  kMask,    // An array with one bit or one byte per item.
  kWhole,   // An array whose use depends on the data, so the kernel itself stays within its length.
};

// Which part of an array some of a call's items use, for a binding that has to copy it.
enum class Placement : uint8_t {
  kPlain,     // Theirs, or of a whole array all.
  kMirrored,  // As far from the end as they are from the start.
  kPacked,    // An item for each true entry of their mask.
  kPerGrain,  // An item for each grain.
};

// One parameter of a kernel. It drives the bounds check, the overlap check and the split over threads.
struct Parameter {
  Kind kind = Kind::kNumber;
  bool is_output = false;
  bool is_list = false;      // A list of such arrays, the planes.
  bool has_columns = false;  // The list's arrays each have their own bytes per item, or a bit.
  bool takes_scalar = false;
  bool is_optional = false;     // Anything but an array stands for an empty one.
  bool works_in_place = false;  // This input may be the very memory of the output.
  bool is_power_of_two = false;
  bool is_weight = false;  // This number is an item's work, as the bytes that a copy would move in that time.
  bool is_grain = false;   // Every piece starts at a multiple of this number.
  bool is_row_count = false;  // Each column holds so many rows of the call's items, one after another.
  bool is_program = false;    // This first number is a handle, and the binding points its `data` at the Plan.
  bool is_type = false;       // This number is an ElementType. As a factor, it counts as that type's width.
  bool is_picked_from = false;  // The kernel reads this whole input only through Whole::part.
  Placement placement = Placement::kPlain;
  uint8_t unit = 1;  // A constant factor of the bytes per item.
  // Bit i: parameter i is a factor of the bytes per item (kWhole, if plain: of the least size).
  uint16_t factors = 0;
  uint8_t plane_count = 0;  // The position of the parameter that counts the planes.
  uint64_t min = 0;
  uint64_t max = 0;
};

// What a caller passed for one parameter. The binding sets only the fields that its kind uses.
struct Argument {
  uint64_t number;  // Bits: their offset. A list: its length.
  uint8_t* data;    // A scalar: kSplatBytes of it, repeated.
  size_t byte_length;
  size_t item_bytes;
  Argument* planes;
  bool is_bits;
  bool is_scalar;
};

// Consecutive items of a call, for one thread to process.
struct Piece {
  const Argument* arguments;
  size_t first;
  size_t count;
  size_t total;
  bool streams;             // The outputs start on cache lines and are too large to be worth caching.
  size_t packed_first = 0;  // Its items in the packed array, for a kernel that has one.
  size_t packed_end = SIZE_MAX;
  uint64_t origin = 0;  // The caller's items before those of the arguments, which are a window on them.
  uint64_t callers_total = 0;   // All of the caller's items, if the arguments are a window.
  bool reads_in_order = false;  // See for_each_block_in_any_order.
  Watch* watch = nullptr;       // For a program that may run long.
};

struct Kernel {
  Parameter parameters[kMaxParameters];
  size_t parameter_count;
  const char* name;
  uint64_t (*run)(const Piece&);
  // For a kernel with a packed array, which has an item per true entry of a mask: how many a piece has.
  uint64_t (*count_packed)(const Piece&) = nullptr;
  // Bit i: parameter i is one of these. A short call cannot afford to search for them.
  uint32_t weights = 0;
  uint32_t grains = 0;
  uint32_t plane_lists = 0;
  bool has_result = false;
  bool splits = true;  // Pieces are independent, and the call's result is the sum of theirs.
  // It does not split, but may take its items a window at a time, since a whole output keeps its state.
  bool goes_in_order = false;
  // Its arrays may overlap in any way, and none is copied. The caller answers for the results.
  bool takes_overlaps = false;
};

// A program's call that is one piece of few items, and has one output or one result. A kernel's checks would
// take longer than its work, so runtime/short_call.h checks it against the plan instead.
struct ShortCall {
  static constexpr size_t kMaxArrays = 8;

  size_t items;
  size_t weight;
  Argument scalars;  // A result takes the place of their last word.
  size_t count;
  Argument arrays[kMaxArrays];  // The output, the inputs, and the tables.
};

// Gives the refusal.
using ShortRunner = size_t (*)(const Plan&, const ShortCall&);

// Only WebAssembly's binding leaves inputs outside, and defines this. Null if it has no room for the part.
const uint8_t* fetch_part(const uint8_t* far_input, size_t start, size_t length);

// The kernels that one file of units/ compiles.
struct Unit {
  const Kernel* kernels;
  size_t size;
};

// What baseline code needs to prepare a program for a tier.
struct Meanings {
  MeaningFinder find;
  size_t vector_bytes;
};

// Every tier has the same units, and the same kernels in each.
struct Table {
  const Unit* const* units;
  size_t size;
  const Meanings* meanings;
  const ShortRunner* run_short;
};

}  // namespace lanewise
