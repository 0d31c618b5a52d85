// One lap of a program as x86 instructions, on as many registers as it likes.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "x86/encoding.h"

namespace lanewise::x86 {

// The position of a value among those of a lap.
using Id = uint32_t;
constexpr Id kNoValue = UINT32_MAX;

// What a lap's items have of one of the program's values: a register for each so many items.
using Parts = std::vector<Id>;

struct Address {
  enum Base : uint8_t { kFrame, kConstants, kPort, kRun };  // The last is what kLocate found last.

  Base base = kFrame;
  size_t offset = 0;
  size_t port = 0;

  Address plus(size_t bytes) const { return {base, offset + bytes, port}; }
  auto operator<=>(const Address&) const = default;
};

// The contents of one register.
struct Value {
  size_t bytes;                      // One or two for a mask register.
  std::optional<Address> home = {};  // Where it is from the start, if no instruction makes it.
  bool is_invariant = false;         // The same in every lap.
  bool stays_in_memory = false;

  bool is_mask() const { return bytes <= 2; }
};

struct Call {
  Id function;  // A constant that holds its address.
  Address result;
  std::vector<Address> operands;
  size_t uniforms;
};

struct Op {
  enum Kind : uint8_t {
    kCompute,  // result = encoding(first, second), under `mask`, or overwriting a copy of `third`.
    kCopy,     // result = second
    kGather,   // result = `third`, but under `mask` the table at `address`, by `first` times `number` bytes.
    kCoordinate,  // result's first lane = the pointer of the port at `address`.
    // Finds `number` bytes in the table at `address`, from the element of `length` bytes that `second` names.
    // They are missed if they reach outside, or if `encoding` finds a bit set in `mask`. Then loads of them
    // get any bytes.
    kLocate,
    kAssign,      // first = second
    kStore,       // `second` to `address`
    kStoreSigns,  // The top bits of `second`'s lanes to `address`
    kAdd,         // `second` to the sums at `address`, by `encoding`. `result` is scratch.
    kCall,        // calls[number]
    kCount,       // A turn of the loop that counts them at `address`.
    kLoop,        // Up to kAgain. A turn costs `number`. With a `length`, it counts its turns at `address`.
    kAgain,  // If `encoding` finds a bit set in `second`, or there is none, and `counter` has turns left.
    kWhen,   // Up to kEnd, on that condition. Without `second`, if the last kLocate missed.
    kEnd,
    kStart,  // The ops before it run once, before the first lap.
  };

  Kind kind;
  Encoding encoding = {};
  size_t length = 0;
  Id result = kNoValue;
  Id first = kNoValue;
  Id second = kNoValue;
  Id third = kNoValue;
  Id mask = kNoValue;
  bool zeroes = false;
  bool may_stream = false;
  bool is_exact = false;  // The order of the additions changes nothing.
  bool is_rare = false;   // Few laps run it.
  Address address = {};
  size_t number = 0;
  size_t counter = 0;  // Of kLoop and kAgain, as in Node.

  bool is_pure() const { return kind <= kCoordinate; }
  std::array<Id, 4> operands() const { return {first, second, third, mask}; }
};

constexpr Encoding kLoadVector{"vmovups", "", 0, 0x0f10};
constexpr Encoding kStoreVector = to_rm({"vmovups", "", 0, 0x0f11});

constexpr Encoding broadcast_of(size_t width, bool is_evex = false) {
  return width == 8   ? packed("vpbroadcastq", 0x3859, is_evex)
         : width == 1 ? packed("vpbroadcastb", 0x3878)
         : width == 2 ? packed("vpbroadcastw", 0x3879)
                      : packed("vpbroadcastd", 0x3858);
}

class Lap {
 public:
  Lap(size_t vector_length, size_t lap_items, size_t frame_start)
      : vector_bytes(vector_length), items(lap_items), frame_bytes(frame_start) {}

  size_t vector_bytes;
  size_t items;
  size_t frame_bytes;
  std::vector<Value> values;
  std::vector<Op> ops;
  std::vector<Call> calls;
  std::vector<uint32_t> constants;
  std::optional<Address> budget;  // If there are loops.
  Address turns_left;             // A word for each counter.
  bool has_close_reads = false;   // They wait as long as a gather does, and in some calls become one.

  size_t usual_ops() const { return std::ranges::count(ops, false, &Op::is_rare); }
  bool gathers() const {
    return has_close_reads ||
           std::ranges::any_of(ops, [](const Op& op) { return op.kind == Op::kGather && !op.is_rare; });
  }
  bool has_masks() const { return vector_bytes == 64; }
  // The 32-bit lanes of a vector, and the 64-bit ones.
  size_t full() const { return vector_bytes / 4; }
  size_t half() const { return vector_bytes / 8; }

  Encoding blend(bool is_wide) const {
    return has_masks() ? packed(is_wide ? "vblendmpd" : "vblendmps", 0x3865, is_wide)
                       : packed(is_wide ? "vblendvpd" : "vblendvps", is_wide ? 0x3a4b : 0x3a4a);
  }

  Id add(Value value) {
    values.push_back(value);
    return values.size() - 1;
  }

  // An operand of an instruction that extends. Loading it whole would read beyond the items.
  Id few_bytes(Address at) { return add({16, at, false, true}); }

  // Gives `op` a new value of `bytes` as its result.
  Id emit(Op op, size_t bytes) {
    op.result = add({bytes});
    ops.push_back(op);
    return op.result;
  }

  Id compute(const Encoding& encoding, size_t length, Id first, Id second, size_t result_bytes = 0) {
    return emit(
        {.kind = Op::kCompute, .encoding = encoding, .length = length, .first = first, .second = second},
        result_bytes != 0 ? result_bytes : length);
  }

  // A vector whose 32-bit lane i is `lane_of(i)`.
  Id constant(auto lane_of) {
    std::vector<uint32_t> lanes(full());
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = lane_of(i);
    const auto [known, is_new] = known_.try_emplace(lanes, values.size());
    if (!is_new) return known->second;
    add({vector_bytes, Address{Address::kConstants, 4 * constants.size()}, true});
    constants.insert(constants.end(), lanes.begin(), lanes.end());
    return known->second;
  }

  Id splat(uint64_t word) {
    return constant([word](size_t lane) { return word >> (lane % 2 * 32); });
  }

  Id counting_from(size_t first) {
    return constant([first](size_t lane) { return first + lane; });
  }

  // Room of the lap's own in the frame.
  Address reserve(size_t bytes) {
    frame_bytes += (bytes + 63) / 64 * 64;
    return {Address::kFrame, frame_bytes - (bytes + 63) / 64 * 64};
  }

 private:
  std::map<std::vector<uint32_t>, Id> known_;
};

}  // namespace lanewise::x86
