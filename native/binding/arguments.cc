#include "binding/arguments.h"

#include <napi.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace lanewise {
namespace {

class Reader {
 public:
  Reader(napi_env env, std::span<const napi_value> values) : env_(env), values_(values) {}

  bool is_done() const { return position_ == values_.size(); }

  napi_value next() {
    if (is_done()) throw std::invalid_argument("it takes more arguments");
    return values_[position_++];
  }

  uint64_t number(double min = 0) {
    constexpr double kMaxSafeInteger = 0x1p53 - 1;
    double value = 0;
    if (napi_get_value_double(env_, next(), &value) != napi_ok) refuse("a number");
    const bool is_in_range = value >= min && value <= kMaxSafeInteger;
    if (!is_in_range || value != static_cast<double>(static_cast<int64_t>(value))) {
      throw std::out_of_range("argument " + std::to_string(position_ - 1) + " must be a whole number");
    }
    return static_cast<int64_t>(value);
  }

  // A number is 32 bits that repeat, a bigint all 64.
  bool try_scalar(napi_value value, Argument& argument, std::span<uint64_t> splat) {
    uint32_t half = 0;
    uint64_t word = 0;
    bool is_lossless = false;
    // Deno's getters coerce a value of another type, so they cannot tell which this is.
    napi_valuetype type = napi_undefined;
    napi_typeof(env_, value, &type);
    if (type == napi_number && napi_get_value_uint32(env_, value, &half) == napi_ok) {
      word = uint64_t{half} << 32 | half;
    } else if (type != napi_bigint ||
               napi_get_value_bigint_uint64(env_, value, &word, &is_lossless) != napi_ok) {
      return false;
    }
    std::ranges::fill(splat, word);
    argument.data = reinterpret_cast<uint8_t*>(splat.data());
    argument.is_scalar = true;
    return true;
  }

  void operand(const Parameter& parameter, Argument& argument, std::span<uint64_t> splat) {
    const napi_value value = next();
    if (parameter.kind != Kind::kScalar && try_bytes(env_, value, argument)) return;
    if (parameter.takes_scalar && try_scalar(value, argument, splat)) return;
    refuse(parameter.kind == Kind::kScalar ? "a number or a bigint" : "a typed array");
  }

  void planes(std::span<const napi_value> list, std::vector<Argument>& planes) {
    next();
    planes.resize(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
      if (!try_bytes(env_, list[i], planes[i])) refuse("an array of typed arrays");
    }
  }

  // `columns` has room for all that the values can hold.
  void columns(size_t count, std::vector<Argument>& columns) {
    for (size_t i = 0; i < count; ++i) {
      Argument column{};
      if (!try_bytes(env_, next(), column)) refuse("a typed array");
      const auto layout = static_cast<int64_t>(number(-0x1p53));
      column.is_bits = layout <= 0;
      (column.is_bits ? column.number : column.item_bytes) = std::abs(layout);
      columns.push_back(column);
    }
  }

 private:
  [[noreturn]] void refuse(const char* wanted) const {
    throw std::invalid_argument("argument " + std::to_string(position_ - 1) + " must be " + wanted);
  }

  napi_env env_;
  std::span<const napi_value> values_;
  size_t position_ = 0;
};

// Stops at the first element that cannot be a plane, so a sparse array's length allocates nothing.
std::vector<napi_value> elements_of(Napi::Value list) {
  if (!list.IsArray()) throw std::invalid_argument("the planes must be an array");
  const auto array = list.As<Napi::Array>();
  std::vector<napi_value> elements;
  for (uint32_t i = 0, length = array.Length(); i < length; ++i) {
    const Napi::Value element = array.Get(i);
    elements.push_back(element);
    if (!element.IsObject()) break;
  }
  return elements;
}

}  // namespace

// napi_get_buffer_info takes every kind of view, Float16Array and shared memory included, and gives its
// length in bytes. So nothing here depends on an element type.
bool try_bytes(napi_env env, napi_value value, Argument& argument) {
  bool is_view = false;
  void* data = nullptr;
  if (napi_is_buffer(env, value, &is_view) != napi_ok || !is_view) return false;
  if (napi_get_buffer_info(env, value, &data, &argument.byte_length) != napi_ok) return false;
  argument.data = static_cast<uint8_t*>(data);
  return true;
}

void read_arguments(napi_env env, std::span<const napi_value> values, Call& call) {
  // A list's elements can be getters, so they are read before any pointer is taken.
  std::vector<napi_value> list;
  size_t position = 1;
  for (const Parameter& parameter : std::span(call.kernel.parameters, call.parameter_count)) {
    if (parameter.has_columns) call.planes.reserve(values.size() / 2);
    if (parameter.is_list && !parameter.has_columns && position < values.size())
      list = elements_of({env, values[position]});
    position += parameter.kind == Kind::kMask ? 2 : 1;
  }

  Reader reader(env, values);
  call.items = reader.number();
  for (size_t i = 0; i < call.parameter_count; ++i) {
    const Parameter& parameter = call.kernel.parameters[i];
    Argument& argument = call.arguments[i];
    argument.is_bits = false;
    argument.is_scalar = false;
    if (parameter.kind == Kind::kNumber) {
      argument.number = reader.number();
    } else if (parameter.has_columns) {
      argument.planes = call.planes.data() + call.planes.size();
      argument.number = call.arguments[parameter.plane_count].number;
      reader.columns(argument.number, call.planes);
    } else if (parameter.is_list) {
      reader.planes(list, call.planes);
      argument.number = call.planes.size();
      argument.planes = call.planes.data();
    } else {
      reader.operand(parameter, argument, call.splats[i]);
    }
    if (parameter.kind == Kind::kMask) {
      argument.number = reader.number(-1);
      argument.is_bits = argument.number != ~uint64_t{0};
    }
  }
  if (!reader.is_done()) throw std::invalid_argument("it takes fewer arguments");
}

}  // namespace lanewise
