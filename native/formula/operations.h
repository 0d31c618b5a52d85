// The operations on lanes, by the type of their operands. enums.h says what each means.
#pragma once

#include "formula/forms.h"
#include "formula/numbers.h"

namespace lanewise {
namespace {

template <size_t L, class T>
constexpr Form form_for_numbers(Operation operation) {
  constexpr size_t W = sizeof(T);
  // Unsigned, so that overflow is defined.
  using Wrapping = std::conditional_t<std::is_integral_v<T>, Uint<W>, T>;
  switch (operation) {
    using enum Operation;
    case kAdd:
      return each_vector<L, W>([](Vec a, Vec b) { return bits_of(as<Wrapping>(a) + as<Wrapping>(b)); });
    case kSubtract:
      return each_vector<L, W>([](Vec a, Vec b) { return bits_of(as<Wrapping>(a) - as<Wrapping>(b)); });
    case kMultiply:
      return each_vector<L, W>([](Vec a, Vec b) { return bits_of(as<Wrapping>(a) * as<Wrapping>(b)); });
    case kMinimum: return each_vector<L, W>([](Vec a, Vec b) { return minimum<T>(a, b); });
    case kMaximum: return each_vector<L, W>([](Vec a, Vec b) { return maximum<T>(a, b); });
    default: return {};
  }
}

template <size_t W>
constexpr auto kBounded =
    [](Vec x, Vec low, Vec high) { return lesser_floats<W>(greater_floats<W>(x, low), high); };
template <size_t W>
constexpr auto kClamped = [](Vec x, Vec low, Vec high) { return kBounded<W>(nan_as_zero<W>(x), low, high); };

template <size_t L, size_t W>
constexpr Form form_for_floats(Operation operation) {
  using F = Float<W>;
  switch (operation) {
    using enum Operation;
    case kDivide: return each_vector<L, W>([](Vec a, Vec b) { return bits_of(as<F>(a) / as<F>(b)); });
    case kClamp: return each_vector<L, W>(kClamped<W>);
    case kBound: return each_vector<L, W>(kBounded<W>);
    case kMultiplyAdd:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) { return bits_of(as<F>(a) * as<F>(b) + as<F>(c)); });
    case kMultiplySubtract:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) { return bits_of(as<F>(a) * as<F>(b) - as<F>(c)); });
    case kSubtractProduct:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) { return bits_of(as<F>(c) - as<F>(a) * as<F>(b)); });
    case kAddMultiply:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) { return bits_of((as<F>(a) + as<F>(b)) * as<F>(c)); });
    case kMultiplyAnd:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) { return bits_of(as<F>(a) * as<F>(b)) & c; });
    case kLessAnd:
      return each_vector<L, W>(
          [](Vec a, Vec b, Vec c) { return pick<W>(compare_floats<W, Relation::kLess>(a, b), c, Vec{}); });
    case kLessOrEqualAnd:
      return each_vector<L, W>([](Vec a, Vec b, Vec c) {
        return pick<W>(compare_floats<W, Relation::kLessOrEqual>(a, b), c, Vec{});
      });
    case kSelectIfZero:
      return each_vector<L, W>(
          [](Vec a, Vec b, Vec c) { return pick<W>(compare_floats<W, Relation::kEqual>(a, Vec{}), b, c); });
    case kSquareRoot: return each_vector<L, W>([](Vec x) { return square_root<W>(x); });
    case kFloor: return each_vector<L, W>([](Vec x) { return round_floats<W, Rounding::kFloor>(x); });
    case kCeil: return each_vector<L, W>([](Vec x) { return round_floats<W, Rounding::kCeil>(x); });
    case kTrunc: return each_vector<L, W>([](Vec x) { return round_floats<W, Rounding::kTrunc>(x); });
    case kNearest: return each_vector<L, W>([](Vec x) { return round_floats<W, Rounding::kNearest>(x); });
    case kLess:
      return each_vector<L, W>(
          [](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kLess>(a, b)); });
    case kLessOrEqual:
      return each_vector<L, W>(
          [](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kLessOrEqual>(a, b)); });
    case kEqual:
      return each_vector<L, W>(
          [](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kEqual>(a, b)); });
    default: return form_for_numbers<L, F>(operation);
  }
}

