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
  size_t bytes;                      // Up to 8 for a mask register.
  std::optional<Address> home = {};  // Where it is from the start, if no instruction makes it.
  bool is_invariant = false;         // The same in every lap.
  bool stays_in_memory = false;

  bool is_mask() const { return bytes <= 8; }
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
    kAssign,    // first = second
    kStore,     // `second` to `address`
    kStoreFew,  // What `encoding` takes from `second` to a general register, to `number` bytes at `address`
    kAdd,       // `second` to the sums at `address`, by `encoding`. `result` is scratch.
    kCall,      // calls[number]
    kCount,     // A turn of the loop that counts them at `address`.
    kFail,      // Returns `number` if `encoding` finds a bit set in `second`.
    kLoop,      // Up to kAgain. A turn costs `number`. With a `length`, it counts its turns at `address`.
    kAgain,     // If `encoding` finds a bit set in `second`, or there is none, and `counter` has turns left.
    kWhen,      // Up to kEnd, on that condition. Without `second`, if the last kLocate missed.
    kEnd,
    kStart,   // The ops before it run once, before a row's first lap.
    kFinish,  // The ops after it run once, after a row's last lap.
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
  bool is_exact = false;     // The order of the additions changes nothing.
  bool is_in_frame = false;  // Of kGather: the elements themselves lie at `address`.
  bool is_rare = false;      // Few laps run it.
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

constexpr Encoding kMultiplyEvenLanes = packed("vpmuludq", 0x0ff4, true);
constexpr Encoding kMultiplyAndAddPairs = packed("vpmaddwd", 0x0ff5);
constexpr Encoding kTernaryLogic = packed("vpternlogd", 0x3a25).with(&Encoding::overwrites, true);
constexpr Encoding kBlendLanes = packed("vpblendd", 0x3a02);
constexpr Encoding kPermuteLanes = packed("vpermd", 0x3836);
constexpr Encoding kPermuteCells = packed("vperm2f128", 0x3a06);
constexpr Encoding kShuffleBytes = packed("vpshufb", 0x3800);

constexpr Encoding move_of_mask(size_t bytes, bool stores) {
  return stores ? to_rm(on_lanes_of_mask("kmov", 0x0f91, 8 * bytes))
                : on_lanes_of_mask("kmov", 0x0f90, 8 * bytes);
}

// The CPUs that code is generated for.
struct Target {
  size_t vector_bytes;  // 32 or 64.
  // Those of Ice Lake and Zen 4: permutes of bytes, their dot products, and counts of ones.
  bool has_byte_extensions;
};

// Which items a lap's sums take in, and where they go.
enum class Sums : uint8_t { kInRings, kOfRows, kOfCountedItems };

class Lap : public Target {
 public:
  Lap(Target target, size_t lap_items, size_t frame_start, Sums its_sums)
      : Target(target), items(lap_items), frame_bytes(frame_start), sums(its_sums) {}

  size_t items;
  size_t frame_bytes;
  Sums sums;
  std::vector<Value> values;
  std::vector<Op> ops;
  std::vector<Call> calls;
  std::vector<uint32_t> constants;
  std::optional<Address> budget;  // If there are loops.
  Address turns_left;             // A word for each counter.
  bool has_close_reads = false;   // They wait as long as a gather does, and in some calls become one.
  bool is_single = false;         // All its lanes are one item.

  // What the pointers move on by.
  size_t distinct_items() const { return is_single ? 1 : items; }
  size_t usual_ops() const { return std::ranges::count(ops, false, &Op::is_rare); }
  bool gathers() const {
    return has_close_reads ||
           std::ranges::any_of(ops, [](const Op& op) { return op.kind == Op::kGather && !op.is_rare; });
  }
  bool has_masks() const { return vector_bytes == 64; }
  // The 32-bit lanes of a vector, and the 64-bit ones.
  size_t full() const { return vector_bytes / 4; }
  size_t half() const { return vector_bytes / 8; }

