#include "binding/arguments.h"

#include <napi.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace lanewise {
namespace {

[[noreturn, gnu::noinline]] void refuse_count(const char* problem) { throw std::invalid_argument(problem); }

class Reader {
 public:
  Reader(napi_env env, std::span<const napi_value> values) : env_(env), values_(values) {}

  bool is_done() const { return position_ == values_.size(); }

  napi_value next() {
    if (is_done()) refuse_count("it takes more arguments");
    return values_[position_++];
  }

  uint64_t number(double min = 0) {
    constexpr double kMaxSafeInteger = 0x1p53 - 1;
    double value = 0;
    if (napi_get_value_double(env_, next(), &value) != napi_ok) refuse("a number");
    const bool is_in_range = value >= min && value <= kMaxSafeInteger;
    if (!is_in_range || value != static_cast<double>(static_cast<int64_t>(value)))
      refuse<std::out_of_range>("a whole number");
    return static_cast<int64_t>(value);
  }

  // A number is 32 bits that repeat, a bigint all 64.
  bool try_scalar(napi_value value, Argument& argument, Splat& splat) {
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
    argument.data = reinterpret_cast<uint8_t*>(splat);
    argument.is_scalar = true;
    return true;
  }

  void operand(const Parameter& parameter, Argument& argument, Splat& splat) {
    const napi_value value = next();
    if (parameter.kind != Kind::kScalar && try_bytes(env_, value, argument)) return;
    if (parameter.is_optional) return void(argument = {});
    if (parameter.takes_scalar && try_scalar(value, argument, splat)) return;
    refuse(parameter.kind == Kind::kScalar ? "a number or a bigint" : "a typed array");
  }

  void array(Argument& argument) {
    if (!try_bytes(env_, next(), argument)) refuse("a typed array");
  }

  void planes(std::span<const napi_value> list, Argument* planes) {
    next();
    for (size_t i = 0; i < list.size(); ++i) {
      planes[i] = {};
      if (!try_bytes(env_, list[i], planes[i])) refuse("an array of typed arrays");
    }
  }

  // `columns` has room for all that the values can hold.
  void columns(size_t count, Argument* columns) {
    for (size_t i = 0; i < count; ++i) {
      Argument view;
      array(view);
      const auto layout = static_cast<int64_t>(number(-0x1p53));
      const size_t size = std::abs(layout);
      const bool is_bits = layout <= 0;
      columns[i] = {
          is_bits ? size : 0, view.data, view.byte_length, is_bits ? 0 : size, nullptr, is_bits, false};
    }
  }

 private:
  template <class Error = std::invalid_argument>
  [[noreturn, gnu::noinline]] void refuse(const char* wanted) const {
    throw Error("argument " + std::to_string(position_ - 1) + " must be " + wanted);
  }

  napi_env env_;
  std::span<const napi_value> values_;
  size_t position_ = 0;
};

// Stops at the first element that cannot be a plane, so a sparse array's length allocates nothing.
[[gnu::noinline]] std::vector<napi_value> elements_of(Napi::Value list) {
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

void read_arguments(napi_env env, std::span<const napi_value> values, Call& call, Storage& storage) {
  const std::span parameters(call.kernel.parameters, call.kernel.parameter_count);
  // A list's elements can be getters, so they are read before any pointer is taken.
  std::vector<napi_value> list;
  if (call.kernel.plane_lists != 0) {
    size_t position = 1;
    for (const Parameter& parameter : parameters.first(std::countr_zero(call.kernel.plane_lists)))
      position += parameter.kind == Kind::kMask ? 2 : 1;
    if (position < values.size()) list = elements_of({env, values[position]});
  }
  Argument* planes = storage.planes(list.size() + values.size() / 2);

  Reader reader(env, values);
  call.items = reader.number();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    Argument& argument = call.arguments[i];
    argument.is_bits = false;
    argument.is_scalar = false;
    if (parameter.kind == Kind::kNumber) {
      argument.number = reader.number();
    } else if (parameter.is_list) {
      argument.number = parameter.has_columns ? call.arguments[parameter.plane_count].number : list.size();
      parameter.has_columns ? reader.columns(argument.number, planes) : reader.planes(list, planes);
      argument.planes = planes;
      planes += argument.number;
    } else {
      reader.operand(parameter, argument, storage.splats[i]);
      if (parameter.kind == Kind::kMask) {
        argument.number = reader.number(-1);
        argument.is_bits = argument.number != ~uint64_t{0};
      }
    }
  }
  if (!reader.is_done()) refuse_count("it takes fewer arguments");
}

uint64_t read_arguments(napi_env env, std::span<const napi_value> values, ShortCall& call) {
  Reader reader(env, values);
  call.items = reader.number();
  const uint64_t handle = reader.number();
  call.weight = reader.number();
  call.scalars = {};
  try_bytes(env, reader.next(), call.scalars);
  for (call.count = 0; !reader.is_done(); ++call.count) reader.array(call.arrays[call.count] = {});
  return handle;
}

}  // namespace lanewise
