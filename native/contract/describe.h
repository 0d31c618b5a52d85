// Turns a function and a description of its parameters into an entry of the table.
// The function takes `Items`, then one argument per parameter.
#pragma once

#include <utility>

#include "contract/elements.h"
#include "contract/operands.h"

namespace lanewise {
namespace {

// Describes a parameter that the function takes as a `Received`.
// Unless it says otherwise, an array has as many bytes per item as parameter 0 says.
template <class Received>
struct Spec : Parameter {
  template <class Changed = Received, class Field>
  constexpr Spec<Changed> with(Field Parameter::*field, std::type_identity_t<Field> value) const {
    Spec<Changed> changed{*this};
    changed.*field = value;
    return changed;
  }

  constexpr Spec times(size_t position) const { return with(&Parameter::factors, factors | 1 << position); }
  constexpr Spec sized_by(size_t position) const { return with(&Parameter::factors, 1 << position); }
  constexpr Spec bytes_each(size_t bytes) const {
    return with(&Parameter::factors, 0).with(&Parameter::unit, bytes);
  }
  constexpr Spec placed(Placement how) const { return with(&Parameter::placement, how); }
  constexpr Spec never_in_place() const { return with(&Parameter::works_in_place, false); }
  constexpr Spec<Source> or_scalar() const
    requires std::is_same_v<Received, Array>
  {
    return with<Source>(&Parameter::takes_scalar, true);
  }
  constexpr Spec<Planes<Received>> planes_counted_by(size_t position) const {
    return with<Planes<Received>>(&Parameter::is_list, true).with(&Parameter::plane_count, position);
  }
  constexpr Spec<Planes<Column>> columns_counted_by(size_t position) const {
    return planes_counted_by(position).template with<Planes<Column>>(&Parameter::has_columns, true);
  }
};

template <class Received = size_t>
constexpr Spec<Received> number(uint64_t min, uint64_t max) {
  return {{.kind = Kind::kNumber, .min = min, .max = max}};
}
constexpr Spec<size_t> power_of_two(uint64_t min, uint64_t max) {
  return number(min, max).with(&Parameter::is_power_of_two, true);
}
template <class Enum>
constexpr Spec<Enum> choice_up_to(Enum last) {
  return number<Enum>(0, static_cast<uint64_t>(last));
}

constexpr auto kFlag = number<bool>(0, 1);
constexpr auto kWidth = power_of_two(1, 8);
constexpr auto kSize = number(1, low_bits(53));
constexpr auto kPosition = number(0, low_bits(53));
constexpr auto kGrain = kSize.with(&Parameter::is_grain, true);
constexpr auto kWeight = number(0, low_bits(32)).with(&Parameter::is_weight, true);
constexpr auto kIntegerType = choice_up_to(ElementType::kUint64).with(&Parameter::is_type, true);
constexpr auto kNumberType = choice_up_to(ElementType::kFloat64).with(&Parameter::is_type, true);
constexpr Spec<Scalar> kScalar{{.kind = Kind::kScalar, .takes_scalar = true}};
constexpr Spec<Array> kInput{{.kind = Kind::kItems, .works_in_place = true, .factors = 1}};
constexpr Spec<Sink> kOutput{{.kind = Kind::kItems, .is_output = true, .factors = 1}};
constexpr Spec<Mask> kMaskInput{{.kind = Kind::kMask, .works_in_place = true}};
constexpr Spec<Mask> kMaskOutput{{.kind = Kind::kMask, .is_output = true}};
constexpr Spec<Whole> kWholeInput{{.kind = Kind::kWhole}};
constexpr Spec<Whole> kOptionalInput{{.kind = Kind::kWhole, .is_optional = true}};
constexpr Spec<Whole> kPickedInput{{.kind = Kind::kWhole, .is_picked_from = true}};
constexpr Spec<Whole> kWholeOutput{{.kind = Kind::kWhole, .is_output = true}};
constexpr Spec<PackedItems> kPackedInput{kWholeInput.placed(Placement::kPacked).sized_by(0)};
constexpr Spec<PackedItems> kPackedOutput{kWholeOutput.placed(Placement::kPacked).sized_by(0)};

template <class T>
T unpack(const Argument& argument, const Piece& piece) {
  if constexpr (std::is_class_v<T>) {
    return T::from(argument, piece);
  } else {
    // A size that does not fit 32 bits is still larger than any array there.
    return static_cast<T>(sizeof(T) == 8 ? argument.number : lesser(argument.number, SIZE_MAX));
  }
}

template <class Result, class... Received, size_t... kPositions>
uint64_t call(Result (*function)(Items, Received...), const Piece& piece,
              std::index_sequence<kPositions...>) {
  const Items items{piece.first,          piece.count,
                    piece.total,          piece.origin + piece.first,
                    piece.reads_in_order, piece.callers_total != 0 ? piece.callers_total : piece.total};
  uint64_t result = 0;
  if constexpr (std::is_void_v<Result>) {
    function(items, unpack<Received>(piece.arguments[kPositions], piece)...);
  } else {
    result = function(items, unpack<Received>(piece.arguments[kPositions], piece)...);
  }
  if (piece.streams) finish_streaming();
  return result;
}

template <class Function, class... Received>
concept Takes = std::is_same_v<Function, void (*)(Items, Received...)> ||
                std::is_same_v<Function, size_t (*)(Items, Received...)> ||
                std::is_same_v<Function, uint64_t (*)(Items, Received...)>;

template <auto kFunction, class... Received>
constexpr Kernel describe(const char* name, Spec<Received>... parameters) {
  static_assert(Takes<decltype(kFunction), Received...>,
                "the description does not fit the function's parameters");
  static_assert(sizeof...(Received) <= kMaxParameters);
  const auto run = [](const Piece& piece) {
    return call(kFunction, piece, std::index_sequence_for<Received...>{});
  };
  constexpr bool kHasResult = !std::is_void_v<decltype(kFunction(Items{}, std::declval<Received>()...))>;
  Kernel kernel{{parameters...}, sizeof...(Received), name, run};
  kernel.has_result = kHasResult;
  for (size_t i = 0; i < kernel.parameter_count; ++i) {
    const Parameter& parameter = kernel.parameters[i];
    kernel.weights |= uint32_t{parameter.is_weight} << i;
    kernel.grains |= uint32_t{parameter.is_grain} << i;
    kernel.plane_lists |= uint32_t{parameter.is_list && !parameter.has_columns} << i;
  }
  return kernel;
}

// For a kernel whose items depend on those before them, or whose result is no sum.
constexpr Kernel in_one_piece(Kernel kernel) {
  kernel.splits = false;
  return kernel;
}

constexpr Kernel in_order(Kernel kernel) {
  kernel.goes_in_order = true;
  return in_one_piece(kernel);
}

constexpr Kernel with_overlaps(Kernel kernel) {
  kernel.takes_overlaps = true;
  return kernel;
}

template <size_t kCount>
constexpr Unit unit_of(const Kernel (&kernels)[kCount]) {
  return {kernels, kCount};
}

}  // namespace
}  // namespace lanewise
