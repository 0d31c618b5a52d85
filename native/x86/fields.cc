#include "x86/fields.h"

#include <bit>

#include "program/cells.h"
#include "x86/shuffles.h"

namespace lanewise::x86 {
namespace {

// As program/cells.h takes them.
struct CellSteps {
  Lap& lap;
  size_t length;

  Id shuffle(Id value, auto byte_of) {
    return lap.compute(kShuffleBytes, length, value, lap.cells_constant(byte_of));
  }

  Id unpack(bool is_high, size_t bytes, Id a, Id b) {
    constexpr const char* kSuffixes[] = {"bw", "wd", "dq", "qdq"};
    const int size = std::countr_zero(bytes);
    const auto opcode = uint16_t(bytes == 8 ? 0x0f6c + is_high : 0x0f60 + 8 * is_high + size);
    return lap.compute({is_high ? "vpunpckh" : "vpunpckl", kSuffixes[size], 0x66, opcode, bytes == 8}, length,
                       a, b);
  }

  Id blend(Id a, Id b, auto takes_b) {
    const Id mask = lap.cells_constant([&](size_t i) { return takes_b(i) ? 0xff : 0; });
    constexpr int kSecondWhereThird = 0xd8;
    return lap.has_masks()
               ? lap.compute_onto(kTernaryLogic.with_immediate(kSecondWhereThird), length, a, b, mask)
               : lap.choose(1, length, mask, b, a);
  }
};

// A register whose byte i is byte `place_of(i)` of all `sources`. Each permute takes in one more of them.
Id permute_bytes(Lap& lap, size_t length, const Parts& sources, auto place_of) {
  Id merged = sources[0];
  for (size_t next = 1; next < sources.size(); ++next) {
    const Id indices = lap.bytes_constant([&](size_t i) {
      const size_t place = place_of(i % length), source = place / length;
      return source == next ? length + place % length : next == 1 ? place % length : i % length;
    });
    merged = lap.compute_onto(packed("vpermi2b", 0x3875), length, indices, merged, sources[next]);
  }
  return merged;
}

// Cells that lie `stride` bytes apart.
Id load_cells(Lap& lap, Address first, size_t stride, size_t length) {
  Id all = lap.emit({.kind = Op::kCopy, .second = lap.add({cells::kBytes, first})}, length);
  const Encoding insert = packed(lap.has_masks() ? "vinsertf32x4" : "vinsertf128", 0x3a18);
  for (size_t cell = 1; cell < length / cells::kBytes; ++cell)
    all =
        lap.compute(insert.with_immediate(int(cell)), length, all, lap.few_bytes(first.plus(cell * stride)));
  return all;
}

// The first cell of each of `sources`, then the second of each, and so on. This gives register `number` of
// that.
Id deal_cells(Lap& lap, const Parts& sources, size_t length, size_t number) {
  const size_t count = sources.size(), first = number * length / cells::kBytes;
  if (length == cells::kBytes) return sources[number];
  if (lap.has_masks()) {
    std::vector<Pick> picks(length / 4);
    for (size_t i = 0; i < picks.size(); ++i)
      picks[i] = {sources[(first + i / 4) % count], (first + i / 4) / count * 4 + i % 4};
    return route(lap, picks);
  }
  const auto control = int(first / count + 16 * (2 + (first + 1) / count));
  return lap.compute(kPermuteCells.with_immediate(control), length, sources[first % count],
                     sources[(first + 1) % count]);
}

}  // namespace

std::vector<Parts> load_fields(Lap& lap, Address items, LaneType type, size_t count) {
  const size_t length = lap.length_of(type), bytes = lane_bytes(type);
  CellSteps steps{lap, length};
  std::vector<Parts> fields(count);
  for (size_t at = 0; at < lap.items * bytes * count; at += length * count) {
    Parts sources;
    for (size_t i = 0; i < count; ++i)
      sources.push_back(lap.has_byte_extensions ? lap.add({length, items.plus(at + i * length)})
                                                : load_cells(lap, items.plus(at + i * cells::kBytes),
                                                             count * cells::kBytes, length));
    const Parts own = lap.has_byte_extensions ? Parts{} : cells::to_fields(steps, sources, bytes);
    for (size_t field = 0; field < count; ++field) {
      const auto place_of = [=](size_t i) { return (i / bytes * count + field) * bytes + i % bytes; };
      fields[field].push_back(own.empty() ? permute_bytes(lap, length, sources, place_of) : own[field]);
    }
  }
  return fields;
}

Parts store_fields(Lap& lap, const std::vector<Parts>& fields, LaneType type) {
  const size_t count = fields.size(), length = lap.length_of(type), bytes = lane_bytes(type);
  if (count == 1) return fields[0];
  CellSteps steps{lap, length};
  Parts items;
  for (size_t part = 0; part < fields[0].size(); ++part) {
    Parts sources;
    for (const Parts& field : fields) sources.push_back(field[part]);
    const Parts in_cells = lap.has_byte_extensions ? Parts{} : cells::to_items(steps, sources, bytes);
    for (size_t i = 0; i < count; ++i) {
      const auto place_of = [=](size_t byte) {
        const size_t element = (i * length + byte) / bytes;
        return element % count * length + element / count * bytes + byte % bytes;
      };
      items.push_back(in_cells.empty() ? permute_bytes(lap, length, sources, place_of)
                                       : deal_cells(lap, in_cells, length, i));
    }
  }
  return items;
}

}  // namespace lanewise::x86
