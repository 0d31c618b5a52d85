#include "x86/totals.h"

#include "x86/fusions.h"
#include "x86/integers.h"

namespace lanewise::x86 {
namespace {

constexpr LaneType kBytes = LaneType::kI8, kWords = LaneType::kI16, kSums = LaneType::kI32;

}  // namespace

void Totals::clear() {
  if (lap_.sums == Sums::kInRings) return;
  for (const auto& output : ports_.outputs) {
    sums_[output.first] = lap_.reserve(lap_.vector_bytes);
    operands_.store(sums_[output.first], lap_.splat(0), lap_.vector_bytes);
  }
}

Parts Totals::lanes_of(const Short& value, LaneType type) {
  const LaneType own = program_.nodes[value.node].result;
  if (lane_bytes(own) > value.bytes) return operands_.load_as(value.node, type, lap_.lanes_of(type));
  const Parts parts = operands_.get(value.node, lap_.lanes_of(own));
  return own == type ? parts : extend(lap_, parts, own, value.is_signed);
}

// With zeros for the items that are not counted.
Parts Totals::counted(Parts parts, LaneType type) {
  const size_t lanes = lap_.lanes_of(type), length = lap_.length_of(type);
  for (size_t i = 0; i < parts.size() && lap_.sums == Sums::kOfCountedItems; ++i) {
    const Address bytes{Address::kPort, i * lanes, ports_.counted};
    const Id mask = type == kBytes ? lap_.add({length, bytes})
                                   : lap_.compute(extension_of(ElementType::kInt8, lane_bytes(type)), length,
                                                  kNoValue, lap_.few_bytes(bytes));
    parts[i] = lap_.apply(Opcode::kAnd, type, length, parts[i], mask);
  }
  return parts;
}

// The instruction adds up the distances between two vectors, of which one may be zeros.
Parts Totals::sums_of_bytes(const Short& value) {
  const auto sides = sides_of_distance(program_.nodes, value.node);
  const auto lanes = [&](size_t node) { return counted(lanes_of({node, 1, false}, kBytes), kBytes); };
  Parts parts = lanes(sides ? sides->first : value.node);
  const Parts others = sides ? lanes(sides->second) : Parts(parts.size(), lap_.splat(0));
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = lap_.compute(packed("vpsadbw", 0x0ff6), lap_.length_of(kBytes), parts[i], others[i]);
  return parts;
}

// The instruction wants its first factor unsigned, and its second signed. Flipping the top bit of one moves
// it by 128, and the products of that same bit take the excess away.
Parts Totals::products_of_bytes(Short a, Short b) {
  using enum Opcode;
  if (a.is_signed && !b.is_signed) std::swap(a, b);
  const size_t length = lap_.length_of(kBytes);
  const auto dot = [&](Id first, Id second) {
    return lap_.compute_onto(packed("vpdpbusd", 0x3850), length, lap_.splat(0), first, second);
  };
  const Id top = lap_.splat(1, 128);
  const auto flipped = [&](Id bytes) { return lap_.apply(kXor, kBytes, length, bytes, top); };
  Parts parts = counted(lanes_of(a, kBytes), kBytes);
  const Parts others = lanes_of(b, kBytes);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Id first = parts[i], second = others[i];
    if (a.is_signed != b.is_signed) {
      parts[i] = dot(first, second);
      continue;
    }
    const Id excessive = a.is_signed ? dot(flipped(first), second) : dot(first, flipped(second));
    parts[i] =
        lap_.apply(kSubtract, kSums, length, excessive, a.is_signed ? dot(top, second) : dot(first, top));
  }
  return parts;
}

Parts Totals::products_of_words(const std::vector<Short>& factors) {
  const Parts firsts = lanes_of(factors[0], kWords);
  const Parts seconds = factors.size() == 1 ? Parts(firsts.size(), lap_.splat(2, 1))
                        : factors[1].node == factors[0].node && factors[1].is_signed == factors[0].is_signed
                            ? firsts
                            : lanes_of(factors[1], kWords);
  Parts parts = counted(firsts, kWords);
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = lap_.compute(kMultiplyAndAddPairs, lap_.length_of(kWords), parts[i], seconds[i]);
  return parts;
}

// An instruction on part of a register clears the rest, so each of these has whole vectors of sums.
Parts Totals::sums_of(const Addend& addend) {
  const auto& [node, factors] = addend;
  if (factors.empty()) return counted(operands_.as_lanes(node), kSums);
  const bool are_bytes = factors.front().bytes + factors.back().bytes == 2;
  Parts parts = are_bytes && factors.size() == 1 && !factors[0].is_signed ? sums_of_bytes(factors[0])
                : are_bytes && factors.size() == 2 && lap_.has_byte_extensions
                    ? products_of_bytes(factors[0], factors[1])
                    : products_of_words(factors);
  for (const Id part : parts) lap_.values[part].bytes = lap_.vector_bytes;
  return parts;
}

void Totals::finish(size_t port, Address sums) {
  Id total = lap_.add({lap_.vector_bytes, sums});
  const auto add = [&](Id more, size_t length) {
    total = lap_.apply(Opcode::kAdd, kSums, length, total, more);
  };
  for (size_t length = lap_.vector_bytes; length > 16; length /= 2)
    add(upper_half(lap_, total, length), length / 2);
  for (const int order : {0x4e, 0xb1})
    add(lap_.compute(packed("vpshufd", 0x0f70).with_immediate(order), 16, kNoValue, total), 16);
  const Address entry{Address::kPort, 0, port};
  add(lap_.compute(packed("vmovd", 0x0f6e), 16, kNoValue, lap_.few_bytes(entry)), 16);
  operands_.store(entry, total, 4);
}

void Totals::add_up() {
  for (const auto& [port, nodes] : ports_.outputs) {
    for (const Addend& addend : addends_of(program_, nodes[0])) {
      for (const Id part : sums_of(addend)) lap_.add_to_sums(sums_[port], kSums, part);
    }
  }
  lap_.ops.push_back({Op::kFinish});
  for (const auto& [port, sums] : sums_) finish(port, sums);
}

}  // namespace lanewise::x86
