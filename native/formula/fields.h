// The named numbers at the end of a call's scalars. They cost a call far less than as many arguments would.
#pragma once

#include "contract/operands.h"

namespace lanewise {
namespace {

template <class Field>
class Fields {
 public:
  explicit Fields(Whole scalars)
      : is_sound_(scalars.byte_length >= 8 * kFields),
        first_(is_sound_ ? scalars.data + scalars.byte_length - 8 * kFields : nullptr) {}

  // Reads it once. One outside these bounds gives `least`, and makes the call unsound.
  template <class T = size_t>
  T take(Field field, uint64_t least, uint64_t most) {
    if (!is_sound_) return static_cast<T>(least);
    const auto number =
        __builtin_bit_cast(double, read_once<uint64_t>(first_ + 8 * static_cast<size_t>(field)));
    is_sound_ = number >= double(int64_t(least)) && number <= double(int64_t(most));
    return static_cast<T>(is_sound_ ? uint64_t(int64_t(number)) : least);
  }

  template <class Enum>
  Enum choice(Field field, Enum last) {
    return take<Enum>(field, 0, static_cast<uint64_t>(last));
  }
  uint64_t count(Field field) { return take<uint64_t>(field, 0, low_bits(53)); }

  bool is_sound() const { return is_sound_; }

 private:
  bool is_sound_;
  const uint8_t* first_;
};

}  // namespace
}  // namespace lanewise