  // The items in each register of a type. A short lap fills only a part of those with short lanes.
  size_t lanes_of(LaneType type) const { return std::min(items, vector_bytes / lane_bytes(type)); }
  size_t length_of(LaneType type) const { return lanes_of(type) * lane_bytes(type); }
  // Of a value with so many lanes.
  size_t bytes_of(LaneType type, size_t lanes) const {
    return !has_masks() || !is_among(type, kMasks) ? lanes * lane_bytes(type) : is_short(type) ? 8 : 2;
  }

  // Under AVX2, each lane's top bit chooses. Short lanes need it in each of their bytes.
  Encoding blend(size_t lane) const {
    const bool is_wide = lane == 8;
    if (lane <= 2)
      return has_masks() ? packed(lane == 2 ? "vpblendmw" : "vpblendmb", 0x3866, lane == 2)
                         : packed("vpblendvb", 0x3a4c);
    return has_masks() ? packed(is_wide ? "vblendmpd" : "vblendmps", 0x3865, is_wide)
                       : packed(is_wide ? "vblendvpd" : "vblendvps", is_wide ? 0x3a4b : 0x3a4a);
  }

  Id add(Value value) {
    values.push_back(value);
    return values.size() - 1;
  }

  // An operand of an instruction that extends. Loading it whole would read beyond the items.
  Id few_bytes(Address at) { return add({16, at, false, true}); }

  // A vector in the frame that no lap changes.
  Id invariant_at(Address at) {
    const auto [known, is_new] = invariants_.try_emplace(at, values.size());
    return is_new ? add({vector_bytes, at, true}) : known->second;
  }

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

  Id apply(Opcode opcode, LaneType type, size_t length, Id first, Id second) {
    return compute(encoding_of(opcode, type), length, first, second);
  }

  // For an instruction that overwrites one of its three operands.
  Id compute_onto(Encoding encoding, size_t length, Id overwritten, Id first, Id second) {
    encoding.overwrites = true;
    return emit({.kind = Op::kCompute,
                 .encoding = encoding,
                 .length = length,
                 .first = first,
                 .second = second,
                 .third = overwritten},
                length);
  }

  Id choose(size_t lane, size_t length, Id mask, Id if_set, Id if_clear) {
    return emit({.kind = Op::kCompute,
                 .encoding = blend(lane),
                 .length = length,
                 .first = if_clear,
                 .second = if_set,
                 .mask = mask},
                length);
  }

  void add_to_sums(Address at, LaneType type, Id value) {
    emit({.kind = Op::kAdd,
          .encoding = encoding_of(Opcode::kAdd, type),
          .length = vector_bytes,
          .second = value,
          .is_exact = is_among(type, kIntegers),
          .address = at},
         vector_bytes);
  }

  // Of lanes of 2, 4 or 8 bytes.
  Id shift(Opcode opcode, size_t lane, size_t length, Id value, uint64_t count) {
    const bool is_left = opcode == Opcode::kShiftLeft, is_signed = opcode == Opcode::kShiftRightSigned;
    const char* name = is_left ? "vpsll" : is_signed ? "vpsra" : "vpsrl";
    Encoding encoding =
        (shorts(name, 0, 0x0f71) + integers(name, 0x0f72, 0x0f73))[type_among(kIntegers, lane)];
    encoding.destination = Destination::kInVvvv;
    encoding.digit = is_left ? 6 : is_signed ? 4 : 2;
    return compute(encoding.with_immediate(int(std::min<uint64_t>(count, 64))), length, kNoValue, value);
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

  // Each lane of so many bytes has the low bits of `value`.
  Id splat(size_t lane, uint64_t value) {
    return bytes_constant([=](size_t i) { return value >> (i % lane * 8); });
  }

  Id bytes_constant(auto byte_of) {
    return constant([&](size_t lane) {
      uint32_t bytes = 0;
      for (size_t i = 0; i < 4; ++i) bytes |= uint32_t{uint8_t(byte_of(4 * lane + i))} << (8 * i);
      return bytes;
    });
  }

  // Byte i of each cell of 16 is `byte_of(i)`.
  Id cells_constant(auto byte_of) {
    return bytes_constant([&](size_t i) { return byte_of(i % 16); });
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
  std::map<Address, Id> invariants_;
};

}  // namespace lanewise::x86
