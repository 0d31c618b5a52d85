#include "wasm/outputs.h"

#include "wasm/cell_steps.h"

namespace lanewise::wasm {

Outputs::Outputs(Encoder& out, const Program& program, const Ports& ports, Places& places)
    : out_(out), program_(program), ports_(ports), places_(places) {
  for (size_t port = 0; port < ports.ports.size(); ++port) even_bits_.push_back(out.new_integer());
}

void Outputs::store_narrowed(Address to, size_t node, size_t width) {
  const auto store_lane = [&](size_t bytes, size_t at) {
    out_.get(to.base);
    places_.push(places_.of(node)).swizzle([=](size_t i) {
      return i < 4 * width ? i / width * 4 + i % width : 0x80;
    });
    out_.access(for_width(Simd::kStoreLane8, bytes), to.offset + at).lane(at / bytes);
  };
  store_lane(width == 1 ? 4 : 8, 0);
  if (width == 3) store_lane(4, 8);
}

void Outputs::store_bits(size_t port, size_t node) {
  const size_t quad = places_.quad;
  const bool is_of_bytes = is_short(program_.nodes[node].result);
  if (!is_of_bytes && quad % 2 == 0)
    return void(places_.push(places_.of(node)).op(Simd::kSigns32).set(even_bits_[port]));
  out_.get(places_.cursors[port]);
  places_.push(places_.of(node));
  if (is_of_bytes) return void(out_.op(Simd::kSigns8).access(Plain::kStore16, quad / 2));
  out_.op(Simd::kSigns32).integer(4).op(Plain::kShiftLeft);
  out_.get(even_bits_[port]).op(Plain::kOr).access(Plain::kStoreByte, quad / 2);
}

void Outputs::store_short(size_t port, const std::vector<size_t>& fields) {
  CellSteps steps{out_};
  std::vector<Local> vectors;
  vectors.reserve(fields.size());
  for (const size_t field : fields) vectors.push_back(CellSteps::kept(places_.push(places_.of(field))));
  if (fields.size() > 1)
    vectors = cells::to_items(steps, vectors, lane_bytes(program_.nodes[fields[0]].result));
  for (size_t i = 0; i < vectors.size(); ++i)
    places_.write({{}, places_.items_in(port).plus(16 * i)}, [&] { out_.get(vectors[i]); });
}

void Outputs::store_long(size_t port, const std::vector<size_t>& fields) {
  const LaneType type = program_.nodes[fields[0]].result;
  const size_t halves = halves_of(type);
  for (size_t part = 0; part < ports_.ports[port].item_bytes / 4; ++part) {
    const Vector to{{}, places_.items_in(port).plus(16 * part)};
    const auto pick_of = [&](size_t lane) {
      const size_t element = (4 * part + lane) / halves;
      const size_t field = element % fields.size();
      const size_t word = element / fields.size() * halves + lane % halves;
      return Pick{places_.of(fields[field], word / 4), 2 * field + word / 4, word % 4};
    };
    places_.write(to, [&] {
      if (fields.size() > 1) return places_.push_picks({pick_of(0), pick_of(1), pick_of(2), pick_of(3)});
      places_.push(places_.of(fields[0], part));
      if (ports_.ports[port].kind == Port::kRing) places_.push(to).op(Opcode::kAdd, type);
    });
  }
}

void Outputs::store() {
  for (const auto& output : ports_.outputs) {
    const size_t port = output.first, item_bytes = ports_.ports[port].item_bytes;
    const std::vector<size_t>& fields = output.second;
    const LaneType type = program_.nodes[fields[0]].result;
    places_.for_each_quad(type, [&] {
      if (item_bytes == 0) return store_bits(port, fields[0]);
      if (is_short(type)) return store_short(port, fields);
      item_bytes < 4 ? store_narrowed(places_.items_in(port), fields[0], item_bytes)
                     : store_long(port, fields);
    });
  }
}

}  // namespace lanewise::wasm
