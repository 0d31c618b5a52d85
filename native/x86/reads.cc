#include "x86/reads.h"

#include <bit>

#include "contract/elements.h"
#include "x86/shuffles.h"

namespace lanewise::x86 {
namespace {

constexpr Address kRunStart{Address::kRun};

// The index that a narrow Read's own is at most a word beyond, or else its own.
size_t base_of(const std::vector<Node>& nodes, const Node& read) {
  const Node& index = nodes[read.arguments[1]];
  const bool is_near =
      index.opcode == Opcode::kAdd && nodes[index.arguments[1]].opcode == Opcode::kConstant &&
      nodes[index.arguments[1]].arguments[0] < 4 / width_of(static_cast<ElementType>(read.numbers()[0]));
  return is_near ? index.arguments[0] : read.arguments[1];
}

// The base of a Read that shares its word with another one nearby, as the channels of a pixel do.
std::optional<size_t> shared_base(const std::vector<Node>& nodes, size_t position) {
  constexpr size_t kNearby = 256;
  const Node& read = nodes[position];
  if (read.opcode != Opcode::kRead || read.reads_target) return {};
  for (size_t i = position - std::min(position, kNearby); i < std::min(nodes.size(), position + kNearby);
       ++i) {
    const Node& other = nodes[i];
    if (other.opcode == Opcode::kRead && other.arguments[0] == read.arguments[0] &&
        other.arguments[1] != read.arguments[1] && base_of(nodes, other) == base_of(nodes, read))
      return base_of(nodes, read);
  }
  return {};
}

class Reader {
 public:
  Reader(Lap& lap, Operands& operands, const Node& node, size_t lanes, std::optional<size_t> base)
      : lap_(lap),
        operands_(operands),
        node_(node),
        base_(base),
        table_(operands.address_of(node.arguments[0])),
        element_(static_cast<ElementType>(node.numbers()[0])),
        width_(width_of(element_)),
        stride_(node.opcode == Opcode::kReadRun ? node.numbers()[2] : node.is_run()),
        shift_(node.opcode == Opcode::kReadRepeated ? node.numbers()[2] : 0),
        is_close_(node.opcode == Opcode::kRead && node.numbers()[2] != 0 && !node.is_shared),
        // Only whole vectors are permuted.
        lanes_((stride_ > 1 || shift_ > 0 || is_close_) && width_ <= 4 ? lap.full() : lanes) {}

  size_t lanes() const { return lanes_; }

  Parts read() {
    const size_t step = stride_ * width_;
    if (!node_.is_shared && (step == 0 || (step > 4 && step % 4 != 0))) return read_each();
    locate_run();
    Parts parts = node_.is_shared ? Parts{broadcast()} : shift_ > 0 ? load_repeated() : load_run();
    // The other way overwrites these.
    for (Id& part : parts) part = in_own_register(part, bytes());
    when_missed([&] {
      for (size_t i = 0; i < parts.size(); ++i) assign(parts[i], node_.is_shared ? fill() : gather(i));
    });
    parts.resize(lap_.items / lanes_, Id{parts[0]});
    return parts;
  }

 private:
  Id in_own_register(Id value, size_t length) {
    return lap_.values[value].home ? lap_.emit({.kind = Op::kCopy, .second = value}, length) : value;
  }

  void assign(Id variable, Id value) {
    lap_.ops.push_back({.kind = Op::kAssign, .first = variable, .second = value});
  }

  void when_missed(auto rare_way) {
    const size_t start = lap_.ops.size();
    lap_.ops.push_back({Op::kWhen});
    operands_.enter_region();
    is_rare_ = true;
    rare_way();
    is_rare_ = false;
    operands_.leave_region();
    lap_.ops.push_back({Op::kEnd});
    for (Op& op : std::span(lap_.ops).subspan(start + 1)) op.is_rare = true;
  }

  size_t bytes() const { return lanes_ * lane_bytes(node_.type); }
  Id apply(Opcode opcode, Id a, Id b) {
    return lap_.compute(encoding_of(opcode, LaneType::kI32), 4 * lanes_, a, b);
  }

  // A constant of a rare way must not take a register from the usual one.
  Id constant(uint64_t word) {
    const Id invariant = lap_.splat(word);
    return is_rare_ ? lap_.add({lap_.vector_bytes, lap_.values[invariant].home}) : invariant;
  }
  Id integer(uint32_t lane) { return constant(uint64_t{lane} << 32 | lane); }
  Id fill() {
    return node_.numbers()[1] == 0 ? integer(0)
           : width_ == 8           ? constant(uint64_t{0x7ff8} << 48)
                                   : integer(0x7fc00000);
  }

  Id field(size_t offset) {
    return lap_.compute(broadcast_of(4), 4 * lanes_, kNoValue, lap_.few_bytes(table_.plus(offset)));
  }

