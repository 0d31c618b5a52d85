// The elementary functions as operations of the machine.
#pragma once

#include "formula/forms.h"
#include "formula/math/angles.h"
#include "formula/math/arcs.h"
#include "formula/math/logarithms.h"

namespace lanewise {
namespace {

template <size_t L, class F>
constexpr Form form_for_function_of(Operation operation) {
  using V = Lanes<F>;
  const auto unary = []<class Function>(Function) {
    return each_vector_in_turn<L, sizeof(F)>([](Vec x) { return bits_of(Function{}(as<F>(x))); });
  };
  const auto binary = []<class Function>(Function) {
    return each_vector_in_turn<L, sizeof(F)>(
        [](Vec x, Vec y) { return bits_of(Function{}(as<F>(x), as<F>(y))); });
  };
  switch (operation) {
    using enum Operation;
    case kExp: return unary([](V x) { return exponential(x); });
    case kExpm1: return unary([](V x) { return exponential_less_one(x); });
    case kLog: return unary([](V x) { return logarithm(x); });
    case kLog1p: return unary([](V x) { return logarithm_of_one_more(x); });
    case kLog2: return unary([](V x) { return binary_logarithm(x); });
    case kLog10: return unary([](V x) { return decimal_logarithm(x); });
    case kPow: return binary([](V x, V y) { return power(x, y); });
    case kSin: return unary([](V x) { return sine(x); });
    case kCos: return unary([](V x) { return cosine(x); });
    case kTan: return unary([](V x) { return tangent(x); });
    case kTanh: return unary([](V x) { return hyperbolic_tangent(x); });
    case kAsin: return unary([](V x) { return arcsine(x); });
    case kAcos: return unary([](V x) { return arccosine(x); });
    case kAtan2: return binary([](V x, V y) { return arctangent(x, y); });
    case kHypot: return binary([](V x, V y) { return hypotenuse(x, y); });
    default: return {};
  }
}

inline Form form_for_function(Operation operation, ElementType type, size_t lane_bytes) {
  if (type == ElementType::kFloat32)
    return lane_bytes == 4 ? form_for_function_of<4, float>(operation)
                           : form_for_function_of<8, float>(operation);
  return type == ElementType::kFloat64 && lane_bytes == 8 ? form_for_function_of<8, double>(operation)
                                                          : Form{};
}

}  // namespace
}  // namespace lanewise
