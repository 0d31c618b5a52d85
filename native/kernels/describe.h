// Turns a function and a description of its parameters into an entry of the table.
// The function takes `Items`, then one argument per parameter.
#pragma once

#include <utility>

#include "kernels/operands.h"

namespace lanewise {
namespace {

// Unless it says otherwise, an array has as many bytes per item as parameter 0 says.
struct Spec : Parameter {
  template <class Field>
  constexpr Spec with(Field Parameter::*field, std::type_identity_t<Field> value) const {
    Spec changed = *this;
    changed.*field = value;
    return changed;
  }

  constexpr Spec times(size_t position) const { return with(&Parameter::factors, factors | 1 << position); }
  constexpr Spec sized_by(size_t position) const { return with(&Parameter::factors, 1 << position); }
  constexpr Spec bytes_each(size_t bytes) const {
    return with(&Parameter::factors, 0).with(&Parameter::unit, bytes);
  }
  constexpr Spec or_scalar() const { return with(&Parameter::takes_scalar, true); }
  constexpr Spec never_in_place() const { return with(&Parameter::works_in_place, false); }
  constexpr Spec planes_counted_by(size_t position) const {
    return with(&Parameter::is_list, true).with(&Parameter::plane_count, position);
  }
};

constexpr Spec number(uint64_t min, uint64_t max) {
  return {{.kind = Kind::kNumber, .min = min, .max = max}};
}
constexpr Spec power_of_two(uint64_t min, uint64_t max) {
  return number(min, max).with(&Parameter::is_power_of_two, true);
}
template <class Enum>
constexpr Spec choice_up_to(Enum last) {
  return number(0, static_cast<uint64_t>(last));
}

constexpr Spec kFlag = number(0, 1);
constexpr Spec kWidth = power_of_two(1, 8);
constexpr Spec kSize = number(1, low_bits(53));
constexpr Spec kPosition = number(0, low_bits(53));
constexpr Spec kScalar{{.kind = Kind::kScalar, .takes_scalar = true}};
constexpr Spec kInput{{.kind = Kind::kItems, .works_in_place = true, .factors = 1}};
constexpr Spec kOutput{{.kind = Kind::kItems, .is_output = true, .factors = 1}};
constexpr Spec kMaskInput{{.kind = Kind::kMask, .works_in_place = true}};
constexpr Spec kMaskOutput{{.kind = Kind::kMask, .is_output = true}};
constexpr Spec kWholeInput{{.kind = Kind::kWhole}};
constexpr Spec kWholeOutput{{.kind = Kind::kWhole, .is_output = true}};

template <class T>
T unpack(const Argument& argument, const Piece& piece) {
  if constexpr (std::is_class_v<T>) {
    return T::from(argument, piece);
  } else {
    return static_cast<T>(argument.number);
  }
}

template <class Result, class... Operands, size_t... kPositions>
uint64_t call(Result (*function)(Items, Operands...), const Piece& piece,
              std::index_sequence<kPositions...>) {
  const Items items{piece.first, piece.count, piece.total};
  if constexpr (std::is_void_v<Result>) {
    function(items, unpack<Operands>(piece.arguments[kPositions], piece)...);
    if (piece.streams) finish_streaming();
    return 0;
  } else {
    return function(items, unpack<Operands>(piece.arguments[kPositions], piece)...);
  }
}

template <auto kFunction, class... Specs>
constexpr Kernel describe(const char* name, Specs... parameters) {
  static_assert(sizeof...(Specs) <= kMaxParameters);
  const auto run = [](const Piece& piece) {
    return call(kFunction, piece, std::index_sequence_for<Specs...>{});
  };
  return {name, run, true, {parameters...}};
}

// For a kernel whose items depend on those before them, or whose result is no sum.
constexpr Kernel in_one_piece(Kernel kernel) {
  kernel.splits = false;
  return kernel;
}

}  // namespace
}  // namespace lanewise
