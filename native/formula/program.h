// A program as TypeScript hands it over, in words of 32 bits:
//
//   the header of six, then the constants with two words each, then the tables, then the instructions
//
// The constants fill the first slots. The prologue is the instructions that depend on them alone, and runs
// once.
#pragma once

#include "contract/operands.h"

namespace lanewise {
namespace {

struct Instruction {
  uint32_t operation;
  uint32_t type;
  uint32_t operands[3];  // Output columns count first, then input columns, then slots. Or kHeld.
  uint32_t keep;         // The slot that gets the result too, or else 0.

  bool gives_value() const {
    return operation >= static_cast<uint32_t>(Operation::kAdd) ||
           (operation < static_cast<uint32_t>(Operation::kStore) &&
            operation != static_cast<uint32_t>(Operation::kSpread));
  }
};

constexpr uint32_t kHeld = 0xffffffff;  // The accumulator.
constexpr size_t kTableWords = 256;
constexpr size_t kMaxInstructions = size_t{1} << 20;

// Each word is read once, since the memory could be shared.
class Program {
 public:
  size_t lane_bytes = 0;
  size_t slots = 0;
  size_t constants = 0;
  size_t uniforms = 0;  // The slots of the constants and of the prologue's results.
  size_t prologue = 0;
  size_t tables = 0;
  size_t length = 0;

  explicit Program(Whole words) : words_(words.data) {
    if (words.byte_length < 4 * kHeaderWords) return;
    slots = word(1), constants = word(2), uniforms = word(3), prologue = word(4), tables = word(5);
    const size_t start = 4 * word_of_table(tables);
    length = (words.byte_length - lesser(start, words.byte_length)) / sizeof(Instruction);
    const bool fits =
        start <= words.byte_length && constants <= slots && prologue <= length && length <= kMaxInstructions;
    if (fits && slots <= constants + length) lane_bytes = word(0);
  }

  bool is_sound() const { return lane_bytes == 4 || lane_bytes == 8; }
  uint64_t constant(size_t i) const { return read<uint64_t>(words_ + 4 * (kHeaderWords + 2 * i)); }

  const uint8_t* table(size_t i) const { return words_ + 4 * word_of_table(i); }

  Instruction operator[](size_t i) const {
    const size_t at = word_of_table(tables) + i * sizeof(Instruction) / 4;
    return {word(at), word(at + 1), {word(at + 2), word(at + 3), word(at + 4)}, word(at + 5)};
  }

 private:
  static constexpr size_t kHeaderWords = 6;

  size_t word_of_table(size_t i) const { return kHeaderWords + 2 * constants + kTableWords * i; }
  uint32_t word(size_t i) const { return read_once<uint32_t>(words_ + 4 * i); }

  const uint8_t* words_;
};

}  // namespace
}  // namespace lanewise
