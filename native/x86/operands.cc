#include "x86/operands.h"

#include <bit>

#include "contract/elements.h"
#include "x86/fields.h"

namespace lanewise::x86 {
namespace {

Address start_of(size_t port) { return {Address::kPort, 0, port}; }

}  // namespace

Encoding extension_of(ElementType element, size_t lane) {
  if (lane == 2)
    return encoding_of(is_signed_integer(element) ? Opcode::kExtend : Opcode::kExtendUnsigned, LaneType::kI8);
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
    const bool is_whole_item = input.opcode != Opcode::kCoordinate && item_bytes == lane_bytes(input.type) &&
                               width_of(input.element()) == item_bytes;
    if (ports.ports[port].kind == Port::kSlot || (is_whole_item && !input.reads_target))
      addresses_[node] = items_of(node);
  }
}

Address Operands::items_of(size_t input) const {
  const size_t port = ports_.of_input.at(input);
  const bool is_access = ports_.ports[port].kind == Port::kAccess;
  return start_of(port).plus(is_access ? program_.offset_of(program_.nodes[input], lap_.items) : 0);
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
    return Parts(count, other != known_.end()
                            ? other->second[0]
                            : lap_.add({is_in_mask_registers ? lap_.bytes_of(type, lanes) : lap_.vector_bytes,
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
  if (input.opcode == Opcode::kCoordinate) return count_items(node, lanes);
  const size_t lane = lane_bytes(input.type), width = width_of(input.element());
  const size_t item_bytes = ports_.ports[ports_.of_input.at(node)].item_bytes;
  const Address items = items_of(node);
  if (input.is_shared) return Parts(lap_.items / lanes, broadcast(items, input.element(), lane, lanes));
  if (input.opcode == Opcode::kLoadBits) {
    if (lanes >= 8) return load_bits(items, lanes);
  } else if (width <= 2 && item_bytes == width) {
    return load_as(node, input.type, lanes);
  } else if (width == 4 && lanes == 4 && std::has_single_bit(item_bytes)) {
    return load_field(items, width, item_bytes / width, input.arguments[1] % item_bytes / width, 16);
  } else if (is_short(input.type) || lanes * lane == lap_.vector_bytes) {
    const size_t fields = item_bytes / width, field = input.arguments[1] / width % fields;
    return is_short(input.type) ? load_short_field(items, input.type, fields, field)
           : width == 3         ? load_triples(lap_, items)
                                : load_field(items, width, fields, field, lap_.vector_bytes);
  }
  return split(lap_, get(node, lap_.full()));
}

Parts Operands::load_as(size_t node, LaneType type, size_t lanes) {
  const ElementType element = program_.nodes[node].element();
  const size_t lane = lane_bytes(type), width = width_of(element);
  if (width == lane) return in_memory(items_of(node), lap_.items / lanes, lanes * lane);
  Parts parts;
  for (size_t first = 0; first < lap_.items; first += lanes)
    parts.push_back(lap_.compute(extension_of(element, lane), lanes * lane, kNoValue,
                                 lap_.few_bytes(items_of(node).plus(first * width))));
  return parts;
}

// With a period, the first lane's remainder is found by a multiplication. The others then lie less than a
// period beyond their own.
Parts Operands::count_items(size_t node, size_t lanes) {
  using enum Opcode;
  const Node& input = program_.nodes[node];
  const size_t lane = lane_bytes(input.type), length = lanes * lane, period = input.arguments[1];
  Id first = first_coordinate(node);
  if (period != 0) {
    const size_t shift = 31 + std::bit_width(period - 1);
    const auto times = [&](Id value, uint64_t factor) {
      return lap_.compute(kMultiplyEvenLanes, 16, value, lap_.splat(factor));
    };
    const Id quotient =
        lap_.shift(kShiftRight, 8, 16, times(first, ((uint64_t{1} << shift) + period - 1) / period), shift);
    first = lap_.apply(kSubtract, LaneType::kI32, 16, first, times(quotient, period));
  }
  if (lane < 4) first = lap_.compute(broadcast_of(lane), length, kNoValue, first);
  Parts parts(lap_.items / lanes, first);
  for (size_t i = 0; i < parts.size() && !input.is_shared; ++i) {
    const Id steps = lap_.bytes_constant([&](size_t byte) {
      const size_t item = i * lanes + byte / lane;
      return (period != 0 ? item % period : item) >> (byte % lane * 8);
    });
    parts[i] = lap_.apply(kAdd, input.type, length, first, steps);
    if (period != 0)
      parts[i] = lap_.apply(kLesserUnsigned, input.type, length, parts[i],
                            lap_.apply(kSubtract, input.type, length, parts[i], lap_.splat(1, period)));
  }
  return parts;
}

Id Operands::broadcast(Address from, ElementType element, size_t lane, size_t lanes) {
  const size_t width = width_of(element);
  const Id copies = lap_.compute(broadcast_of(width, lap_.has_masks()), std::max<size_t>(16, lanes * width),
                                 kNoValue, lap_.few_bytes(from));
  return width == lane ? copies : lap_.compute(extension_of(element, lane), lane * lanes, kNoValue, copies);
}

void Operands::load_now(size_t node) {
  if (!ports_.of_input.contains(node)) return;
  // What this loads on the way must not serve a later load.
  enter_region();
  const size_t in_vector = lap_.lanes_of(program_.nodes[node].type);
  Parts parts = load(node, in_vector);
  leave_region();
  for (Id& part : parts) part = lap_.emit({.kind = Op::kCopy, .second = part}, lap_.values[part].bytes);
  set(node, in_vector, parts);
}

void Operands::make_invariant(size_t node) {
  const Address address = lap_.reserve(lap_.vector_bytes);
  store(address, as_lanes(node)[0], lap_.vector_bytes);
  invariants_[node] = lap_.add({lap_.vector_bytes, address, true});
}

Id Operands::first_coordinate(size_t node) {
  const Key key{node, 0, 0, 0};
  if (known_.contains(key)) return known_[key][0];
  const Id low = lap_.emit({.kind = Op::kCoordinate, .address = start_of(ports_.of_input.at(node))}, 16);
  if (is_short(program_.nodes[node].type)) return remember(key, {low})[0];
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

// An even step is taken in halves, which the fields of an item share. Registers of 16 bytes need no permute.
Parts Operands::load_field(Address items, size_t element_bytes, size_t step, size_t phase, size_t length) {
  const size_t port = items.port;
  const Key key{program_.nodes.size() + items.offset * ports_.ports.size() + port, length + element_bytes,
                step, phase};
  if (known_.contains(key)) return known_[key];
  if (step == 1)
    return remember(key, in_memory(items, lap_.items * ports_.ports[port].item_bytes / length, length));
  const size_t before = step % 2 == 0 ? step / 2 : 1;
  const Parts vectors = load_field(items, element_bytes, before, phase % before, length);
  if (step != 2 * before || lap_.has_masks())
    return remember(key, every(lap_, vectors, element_bytes, step / before, phase / before));
  const auto sides = unzip(lap_, vectors, element_bytes, length);
  remember({std::get<0>(key), std::get<1>(key), step, (phase + before) % step}, sides[phase < before]);
  return remember(key, sides[phase / before]);
}

// The fields of an item share their shuffles.
Parts Operands::load_short_field(Address items, LaneType type, size_t step, size_t phase) {
  const auto key_of = [&](size_t field) {
    return Key{program_.nodes.size() + items.offset * ports_.ports.size() + items.port, lane_bytes(type),
               step, field};
  };
  if (!known_.contains(key_of(phase))) {
    const std::vector<Parts> fields = load_fields(lap_, items, type, step);
    for (size_t field = 0; field < step; ++field) remember(key_of(field), fields[field]);
  }
  return known_[key_of(phase)];
}

Parts Operands::halves_of(size_t node) const {
  const auto halves = known_.find({node, lap_.half(), 0, 0});
  return halves == known_.end() ? Parts{} : halves->second;
}

Parts Operands::as_lanes(size_t node) {
  const LaneType type = program_.nodes[node].result;
  Parts parts = get(node, lap_.lanes_of(type));
  if (!lap_.has_masks() || !is_among(type, kMasks)) return parts;
  for (Id& part : parts)
    part = lap_.compute(
        is_short(type) ? Encoding{"vpmovm2b", "", 0xf3, 0x3828} : Encoding{"vpmovm2d", "", 0xf3, 0x3838},
        lap_.length_of(type), kNoValue, part);
  return parts;
}

Address Operands::address_of(size_t node) {
  if (program_.nodes[node].is_uniform) return {Address::kFrame, steps_.of(node).result * kUniformBytes};
  // A meaning reads whole vectors.
  const size_t length = lap_.length_of(program_.nodes[node].result);
  if (const auto address = addresses_[node]; address && length == lap_.vector_bytes) return *address;
  const Parts parts = as_lanes(node);
  const Address address = lap_.reserve(parts.size() * lap_.vector_bytes);
  for (size_t i = 0; i < parts.size(); ++i) store(address.plus(i * lap_.vector_bytes), parts[i], length);
  return address;
}

void Operands::store(Address to, Id value, size_t bytes, bool may_stream) {
  const Encoding encoding = lap_.values[value].is_mask() ? move_of_mask(bytes, true)
                            : bytes == 4                 ? to_rm(packed("vmovd", 0x0f7e))
                            : bytes == 8                 ? to_rm(packed("vmovq", 0x0fd6, true))
                                                         : kStoreVector;
  lap_.ops.push_back({.kind = Op::kStore,
                      .encoding = encoding,
                      .length = std::max<size_t>(bytes, 16),
                      .second = value,
                      .may_stream = may_stream,
                      .address = to});
}

}  // namespace lanewise::x86
