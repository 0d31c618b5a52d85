#include "wasm/reads.h"

#include "contract/elements.h"

namespace lanewise::wasm {

Reader::Reader(Encoder& out, const Program& program, Places& places)
    : out_(out),
      program_(program),
      places_(places),
      first_(out.new_integer()),
      indices_(out.new_vector()),
      inside_(out.new_vector()) {}

Encoder& Reader::push_operand(size_t i) { return places_.push(places_.of(node_->arguments[i])); }

Encoder& Reader::push_offsets() {
  push_operand(2);
  return shift_ == 0 ? out_ : out_.integer(int32_t(shift_)).op(Opcode::kShiftRight, LaneType::kI32);
}

Encoder& Reader::push_fill() {
  if (node_->numbers()[1] == 0) return out_.splat(0);
  return width_ == 8 ? out_.splat(uint64_t{0x7ff8} << 48) : out_.splat32(0x7fc00000);
}

Address Reader::field(size_t offset) const { return places_.uniform_slot(node_->arguments[0]).plus(offset); }
Address Reader::length() const {
  return field(offsetof(TableValue, lengths) + 4 * size_t(__builtin_ctz(width_)));
}

// Of the index on the stack.
void Reader::push_address() {
  out_.integer(int32_t(width_))
      .op(Plain::kMultiply)
      .load(Plain::kLoad, field(offsetof(TableValue, data)))
      .op(Plain::kAdd);
}

// The lanes on the stack start with the element.
void Reader::extend() {
  if (width_ >= 4) return;
  const auto spare_bits = int32_t(32 - 8 * width_);
  if (is_signed_integer(element_))
    out_.integer(spare_bits)
        .op(Opcode::kShiftLeft, LaneType::kI32)
        .integer(spare_bits)
        .op(Opcode::kShiftRightSigned, LaneType::kI32);
  else
    out_.splat32(UINT32_MAX >> spare_bits).op(Opcode::kAnd, LaneType::kI32);
  if (node_->type == LaneType::kF32) out_.op(Opcode::kToFloat32, LaneType::kI32);
}

void Reader::push_run(size_t half) {
  const size_t step = stride_ * width_;
  out_.get(first_);
  push_address();
  out_.set(first_);
  if (stride_ == 1 && width_ < 4) {
    places_.push_narrow({first_}, element_);
    if (node_->type == LaneType::kF32) out_.op(Opcode::kToFloat32, LaneType::kI32);
    return;
  }
  if (step == 0)
    out_.load(for_width(Simd::kLoadSplat8, width_), {first_});
  else if (step < 4)
    places_.push_narrow({first_}, step == 2 ? ElementType::kUint16 : ElementType::kInt24);
  else
    places_.push_field({first_}, step, 0, halves_of(node_->type), half);
  extend();
}

// A lane outside the table reads its first element, which a padded table has too.
void Reader::push_gathered(size_t half) {
  push_operand(1);
  if (stride_ > 0)
    push_offsets().splat32(stride_).op(Opcode::kMultiply, LaneType::kI32).op(Opcode::kAdd, LaneType::kI32);
  out_.tee(indices_).load(for_width(Simd::kLoadSplat8, 4), length()).op(Simd::kBelow32).tee(inside_);
  out_.get(indices_).op(Opcode::kAnd, LaneType::kI32).set(indices_);

  const size_t lane_width = lane_bytes(node_->type), lanes = 16 / lane_width;
  for (size_t lane = lanes; lane-- > 0;) {
    out_.get(indices_).op(Simd::kExtract32).lane(half * lanes + lane);
    push_address();
  }
  out_.splat(0);
  for (size_t lane = 0; lane < lanes; ++lane)
    out_.access(for_width(Simd::kLoadLane8, width_), 0).lane(lane * lane_width / width_);
  extend();
  push_fill().get(inside_);
  if (lanes == 2) out_.get(inside_).shuffle({2 * half, 2 * half, 2 * half + 1, 2 * half + 1});
  out_.op(Simd::kBitSelect);
}

void Reader::push(const Node& node, size_t half) {
  node_ = &node;
  element_ = static_cast<ElementType>(node.numbers()[0]);
  width_ = width_of(element_);
  stride_ = node.opcode == Opcode::kReadRun ? node.numbers()[2] : node.is_run();
  shift_ = node.opcode == Opcode::kReadRepeated ? node.numbers()[2] : 0;
  const size_t step = stride_ * width_;
  if (step == 0 ? !node.is_shared : step > 4 && step % 4 != 0) return push_gathered(half);

  push_operand(1).op(Simd::kExtract32).lane(0);
  if (stride_ > 0)
    push_offsets()
        .op(Simd::kExtract32)
        .lane(0)
        .integer(int32_t(stride_))
        .op(Plain::kMultiply)
        .op(Plain::kAdd);
  out_.tee(first_).load(Plain::kLoad, length()).op(Plain::kBelow);
  if (stride_ > 0) {
    out_.get(first_).integer(int32_t(kQuadItems * stride_)).op(Plain::kAdd).load(Plain::kLoad, length());
    out_.op(Plain::kNotAbove).op(Plain::kAnd);
  }
  if (stride_ > 0 && !program_.nodes[node.arguments[2]].counts_items()) {
    push_operand(2);
    push_operand(2).shuffle({0, 0, 0, 0}).words({0, 1, 2, 3}).op(Opcode::kAdd, LaneType::kI32);
    push_operand(2).op(Opcode::kEqual, LaneType::kI32).op(Simd::kAllTrue32).op(Plain::kAnd);
  }
  out_.begin_choice_of_vectors();
  push_run(half);
  if (shift_ > 0) {
    push_offsets()
        .tee(indices_)
        .get(indices_)
        .get(indices_)
        .shuffle({0, 0, 0, 0})
        .op(Opcode::kSubtract, LaneType::kI32);
    out_.splat32(0x04040404)
        .op(Opcode::kMultiply, LaneType::kI32)
        .splat32(0x03020100)
        .op(Opcode::kOr, LaneType::kI32);
    out_.op(Simd::kSwizzle);
  }
  out_.op(Plain::kElse);
  stride_ == 0 ? void(push_fill()) : push_gathered(half);
  out_.op(Plain::kEnd);
}

}  // namespace lanewise::wasm
