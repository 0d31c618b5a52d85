#include "x86/integers.h"

#include <bit>

namespace lanewise::x86 {
namespace {

// An instruction packs within cells, so a permute then puts their halves in order.
Id pack(Lap& lap, const Encoding& encoding, size_t length, Id low, Id high) {
  const Id by_cells = lap.compute(encoding, length, low, high);
  if (length == 16) return by_cells;
  if (length == 32)
    return lap.compute(packed("vpermq", 0x3a00, true).with_immediate(0xd8), length, kNoValue, by_cells);
  std::vector<Pick> picks(lap.full());
  for (size_t i = 0; i < picks.size(); ++i) picks[i] = {by_cells, i % 8 / 2 * 4 + i / 8 * 2 + i % 2};
  return route(lap, picks);
}

Parts pack_all(Lap& lap, const Encoding& encoding, const Parts& parts, LaneType to) {
  const size_t length = lap.length_of(to);
  if (length < lap.vector_bytes)
    return {pack(lap, encoding, length, parts[0], upper_half(lap, parts[0], 2 * length))};
  Parts packs;
  for (size_t i = 0; i < parts.size(); i += 2)
    packs.push_back(pack(lap, encoding, length, parts[i], parts[i + 1]));
  return packs;
}

// Bytes shift as words, and lose what has crossed over. A flipped sign bit is then subtracted to spread it.
Id shift_bytes(Lap& lap, Opcode opcode, size_t length, Id value, uint64_t count) {
  using enum Opcode;
  constexpr LaneType kBytes = LaneType::kI8;
  if (opcode == kShiftLeft && count == 1) return lap.apply(kAdd, kBytes, length, value, value);
  count = std::min<uint64_t>(count, opcode == kShiftRightSigned ? 7 : 8);
  const Id words = lap.shift(opcode == kShiftLeft ? opcode : kShiftRight, 2, length, value, count);
  const Id kept = lap.apply(kAnd, kBytes, length, words,
                            lap.splat(1, opcode == kShiftLeft ? 255 << count : 255 >> count));
  if (opcode != kShiftRightSigned) return kept;
  const Id sign = lap.splat(1, 128 >> count);
  return lap.apply(kSubtract, kBytes, length, lap.apply(kXor, kBytes, length, kept, sign), sign);
}

Parts shift(Lap& lap, Operands& operands, const Node& node, const Node& count, size_t lanes) {
  const size_t lane = lane_bytes(node.type), length = lanes * lane;
  const bool is_constant = count.opcode == Opcode::kConstant;
  // AVX2 shifts words only by one count for all, which fills 64 bits.
  if (!is_constant && (lane != 2 || lap.has_masks() || !count.is_shared)) return {};
  const uint64_t bits = count.bits() & (~uint64_t{0} >> (64 - 8 * lane));
  const Encoding by_register = node.opcode == Opcode::kShiftLeft    ? packed("vpsllw", 0x0ff1)
                               : node.opcode == Opcode::kShiftRight ? packed("vpsrlw", 0x0fd1)
                                                                    : packed("vpsraw", 0x0fe1);
  const Id alone = is_constant
                       ? kNoValue
                       : lap.shift(Opcode::kShiftRight, 8, 16, operands.get(node.arguments[1], lanes)[0], 48);
  Parts parts = operands.get(node.arguments[0], lanes);
  for (Id& part : parts) {
    part = !is_constant ? lap.compute(by_register, length, part, alone)
           : lane == 1  ? shift_bytes(lap, node.opcode, length, part, bits)
                        : lap.shift(node.opcode, lane, length, part, bits);
  }
  return parts;
}

// The even lanes and the odd ones each make their whole products.
Id multiply_high(Lap& lap, size_t length, Id a, Id b, bool is_b_shared) {
  const auto odd = [&](Id value) { return lap.shift(Opcode::kShiftRight, 8, length, value, 32); };
  const Id of_evens = odd(lap.compute(kMultiplyEvenLanes, length, a, b));
  const Id of_odds = lap.compute(kMultiplyEvenLanes, length, odd(a), is_b_shared ? b : odd(b));
  if (!lap.has_masks()) return lap.compute(kBlendLanes.with_immediate(0xaa), length, of_evens, of_odds);
  constexpr int kFirstOrBothOthers = 0xf8;
  return lap.compute_onto(kTernaryLogic.with_immediate(kFirstOrBothOthers), length, of_evens, of_odds,
                          lap.splat(~uint64_t{0} << 32));
}

// From the products of halves, as isa/integers.h has them. An instruction takes the low half of each lane.
Id multiply_words(Lap& lap, bool wants_high, Id a, Id b, const Node& right) {
  using enum Opcode;
  const size_t length = lap.vector_bytes;
  const auto high = [&](Id value) { return lap.shift(kShiftRight, 8, length, value, 32); };
  const auto times = [&](Id x, Id y) { return lap.compute(kMultiplyEvenLanes, length, x, y); };
  const auto plus = [&](Id x, Id y) { return lap.apply(kAdd, LaneType::kI64, length, x, y); };
  const bool is_constant = right.opcode == kConstant;
  const Id high_a = high(a), high_b = is_constant ? lap.splat(right.bits() >> 32) : high(b);
  if (!wants_high) {
    const bool is_short = is_constant && right.bits() >> 32 == 0;
    const Id crossed = is_short ? times(high_a, b) : plus(times(high_a, b), times(a, high_b));
    return plus(times(a, b), lap.shift(kShiftLeft, 8, length, crossed, 32));
  }
  const Id first = plus(times(high_a, b), high(times(a, b)));
  const Id second =
      plus(times(a, high_b), lap.apply(kAnd, LaneType::kI64, length, first, lap.splat(0xffffffff)));
  return plus(plus(times(high_a, high_b), high(first)), high(second));
}

// Each half of a byte looks up its own count.
Id count_ones(Lap& lap, size_t length, Id value) {
  using enum Opcode;
  if (lap.has_byte_extensions) return lap.compute(packed("vpopcntd", 0x3855), length, kNoValue, value);
  const Id counts = lap.cells_constant([](size_t i) { return std::popcount(i); });
  const auto of_low_halves = [&](Id bytes) {
    return lap.compute(kShuffleBytes, length, counts,
                       lap.apply(kAnd, LaneType::kI8, length, bytes, lap.splat(1, 15)));
  };
  const Id of_low = of_low_halves(value),
           of_high = of_low_halves(lap.shift(kShiftRight, 2, length, value, 4));
  const Id of_words = lap.compute(packed("vpmaddubsw", 0x3804), length,
                                  lap.apply(kAdd, LaneType::kI8, length, of_low, of_high), lap.splat(1, 1));
  return lap.compute(kMultiplyAndAddPairs, length, of_words, lap.splat(2, 1));
}

}  // namespace

Parts extend(Lap& lap, const Parts& parts, LaneType from, bool is_signed) {
  const Encoding& encoding = encoding_of(is_signed ? Opcode::kExtend : Opcode::kExtendUnsigned,
                                         type_among(kIntegers, lane_bytes(from)));
  const size_t length = lap.length_of(from);
  if (length < lap.vector_bytes) return {lap.compute(encoding, 2 * length, kNoValue, parts[0])};
  Parts wide;
  for (const Id part : parts) {
    // An input's halves are loaded where they lie.
    const auto home = lap.values[part].home;
    const bool is_input = home && home->base == Address::kPort;
    wide.push_back(lap.compute(encoding, length, kNoValue, is_input ? lap.few_bytes(*home) : part));
    const Id upper = is_input ? lap.few_bytes(home->plus(length / 2)) : upper_half(lap, part, length);
    wide.push_back(lap.compute(encoding, length, kNoValue, upper));
  }
  return wide;
}

Parts resize(Lap& lap, Operands& operands, const Node& node) {
  const size_t from = lap.lanes_of(node.type), to = lap.lanes_of(node.result);
  const Parts parts = operands.get(node.arguments[0], from);
  const bool is_mask = is_among(node.type, kMasks);
  if (is_mask && lap.has_masks())
    return from == to ? parts : from > to ? split_masks(lap, parts, from) : join_masks(lap, parts, to);
  if (lane_bytes(node.result) > lane_bytes(node.type))
    return extend(lap, parts, node.type, node.opcode != Opcode::kExtendUnsigned);
  const LaneType integers = type_among(kIntegers, lane_bytes(node.type));
  return pack_all(lap, encoding_of(is_mask ? Opcode::kSaturate : node.opcode, integers), parts, node.result);
}

Parts select_on_integers(Lap& lap, Operands& operands, const std::vector<Node>& nodes, const Node& node,
                         size_t lanes) {
  using enum Opcode;
  if (node.opcode >= kShiftLeft && node.opcode <= kShiftRightSigned)
    return shift(lap, operands, node, nodes[node.arguments[1]], lanes);
  const bool is_high = node.opcode == kMultiplyHighUnsigned;
  if (node.type == LaneType::kI64 && (is_high || (node.opcode == kMultiply && !lap.has_masks()))) {
    Parts parts = operands.get(node.arguments[0], lanes);
    for (size_t i = 0; i < parts.size(); ++i)
      parts[i] = multiply_words(lap, is_high, parts[i], operands.get(node.arguments[1], lanes)[i],
                                nodes[node.arguments[1]]);
    return parts;
  }
  if (node.type != LaneType::kI32 || (!is_high && node.opcode != kCountOnes)) return {};
  Parts parts = operands.get(node.arguments[0], lanes);
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = node.opcode == kCountOnes
                   ? count_ones(lap, 4 * lanes, parts[i])
                   : multiply_high(lap, 4 * lanes, parts[i], operands.get(node.arguments[1], lanes)[i],
                                   nodes[node.arguments[1]].is_shared);
  }
  return parts;
}

}  // namespace lanewise::x86
