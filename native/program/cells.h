// Between items of a few short fields, such as RGB pixels, and a vector for each field. Every step stays
// within cells of 16 bytes, which is the cheapest kind of shuffle, and the only one that WebAssembly has.
//
// A generator supplies the steps, each of which gives a new vector:
//   shuffle(v, byte_of)             Byte i of each cell is that cell's `byte_of(i)`.
//   unpack(is_high, bytes, a, b)    The elements of the low or the high halves of two cells take turns.
//   blend(a, b, takes_b)            Byte i of each cell is from `b` if `takes_b(i)`.
#pragma once

#include <cstddef>
#include <vector>

namespace lanewise::cells {

constexpr size_t kBytes = 16;

// The elements of two or four vectors take turns.
template <class Vector>
std::vector<Vector> zip(auto& steps, const std::vector<Vector>& parts, size_t bytes) {
  if (parts.size() == 2)
    return {steps.unpack(false, bytes, parts[0], parts[1]), steps.unpack(true, bytes, parts[0], parts[1])};
  const auto firsts = zip<Vector>(steps, {parts[0], parts[1]}, bytes);
  const auto lasts = zip<Vector>(steps, {parts[2], parts[3]}, bytes);
  const auto low = zip<Vector>(steps, {firsts[0], lasts[0]}, 2 * bytes);
  const auto high = zip<Vector>(steps, {firsts[1], lasts[1]}, 2 * bytes);
  return {low[0], low[1], high[0], high[1]};
}

// Byte i is from `parts[part_of(i)]`.
template <class Vector>
Vector blend_three(auto& steps, const std::vector<Vector>& parts, auto part_of) {
  const Vector two = steps.blend(parts[0], parts[1], [&](size_t i) { return part_of(i) == 1; });
  return steps.blend(two, parts[2], [&](size_t i) { return part_of(i) == 2; });
}

// Three does not divide a cell. So each place in a cell has a field's element in just one of three cells, and
// blends bring those together.
struct Triples {
  size_t bytes;

  size_t field_at(size_t cell, size_t byte) const { return (cell * kBytes + byte) / bytes % 3; }
  size_t cell_with(size_t field, size_t byte) const {
    return field_at(0, byte) == field ? 0 : field_at(1, byte) == field ? 1 : 2;
  }
  // Where a byte of a field's own vector lies in its cell among the items, and the inverse.
  size_t place_of(size_t field, size_t byte) const {
    return ((byte / bytes * 3 + field) * bytes + byte % bytes) % kBytes;
  }
  size_t byte_at(size_t field, size_t place) const {
    return (cell_with(field, place) * kBytes + place) / (3 * bytes) * bytes + place % bytes;
  }
};

// Cell i of all `items`, one after another, has the items whose fields come to cell i of the results.
template <class Vector>
std::vector<Vector> to_fields(auto& steps, std::vector<Vector> items, size_t bytes) {
  const size_t count = items.size();
  if (count != 3) {
    const size_t run = kBytes / count;
    for (Vector& each : items)
      each = steps.shuffle(each,
                           [=](size_t i) { return (i % run / bytes * count + i / run) * bytes + i % bytes; });
    return zip(steps, items, run);
  }
  const Triples triples{bytes};
  std::vector<Vector> fields;
  for (size_t field = 0; field < count; ++field) {
    const Vector own = blend_three(steps, items, [=](size_t i) { return triples.cell_with(field, i); });
    fields.push_back(steps.shuffle(own, [=](size_t i) { return triples.place_of(field, i); }));
  }
  return fields;
}

// The inverse.
template <class Vector>
std::vector<Vector> to_items(auto& steps, std::vector<Vector> fields, size_t bytes) {
  if (fields.size() != 3) return zip(steps, fields, bytes);
  const Triples triples{bytes};
  for (size_t field = 0; field < 3; ++field)
    fields[field] = steps.shuffle(fields[field], [=](size_t i) { return triples.byte_at(field, i); });
  std::vector<Vector> items;
  for (size_t cell = 0; cell < 3; ++cell)
    items.push_back(blend_three(steps, fields, [=](size_t i) { return triples.field_at(cell, i); }));
  return items;
}

}  // namespace lanewise::cells
