#include "x86/outputs.h"

#include <algorithm>
#include <bit>

#include "x86/fields.h"
#include "x86/fusions.h"

namespace lanewise::x86 {
namespace {

// The values that go to one port.
class Output {
 public:
  Output(Lap& lap, const Program& program, Operands& operands, const Port& port, Address start,
         const std::vector<size_t>& nodes)
      : lap_(lap),
        program_(program),
        operands_(operands),
        port_(port),
        start_(start),
        nodes_(nodes),
        type_(program.nodes[nodes[0]].result) {}

  void write() {
    if (port_.kind == Port::kRing) return add_to_ring();
    if (port_.is_bits) return store_bits();
    if (lap_.is_single) return store_first_lanes();
    if (is_short(type_)) return store_all(store_fields(lap_, fields(), type_), lap_.length_of(type_));
    // Two stores cost less than joining their halves.
    const Parts halves = operands_.halves_of(nodes_[0]);
    if (port_.item_bytes == 4 && !halves.empty() && !program_.nodes[nodes_[0]].is_uniform &&
        is_among(type_, kNumbers))
      return store_all(halves, lap_.vector_bytes / 2);
    if (port_.item_bytes < 4) return store_narrowed();
    store_all(nodes_.size() > 1 ? interleave(lap_, fields(), lane_bytes(type_)) : fields()[0],
              lap_.vector_bytes);
  }

 private:
  // An input may be this very column, so all is loaded before the first store.
  std::vector<Parts> fields() {
    std::vector<Parts> all;
    all.reserve(nodes_.size());
    for (const size_t node : nodes_) all.push_back(operands_.as_lanes(node));
    return all;
  }

  void store_all(const Parts& parts, size_t bytes) {
    for (size_t i = 0; i < parts.size(); ++i)
      operands_.store(start_.plus(i * bytes), parts[i], bytes, port_.kind == Port::kColumn);
  }

  void store_first_lanes() {
    const size_t bytes = port_.item_bytes / nodes_.size();
    const std::vector<Parts> all = fields();
    for (size_t i = 0; i < all.size(); ++i) {
      const Address to = start_.plus(i * bytes);
      if (bytes >= 4) operands_.store(to, all[i][0], bytes);
      if (bytes < 4)
        lap_.ops.push_back({.kind = Op::kStoreFew,
                            .encoding = to_rm(packed("vmovd", 0x0f7e)),
                            .length = 16,
                            .second = all[i][0],
                            .address = to,
                            .number = bytes});
    }
  }

  void store_narrowed() {
    const size_t width = port_.item_bytes, lap_bytes = lap_.items * width;
    const auto saturation = find_saturation(program_.nodes, nodes_[0], width);
    const std::vector<Pick> picks =
        saturation ? saturate(lap_, operands_.as_lanes(saturation->node), saturation->element)
                   : compress(lap_, operands_.as_lanes(nodes_[0]), width);
    // Stores that stream must be aligned, and must not share a cache line with one that does not.
    const bool may_stream =
        lap_bytes % lap_.vector_bytes == 0 || (std::has_single_bit(lap_bytes) && lap_bytes >= 16);
    for (size_t at = 0, bytes = 0; at < lap_bytes; at += bytes) {
      bytes = std::min(lap_.vector_bytes, std::bit_floor(lap_bytes - at));
      const auto first = picks.begin() + ptrdiff_t(at / 4);
      operands_.store(start_.plus(at), route(lap_, {first, first + ptrdiff_t(bytes / 4)}), bytes, may_stream);
    }
  }

  void store_bits() {
    const size_t lanes = lap_.lanes_of(type_), bytes = lanes / 8;
    const Parts parts = operands_.get(nodes_[0], lanes);
    const Encoding signs =
        is_short(type_) ? packed("vpmovmskb", 0x0fd7) : Encoding{"vmovmskps", "", 0, 0x0f50};
    for (size_t i = 0; i < parts.size(); ++i) {
      const Address to = start_.plus(i * bytes);
      if (lap_.has_masks()) operands_.store(to, parts[i], bytes);
      if (!lap_.has_masks())
        lap_.ops.push_back({.kind = Op::kStoreFew,
                            .encoding = signs,
                            .length = lap_.length_of(type_),
                            .second = parts[i],
                            .address = to,
                            .number = bytes});
    }
  }

  void add_to_ring() {
    const Parts values = operands_.as_lanes(nodes_[0]);
    for (size_t i = 0; i < values.size(); ++i)
      lap_.add_to_sums(start_.plus(i * lap_.vector_bytes), type_, values[i]);
  }

  Lap& lap_;
  const Program& program_;
  Operands& operands_;
  const Port& port_;
  Address start_;
  const std::vector<size_t>& nodes_;
  LaneType type_;
};

// For the ops from `first` on. One output may overwrite what another takes from a table, as in a swap.
void load_before_storing(Lap& lap, size_t first) {
  const auto computed = std::stable_partition(lap.ops.begin() + ptrdiff_t(first), lap.ops.end(),
                                              [](const Op& op) { return op.is_pure(); });
  std::vector<Op> stores(computed, lap.ops.end());
  lap.ops.erase(computed, lap.ops.end());
  for (Op& store : stores) {
    const Value value = lap.values[store.second];
    if (value.home && value.home->base == Address::kPort)
      store.second = lap.emit({.kind = Op::kCopy, .second = store.second}, value.bytes);
  }
  lap.ops.insert(lap.ops.end(), stores.begin(), stores.end());
}

}  // namespace

void store_outputs(Lap& lap, const Program& program, const Ports& ports, Operands& operands) {
  const size_t first = lap.ops.size();
  for (const auto& [port, nodes] : ports.outputs)
    Output(lap, program, operands, ports.ports[port], {Address::kPort, 0, port}, nodes).write();
  if (ports.outputs.size() > 1 && program.tables > 0) load_before_storing(lap, first);
}

}  // namespace lanewise::x86