template <size_t L, size_t W>
constexpr Form form_for_integers(Operation operation) {
  switch (operation) {
    using enum Operation;
    case kFetch: return each_vector<L, W>(kAsItIs);
    case kLess: return each_vector<L, W>([](Vec a, Vec b) { return truth<W>(less_signed<W>(a, b)); });
    case kLessOrEqual: return each_vector<L, W>([](Vec a, Vec b) { return ~truth<W>(less_signed<W>(b, a)); });
    case kEqual: return each_vector<L, W>([](Vec a, Vec b) { return truth<W>(equal<W>(a, b)); });
    case kAnd: return each_vector<L, W>([](Vec a, Vec b) { return a & b; });
    case kOr: return each_vector<L, W>([](Vec a, Vec b) { return a | b; });
    case kXor: return each_vector<L, W>([](Vec a, Vec b) { return a ^ b; });
    case kSelect: return each_vector<L, W>([](Vec mask, Vec a, Vec b) { return pick_bits(mask, a, b); });
    case kShiftLeft: return each_vector<L, W>([](Vec x, Vec n) { return shift_each<W, Shift::kLeft>(x, n); });
    case kShiftRight:
      return each_vector<L, W>([](Vec x, Vec n) { return shift_each<W, Shift::kRight>(x, n); });
    case kShiftRightSigned:
      return each_vector<L, W>([](Vec x, Vec n) { return shift_each<W, Shift::kRightSigned>(x, n); });
    default: return form_for_numbers<L, Int<W>>(operation);
  }
}

template <size_t L, class From, class To>
constexpr Form promoting() {
  return widening<L>([]<size_t kHalf>(Vec x) { return promote<From, To, kHalf>(x); });
}

template <size_t L, class From>
constexpr Form promoting_to_multiply() {
  return widening<L, 2>([]<size_t kHalf>(Vec x, Vec factor) {
    return bits_of(as<double>(promote<From, double, kHalf>(x)) * as<double>(factor));
  });
}

template <size_t L>
constexpr Form form_for_int32(Operation operation) {
  switch (operation) {
    using enum Operation;
    case kLessAnd:
      return each_vector<L, 4>([](Vec a, Vec b, Vec c) { return pick<4>(less_signed<4>(a, b), c, Vec{}); });
    case kLessOrEqualAnd:
      return each_vector<L, 4>([](Vec a, Vec b, Vec c) { return pick<4>(less_signed<4>(b, a), Vec{}, c); });
    case kShiftRightAnd:
      return each_vector<L, 4>(
          [](Vec x, Vec n, Vec mask) { return shift_each<4, Shift::kRight>(x, n) & mask; });
    case kShiftBothWays:
      return each_vector<L, 4>([](Vec x, Vec up, Vec down) {
        return shift_each<4, Shift::kRightSigned>(shift_each<4, Shift::kLeft>(x, up), down);
      });
    case kSelectIfZero:
      return each_vector<L, 4>([](Vec a, Vec b, Vec c) { return pick<4>(equal<4>(a, Vec{}), b, c); });
    case kShiftAdd:
      return each_vector<L, 4>(
          [](Vec x, Vec n, Vec y) { return add<4>(shift_each<4, Shift::kRightSigned>(x, n), y); });
    case kDivideAsFloats:
      return each_vector<L, 4>([](Vec a, Vec b) {
        return bits_of(as<float>(convert_lanes<int32_t, float>(a)) /
                       as<float>(convert_lanes<int32_t, float>(b)));
      });
    case kWidenMultiply: return promoting_to_multiply<L, int32_t>();
    case kLeadingZeros: return each_vector<L, 4>([](Vec x) { return leading_zeros(x); });
    case kToFloat64: return promoting<L, int32_t, double>();
    case kToFloat32: return each_vector<L, 4>([](Vec x) { return convert_lanes<int32_t, float>(x); });
    case kToInt64: return promoting<L, int32_t, int64_t>();
    default: return form_for_integers<L, 4>(operation);
  }
}

