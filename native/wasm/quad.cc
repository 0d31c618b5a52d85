#include "wasm/quad.h"

#include <algorithm>
#include <bit>

#include "wasm/lookups.h"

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
    case kReadRepeated:
    case kSelect:
    case kAsInteger:
    case kAsFloat:
    case kWidenMask:
    case kNarrowMask:
    case kMultiplyHigh:
    case kCountOnes:
    case kLookUp:
    case kFromFloat16:
    case kToInt32:
    case kNearestToInt32:
    case kNearestProduct: return true;
    case kMultiplyHighUnsigned: return node.type != LaneType::kI64;
    // An instruction has one count for all its lanes.
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightSigned:
      return node.type == LaneType::kI64 ? operand(1).opcode == kConstant : operand(1).is_uniform;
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
    const uint64_t count = *bits & (~uint64_t{0} >> (64 - width));
    out_.integer(int32_t(std::min(count, width - 1))).op(node_->opcode, node_->type);
    if (count >= width && !is_signed) out_.splat(0).op(Opcode::kAnd, node_->type);
    return;
  }
  const LaneType type = node_->type;
  push(1, 0).splat(width / 8, width - 1).op(Opcode::kLesserUnsigned, type).tee(scratch_);
  out_.op(Simd::kExtractByte).lane(0).op(node_->opcode, type);
  if (!is_signed) push(1, 0).get(scratch_).op(Opcode::kEqual, type).op(Opcode::kAnd, type);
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

// The whole products of the low lanes and of the high ones, and then their upper halves.
void Quad::push_high_product() {
  const size_t lane = lane_bytes(node_->type);
  const Simd multiply = lane == 4                                ? Simd::kMultiplyUint32s
                        : node_->opcode == Opcode::kMultiplyHigh ? Simd::kMultiplyInt16s
                                                                 : Simd::kMultiplyUint16s;
  for (size_t half = 0; half < 2; ++half) {
    push(0, 0);
    push(1, 0).op(for_half(multiply, half));
    if (lane == 2) out_.integer(16).op(Opcode::kShiftRightSigned, LaneType::kI32);
  }
  lane == 2 ? out_.op(Opcode::kSaturate, LaneType::kI32) : out_.shuffle({1, 3, 5, 7});
}

// To or from short lanes. A mask changes as a signed number does.
void Quad::push_resized() {
  const LaneType from = type_among(kIntegers, lane_bytes(node_->type));
  const bool is_mask = is_among(node_->type, kMasks);
  push(0, 0);
  if (lane_bytes(node_->result) < lane_bytes(from))
    return void(push(0, 1).op(is_mask ? Opcode::kSaturate : node_->opcode, from));
  const size_t half = places_.quad / quads_of(node_->result) % 2;
  out_.op(for_half(opcodes_of(is_mask ? Opcode::kExtend : node_->opcode)[from], half));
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
    case kReadRun:
    case kReadRepeated: return reader_.push(*node_, half);
    case kLookUp: return push_looked_up(out_, program_, places_, *node_, half);
    case kMultiplyHigh:
    case kMultiplyHighUnsigned: return push_high_product();
    case kCountOnes:
      return void(
          push(0, half).op(Simd::kCountOnes8).op(Simd::kAddPairsOfUint8s).op(Simd::kAddPairsOfUint16s));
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
  if (quads_of(node_->type) != quads_of(node_->result)) return push_resized();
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
  places_.for_each_quad(node_->result, [&] {
    for (size_t half = 0; half < halves_of(node_->result); ++half)
      places_.write(places_.of(target, half), [&] { push_result(half); });
  });
}

}  // namespace lanewise::wasm
