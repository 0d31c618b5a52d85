#include "wasm/places.h"

#include "contract/elements.h"

namespace lanewise::wasm {

Places::Places(Encoder& out, const Program& program, const Steps& steps, const Ports& ports)
    : buffer_cursors{out.new_integer(), out.new_integer()},
      buffers(program.nodes.size()),
      scratch(out.new_vector()),
      out_(out),
      program_(program),
      steps_(steps),
      ports_(ports),
      locals_(2 * steps.plan().slots) {
  for (size_t port = 0; port < ports.ports.size(); ++port) {
    cursors.push_back(out.new_integer());
    even_bits_.push_back(out.new_integer());
  }
}

Local Places::local_of(size_t node, size_t half) {
  auto& local = locals_[2 * steps_.of(node).result + half];
  if (!local) local = out_.new_vector();
  return *local;
}

void Places::load_uniform(size_t node) { out_.load(Simd::kLoad, uniform_slot(node)).set(local_of(node, 0)); }

Address Places::items_in(size_t port) const {
  return {cursors[port], quad * kQuadItems * ports_.ports[port].item_bytes};
}

// An access may load from a later item.
Address Places::items_of(size_t input) const {
  const size_t port = ports_.of_input.at(input);
  const size_t offset = ports_.ports[port].kind == Port::kAccess ? program_.nodes[input].arguments[1] : 0;
  const size_t item_bytes = ports_.ports[port].item_bytes;
  return items_in(port).plus(item_bytes == 0 ? offset : offset - offset % item_bytes);
}

void Places::push_splat(Address from, ElementType element) {
  out_.load(for_width(Simd::kLoadSplat8, width_of(element)), from);
  if (width_of(element) >= 4) return;
  const auto spare_bits = int32_t(32 - 8 * width_of(element));
  out_.integer(spare_bits)
      .op(is_signed_integer(element) ? Opcode::kShiftRightSigned : Opcode::kShiftRight, LaneType::kI32);
}

bool Places::is_lanes_in_port(size_t node) const {
  const auto port = ports_.of_input.find(node);
  if (port == ports_.of_input.end()) return false;
  const Node& input = program_.nodes[node];
  const auto [kind, is_bits, number, item_bytes] = ports_.ports[port->second];
  return kind == Port::kSlot ||
         (item_bytes >= 4 && item_bytes == width_of(static_cast<ElementType>(input.arguments[2])));
}

Vector Places::of(size_t node, size_t half) {
  const LaneType type = program_.nodes[node].result;
  if (program_.nodes[node].is_uniform) return {local_of(node, 0)};
  if (const auto buffer = buffers[node])
    return {{}, Address{buffer_cursors[halves_of(type) - 1], *buffer + 16 * (quad * halves_of(type) + half)}};
  if (is_lanes_in_port(node) && !program_.nodes[node].reads_target)
    return {{}, items_of(node).plus(16 * half)};
  return {local_of(node, half)};
}

Encoder& Places::push(const Vector& vector) {
  return vector.address ? out_.load(Simd::kLoad, *vector.address) : out_.get(vector.local);
}

// Each of these shuffles is one instruction on x86, where one of any four lanes would be three.
void Places::push_picks(auto pick_of) {
  const Pick a = pick_of(0), b = pick_of(1), c = pick_of(2), d = pick_of(3);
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
  push_picks([&](size_t lane) {
    const size_t word = ((4 * half + lane) / halves * item_bytes + offset) / 4 + lane % halves;
    return Pick{{{}, items.plus(word / 4 * 16)}, word / 4, word % 4};
  });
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

void Places::push_narrow(Address from, ElementType element) {
  const size_t width = width_of(element);
  const bool is_signed = is_signed_integer(element);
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
      if (input.opcode == Opcode::kCoordinate) {
        const auto first = uint32_t(quad * kQuadItems);
        out_.get(cursors[port]).op(Simd::kSplat32);
        if (!input.is_shared)
          out_.words({first, first + 1, first + 2, first + 3}).op(Opcode::kAdd, input.type);
        return;
      }
      if (input.opcode == Opcode::kLoadBits) {
        const uint32_t first = quad % 2 == 0 ? 1 : 16;
        const std::array bits{first, 2 * first, 4 * first, 8 * first};
        out_.load(Simd::kLoadSplat8, {cursors[port], quad / 2}).words(bits).op(Opcode::kAnd, input.type);
        return void(out_.words(bits).op(Opcode::kEqual, LaneType::kI32));
      }
      const size_t item_bytes = ports_.ports[port].item_bytes;
      if (item_bytes == 0) return push_splat(items_of(node), element);
      if (width_of(element) < 4) return push_narrow(items_of(node), element);
      push_field(items_of(node), item_bytes, input.arguments[1] % item_bytes, halves, half);
    });
  }
}

void Places::store_narrow(Address to, size_t node, size_t width) {
  const auto store_lane = [&](size_t bytes, size_t at) {
    out_.get(to.base);
    push(of(node)).swizzle([=](size_t i) { return i < 4 * width ? i / width * 4 + i % width : 0x80; });
    out_.access(for_width(Simd::kStoreLane8, bytes), to.offset + at).lane(at / bytes);
  };
  store_lane(width == 1 ? 4 : 8, 0);
  if (width == 3) store_lane(4, 8);
}

void Places::store_bits(size_t port, size_t node) {
  if (quad % 2 == 0) return void(push(of(node)).op(Simd::kSigns32).set(even_bits_[port]));
  out_.get(cursors[port]);
  push(of(node)).op(Simd::kSigns32).integer(4).op(Plain::kShiftLeft);
  out_.get(even_bits_[port]).op(Plain::kOr).access(Plain::kStoreByte, quad / 2);
}

void Places::store_outputs() {
  for (const auto& output : ports_.outputs) {
    const size_t port = output.first;
    const std::vector<size_t>& fields = output.second;
    const Port& kind_and_size = ports_.ports[port];
    const size_t item_bytes = kind_and_size.item_bytes;
    const LaneType type = program_.nodes[fields[0]].result;
    const size_t halves = halves_of(type);
    if (item_bytes == 0) store_bits(port, fields[0]);
    if (item_bytes > 0 && item_bytes < 4) store_narrow(items_in(port), fields[0], item_bytes);
    for (size_t part = 0; part < item_bytes / 4; ++part) {
      const Vector to{{}, items_in(port).plus(16 * part)};
      write(to, [&] {
        if (fields.size() == 1) push(of(fields[0], part));
        if (kind_and_size.kind == Port::kRing) push(to).op(Opcode::kAdd, type);
        if (fields.size() == 1) return;
        push_picks([&](size_t lane) {
          const size_t element = (4 * part + lane) / halves;
          const size_t field = element % fields.size();
          const size_t word = element / fields.size() * halves + lane % halves;
          return Pick{of(fields[field], word / 4), 2 * field + word / 4, word % 4};
        });
      });
    }
  }
}

}  // namespace lanewise::wasm
