#include "runtime/bounds.h"

#include <bit>
#include <stdexcept>
#include <string>

#include "contract/elements.h"

namespace lanewise {
namespace {

[[noreturn, gnu::noinline]] void refuse(const Call& call, const Parameter& parameter, const char* problem,
                                        uint64_t got, uint64_t wanted) {
  const auto position = &parameter - call.kernel.parameters + 1;
  throw std::out_of_range("argument " + std::to_string(position) + " " + problem + " " +
                          std::to_string(wanted) + ", but it is " + std::to_string(got));
}

// Saturates, to a size that no array has.
size_t multiply(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void check_number(const Call& call, const Parameter& parameter, uint64_t number) {
  if (number < parameter.min) refuse(call, parameter, "must be at least", number, parameter.min);
  if (number > parameter.max) refuse(call, parameter, "must be at most", number, parameter.max);
  if (parameter.is_power_of_two && (number & (number - 1)) != 0)
    refuse(call, parameter, "must be a power of", number, 2);
}

size_t item_bytes_of(const Call& call, const Parameter& parameter) {
  size_t bytes = parameter.unit;
  for (unsigned factors = parameter.factors; factors != 0; factors &= factors - 1) {
    const int position = std::countr_zero(factors);
    const uint64_t number = call.arguments[position].number;
    const bool is_type = call.kernel.parameters[position].is_type;
    bytes = multiply(bytes, is_type ? width_of(static_cast<ElementType>(number)) : number);
  }
  return bytes;
}

void fit_array(const Call& call, const Parameter& parameter, Argument& array, size_t rows) {
  if (!parameter.has_columns) array.item_bytes = item_bytes_of(call, parameter);
  size_t skipped = 0;
  const size_t items = parameter.has_columns ? multiply(call.items, rows) : call.items;
  size_t needed = multiply(items, array.item_bytes);
  if (parameter.kind == Kind::kWhole) {
    needed = parameter.factors != 0 && parameter.placement == Placement::kPlain ? array.item_bytes : 0;
  } else if (array.is_bits) {
    skipped = array.number / 8;
    needed = items / 8 + (array.number + items % 8 + 7) / 8;
    array.number %= 8;
  }
  if (needed > array.byte_length)
    refuse(call, parameter, "needs a byte length of", array.byte_length, needed);
  if (parameter.kind == Kind::kWhole) return;
  array.data += skipped;
  array.byte_length = needed - skipped;
}

}  // namespace

void check_bounds(Call& call) {
  size_t rows = 1;
  for (size_t i = 0; i < call.kernel.parameter_count; ++i) {
    const Parameter& parameter = call.kernel.parameters[i];
    const Argument& argument = call.arguments[i];
    if (parameter.kind == Kind::kNumber) {
      check_number(call, parameter, argument.number);
      if (parameter.is_row_count) rows = argument.number;
    } else if (!argument.is_scalar) {
      (parameter.is_output ? call.outputs : call.inputs) |= 1U << i;
      if (parameter.is_list && argument.number != call.arguments[parameter.plane_count].number)
        refuse(call, parameter, "needs a length of", argument.number,
               call.arguments[parameter.plane_count].number);
    }
  }
  call.for_each_array(call.inputs | call.outputs, [&](const Parameter& parameter, Argument& array) {
    fit_array(call, parameter, array, rows);
  });
}

}  // namespace lanewise
