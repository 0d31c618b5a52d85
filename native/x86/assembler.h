// From instructions to bytes. test/encoder.test.mjs holds its listing against objdump's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "x86/encoding.h"

namespace lanewise::x86 {

enum Gpr : uint8_t {
  kRax,
  kRcx,
  kRdx,
  kRbx,
  kRsp,
  kRbp,
  kRsi,
  kRdi,
  kR8,
  kR9,
  kR10,
  kR11,
  kR12,
  kR13,
  kR14,
  kR15
};

// A register, or the memory at a general register plus an offset, and for a gather plus each lane of a vector
// times `scale`.
struct Place {
  enum Kind : uint8_t { kNone, kGeneral, kVector, kMask, kMemory };

  Kind kind = kNone;
  uint8_t number = 0;
  int32_t offset = 0;
  uint8_t index = 0;
  uint8_t scale = 0;
};

constexpr Place general(Gpr gpr) { return {Place::kGeneral, gpr}; }
constexpr Place memory(Gpr base, size_t offset) {
  return {Place::kMemory, base, static_cast<int32_t>(offset)};
}

// The lanes that an instruction works on: by a mask register under EVEX, and by a fourth vector under VEX.
struct Masking {
  Place mask;
  bool zeroes = false;
};

// An instruction on general registers. With a digit, it has no register beside its ModRM operand.
struct Legacy {
  const char* name;
  uint16_t opcode;
  bool w = true;
  int8_t digit = -1;
  bool loads = false;  // The register is the destination.
  bool has_16_bits = false;
};

enum class Condition : uint8_t { kIfZero = 4, kIfNotZero = 5, kIfNotAbove = 6, kIfNegative = 8 };

class Assembler {
 public:
  // With a `listing`, each instruction adds a line to it, which ends in a tab and the offset of the next.
  Assembler(bool uses_evex, std::string* listing) : uses_evex_(uses_evex), listing_(listing) {}

  const std::vector<uint8_t>& bytes() const { return bytes_; }
  size_t here() const { return bytes_.size(); }

  // Adds what `text()` gives to the listing, if there is one.
  void note(auto text) {
    if (listing_) *listing_ += text() + "\n";
  }

  // The operands are in Intel's order, and only the first or the last may be in memory.
  void vector(const Encoding& encoding, size_t length, Place destination, Place first, Place second,
              Masking masking = {});
  void legacy(const Legacy& instruction, Place operand, Place other = {},
              std::optional<int32_t> immediate = {});
  void plain(const char* name, std::initializer_list<uint8_t> bytes);
  void push(Gpr gpr);
  void pop(Gpr gpr);

  // A jump forwards has no target yet. `land` gives it one, by what `jump` returned.
  size_t jump(Condition condition, size_t target = 0);
  void land(size_t jump);
  // Of code further on, which `land` marks in the same way.
  size_t call();

 private:
  void put(std::initializer_list<unsigned> bytes);
  void put_word(uint32_t word);
  void put_operands(unsigned reg, Place rm);
  void list(const std::string& name, std::initializer_list<Place> operands,
            std::optional<int32_t> immediate = {});

  bool uses_evex_;
  std::string* listing_;
  std::vector<uint8_t> bytes_;
};

}  // namespace lanewise::x86
