#include "x86/operands.h"

#include <bit>

#include "contract/elements.h"
#include "x86/fusions.h"

namespace lanewise::x86 {
namespace {

Address start_of(size_t port) { return {Address::kPort, 0, port}; }

}  // namespace

Encoding extension_of(ElementType element) {
  switch (element) {
    using enum ElementType;
    case kInt8: return packed("vpmovsxbd", 0x3821);
    case kUint8: return packed("vpmovzxbd", 0x3831);
    case kInt16: return packed("vpmovsxwd", 0x3823);
    case kFloat16: return packed("vcvtph2ps", 0x3813);
    default: return packed("vpmovzxwd", 0x3833);
  }
}

Operands::Operands(Lap& lap, const Program& program, const Steps& steps, const Ports& ports)
    : lap_(lap), program_(program), steps_(steps), ports_(ports), addresses_(program.nodes.size()) {
  for (const auto& [node, port] : ports.of_input) {
    const Node& input = program.nodes[node];
    const size_t item_bytes = ports.ports[port].item_bytes;
    const bool is_whole_item =
        item_bytes >= 4 && width_of(static_cast<ElementType>(input.arguments[2])) == item_bytes;
    if (ports.ports[port].kind == Port::kSlot || (is_whole_item && !input.reads_target))
      addresses_[node] = items_of(node);
  }
}

// An access may load from a later item.
Address Operands::items_of(size_t input) const {
  const size_t port = ports_.of_input.at(input);
  const size_t offset = ports_.ports[port].kind == Port::kAccess ? program_.nodes[input].arguments[1] : 0;
  const size_t item_bytes = ports_.ports[port].item_bytes;
  return start_of(port).plus(item_bytes == 0 ? offset : offset - offset % item_bytes);
}

Parts Operands::remember(const Key& key, Parts parts) {
  made_.push_back(key);
  return known_[key] = std::move(parts);
}

void Operands::leave_region() {
  for (; made_.size() > marks_.back(); made_.pop_back()) known_.erase(made_.back());
  marks_.pop_back();
}

void Operands::set(size_t node, size_t lanes, Parts parts) {
  if (program_.nodes[node].is_shared) parts.assign(parts.size(), Id{parts[0]});
  remember({node, lanes, 0, 0}, std::move(parts));
}

Parts Operands::get(size_t node, size_t lanes) {
  const auto known = known_.find({node, lanes, 0, 0});
  if (known == known_.end()) set(node, lanes, make(node, lanes));
  return known_[{node, lanes, 0, 0}];
}

Parts Operands::in_memory(Address from, size_t count, size_t bytes) {
  Parts parts;
  for (size_t i = 0; i < count; ++i) parts.push_back(lap_.add({bytes, from.plus(i * bytes)}));
  return parts;
}

Parts Operands::make(size_t node, size_t lanes) {
  const LaneType type = program_.nodes[node].result;
  const bool is_in_mask_registers = lap_.has_masks() && is_among(type, kMasks);
  const size_t count = lap_.items / lanes;
  const auto other = known_.find({node, lanes == lap_.full() ? lap_.half() : lap_.full(), 0, 0});
  if (program_.nodes[node].is_uniform) {
    return Parts(count, other != known_.end() ? other->second[0]
                                              : lap_.add({is_in_mask_registers ? 2 : lap_.vector_bytes,
                                                          address_of(node), true}));
  }
  if (invariants_.contains(node)) return Parts(count, invariants_[node]);
  if (const auto address = addresses_[node]) {
    Parts parts = in_memory(*address, count, lanes * lane_bytes(type));
    // Only the interpreter leaves a mask as lanes, and only one of 32 bits.
    for (size_t i = 0; i < count && is_in_mask_registers; ++i)
      parts[i] = lap_.compute(encoding_of(Opcode::kEqual, LaneType::kI32), 4 * lanes, lap_.splat(UINT64_MAX),
                              parts[i], 2);
    return parts;
  }
  if (program_.nodes[node].row().role == Role::kInput && !program_.nodes[node].reads_target)
    return load(node, lanes);
  return lanes == lap_.full() ? join(lap_, other->second) : split(lap_, other->second);
}

Parts Operands::load(size_t node, size_t lanes) {
  const Node& input = program_.nodes[node];
  const size_t port = ports_.of_input.at(node);
  const auto element = static_cast<ElementType>(input.arguments[2]);
  const size_t width = width_of(element);
  const Address items = items_of(node);
  if (input.is_shared)
    return Parts(lap_.items / lanes, input.opcode == Opcode::kCoordinate ? first_coordinate(node)
                                                                         : broadcast(items, element, lanes));
  if (input.opcode == Opcode::kCoordinate) {
    Parts parts;
    for (size_t first = 0; first < lap_.items; first += lanes)
      parts.push_back(lap_.compute(encoding_of(Opcode::kAdd, LaneType::kI32), 4 * lanes,
                                   first_coordinate(node), lap_.counting_from(first)));
    return parts;
  }
  if (input.opcode == Opcode::kLoadBits) {
    if (lanes >= 8) return load_bits(items, lanes);
  } else if (width <= 2) {
    Parts parts;
    for (size_t first = 0; first < lap_.items; first += lanes)
      parts.push_back(lap_.compute(extension_of(element), 4 * lanes, kNoValue,
                                   lap_.few_bytes(items.plus(first * width))));
    return parts;
  } else if (lanes * lane_bytes(input.type) == lap_.vector_bytes) {
    const size_t fields = ports_.ports[port].item_bytes / width;
    return width == 3 ? load_triples(lap_, items)
                      : load_field(items, width, fields, input.arguments[1] / width % fields);
  }
  return split(lap_, get(node, lap_.full()));
}

Id Operands::broadcast(Address from, ElementType element, size_t lanes) {
  const size_t width = width_of(element);
  const Id copies = lap_.compute(broadcast_of(width, lap_.has_masks()), std::max<size_t>(16, lanes * width),
                                 kNoValue, lap_.few_bytes(from));
  return width >= 4 ? copies : lap_.compute(extension_of(element), 4 * lanes, kNoValue, copies);
}

void Operands::load_now(size_t node) {
  if (!ports_.of_input.contains(node)) return;
  // What this loads on the way must not serve a later load.
  enter_region();
  const size_t in_vector = lap_.vector_bytes / lane_bytes(program_.nodes[node].type);
  Parts parts = load(node, in_vector);
  leave_region();
  for (Id& part : parts) part = lap_.emit({.kind = Op::kCopy, .second = part}, lap_.values[part].bytes);
  set(node, in_vector, parts);
}

void Operands::make_invariant(size_t node) {
  const Address address = lap_.reserve(lap_.vector_bytes);
  store(address, as_lanes(node)[0], lap_.vector_bytes, false);
  invariants_[node] = lap_.add({lap_.vector_bytes, address, true});
}

Id Operands::first_coordinate(size_t node) {
  const Key key{node, 0, 0, 0};
  if (known_.contains(key)) return known_[key][0];
  const Id low = lap_.emit({.kind = Op::kCoordinate, .address = start_of(ports_.of_input.at(node))}, 16);
  return remember(key, {lap_.compute(broadcast_of(4), lap_.vector_bytes, kNoValue, low)})[0];
}

std::pair<Id, Id> Operands::first_and_doubt(size_t node, size_t lanes) {
  if (program_.nodes[node].counts_items()) return {first_coordinate(node), kNoValue};
  const Parts offsets = get(node, lanes);
  const Key key{node, lanes, 1, 0};
  if (known_.contains(key)) return {offsets[0], known_[key][0]};
  const auto apply = [&](Opcode opcode, Id a, Id b) {
    return lap_.compute(encoding_of(opcode, LaneType::kI32), 4 * lanes, a, b);
  };
  const Id first = lap_.compute(broadcast_of(4), 4 * lanes, kNoValue, offsets[0]);
  Id doubt = kNoValue;
  for (size_t i = 0; i < offsets.size(); ++i) {
    const Id wrong =
        apply(Opcode::kXor, apply(Opcode::kAdd, first, lap_.counting_from(i * lanes)), offsets[i]);
    doubt = i == 0 ? wrong : apply(Opcode::kOr, doubt, wrong);
  }
  if (lap_.has_masks()) doubt = lap_.compute(packed("vptestmd", 0x3827), 4 * lanes, doubt, doubt, 2);
  return {offsets[0], remember(key, {doubt})[0]};
}

Parts Operands::load_bits(Address from, size_t lanes) {
  if (lap_.has_masks()) return in_memory(from, lap_.items / lanes, lanes / 8);
  const Id bits = lap_.constant([](size_t lane) { return 1 << lane; });
  Parts parts;
  for (size_t byte = 0; byte < lap_.items / 8; ++byte) {
    const Id copies = lap_.compute(broadcast_of(1), 32, kNoValue, lap_.few_bytes(from.plus(byte)));
    const Id own = lap_.compute(encoding_of(Opcode::kAnd, LaneType::kI32), 32, copies, bits);
    parts.push_back(lap_.compute(encoding_of(Opcode::kEqual, LaneType::kI32), 32, own, bits));
  }
  return parts;
}

// An even step is taken in halves, which the fields of an item share.
Parts Operands::load_field(Address items, size_t element_bytes, size_t step, size_t phase) {
  const size_t port = items.port;
  const Key key{program_.nodes.size() + items.offset * ports_.ports.size() + port, element_bytes, step,
                phase};
  if (known_.contains(key)) return known_[key];
  if (step == 1)
    return remember(key, in_memory(items, lap_.items * ports_.ports[port].item_bytes / lap_.vector_bytes,
                                   lap_.vector_bytes));
  const size_t before = step % 2 == 0 ? step / 2 : 1;
  const Parts vectors = load_field(items, element_bytes, before, phase % before);
  if (step != 2 * before || lap_.has_masks())
    return remember(key, every(lap_, vectors, element_bytes, step / before, phase / before));
  const auto sides = unzip(lap_, vectors, element_bytes);
  remember({std::get<0>(key), element_bytes, step, (phase + before) % step}, sides[phase < before]);
  return remember(key, sides[phase / before]);
}

// Full vectors, even of a mask.
Parts Operands::as_lanes(size_t node) {
  const LaneType type = program_.nodes[node].result;
  Parts parts = get(node, lap_.vector_bytes / lane_bytes(type));
  if (!lap_.has_masks() || !is_among(type, kMasks)) return parts;
  for (Id& part : parts)
    part = lap_.compute({"vpmovm2d", "", 0xf3, 0x3838}, lap_.vector_bytes, kNoValue, part);
  return parts;
}

Address Operands::address_of(size_t node) {
  if (program_.nodes[node].is_uniform) return {Address::kFrame, steps_.of(node).result * kUniformBytes};
  if (const auto address = addresses_[node]) return *address;
  const Parts parts = as_lanes(node);
  const Address address = lap_.reserve(parts.size() * lap_.vector_bytes);
  for (size_t i = 0; i < parts.size(); ++i)
    store(address.plus(i * lap_.vector_bytes), parts[i], lap_.vector_bytes, false);
  return address;
}

void Operands::store(Address to, Id value, size_t bytes, bool may_stream) {
  const Encoding encoding = bytes == 2   ? to_rm(on_masks("kmovw", 0x0f91))
                            : bytes == 8 ? to_rm(packed("vmovq", 0x0fd6, true))
                                         : kStoreVector;
  lap_.ops.push_back({.kind = Op::kStore,
                      .encoding = encoding,
                      .length = std::max<size_t>(bytes, 16),
                      .second = value,
                      .may_stream = may_stream,
                      .address = to});
}

void Operands::add_to_ring(size_t port, size_t node) {
  const Encoding& add = encoding_of(Opcode::kAdd, program_.nodes[node].result);
  const Parts values = as_lanes(node);
  for (size_t i = 0; i < values.size(); ++i) {
    lap_.emit({.kind = Op::kAdd,
               .encoding = add,
               .length = lap_.vector_bytes,
               .second = values[i],
               .is_exact = is_among(program_.nodes[node].result, kIntegers),
               .address = start_of(port).plus(i * lap_.vector_bytes)},
              lap_.vector_bytes);
  }
}

std::vector<Pick> Operands::narrowed(size_t node, size_t bytes) {
  const auto saturation = find_saturation(program_.nodes, node, bytes);
  return saturation ? saturate(lap_, as_lanes(saturation->node), saturation->element)
                    : compress(lap_, as_lanes(node), bytes);
}

void Operands::store_outputs() {
  for (const auto& [port, nodes] : ports_.outputs) {
    const auto [kind, is_bits, number, item_bytes] = ports_.ports[port];
    if (kind == Port::kRing) {
      add_to_ring(port, nodes[0]);
      continue;
    }
    if (is_bits) {
      const Parts parts = get(nodes[0], lap_.full());
      for (size_t i = 0; i < parts.size(); ++i) {
        if (lap_.has_masks()) store(start_of(port).plus(2 * i), parts[i], 2, false);
        if (!lap_.has_masks())
          lap_.ops.push_back(
              {.kind = Op::kStoreSigns, .second = parts[i], .address = start_of(port).plus(i)});
      }
      continue;
    }

    // Two stores cost less than joining their halves.
    const auto halves = known_.find({nodes[0], lap_.half(), 0, 0});
    if (item_bytes == 4 && halves != known_.end() && !program_.nodes[nodes[0]].is_uniform &&
        is_among(program_.nodes[nodes[0]].result, kNumbers)) {
      for (size_t i = 0; i < halves->second.size(); ++i)
        store(start_of(port).plus(i * lap_.vector_bytes / 2), halves->second[i], lap_.vector_bytes / 2,
              kind == Port::kColumn);
      continue;
    }

    // An input may be this very column, so all is loaded before the first store.
    std::vector<Parts> fields;
    for (const size_t node : nodes) fields.push_back(as_lanes(node));
    const size_t lap_bytes = lap_.items * item_bytes;
    const std::vector<Pick> picks = item_bytes < 4 ? narrowed(nodes[0], item_bytes) : std::vector<Pick>{};
    const Parts vectors =
        fields.size() > 1 ? interleave(lap_, fields, item_bytes / fields.size()) : fields[0];
    // Stores that stream must be aligned, and must not share a cache line with one that does not.
    const bool may_stream = kind == Port::kColumn && (lap_bytes % lap_.vector_bytes == 0 ||
                                                      (std::has_single_bit(lap_bytes) && lap_bytes >= 16));
    for (size_t at = 0, bytes = 0; at < lap_bytes; at += bytes) {
      bytes = std::min(lap_.vector_bytes, std::bit_floor(lap_bytes - at));
      const auto first = picks.begin() + ptrdiff_t(picks.empty() ? 0 : at / 4);
      const Id vector =
          picks.empty() ? vectors[at / bytes] : route(lap_, {first, first + ptrdiff_t(bytes / 4)});
      store(start_of(port).plus(at), vector, bytes, may_stream);
    }
  }
}

}  // namespace lanewise::x86
