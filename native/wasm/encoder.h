// From instructions to the bytes of a module with one function.
#pragma once

#include "wasm/opcodes.h"

namespace lanewise::wasm {

using Bytes = std::vector<uint8_t>;

enum class Local : uint32_t {};

// The memory at a local's value plus an offset.
struct Address {
  Local base;
  size_t offset = 0;

  Address plus(size_t bytes) const { return {base, offset + bytes}; }
};

// The function is an Entry. Each method adds to it, and returns the encoder for the next.
class Encoder {
 public:
  static constexpr Local kFrame{0};
  static constexpr Local kVariant{1};
  static constexpr Local kLaps{2};

  Local new_integer() { return new_local(0x7f); }
  Local new_vector() { return new_local(0x7b); }

  Encoder& op(Plain opcode);
  Encoder& op(Simd opcode);
  Encoder& op(Opcode opcode, LaneType type) { return op(opcodes_of(opcode)[type]); }
  Encoder& get(Local local) { return op(Plain::kGet).number(static_cast<uint32_t>(local)); }
  Encoder& set(Local local) { return op(Plain::kSet).number(static_cast<uint32_t>(local)); }
  Encoder& tee(Local local) { return op(Plain::kTee).number(static_cast<uint32_t>(local)); }
  Encoder& integer(int32_t value);
  Encoder& add_to(Local local, int32_t value) { return get(local).integer(value).op(Plain::kAdd).set(local); }

  // A loop or a branch, which leaves nothing on the stack.
  Encoder& begin(Plain block) { return op(block).number(0x40); }
  Encoder& begin_choice_of_vectors() { return op(Plain::kIf).number(0x7b); }
  Encoder& end_loop_unless_zero() { return op(Plain::kBranchIf).number(0).op(Plain::kEnd); }
  Encoder& call(Meaning meaning);

  // The address is on the stack already. No alignment is promised.
  Encoder& access(auto opcode, size_t offset) { return op(opcode).number(0).number(offset); }
  Encoder& load(auto opcode, Address from) { return get(from.base).access(opcode, from.offset); }
  Encoder& lane(size_t lane) { return number(lane); }

  // Byte i is `byte_of(i)`. `opcode` is kConstant or kShuffle.
  Encoder& with_bytes(Simd opcode, auto byte_of) {
    op(opcode);
    for (size_t i = 0; i < 16; ++i) code_.push_back(byte_of(i));
    return *this;
  }
  Encoder& splat(uint64_t word) {
    return with_bytes(Simd::kConstant, [word](size_t i) { return word >> (i % 8 * 8); });
  }
  // Each lane of so many bytes has the low bits of `value`.
  Encoder& splat(size_t lane, uint64_t value) {
    return with_bytes(Simd::kConstant, [=](size_t i) { return value >> (i % lane * 8); });
  }
  Encoder& splat32(uint32_t word) { return words({word, word, word, word}); }
  Encoder& words(std::array<uint32_t, 4> lanes) {
    return with_bytes(Simd::kConstant, [lanes](size_t i) { return lanes[i / 4] >> (i % 4 * 8); });
  }
  // The 32-bit lanes of two vectors count from 0 to 7.
  Encoder& shuffle(std::array<size_t, 4> lanes) {
    return with_bytes(Simd::kShuffle, [lanes](size_t i) { return 4 * lanes[i / 4] + i % 4; });
  }
  // A byte whose control has its top bit set becomes 0.
  Encoder& swizzle(auto control_of) { return with_bytes(Simd::kConstant, control_of).op(Simd::kSwizzle); }

  // It imports `env.memory`, and each meaning from `meanings`, named by its number in the main module's
  // table. It exports `entry`.
  Bytes module() const;

 private:
  Local new_local(uint8_t type);
  Encoder& number(size_t value);

  Bytes code_;
  Bytes local_types_;
  std::vector<Meaning> meanings_;
};

}  // namespace lanewise::wasm