  Id index_of(Id start, Id offset, size_t length) {
    const auto of = [](Opcode opcode) { return encoding_of(opcode, LaneType::kI32); };
    if (shift_ > 0) offset = lap_.shift(Opcode::kShiftRight, 4, length, offset, shift_);
    if (stride_ > 1) offset = lap_.compute(of(Opcode::kMultiply), length, offset, integer(stride_));
    return lap_.compute(of(Opcode::kAdd), length, start, offset);
  }

  Id converted(Id integers) {
    return node_.type == LaneType::kF32 ? apply(Opcode::kToFloat32, kNoValue, integers) : integers;
  }

  // From lanes that start with the element.
  Id extended(Id words) {
    if (width_ >= 4) return words;
    if (!is_signed_integer(element_))
      return converted(apply(Opcode::kAnd, words, integer((1 << 8 * width_) - 1)));
    const Id spare_bits = integer(32 - 8 * width_);
    return converted(
        apply(Opcode::kShiftRightSigned, apply(Opcode::kShiftLeft, words, spare_bits), spare_bits));
  }

  // `index` has that of the first of the bytes in its first lane.
  void locate(Id index, Id doubt, size_t byte_count) {
    lap_.ops.push_back(
        {.kind = Op::kLocate,
         .encoding = lap_.has_masks() ? on_masks("kortestw", 0x0f98) : packed("vptest", 0x3817),
         .length = width_,
         .second = index,
         .mask = doubt,
         .address = table_,
         .number = byte_count});
  }

  void locate_run() {
    Id index = operands_.get(node_.arguments[1], lanes_)[0];
    Id doubt = kNoValue;
    if (stride_ > 0) {
      const auto [first, unless_consecutive] = operands_.first_and_doubt(node_.arguments[2], lanes_);
      index = index_of(index, first, 16);
      if (!node_.is_shared) doubt = unless_consecutive;
    }
    const size_t elements = shift_ > 0 ? ((lap_.items - lanes_) >> shift_) + lanes_ : lap_.items * stride_;
    locate(index, doubt, (node_.is_shared ? 1 : elements) * width_);
  }

  Id broadcast() {
    return extended(
        lap_.compute(broadcast_of(width_, lap_.has_masks()), bytes(), kNoValue, lap_.few_bytes(kRunStart)));
  }

  Parts load_run() {
    const size_t step = stride_ * width_;
    Parts parts;
    if (step == 3) parts = load_triples(lap_, kRunStart);
    for (size_t at = 0; step <= 2 && at < lap_.items * step; at += lanes_ * step) {
      const Encoding extension = extension_of(stride_ == 1 ? element_ : ElementType::kUint16);
      parts.push_back(lap_.compute(extension, bytes(), kNoValue, lap_.few_bytes(kRunStart.plus(at))));
    }
    for (size_t at = 0; step >= 4 && at < lap_.items * step; at += bytes())
      parts.push_back(lap_.add({bytes(), kRunStart.plus(at)}));
    const size_t lane = lane_bytes(node_.type);
    if (step > lane) parts = every(lap_, parts, lane, step / lane, 0);
    for (Id& part : parts) part = stride_ == 1 && width_ < 4 ? converted(part) : extended(part);
    return parts;
  }

  // Each register loads from its own first element on. How often that serves depends on the first offset.
  Parts load_repeated() {
    const Id offsets = operands_.get(node_.arguments[2], lanes_)[0];
    const Id shifted = lap_.shift(Opcode::kShiftRight, 4, bytes(), offsets, shift_);
    const Id within =
        apply(Opcode::kSubtract, shifted, lap_.compute(broadcast_of(4), bytes(), kNoValue, shifted));
    Parts parts;
    for (size_t first = 0; first < lap_.items; first += lanes_) {
      const Address from = kRunStart.plus((first >> shift_) * width_);
      const Id elements =
          width_ == 4
              ? lap_.add({bytes(), from})
              : converted(lap_.compute(extension_of(element_), bytes(), kNoValue, lap_.few_bytes(from)));
      parts.push_back(lap_.compute(kPermuteLanes, bytes(), within, elements));
    }
    return parts;
  }

  // Under AVX2, only each lane's top bit says so.
  Id is_inside(Id indices) {
    const Id length = field(offsetof(TableValue, lengths) + 4 * size_t(std::countr_zero(width_)));
    if (lap_.has_masks())
      return lap_.compute(packed("vpcmpud", 0x3a1e).with_immediate(1), 4 * lanes_, indices, length, 2);
    const Id inside = apply(Opcode::kAndNot, indices, apply(Opcode::kLess, length, indices));
    return width_ == 8
               ? lap_.compute(encoding_of(Opcode::kToInt64, LaneType::kI32), bytes(), kNoValue, inside)
               : inside;
  }

  Id gather_words(Id indices, size_t scale, Id mask, Id otherwise) {
    return lap_.emit({.kind = Op::kGather,
                      .encoding = packed(width_ == 8 ? "vpgatherdq" : "vpgatherdd", 0x3890, width_ == 8),
                      .length = bytes(),
                      .first = indices,
                      .third = otherwise,
                      .mask = mask,
                      .address = table_,
                      .number = scale},
                     bytes());
  }

