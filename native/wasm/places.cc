#include "wasm/places.h"

#include "contract/elements.h"
#include "wasm/cell_steps.h"

namespace lanewise::wasm {

Places::Places(Encoder& out, const Program& program, const Steps& steps, const Ports& ports,
               size_t narrowest_lane)
    : buffer_cursors{out.new_integer(), out.new_integer(), out.new_integer(), out.new_integer()},
      buffers(program.nodes.size()),
      group_quads(4 / narrowest_lane),
      scratch(out.new_vector()),
      out_(out),
      program_(program),
      steps_(steps),
      ports_(ports) {
  for (size_t port = 0; port < ports.ports.size(); ++port) cursors.push_back(out.new_integer());
}

Local Places::local_of(size_t node, size_t vector) {
  const auto [known, is_new] = locals_.try_emplace({steps_.of(node).result, vector});
  if (is_new) known->second = out_.new_vector();
  return known->second;
}

void Places::load_uniform(size_t node) { out_.load(Simd::kLoad, uniform_slot(node)).set(local_of(node, 0)); }

Address Places::items_in(size_t port) const {
  return {cursors[port], quad * kQuadItems * ports_.ports[port].item_bytes};
}

Address Places::items_of(size_t input) const {
  const size_t port = ports_.of_input.at(input);
  const bool is_access = ports_.ports[port].kind == Port::kAccess;
  return items_in(port).plus(is_access ? program_.offset_of(program_.nodes[input], lap_items) : 0);
}

void Places::push_splat(Address from, ElementType element, LaneType type) {
  out_.load(for_width(Simd::kLoadSplat8, width_of(element)), from);
  if (width_of(element) == lane_bytes(type)) return;
  const auto spare_bits = int32_t(8 * (lane_bytes(type) - width_of(element)));
  out_.integer(spare_bits)
      .op(is_signed_integer(element) ? Opcode::kShiftRightSigned : Opcode::kShiftRight, type);
}

bool Places::is_lanes_in_port(size_t node) const {
  const auto port = ports_.of_input.find(node);
  if (port == ports_.of_input.end()) return false;
  const Node& input = program_.nodes[node];
  const auto [kind, is_bits, number, item_bytes] = ports_.ports[port->second];
  return kind == Port::kSlot || (kind != Port::kCoordinate && item_bytes == lane_bytes(input.type) &&
                                 item_bytes == width_of(input.element()));
}

Vector Places::of(size_t node, size_t half) {
  const LaneType type = program_.nodes[node].result;
  if (program_.nodes[node].is_uniform) return {local_of(node, 0)};
  const size_t lane = lane_bytes(type), vector = quad * lane / 4 + half;
  if (const auto buffer = buffers[node])
    return {{}, Address{buffer_cursors[size_t(__builtin_ctz(lane))], *buffer + 16 * vector}};
  if (is_lanes_in_port(node) && !program_.nodes[node].reads_target) {
    const Address items = items_of(node);
    return {{}, Address{items.base, items.offset - quad * kQuadItems * lane + 16 * vector}};
  }
  return {local_of(node, vector - group * lane / 4)};
}

Encoder& Places::push(const Vector& vector) {
  return vector.address ? out_.load(Simd::kLoad, *vector.address) : out_.get(vector.local);
}

// Each of these shuffles is one instruction on x86, where one of any four lanes would be three.
void Places::push_picks(std::array<Pick, 4> picks) {
  const auto& [a, b, c, d] = picks;
  const auto shuffle = [&](const Pick& left, const Pick& right, std::array<size_t, 4> lanes) {
    push(left.vector);
    push(right.vector).shuffle(lanes);
  };
  if (a.number == b.number && c.number == d.number)
    return shuffle(a, c, {a.lane, b.lane, 4 + c.lane, 4 + d.lane});
  if (a.number == c.number && b.number == d.number)
    return shuffle(a, b, {a.lane, 4 + b.lane, c.lane, 4 + d.lane});
  shuffle(a, b, {a.lane, a.lane, 4 + b.lane, 4 + b.lane});
  shuffle(c, d, {c.lane, c.lane, 4 + d.lane, 4 + d.lane});
  out_.shuffle({0, 2, 4, 6});
}

void Places::push_field(Address items, size_t item_bytes, size_t offset, size_t halves, size_t half) {
  if (item_bytes == 4 * halves) return void(out_.load(Simd::kLoad, items.plus(16 * half)));
  const auto pick_of = [&](size_t lane) {
    const size_t word = ((4 * half + lane) / halves * item_bytes + offset) / 4 + lane % halves;
    return Pick{{{}, items.plus(word / 4 * 16)}, word / 4, word % 4};
  };
  push_picks({pick_of(0), pick_of(1), pick_of(2), pick_of(3)});
}

// The fields move to those of a float32, whose exponent is then 112 too small, unless it should be all ones.
void Places::convert_float16() {
  using enum Opcode;
  constexpr LaneType kInt = LaneType::kI32;
  out_.integer(16).op(kShiftLeft, kInt).integer(3).op(kShiftRightSigned, kInt);
  out_.splat32(0x8fffe000).op(kAnd, kInt).tee(scratch);
  out_.get(scratch).splat32(0x0f800000).op(kAnd, kInt).splat32(0x0f800000).op(kEqual, kInt);
  out_.splat32(0x70000000).op(kAnd, kInt).op(kOr, kInt);
  out_.splat32((127 + 112) << 23).op(kMultiply, LaneType::kF32);
}

void Places::push_narrow(Address from, ElementType element, size_t lane) {
  const size_t width = width_of(element);
  const bool is_signed = is_signed_integer(element);
  if (lane == 2) return void(out_.load(is_signed ? Simd::kLoadInt8s : Simd::kLoadUint8s, from));
  if (element == ElementType::kFloat16) {
    out_.load(Simd::kLoadUint16s, from);
    return convert_float16();
  }
  if (width == 2) return void(out_.load(is_signed ? Simd::kLoadInt16s : Simd::kLoadUint16s, from));
  if (width == 3)
    out_.get(from.base)
        .load(Simd::kLoadLow64, from)
        .access(for_width(Simd::kLoadLane8, 4), from.offset + 8)
        .lane(2);
  if (width == 1) out_.load(Simd::kLoadLow32, from);
  // A signed byte goes to the top of its lane first.
  const size_t start = is_signed && width == 1 ? 3 : 0;
  out_.swizzle([=](size_t i) { return i % 4 - start < width ? i / 4 * width + i % 4 - start : 0x80; });
  if (start != 0) out_.integer(24).op(Opcode::kShiftRightSigned, LaneType::kI32);
}

// With a period, each lane lies less than one period beyond its remainder.
void Places::push_coordinate(const Node& input, size_t port) {
  const size_t lane = lane_bytes(input.type), period = input.arguments[1];
  out_.get(cursors[port]);
  if (period != 0) out_.integer(int32_t(period)).op(Plain::kRemainder);
  out_.op(for_width(Simd::kSplat8, lane));
  if (input.is_shared) return;
  out_.with_bytes(Simd::kConstant, [&](size_t byte) {
    const size_t item = quad * kQuadItems + byte / lane;
    return (period != 0 ? item % period : item) >> (byte % lane * 8);
  });
  out_.op(Opcode::kAdd, input.type);
  if (period == 0) return;
  out_.tee(scratch).get(scratch).splat(1, period).op(Opcode::kSubtract, input.type);
  out_.op(Opcode::kLesserUnsigned, input.type);
}

// The fields of an item share their shuffles.
Local Places::short_field(size_t node, size_t item_bytes) {
  const Node& input = program_.nodes[node];
  const Address items = items_of(node);
  const size_t lane = lane_bytes(input.type);
  std::vector<Local>& fields = fields_[{ports_.of_input.at(node), items.offset, lane}];
  if (fields.empty() || input.reads_target) {
    CellSteps steps{out_};
    std::vector<Local> vectors;
    for (size_t i = 0; i < item_bytes / lane; ++i)
      vectors.push_back(steps.kept(out_.load(Simd::kLoad, items.plus(16 * i))));
    fields = cells::to_fields(steps, vectors, lane);
  }
  return fields[input.arguments[1] % item_bytes / lane];
}

void Places::load_input(size_t node) {
  const auto found = ports_.of_input.find(node);
  const Node& input = program_.nodes[node];
  if (found == ports_.of_input.end() || (is_lanes_in_port(node) && !buffers[node] && !input.reads_target))
    return;
  const size_t port = found->second;
  const size_t halves = halves_of(input.result);
  const auto element = static_cast<ElementType>(input.arguments[2]);
  for (size_t half = 0; half < halves; ++half) {
    write(of(node, half), [&] {
      if (is_lanes_in_port(node)) return void(out_.load(Simd::kLoad, items_of(node).plus(16 * half)));
      if (input.opcode == Opcode::kCoordinate) return push_coordinate(input, port);
      if (input.opcode == Opcode::kLoadBits) {
        const uint32_t first = quad % 2 == 0 ? 1 : 16;
        const std::array bits{first, 2 * first, 4 * first, 8 * first};
        out_.load(Simd::kLoadSplat8, {cursors[port], quad / 2}).words(bits).op(Opcode::kAnd, input.type);
        return void(out_.words(bits).op(Opcode::kEqual, LaneType::kI32));
      }
      const size_t item_bytes = ports_.ports[port].item_bytes;
      if (item_bytes == 0) return push_splat(items_of(node), element, input.type);
      if (width_of(element) < lane_bytes(input.type))
        return push_narrow(items_of(node), element, lane_bytes(input.type));
      if (is_short(input.type)) return void(out_.get(short_field(node, item_bytes)));
      push_field(items_of(node), item_bytes, input.arguments[1] % item_bytes, halves, half);
    });
  }
}

}  // namespace lanewise::wasm