template <size_t L>
constexpr Form form_for_int64(Operation operation) {
  switch (operation) {
    using enum Operation;
    case kToFloat64: return each_vector<L, 8>([](Vec x) { return doubles_from_words<int64_t>(x); });
    case kToInt32: return narrowing<L>([](Vec low, Vec high) { return narrow<4>(low, high); });
    default: return form_for_integers<L, 8>(operation);
  }
}

template <size_t L>
constexpr Form form_for_float32(Operation operation) {
  switch (operation) {
    using enum Operation;
    case kToFloat64: return promoting<L, float, double>();
    case kWidenMultiply: return promoting_to_multiply<L, float>();
    case kNearestProduct: return each_vector<L, 4>([](Vec a, Vec b) { return nearest_product(a, b); });
    case kClampToInt32:
      return each_vector<L, 4>(
          [](Vec x, Vec low, Vec high) { return convert_lanes<float, int32_t>(kClamped<4>(x, low, high)); });
    case kBoundToInt32:
      return each_vector<L, 4>(
          [](Vec x, Vec low, Vec high) { return convert_lanes<float, int32_t>(kBounded<4>(x, low, high)); });
    case kToFloat16: return each_vector<L, 4>([](Vec x) { return halves_from_floats(x); });
    case kToInt32:
      return each_vector<L, 4>([](Vec x) { return convert_lanes<float, int32_t>(within_int32<4>(x)); });
    case kTruncToInt32: return each_vector<L, 4>([](Vec x) { return convert_lanes<float, int32_t>(x); });
    case kNearestToInt32:
      return each_vector<L, 4>(
          [](Vec x) { return convert_lanes<float, int32_t>(round_floats<4, Rounding::kNearest>(x)); });
    default: return form_for_floats<L, 4>(operation);
  }
}

template <size_t L>
constexpr Form form_for_float64(Operation operation) {
  constexpr auto kTruncated = [](Vec low, Vec high) { return demote<int32_t>(low, high); };
  switch (operation) {
    using enum Operation;
    case kRemainder:
      return each_vector_in_turn<L, 8>([](Vec a, Vec b) { return remainder_of_doubles(a, b); });
    case kToFloat32: return narrowing<L>([](Vec low, Vec high) { return demote<float>(low, high); });
    case kToOddFloat32:
      return narrowing<L>([](Vec low, Vec high) { return odd_floats_from_doubles(low, high); });
    case kToInt32:
      return narrowing<L>(
          [](Vec low, Vec high) { return demote<int32_t>(within_int32<8>(low), within_int32<8>(high)); });
    case kTruncToInt32: return narrowing<L>(kTruncated);
    case kClampToInt32: return narrowing<L>(kTruncated, kClamped<8>);
    case kBoundToInt32: return narrowing<L>(kTruncated, kBounded<8>);
    case kNearestToInt32:
      // The sum has no room for a fraction, and its low bits are the integer's.
      return narrowing<L>([](Vec low, Vec high) {
        return narrow<4>(bits_of(as<double>(low) + 0x1.8p52), bits_of(as<double>(high) + 0x1.8p52));
      });
    default: return form_for_floats<L, 8>(operation);
  }
}

// Of arity 0 if there is no such operation.
template <size_t L>
Form form_for(Operation operation, ElementType type) {
  if (operation >= Operation::kExp) return kFunctionForms(operation, type, L);
  const auto only = [&](Operation wanted, Form form) { return operation == wanted ? form : Form{}; };
  switch (type) {
    using enum ElementType;
    case kInt32: return form_for_int32<L>(operation);
    case kInt64: return form_for_int64<L>(operation);
    case kFloat32: return form_for_float32<L>(operation);
    case kFloat64: return form_for_float64<L>(operation);
    case kUint32:
      return only(
          Operation::kToFloat64, widening<L>([]<size_t kHalf>(Vec x) {
            return bits_of(as<double>(promote<int32_t, double, kHalf>(x ^ splat_word(kTopBits<4>))) + 0x1p31);
          }));
    case kUint64:
      return only(Operation::kToFloat64,
                  each_vector<L, 8>([](Vec x) { return doubles_from_words<uint64_t>(x); }));
    case kFloat16:
      return only(Operation::kToFloat32, each_vector<L, 4>([](Vec x) { return floats_from_halves(x); }));
    default: return {};
  }
}

}  // namespace
}  // namespace lanewise