  Id offsets_of(Id indices) { return width_ == 1 ? indices : apply(Opcode::kAdd, indices, indices); }

  // Where each word starts, and the words. The last few elements come from the table's last whole word.
  Parts words_at(Id offsets, Id mask) {
    const Id starts = apply(Opcode::kLesserUnsigned, offsets, field(offsetof(TableValue, last_word)));
    return {starts, gather_words(starts, 1, mask, integer(0))};
  }

  // Every table has a word to read, so this needs no mask.
  Parts shared_words(size_t base, size_t part) {
    return operands_.shared_by_reads(node_.arguments[0] * 4 + width_, base, lanes_, part, [&] {
      const Id firsts = apply(Opcode::kGreater, operands_.get(base, lanes_)[part], integer(0));
      const Id all = lap_.compute(encoding_of(Opcode::kEqual, LaneType::kI32), 4 * lanes_, firsts, firsts,
                                  lap_.has_masks() ? 2 : 4 * lanes_);
      return words_at(offsets_of(firsts), all);
    });
  }

  Id gather(size_t part) {
    const auto operand = [&](size_t i) { return operands_.get(node_.arguments[i], lanes_)[part]; };
    const Id indices = stride_ == 0 ? operand(1) : index_of(operand(1), operand(2), 4 * lanes_);
    const Id inside = is_inside(indices);
    if (width_ >= 4) return gather_words(indices, width_, inside, fill());

    const Id offsets = offsets_of(indices);
    const Parts found =
        base_
            ? shared_words(*base_, part)
            : words_at(offsets, lap_.emit({.kind = Op::kCopy, .second = inside}, lap_.values[inside].bytes));
    const Id shifts = apply(Opcode::kShiftLeft, apply(Opcode::kSubtract, offsets, found[0]), integer(3));
    const Id values = extended(apply(Opcode::kShiftRight, found[1], shifts));
    if (node_.numbers()[1] == 0 && !base_) return values;
    return lap_.choose(4, bytes(), inside, values, fill());
  }

  // Indices that lie within two vectors of the table permute those, which is far faster than a gather. That
  // window starts at the first index, or at the last if they descend.
  Id read_close(size_t part) {
    using enum Opcode;
    // A permute from memory would read a whole vector, where the column may have only half of one.
    const Id indices = in_own_register(operands_.get(node_.arguments[1], lanes_)[part], 4 * lanes_);
    const Id first = lap_.compute(broadcast_of(4), 4 * lanes_, kNoValue, indices);
    const Id start = apply(kLesser, first, route(lap_, std::vector<Pick>(lanes_, {indices, lanes_ - 1})));
    const Id within = apply(kSubtract, indices, start);
    const Id high_bits = integer(-uint32_t(2 * lap_.vector_bytes / width_));
    const Id doubt = lap_.has_masks()
                         ? lap_.compute(packed("vptestmd", 0x3827), 4 * lanes_, within, high_bits, 2)
                         : apply(kAnd, within, high_bits);
    locate(start, doubt, 2 * lap_.vector_bytes);
    Id values = permute_two(lap_, words_of(within), kRunStart);
    if (width_ < 4) {
      const Id bits_before = apply(kAnd, apply(kShiftLeft, within, integer(2 + width_)), integer(24));
      values = extended(apply(kShiftRight, values, bits_before));
    }
    when_missed([&] { assign(values, gather(part)); });
    return values;
  }

  // The numbers of the 32-bit words that have these elements.
  Id words_of(Id elements) {
    if (width_ < 4) return apply(Opcode::kShiftRight, elements, integer(3 - width_));
    if (width_ == 4) return elements;
    std::vector<Pick> twice(lap_.full());
    for (size_t i = 0; i < twice.size(); ++i) twice[i] = {elements, i / 2};
    const Encoding& add = encoding_of(Opcode::kAdd, LaneType::kI32);
    const Id pairs = route(lap_, twice);
    return lap_.compute(add, bytes(), lap_.compute(add, bytes(), pairs, pairs),
                        lap_.splat(uint64_t{1} << 32));
  }

  Parts read_each() {
    lap_.has_close_reads |= is_close_;
    Parts parts;
    for (size_t i = 0; i < lap_.items / lanes_; ++i) parts.push_back(is_close_ ? read_close(i) : gather(i));
    return parts;
  }

  Lap& lap_;
  Operands& operands_;
  const Node& node_;
  std::optional<size_t> base_;
  Address table_;
  ElementType element_;
  size_t width_;
  size_t stride_;  // Zero for a Read.
  size_t shift_;   // Of a ReadRepeated.
  bool is_close_;
  size_t lanes_;
  bool is_rare_ = false;
};

}  // namespace

void select_read(Lap& lap, Operands& operands, const std::vector<Node>& nodes, size_t position,
                 size_t lanes) {
  Reader reader(lap, operands, nodes[position], lanes, shared_base(nodes, position));
  operands.set(position, reader.lanes(), reader.read());
}

}  // namespace lanewise::x86
