#include "x86/assembler.h"

#include <bit>
#include <cstring>

namespace lanewise::x86 {
namespace {

// Prefixes keep most register bits inverted.
unsigned inverted_bit(unsigned number, unsigned bit) { return ~number >> bit & 1; }

std::string text_of(Place place) {
  const std::string number = std::to_string(place.number);
  if (place.scale != 0)
    return "[r" + number + "+v" + std::to_string(place.index) + "*" + std::to_string(place.scale) + "]";
  if (place.kind == Place::kMemory) return "[r" + number + "+" + std::to_string(place.offset) + "]";
  return (place.kind == Place::kGeneral ? "r" : place.kind == Place::kVector ? "v" : "k") + number;
}

}  // namespace

void Assembler::put(std::initializer_list<unsigned> bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void Assembler::put_word(uint32_t word) { put({word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24}); }

// An offset always has 32 bits, since EVEX would scale a short one by a size that depends on the instruction.
void Assembler::put_operands(unsigned reg, Place rm) {
  const unsigned low = rm.number & 7;
  const unsigned mode = rm.kind != Place::kMemory ? 3 : rm.offset == 0 && low != kRbp ? 0 : 2;
  put({mode << 6 | (reg & 7) << 3 | (rm.scale != 0 ? unsigned{kRsp} : low)});
  if (rm.scale != 0)
    put({unsigned(std::countr_zero(rm.scale)) << 6 | (rm.index & 7) << 3 | low});
  else if (mode != 3 && low == kRsp)
    put({0x24});
  if (mode == 2) put_word(rm.offset);
}

void Assembler::list(const std::string& name, std::initializer_list<Place> operands,
                     std::optional<int32_t> immediate) {
  *listing_ += name;
  for (const Place& operand : operands) {
    if (operand.kind != Place::kNone) *listing_ += " " + text_of(operand);
  }
  if (immediate) *listing_ += " " + std::to_string(*immediate);
  *listing_ += "\t" + std::to_string(here()) + "\n";
}

void Assembler::vector(const Encoding& encoding, size_t length, Place destination, Place first, Place second,
                       Masking masking) {
  const bool is_to_rm = encoding.destination == Destination::kInRm;
  const bool is_to_vvvv = encoding.destination == Destination::kInVvvv;
  const Place rm = is_to_rm ? destination : second;
  const unsigned reg = is_to_vvvv ? encoding.digit : (is_to_rm ? second : destination).number;
  const unsigned vvvv = (is_to_vvvv ? destination : first).number;
  const unsigned map = encoding.opcode >> 8 == 0x0f ? 1 : encoding.opcode >> 8 == 0x38 ? 2 : 3;
  const unsigned prefix = encoding.prefix == 0      ? 0
                          : encoding.prefix == 0x66 ? 1
                          : encoding.prefix == 0xf3 ? 2
                                                    : 3;
  const bool gathers = rm.scale != 0;
  const unsigned extensions = inverted_bit(reg, 3) << 7 |
                              (gathers ? inverted_bit(rm.index, 3) : inverted_bit(rm.number, 4)) << 6 |
                              inverted_bit(rm.number, 3) << 5;
  const unsigned middle = unsigned{encoding.w} << 7 | (~vvvv & 15) << 3 | prefix;
  const unsigned size = length / 32;

  const bool is_evex = uses_evex_ && !encoding.needs_vex;
  if (is_evex) {
    put({0x62, extensions | inverted_bit(reg, 4) << 4 | map, middle | 4,
         unsigned{masking.zeroes} << 7 | size << 5 | inverted_bit(gathers ? rm.index : vvvv, 4) << 3 |
             masking.mask.number});
  } else {
    put({0xc4, extensions | map, middle | size << 2});
  }
  put({encoding.opcode & 255U});
  put_operands(reg, rm);
  const bool has_fourth = masking.mask.kind == Place::kVector;
  if (has_fourth) put({unsigned{masking.mask.number} << 4});
  if (encoding.immediate >= 0) put({static_cast<unsigned>(encoding.immediate)});

  if (!listing_) return;
  if (gathers) std::swap(first, second);
  list(
      std::string(encoding.name) + encoding.suffix + (masking.zeroes ? "{z}/" : "/") + std::to_string(length),
      {destination, has_fourth ? Place{} : masking.mask, first, second, has_fourth ? masking.mask : Place{}},
      encoding.immediate >= 0 ? std::optional<int32_t>(encoding.immediate) : std::nullopt);
}

void Assembler::legacy(const Legacy& instruction, Place operand, Place other,
                       std::optional<int32_t> immediate) {
  const Place rm = instruction.loads ? other : operand;
  const unsigned reg =
      instruction.digit >= 0 ? instruction.digit : (instruction.loads ? operand : other).number;
  const unsigned rex = unsigned{instruction.w} << 3 | (reg >> 3) << 2 | rm.number >> 3;
  if (instruction.has_16_bits) put({0x66});
  if (rex != 0) put({0x40 | rex});
  if (instruction.opcode > 255) put({0x0f});
  put({instruction.opcode & 255U});
  put_operands(reg, rm);
  if (immediate) put_word(*immediate);
  if (listing_) list(instruction.name, {operand, other}, immediate);
}

void Assembler::plain(const char* name, std::initializer_list<uint8_t> bytes) {
  bytes_.insert(bytes_.end(), bytes);
  if (listing_) list(name, {});
}

void Assembler::push(Gpr gpr) {
  if (gpr >= kR8) put({0x41});
  put({0x50U | (gpr & 7)});
  if (listing_) list("push", {general(gpr)});
}

void Assembler::pop(Gpr gpr) {
  if (gpr >= kR8) put({0x41});
  put({0x58U | (gpr & 7)});
  if (listing_) list("pop", {general(gpr)});
}

size_t Assembler::jump(Condition condition, size_t target) {
  put({0x0f, 0x80U | static_cast<unsigned>(condition)});
  put_word(target - (here() + 4));
  constexpr const char* kNames[] = {"je", "jne", "jbe", "ja", "js"};
  if (listing_) list(kNames[static_cast<size_t>(condition) - static_cast<size_t>(Condition::kIfZero)], {});
  return here();
}

size_t Assembler::call() {
  plain("call", {0xe8, 0, 0, 0, 0});
  return here();
}

void Assembler::land(size_t jump) {
  const uint32_t distance = here() - jump;
  std::memcpy(&bytes_[jump - 4], &distance, 4);
}

}  // namespace lanewise::x86
