// How a vector instruction is spelled. VEX and EVEX share these fields.
#pragma once

#include <array>
#include <cstdint>

#include "program/program.h"

namespace lanewise::x86 {

// Which field holds the destination. With kInVvvv, the reg field has a digit that belongs to the opcode.
enum class Destination : uint8_t { kInReg, kInRm, kInVvvv };

struct Encoding {
  const char* name = nullptr;
  const char* suffix = "";
  uint8_t prefix = 0;   // 0, 0x66, 0xf3 or 0xf2.
  uint16_t opcode = 0;  // After its map, which is 0x0f, 0x38 or 0x3a.
  bool w = false;
  int16_t immediate = -1;
  Destination destination = Destination::kInReg;
  uint8_t digit = 0;
  bool commutes = false;
  bool needs_evex = false;
  bool needs_vex = false;
  bool overwrites = false;  // Its destination is an operand too.

  template <class Field>
  constexpr Encoding with(Field Encoding::*field, std::type_identity_t<Field> value) const {
    Encoding changed = *this;
    changed.*field = value;
    return changed;
  }
  constexpr Encoding with_immediate(int value) const { return with(&Encoding::immediate, value); }
};

constexpr Encoding packed(const char* name, uint16_t opcode, bool w = false) {
  return {name, "", 0x66, opcode, w};
}
constexpr Encoding to_rm(Encoding encoding) {
  return encoding.with(&Encoding::destination, Destination::kInRm);
}
constexpr Encoding on_masks(const char* name, uint16_t opcode, uint8_t prefix = 0) {
  return Encoding{name, "", prefix, opcode}.with(&Encoding::needs_vex, true);
}

// Most instructions on masks have a form for 8, 16, 32 and 64 lanes.
constexpr Encoding on_lanes_of_mask(const char* name, uint16_t opcode, size_t lanes) {
  const char* suffix = lanes == 8 ? "b" : lanes == 16 ? "w" : lanes == 32 ? "d" : "q";
  return on_masks(name, opcode, lanes == 8 || lanes == 32 ? 0x66 : 0)
      .with(&Encoding::suffix, suffix)
      .with(&Encoding::w, lanes >= 32);
}

// An operation's encoding for each type of lanes. These functions are the words of operations.def's
// column for x86.
struct Encodings {
  std::array<Encoding, kLaneTypes> by_type;

  constexpr const Encoding& operator[](LaneType type) const { return by_type[static_cast<size_t>(type)]; }

  constexpr Encodings operator+(const Encodings& others) const {
    Encodings both = *this;
    for (size_t i = 0; i < by_type.size(); ++i) {
      if (others.by_type[i].name) both.by_type[i] = others.by_type[i];
    }
    return both;
  }

  template <class Field>
  constexpr Encodings with(Field Encoding::*field, std::type_identity_t<Field> value) const {
    Encodings changed = *this;
    for (Encoding& encoding : changed.by_type) encoding.*field = value;
    return changed;
  }
};

constexpr Encodings none() { return {}; }

constexpr Encodings only(unsigned types, Encoding encoding) {
  Encodings some;
  for (size_t i = 0; i < some.by_type.size(); ++i) {
    if (types >> i & 1) some.by_type[i] = encoding;
  }
  return some;
}

constexpr Encodings from(unsigned type, const char* name, uint8_t prefix, uint16_t opcode, bool w = false) {
  return only(type, {name, "", prefix, opcode, w || (type & (kI64 | kF64)) != 0});
}

constexpr Encodings floats(const char* name, uint16_t opcode) {
  return only(kF32, {name, "ps", 0, opcode}) + only(kF64, {name, "pd", 0x66, opcode, true});
}

constexpr Encodings integers(const char* name, uint16_t narrow, uint16_t wide = 0) {
  return only(kI32, {name, "d", 0x66, narrow}) + only(wide ? kI64 : 0, {name, "q", 0x66, wide, true});
}

constexpr Encodings shorts(const char* name, uint16_t of_bytes, uint16_t of_words,
                           const char* byte_suffix = "b", const char* word_suffix = "w") {
  return only(of_bytes ? kI8 : 0, {name, byte_suffix, 0x66, of_bytes}) +
         only(kI16, {name, word_suffix, 0x66, of_words});
}

constexpr Encodings commuting(const Encodings& encodings) {
  return encodings.with(&Encoding::commutes, true);
}
constexpr Encodings evex_only(const Encodings& encodings) {
  return encodings.with(&Encoding::needs_evex, true);
}

constexpr Encodings rounding(int mode) {
  return (from(kF32, "vroundps", 0x66, 0x3a08) + from(kF64, "vroundpd", 0x66, 0x3a09))
      .with(&Encoding::immediate, mode);
}

// 0 is `==`, 1 is `<` and 2 is `<=`. Integers have `>` instead, for which the generator swaps the operands.
constexpr Encodings comparing(int relation) {
  return floats("vcmp", 0x0fc2).with(&Encoding::immediate, relation) +
         (relation == 0 ? shorts("vpcmpeq", 0x0f74, 0x0f75) + integers("vpcmpeq", 0x0f76, 0x3829)
                        : shorts("vpcmpgt", 0x0f64, 0x0f65) + integers("vpcmpgt", 0x0f66, 0x3837));
}

constexpr Encodings logic(const char* on_integers, uint16_t integer_opcode, const char* on_floats,
                          uint16_t float_opcode, const char* mask_name, uint16_t mask_opcode) {
  return shorts(on_integers, integer_opcode, integer_opcode, "d", "d") +
         integers(on_integers, integer_opcode, integer_opcode) + floats(on_floats, float_opcode) +
         only(kM32 | kM64, on_lanes_of_mask(mask_name, mask_opcode, 16)) +
         only(kShortMasks, on_lanes_of_mask(mask_name, mask_opcode, 64));
}

constexpr Encodings kEncodingsOfOperations[] = {
#define OPERATION(name, signature, types, role, weight, encodings, ...) encodings,
#include "contract/operations.def"
#undef OPERATION
};

constexpr const Encoding& encoding_of(Opcode opcode, LaneType type) {
  return kEncodingsOfOperations[static_cast<size_t>(opcode)][type];
}

}  // namespace lanewise::x86
