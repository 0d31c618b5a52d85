// What each element type is. Baseline code and the tiers get a copy each.
#pragma once

#include <cstddef>

#include "enums.h"

namespace lanewise {
namespace {

constexpr bool is_float(ElementType type) {
  return type >= ElementType::kFloat16 && type <= ElementType::kFloat64;
}

constexpr bool is_signed_integer(ElementType type) {
  using enum ElementType;
  return type == kInt8 || type == kInt16 || type == kInt32 || type == kInt64;
}

constexpr size_t width_of(ElementType type) {
  using enum ElementType;
  switch (type) {
    case kInt8:
    case kUint8:
    case kUint8clamped: return 1;
    case kInt16:
    case kUint16:
    case kFloat16:
    case kBfloat16: return 2;
    case kInt24: return 3;
    case kInt32:
    case kUint32:
    case kFloat32: return 4;
    default: return 8;
  }
}

}  // namespace
}  // namespace lanewise
