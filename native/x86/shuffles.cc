#include "x86/shuffles.h"

#include <algorithm>

#include "contract/elements.h"

namespace lanewise::x86 {
namespace {

constexpr Encoding kPermuteTwo = packed("vpermi2d", 0x3876);

std::vector<Id> sources_of(const std::vector<Pick>& picks) {
  std::vector<Id> sources;
  for (const Pick& pick : picks) {
    if (pick.source != kNoValue && std::ranges::find(sources, pick.source) == sources.end())
      sources.push_back(pick.source);
  }
  return sources;
}

// Brings the picks of `source` to their own lanes, in a register that they then name.
void move_home(Lap& lap, std::vector<Pick>& picks, Id source) {
  bool is_home = true;
  for (size_t i = 0; i < picks.size(); ++i) is_home &= picks[i].source != source || picks[i].lane == i;
  if (is_home) return;
  const Id indices = lap.constant([&](size_t i) { return picks[i].source == source ? picks[i].lane : 0; });
  const Id moved = lap.compute(kPermuteLanes, lap.vector_bytes, indices, source);
  for (size_t i = 0; i < picks.size(); ++i) {
    if (picks[i].source == source) picks[i] = {moved, i};
  }
}

// Each step takes the picks of one more source into the register of those before.
void merge_by_permutes(Lap& lap, std::vector<Pick>& picks) {
  const std::vector<Id> sources = sources_of(picks);
  Id merged = sources[0];
  for (const Id next : std::span(sources).subspan(1)) {
    const Id indices =
        lap.constant([&](size_t i) { return picks[i].lane + (picks[i].source == next ? lap.full() : 0); });
    const Id both = lap.compute_onto(kPermuteTwo, lap.vector_bytes, indices, merged, next);
    for (size_t i = 0; i < picks.size(); ++i) {
      if (picks[i].source == merged || picks[i].source == next) picks[i] = {both, i};
    }
    merged = both;
  }
}

// Two sources that are wanted for different lanes become one by a blend, which costs far less than a permute.
void merge_by_blends(Lap& lap, std::vector<Pick>& picks) {
  const auto lanes_of = [&](Id source) {
    int lanes = 0;
    for (const Pick& pick : picks) lanes |= int{pick.source == source} << pick.lane;
    return lanes;
  };
  std::vector<Id> groups;
  for (const Id source : sources_of(picks)) {
    const auto group =
        std::ranges::find_if(groups, [&](Id other) { return (lanes_of(other) & lanes_of(source)) == 0; });
    if (group == groups.end()) {
      groups.push_back(source);
      continue;
    }
    const Id both =
        lap.compute(kBlendLanes.with_immediate(lanes_of(source)), lap.vector_bytes, *group, source);
    for (Pick& pick : picks) {
      if (pick.source == *group || pick.source == source) pick.source = both;
    }
    *group = both;
  }
}

// `vectors` registers, in which 32-bit lane i, counted through all of them, is `pick_of(i)`.
Parts route_all(Lap& lap, size_t vectors, auto pick_of) {
  Parts routed;
  for (size_t vector = 0; vector < vectors; ++vector) {
    std::vector<Pick> picks(lap.full());
    for (size_t i = 0; i < picks.size(); ++i) picks[i] = pick_of(vector * lap.full() + i);
    routed.push_back(route(lap, picks));
  }
  return routed;
}

Pick lane_among(const Lap& lap, const Parts& vectors, size_t lane) {
  return {vectors[lane / lap.full()], lane % lap.full()};
}

// The low cells of two AVX2 vectors, and their high ones. A vpermd would cost twice as much on Zen.
std::array<Id, 2> swap_cells(Lap& lap, Id a, Id b) {
  return {lap.compute(kPermuteCells.with_immediate(0x20), 32, a, b),
          lap.compute(kPermuteCells.with_immediate(0x31), 32, a, b)};
}

// Within each cell, the elements of the low or high halves of `a` and `b` take turns.
Id unpack(Lap& lap, bool is_high, size_t element_bytes, Id a, Id b) {
  const Encodings both = floats(is_high ? "vunpckh" : "vunpckl", 0x0f14 + is_high);
  return lap.compute(both[element_bytes == 8 ? LaneType::kF64 : LaneType::kF32], 32, a, b);
}

Parts zip(Lap& lap, const Parts& evens, const Parts& odds, size_t element_bytes) {
  Parts vectors;
  for (size_t i = 0; i < evens.size(); ++i) {
    const Id low = unpack(lap, false, element_bytes, evens[i], odds[i]);
    for (const Id vector : swap_cells(lap, low, unpack(lap, true, element_bytes, evens[i], odds[i])))
      vectors.push_back(vector);
  }
  return vectors;
}

// `cells_of(part)` has that part's elements of `bytes` in each of its cells. The parts take turns at the
// places within a cell.
std::vector<Pick> narrow_picks(const Lap& lap, size_t parts, size_t bytes, auto cells_of) {
  std::vector<Pick> picks;
  for (size_t part = 0; part < parts; ++part) {
    const Id cells = cells_of(part);
    for (size_t cell = 0; cell < lap.full(); cell += 4) {
      for (size_t lane = 0; lane < bytes; ++lane)
        picks.push_back({cells, cell + part % (4 / bytes) * bytes + lane});
    }
  }
  return picks;
}

}  // namespace

Id route(Lap& lap, std::vector<Pick> picks) {
  picks.resize(lap.full());
  lap.has_masks() ? merge_by_permutes(lap, picks) : merge_by_blends(lap, picks);
  for (const Id source : sources_of(picks)) move_home(lap, picks, source);
  if (!lap.has_masks()) merge_by_blends(lap, picks);
  return sources_of(picks)[0];
}

Id permute_two(Lap& lap, Id indices, Address from) {
  const size_t bytes = lap.vector_bytes;
  const Id low = lap.add({bytes, from}), high = lap.add({bytes, from.plus(bytes)});
  if (lap.has_masks()) return lap.compute_onto(kPermuteTwo, bytes, indices, low, high);
  const Id is_high = lap.shift(Opcode::kShiftLeft, 4, bytes, indices, 28);
  const Id of_low = lap.compute(kPermuteLanes, bytes, indices, low);
  return lap.choose(4, bytes, is_high, lap.compute(kPermuteLanes, bytes, indices, high), of_low);
}

Id upper_half(Lap& lap, Id value, size_t length) {
  const Encoding extract = length == 64 ? packed("vextractf64x4", 0x3a1b, true)
                                        : packed(lap.has_masks() ? "vextractf32x4" : "vextractf128", 0x3a19);
  return lap.compute(to_rm(extract).with_immediate(1), length, kNoValue, value, length / 2);
}

Id join_halves(Lap& lap, Id low, Id high, size_t length) {
  const Encoding insert = length == 64 ? packed("vinsertf64x4", 0x3a1a, true)
                                       : packed(lap.has_masks() ? "vinsertf32x4" : "vinsertf128", 0x3a18);
  return lap.compute(insert.with_immediate(1), length, low, high);
}

Parts split_masks(Lap& lap, const Parts& parts, size_t lanes) {
  const Encoding shift = on_masks(lanes == 16 ? "kshiftrw" : "kshiftrq", lanes == 16 ? 0x3a30 : 0x3a31, 0x66)
                             .with(&Encoding::w, true)
                             .with_immediate(int(lanes / 2));
  Parts halves;
  for (const Id part : parts)
    halves.insert(halves.end(), {part, lap.compute(shift, 16, kNoValue, part, lanes == 16 ? 2 : 8)});
  return halves;
}

Parts join_masks(Lap& lap, const Parts& halves, size_t lanes) {
  const Encoding unpack = lanes == 16   ? on_masks("kunpckbw", 0x0f4b, 0x66)
                          : lanes == 32 ? on_masks("kunpckwd", 0x0f4b)
                                        : on_masks("kunpckdq", 0x0f4b).with(&Encoding::w, true);
  Parts parts;
  for (size_t i = 0; i < halves.size(); i += 2)
    parts.push_back(lap.compute(unpack, 32, halves[i + 1], halves[i], lanes == 16 ? 2 : 8));
  return parts;
}

Parts split(Lap& lap, const Parts& parts) {
  if (lap.values[parts[0]].is_mask()) return split_masks(lap, parts, lap.full());
  Parts halves;
  for (const Id part : parts) halves.insert(halves.end(), {part, upper_half(lap, part, lap.vector_bytes)});
  return halves;
}

Parts join(Lap& lap, const Parts& halves) {
  if (lap.values[halves[0]].is_mask()) return join_masks(lap, halves, lap.full());
  Parts parts;
  for (size_t i = 0; i < halves.size(); i += 2)
    parts.push_back(join_halves(lap, halves[i], halves[i + 1], lap.vector_bytes));
  return parts;
}

Parts every(Lap& lap, const Parts& vectors, size_t element_bytes, size_t step, size_t phase) {
  const size_t lanes = element_bytes / 4;
  return route_all(lap, vectors.size() / step, [&](size_t i) {
    return lane_among(lap, vectors, (i / lanes * step + phase) * lanes + i % lanes);
  });
}

std::array<Parts, 2> unzip(Lap& lap, const Parts& vectors, size_t element_bytes, size_t length) {
  constexpr Encoding kPick = floats("vshuf", 0x0fc6)[LaneType::kF32];
  std::array<Parts, 2> sides;
  for (size_t i = 0; i < vectors.size(); i += 2) {
    const auto [low, high] =
        length == 16 ? std::array{vectors[i], vectors[i + 1]} : swap_cells(lap, vectors[i], vectors[i + 1]);
    for (const bool is_odd : {false, true})
      sides[is_odd].push_back(
          element_bytes == 8 ? unpack(lap, is_odd, 8, low, high)
                             : lap.compute(kPick.with_immediate(is_odd ? 0xdd : 0x88), length, low, high));
  }
  return sides;
}

Parts interleave(Lap& lap, std::vector<Parts> fields, size_t element_bytes) {
  // Four fields are the first and third, interleaved with the second and fourth. That takes the fewest
  // permutes.
  if (fields.size() > 2 && fields.size() % 2 == 0) {
    std::vector<Parts> sides[2];
    for (size_t i = 0; i < fields.size(); ++i) sides[i % 2].push_back(fields[i]);
    fields = {interleave(lap, sides[0], element_bytes), interleave(lap, sides[1], element_bytes)};
  }
  if (fields.size() == 2 && !lap.has_masks()) return zip(lap, fields[0], fields[1], element_bytes);
  const size_t lanes = element_bytes / 4;
  const size_t count = fields.size();
  // The lanes of an odd number of fields all end in different places of their vectors. So one permute for
  // each register brings them there, and blends do the rest.
  const bool is_blended = !lap.has_masks() && count % 2 == 1;
  const auto place_of = [&](size_t field, size_t lane) {
    return ((lane / lanes * count + field) * lanes + lane % lanes) % lap.full();
  };
  for (size_t field = 0; field < count && is_blended; ++field) {
    for (Id& part : fields[field]) {
      std::vector<Pick> picks(lap.full());
      for (size_t lane = 0; lane < picks.size(); ++lane) picks[place_of(field, lane)] = {part, lane};
      part = route(lap, picks);
    }
  }
  return route_all(lap, count * fields[0].size(), [&](size_t i) {
    const size_t element = i / lanes;
    const Pick pick = lane_among(lap, fields[element % count], element / count * lanes + i % lanes);
    return is_blended ? Pick{pick.source, i % lap.full()} : pick;
  });
}

std::vector<Pick> compress(Lap& lap, const Parts& parts, size_t bytes) {
  // Each cell repeats its own bytes as often as they fit. Neighbouring registers use different copies, and
  // can so be blended.
  const Id controls = lap.cells_constant([=](size_t i) { return i / bytes % 4 * 4 + i % bytes; });
  return narrow_picks(lap, parts.size(), bytes, [&](size_t part) {
    return lap.compute(kShuffleBytes, lap.vector_bytes, parts[part], controls);
  });
}

std::vector<Pick> saturate(Lap& lap, const Parts& parts, ElementType element) {
  const auto in_pairs = [&](const Encoding& pack, const Parts& wide) {
    Parts narrow;
    for (size_t i = 0; i < wide.size(); i += 2)
      narrow.push_back(lap.compute(pack, lap.vector_bytes, wide[i], wide[std::min(i + 1, wide.size() - 1)]));
    return narrow;
  };
  using enum ElementType;
  Parts packs =
      in_pairs(element == kUint16 ? packed("vpackusdw", 0x382b) : packed("vpackssdw", 0x0f6b), parts);
  const size_t bytes = width_of(element);
  if (bytes == 1)
    packs = in_pairs(element == kUint8 ? packed("vpackuswb", 0x0f67) : packed("vpacksswb", 0x0f63), packs);
  return narrow_picks(lap, parts.size(), bytes, [&](size_t part) { return packs[part * bytes / 4]; });
}

Parts load_triples(Lap& lap, Address from) {
  const size_t half_bytes = lap.vector_bytes / 2;
  const size_t span = 3 * lap.full();
  const Id controls = lap.cells_constant([](size_t i) { return i % 4 == 3 ? 0x80 : i / 4 * 3 + i % 4; });
  Parts parts;
  for (size_t first = 0; first < 3 * lap.items; first += span) {
    // The two halves overlap, so that neither reads beyond the items.
    const Id both = join(lap, {lap.add({half_bytes, from.plus(first)}),
                               lap.add({half_bytes, from.plus(first + span - half_bytes)})})[0];
    std::vector<Pick> picks(lap.full());
    for (size_t i = 0; i < span / 4; ++i)
      picks[i / 3 * 4 + i % 3] = {both, i < lap.half() ? i : i + lap.full() - span / 4};
    parts.push_back(lap.compute(kShuffleBytes, lap.vector_bytes, route(lap, picks), controls));
  }
  return parts;
}

}  // namespace lanewise::x86
