#include "wasm/quad.h"

#include <algorithm>
#include <bit>

namespace lanewise::wasm {

Quad::Quad(Encoder& out, const Program& program, Places& places)
    : out_(out),
      program_(program),
      places_(places),
      reader_(out, program, places),
      scratch_(places.scratch) {}

bool Quad::has_instructions_for(const Node& node) const {
  const auto operand = [&](size_t i) { return program_.nodes[node.arguments[i]]; };
  switch (node.opcode) {
    using enum Opcode;
    case kStoreAt:
    case kStoreAccess: return false;
    case kRead:
    case kReadRun:
    case kSelect:
    case kAsInteger:
    case kAsFloat:
    case kNarrowMask:
    case kFromFloat16:
    case kToInt32:
    case kNearestToInt32:
    case kNearestProduct: return true;
    // An instruction has one count for all its lanes.
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightSigned:
      return node.type == LaneType::kI32 ? operand(1).is_uniform : operand(1).opcode == kConstant;
    // Only a program's own table is sure to have 256 entries.
    case kLookUp: return operand(0).arguments[0] >= program_.tables;
    default: return node.row().role != Role::kPure || opcodes_of(node.opcode)[node.type] != Simd{};
  }
}

Encoder& Quad::push(size_t operand, size_t half) {
  return places_.push(places_.of(node_->arguments[operand], half));
}

// Two 32-bit lanes, in the low half of a vector.
Encoder& Quad::push_half(size_t operand, size_t half) {
  const Vector vector = places_.of(node_->arguments[operand]);
  if (vector.address) return out_.load(Simd::kLoadLow64, vector.address->plus(8 * half));
  return half == 0 ? out_.get(vector.local) : out_.get(vector.local).get(vector.local).shuffle({2, 3, 2, 3});
}

Encoder& Quad::splat(double value) {
  if (node_->type == LaneType::kF64) return out_.splat(std::bit_cast<uint64_t>(value));
  return out_.splat32(std::bit_cast<uint32_t>(static_cast<float>(value)));
}

std::optional<uint64_t> Quad::constant_at(size_t operand) const {
  const Node& node = program_.nodes[node_->arguments[operand]];
  return node.opcode == Opcode::kConstant ? std::optional(node.bits()) : std::nullopt;
}

void Quad::push_choice(size_t half) {
  const bool keeps = constant_at(2) == 0;
  push(keeps || constant_at(1) != 0 ? 1 : 2, half);
  if (keeps || constant_at(1) == 0)
    return void(push(0, half).op(keeps ? Opcode::kAnd : Opcode::kAndNot, node_->type));
  push(2, half);
  push(0, half).op(Simd::kBitSelect);
}

// An instruction takes its count modulo the width.
void Quad::push_shifted(size_t half) {
  const uint64_t width = 8 * lane_bytes(node_->type);
  const bool is_signed = node_->opcode == Opcode::kShiftRightSigned;
  push(0, half);
  if (const auto bits = constant_at(1)) {
    const uint64_t count = width == 32 ? uint32_t(*bits) : *bits;
    out_.integer(int32_t(std::min(count, width - 1))).op(node_->opcode, node_->type);
    if (count >= width && !is_signed) out_.splat(0).op(Opcode::kAnd, node_->type);
    return;
  }
  push(1, 0).splat32(31).op(Simd::kLesserUnsigned32).op(Simd::kExtract32).lane(0);
  out_.op(node_->opcode, node_->type);
  if (!is_signed) push(1, 0).splat32(32).op(Simd::kBelow32).op(Opcode::kAnd, node_->type);
}

// `| 0`, in the low word of each lane. Taking the nearest multiple of 2^32 away is exact, and makes NaN of an
// infinity.
void Quad::push_wrapped(size_t half) {
  using enum Opcode;
  const LaneType type = node_->type;
  push(0, half);
  if (type == LaneType::kF64) out_.op(kTrunc, type);
  out_.tee(scratch_).get(scratch_);
  splat(0x1p-32).op(kMultiply, type).op(kNearest, type);
  splat(0x1p32).op(kMultiply, type).op(kSubtract, type).tee(scratch_);
  if (type == LaneType::kF64) {
    splat(0x1.8p52).op(kAdd, type).get(scratch_).get(scratch_).op(kEqual, type).op(kAnd, type);
  } else {
    // The conversion stops one short of 2^31.
    out_.op(kTruncToInt32, type).get(scratch_);
    splat(0x1p31).op(kEqual, type).op(kSubtract, LaneType::kI32);
  }
}

void Quad::push_looked_up() {
  for (size_t lane = 0; lane < kQuadItems; ++lane) {
    push(1, 0).op(Simd::kExtractByte).lane(4 * lane).integer(2).op(Plain::kShiftLeft);
    push(0, 0).op(Simd::kExtract32).lane(0).op(Plain::kAdd);
    lane == 0 ? out_.access(Simd::kLoadLow32, 0)
              : out_.get(scratch_).access(for_width(Simd::kLoadLane8, 4), 0).lane(lane);
    if (lane + 1 < kQuadItems) out_.set(scratch_);
  }
}

// The operation on one half of its operands.
void Quad::push_lanewise(size_t half) {
  const LaneType type = node_->type;
  const Opcodes& opcodes = opcodes_of(node_->opcode);
  switch (node_->opcode) {
    using enum Opcode;
    case kSelect: return push_choice(half);
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightSigned: return push_shifted(half);
    case kRead:
    case kReadRun: return reader_.push(*node_, half);
    case kLookUp: return push_looked_up();
    case kToInt32: return type == LaneType::kI64 ? void(push(0, half)) : push_wrapped(half);
    case kNearestToInt32: return void(push(0, half).op(kNearest, type).op(kTruncToInt32, type));
    case kFromFloat16: push(0, half); return places_.convert_float16();
    case kSet: return void(push(1, half));
    case kNearestProduct:
      // A product of two floats is exact in a double.
      for (size_t part = 0; part < 2; ++part) {
        for (size_t i = 0; i < 2; ++i) push_half(i, part).op(kToFloat64, type);
        out_.op(kMultiply, LaneType::kF64).op(kNearest, LaneType::kF64).op(kToFloat32, LaneType::kF64);
      }
      return void(out_.shuffle({0, 1, 4, 5}));
    default:
      // An operation without an opcode is a copy.
      for (size_t i = 0; i < node_->operands().size(); ++i) push(i ^ size_t{opcodes.swaps}, half);
      if (opcodes[type] != Simd{}) out_.op(opcodes[type]);
  }
}

void Quad::push_result(size_t half) {
  const size_t from = halves_of(node_->type), to = halves_of(node_->result);
  if (from == to) return push_lanewise(half);
  if (from < to) return void(push_half(0, half).op(node_->opcode, node_->type));
  push_lanewise(0);
  push_lanewise(1);
  // A conversion leaves its two results side by side.
  const bool is_in_low_words = node_->opcode == Opcode::kToInt32 || node_->opcode == Opcode::kNarrowMask;
  is_in_low_words ? out_.shuffle({0, 2, 4, 6}) : out_.shuffle({0, 1, 4, 5});
}

void Quad::compute(size_t position) {
  node_ = &program_.nodes[position];
  const size_t target = node_->opcode == Opcode::kSet ? node_->arguments[0] : position;
  for (size_t half = 0; half < halves_of(node_->result); ++half)
    places_.write(places_.of(target, half), [&] { push_result(half); });
}

}  // namespace lanewise::wasm
