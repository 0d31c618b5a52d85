#include "x86/lookups.h"

#include <bit>

namespace lanewise::x86 {
namespace {

// Each leaf of a tree permutes a part of the entries, and each bit of the index above those chooses between
// two branches.
class Lookup {
 public:
  Lookup(Lap& lap, Address entries, size_t count, LaneType type)
      : lap_(lap),
        entries_(entries),
        count_(count),
        lane_(lane_bytes(type)),
        length_(lap.length_of(type)),
        is_by_cells_(lane_ == 1 ? !lap.has_byte_extensions || count == 16 : lane_ == 2 && !lap.has_masks()),
        leaf_bytes_(is_by_cells_ ? 16 : std::min(count * lane_, lap.has_masks() ? 2 * length_ : length_)) {}

  // Past so many leaves, loading each lane is faster.
  bool fits_registers() const {
    const size_t most = lane_ == 1 ? 16 : lap_.has_masks() || lane_ == 2 ? 8 : 4;
    return count_ * lane_ <= most * leaf_bytes_;
  }

  Id permute(Id indices) {
    controls_ = controls_for(indices);
    for (size_t bit = std::countr_zero(leaf_bytes_ / lane_); size_t{1} << bit < count_; ++bit)
      masks_[bit] = mask_of_bit(indices, bit);
    return branch(0, count_);
  }

  // The mask keeps every index within the entries.
  Id gather(Id indices) {
    using enum Opcode;
    const LaneType type = type_among(kIntegers, lane_);
    const Id within = lap_.apply(kAnd, type, length_, indices, lap_.splat(lane_, count_ - 1));
    const Id all =
        lap_.compute(encoding_of(kEqual, type), length_, within, within, lap_.has_masks() ? 2 : length_);
    return lap_.emit(
        {.kind = Op::kGather,
         .encoding = lane_ == 8 ? packed("vpgatherqq", 0x3891, true) : packed("vpgatherdd", 0x3890),
         .length = length_,
         .first = within,
         .third = lap_.splat(0),
         .mask = all,
         .is_in_frame = true,
         .address = entries_,
         .number = lane_},
        length_);
  }

 private:
  // Under AVX2, a lane that is wider than its permute's needs an index for each of its halves.
  Id controls_for(Id indices) {
    using enum Opcode;
    if (lane_ == 1 && is_by_cells_ && count_ == 256)
      return lap_.apply(kAnd, LaneType::kI8, length_, indices, lap_.splat(1, 15));
    if (lap_.has_masks() || lane_ == 1 || lane_ == 4) return indices;
    const size_t half = lane_ / 2;
    const LaneType halves = type_among(kIntegers, half);
    const Id twice = lap_.compute(kShuffleBytes, length_, indices,
                                  lap_.cells_constant([&](size_t i) { return i - i % lane_ + i % half; }));
    const Id doubled = lap_.apply(kAdd, halves, length_, twice, twice);
    return lap_.apply(kAdd, halves, length_, doubled, lap_.splat(lane_, uint64_t{1} << 8 * half));
  }

  Id mask_of_bit(Id indices, size_t bit) {
    if (lap_.has_masks()) {
      const Encodings tests = shorts("vptestm", 0x3826, 0x3826) + integers("vptestm", 0x3827, 0x3827);
      const LaneType type = type_among(kIntegers, lane_);
      return lap_.compute(tests[type].with(&Encoding::w, lane_ == 2 || lane_ == 8), length_, indices,
                          lap_.splat(lane_, 1 << bit), is_short(type) ? 8 : 2);
    }
    if (8 * lane_ == bit + 1) return indices;
    const Id on_top =
        lap_.shift(Opcode::kShiftLeft, std::max<size_t>(lane_, 2), length_, indices, 8 * lane_ - 1 - bit);
    return lane_ == 2 ? lap_.shift(Opcode::kShiftRightSigned, 2, length_, on_top, 15) : on_top;
  }

  // A few cells serve all of a lap's registers. More would be spilled, and so are loaded for each.
  Id table_at(size_t offset) {
    const Address from = entries_.plus(offset);
    if (!is_by_cells_ || length_ == 16) return lap_.invariant_at(from);
    const auto known = cells_.find(offset);
    if (known != cells_.end() && count_ * lane_ <= kKeptCells * 16) return known->second;
    const Encoding repeat = packed(lap_.has_masks() ? "vbroadcasti32x4" : "vbroadcasti128", 0x385a);
    return cells_[offset] = lap_.compute(repeat, length_, kNoValue, lap_.few_bytes(from));
  }

  Id leaf(size_t offset) {
    if (is_by_cells_) return lap_.compute(kShuffleBytes, length_, table_at(offset), controls_);
    const LaneType type = lap_.has_masks() ? type_among(kIntegers, lane_) : LaneType::kI32;
    const bool is_of_two = leaf_bytes_ > length_;
    const Encodings permutes = is_of_two
                                   ? shorts("vpermi2", 0x3875, 0x3875) + integers("vpermi2", 0x3876, 0x3876)
                                   : shorts("vperm", 0x388d, 0x388d) + integers("vperm", 0x3836, 0x3836);
    const Encoding encoding = permutes[type].with(&Encoding::w, is_among(type, kI16 | kI64));
    return is_of_two
               ? lap_.compute_onto(encoding, length_, controls_, table_at(offset), table_at(offset + length_))
               : lap_.compute(encoding, length_, controls_, table_at(offset));
  }

  Id branch(size_t first, size_t count) {
    if (count * lane_ == leaf_bytes_) return leaf(first * lane_);
    const Id lower = branch(first, count / 2), upper = branch(first + count / 2, count / 2);
    return lap_.choose(lane_, length_, masks_[std::countr_zero(count / 2)], upper, lower);
  }

  static constexpr size_t kKeptCells = 4;

  Lap& lap_;
  Address entries_;
  size_t count_;
  size_t lane_;
  size_t length_;
  bool is_by_cells_;  // The only permute for these lanes stays within cells.
  size_t leaf_bytes_;
  std::map<size_t, Id> cells_;  // By offset.
  Id controls_ = kNoValue;
  std::map<size_t, Id> masks_;  // By bit of the index.
};

}  // namespace

Parts look_up(Lap& lap, const Program& program, Operands& operands, const Node& node) {
  Lookup lookup(lap, operands.address_of(node.arguments[0]), program.entries_of(node), node.type);
  if (!lookup.fits_registers() && is_short(node.type)) return {};
  Parts parts = operands.get(node.arguments[1], lap.lanes_of(node.type));
  for (Id& part : parts) part = lookup.fits_registers() ? lookup.permute(part) : lookup.gather(part);
  return parts;
}

}  // namespace lanewise::x86
