#include "wasm/totals.h"

namespace lanewise::wasm {

Totals::Totals(Encoder& out, const Program& program, const Ports& ports, Places& places, bool counts)
    : out_(out), program_(program), ports_(ports), places_(places), counts_(counts) {
  for (const auto& output : ports.outputs) sums_[output.first] = out.new_vector();
}

void Totals::clear() {
  for (const auto& [port, sums] : sums_) out_.splat(0).set(sums);
}

void Totals::push_words(const Short& value) {
  const Node& node = program_.nodes[value.node];
  if (lane_bytes(node.result) > value.bytes) {
    const Address items = places_.items_of(value.node);
    return value.bytes == 2 ? void(out_.load(Simd::kLoad, items))
                            : places_.push_narrow(items, node.element(), 2);
  }
  places_.push(places_.of(value.node));
  const Opcode extend = value.is_signed ? Opcode::kExtend : Opcode::kExtendUnsigned;
  if (value.bytes == 1) out_.op(for_half(opcodes_of(extend)[LaneType::kI8], places_.quad / 2 % 2));
}

// Of the vector on the stack.
void Totals::leave_out_uncounted(LaneType type) {
  if (!counts_) return;
  const Address bytes = places_.items_in(ports_.counted);
  type == LaneType::kI8 ? void(out_.load(Simd::kLoad, bytes))
                        : places_.push_narrow(bytes, ElementType::kInt8, lane_bytes(type));
  out_.op(Opcode::kAnd, type);
}

// `type` has the lanes in which the addend is taken.
void Totals::push_sums(const Addend& addend, LaneType type) {
  const auto& [node, factors] = addend;
  if (type == LaneType::kI32) {
    places_.push(places_.of(node));
  } else if (type == LaneType::kI16) {
    push_words(factors[0]);
  } else {
    const bool is_loaded = lane_bytes(program_.nodes[factors[0].node].result) > 1;
    places_.push(is_loaded ? Vector{{}, places_.items_of(factors[0].node)} : places_.of(factors[0].node));
  }
  leave_out_uncounted(type);
  if (type == LaneType::kI8) out_.op(factors[0].is_signed ? Simd::kAddPairsOfInt8s : Simd::kAddPairsOfUint8s);
  if (factors.size() == 1) out_.op(Simd::kAddPairsOfInt16s);
  if (factors.size() < 2) return;
  push_words(factors[1]);
  out_.op(Simd::kMultiplyAndAddPairs);
}

void Totals::add_up() {
  for (const auto& output : ports_.outputs) {
    const Local sums = sums_[output.first];
    for (const Addend& addend : addends_of(program_, output.second[0])) {
      const auto& factors = addend.factors;
      const LaneType type = type_among(kIntegers, factors.empty()       ? 4
                                                  : factors.size() == 1 ? factors[0].bytes
                                                                        : 2);
      places_.for_each_quad(type, [&] {
        push_sums(addend, type);
        out_.get(sums).op(Opcode::kAdd, LaneType::kI32).set(sums);
      });
    }
  }
}

void Totals::finish(const std::vector<Local>& pointers) {
  for (const auto& [port, sums] : sums_) {
    for (const auto& order : {std::array<size_t, 4>{2, 3, 0, 1}, {1, 0, 3, 2}})
      out_.get(sums).get(sums).get(sums).shuffle(order).op(Opcode::kAdd, LaneType::kI32).set(sums);
    out_.get(pointers[port]).load(Plain::kLoad, {pointers[port]}).get(sums).op(Simd::kExtract32).lane(0);
    out_.op(Plain::kAdd).access(Plain::kStore, 0);
  }
}

}  // namespace lanewise::wasm
