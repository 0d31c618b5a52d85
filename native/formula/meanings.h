// What each operation of contract/operations.def computes, as a plain loop. The interpreter runs these, and
// generated code calls those for which it has no instruction.
#pragma once

#include "contract/plan.h"
#include "formula/math/angles.h"
#include "formula/math/arcs.h"
#include "formula/math/hyperbolic.h"
#include "formula/reads.h"
#include "formula/stores.h"
#include "isa/integers.h"
#include "isa/numbers.h"

namespace lanewise {
namespace {

// `Function` takes one to three vectors of W-byte lanes, and gives one.
template <size_t W, class Function>
constexpr Meaning each_vector(Function) {
  return [](uint8_t * result, const uint8_t* a, const uint8_t* b, const uint8_t* c, size_t count,
            size_t uniforms) LANEWISE_SYSTEM_V __attribute__((flatten)) {
    const Source x = operand(a, uniforms, 0), y = operand(b, uniforms, 1), z = operand(c, uniforms, 2);
    for (size_t at = 0; at < count * W; at += kVectorBytes) {
      if constexpr (requires(Vec v) { Function{}(v); }) {
        store(result + at, Function{}(load(x.at(at))));
      } else if constexpr (requires(Vec v) { Function{}(v, v); }) {
        store(result + at, Function{}(load(x.at(at)), load(y.at(at))));
      } else {
        store(result + at, Function{}(load(x.at(at)), load(y.at(at)), load(z.at(at))));
      }
    }
  };
}

// For a costly function of two, such as `10 ** x`. Where one operand is uniform, the work on it leaves the
// loop.
template <class F, class Function>
constexpr Meaning hoisting(Function) {
  return [](uint8_t* result, const uint8_t* a, const uint8_t* b, const uint8_t*, size_t count,
            size_t uniforms) LANEWISE_SYSTEM_V {
    specialize_or<0, 1, 2>(uniforms, [=]<size_t kUniforms> {
      const Vec first[] = {load(a), load(b)};
      for (size_t at = 0; at < count * sizeof(F); at += kVectorBytes) {
        const Vec x = kUniforms == 1 ? first[0] : load(a + at);
        const Vec y = kUniforms == 2 ? first[1] : load(b + at);
        store(result + at, bits_of(Function{}(as<F>(x), as<F>(y))));
      }
    });
  };
}

// `Function<kHalf>` gives lanes of twice W bytes for that half of a vector.
template <size_t W = 4, class Function>
constexpr Meaning widening(Function) {
  return [](uint8_t* result, const uint8_t* a, const uint8_t*, const uint8_t*, size_t count, size_t)
             LANEWISE_SYSTEM_V {
               for (size_t at = 0; at < W * count; at += kVectorBytes) {
                 store(result + 2 * at, Function{}.template operator()<0>(load(a + at)));
                 store(result + 2 * at + kVectorBytes, Function{}.template operator()<1>(load(a + at)));
               }
             };
}

template <class From, class To>
constexpr Meaning kPromote = widening([]<size_t kHalf>(Vec x) { return promote<From, To, kHalf>(x); });

// `Function` gives W-byte lanes for two vectors.
template <size_t W = 4, class Function>
constexpr Meaning narrowing(Function) {
  return [](uint8_t* result, const uint8_t* a, const uint8_t*, const uint8_t*, size_t count, size_t)
             LANEWISE_SYSTEM_V {
               for (size_t at = 0; at < W * count; at += kVectorBytes)
                 store(result + at, Function{}(load(a + 2 * at), load(a + 2 * at + kVectorBytes)));
             };
}

template <size_t W>
Meaning meaning_on_bits(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kVariable:
    case kGet:
    case kSpread:
    case kAsInteger:
    case kAsFloat: return each_vector<W>([](Vec x) { return x; });
    case kSet: return each_vector<W>([](Vec, Vec x) { return x; });
    case kAnd: return each_vector<W>([](Vec a, Vec b) { return a & b; });
    case kAndNot: return each_vector<W>([](Vec a, Vec b) { return ~a & b; });
    case kOr: return each_vector<W>([](Vec a, Vec b) { return a | b; });
    case kXor: return each_vector<W>([](Vec a, Vec b) { return a ^ b; });
    case kLookUp: return look_up_entries<W>;
    case kSelect: return each_vector<W>([](Vec mask, Vec a, Vec b) { return pick_bits(mask, a, b); });
    default: return nullptr;
  }
}

template <size_t W>
Meaning meaning_on_integers(Opcode opcode) {
  using T = Int<W>;
  switch (opcode) {
    using enum Opcode;
    case kAdd: return each_vector<W>([](Vec a, Vec b) { return bits_of(as<Uint<W>>(a) + as<Uint<W>>(b)); });
    case kSubtract:
      return each_vector<W>([](Vec a, Vec b) { return bits_of(as<Uint<W>>(a) - as<Uint<W>>(b)); });
    case kMultiply:
      return each_vector<W>([](Vec a, Vec b) { return bits_of(as<Uint<W>>(a) * as<Uint<W>>(b)); });
    case kLesser: return each_vector<W>([](Vec a, Vec b) { return minimum<T>(a, b); });
    case kGreater: return each_vector<W>([](Vec a, Vec b) { return maximum<T>(a, b); });
    case kLess: return each_vector<W>([](Vec a, Vec b) { return truth<W>(less_signed<W>(a, b)); });
    case kEqual: return each_vector<W>([](Vec a, Vec b) { return truth<W>(equal<W>(a, b)); });
    case kShiftLeft: return each_vector<W>([](Vec x, Vec n) { return shift_each<W, Shift::kLeft>(x, n); });
    case kShiftRight: return each_vector<W>([](Vec x, Vec n) { return shift_each<W, Shift::kRight>(x, n); });
    case kShiftRightSigned:
      return each_vector<W>([](Vec x, Vec n) { return shift_each<W, Shift::kRightSigned>(x, n); });
    default: return meaning_on_bits<W>(opcode);
  }
}

// Of up to 32 bits.
template <size_t W>
Meaning meaning_on_narrow_integers(Opcode opcode) {
  using enum Opcode;
  if (opcode == kLesserUnsigned) return each_vector<W>([](Vec a, Vec b) { return minimum<Uint<W>>(a, b); });
  if (opcode == kGreaterUnsigned) return each_vector<W>([](Vec a, Vec b) { return maximum<Uint<W>>(a, b); });
  if (opcode == kMagnitude) return each_vector<W>([](Vec x) { return integer_magnitude<W>(x); });
  if constexpr (W > 1) {
    constexpr size_t H = W / 2;
    switch (opcode) {
      case kMultiplyHigh: return each_vector<W>([](Vec a, Vec b) { return multiply_high<Int<W>>(a, b); });
      case kMultiplyHighUnsigned:
        return each_vector<W>([](Vec a, Vec b) { return multiply_high<Uint<W>>(a, b); });
      case kNarrowMask: return narrowing<H>([](Vec low, Vec high) { return narrow<H>(low, high); });
      case kSaturate: return narrowing<H>([](Vec low, Vec high) { return saturate<Int<H>>(low, high); });
      case kSaturateUnsigned:
        return narrowing<H>([](Vec low, Vec high) { return saturate<Uint<H>>(low, high); });
      default: break;
    }
  }
  return meaning_on_integers<W>(opcode);
}

template <size_t W>
Meaning meaning_on_shorts(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kAddSaturated: return each_vector<W>([](Vec a, Vec b) { return add_saturated<Int<W>>(a, b); });
    case kAddSaturatedUnsigned:
      return each_vector<W>([](Vec a, Vec b) { return add_saturated<Uint<W>>(a, b); });
    case kSubtractSaturated:
      return each_vector<W>([](Vec a, Vec b) { return subtract_saturated<Int<W>>(a, b); });
    case kSubtractSaturatedUnsigned:
      return each_vector<W>([](Vec a, Vec b) { return subtract_saturated<Uint<W>>(a, b); });
    case kAverageUnsigned: return each_vector<W>([](Vec a, Vec b) { return average_unsigned<W>(a, b); });
    case kWidenMask:
    case kExtend: return widening<W>([]<size_t kHalf>(Vec x) { return extend<Int<W>, kHalf>(x); });
    case kExtendUnsigned: return widening<W>([]<size_t kHalf>(Vec x) { return extend<Uint<W>, kHalf>(x); });
    default: return meaning_on_narrow_integers<W>(opcode);
  }
}

template <size_t W>
Meaning meaning_on_floats(Opcode opcode) {
  using F = Float<W>;
  using V = Lanes<F>;
  const auto unary = []<class Function>(Function) {
    return each_vector<W>([](Vec x) { return bits_of(Function{}(as<F>(x))); });
  };
  const auto binary = []<class Function>(Function) {
    return each_vector<W>([](Vec x, Vec y) { return bits_of(Function{}(as<F>(x), as<F>(y))); });
  };
  switch (opcode) {
    using enum Opcode;
    case kAdd: return binary([](V a, V b) { return a + b; });
    case kSubtract: return binary([](V a, V b) { return a - b; });
    case kMultiply: return binary([](V a, V b) { return a * b; });
    case kDivide:
    case kDivideByWhole: return binary([](V a, V b) { return a / b; });
    case kLesser: return each_vector<W>([](Vec a, Vec b) { return lesser_floats<W>(a, b); });
    case kGreater: return each_vector<W>([](Vec a, Vec b) { return greater_floats<W>(a, b); });
    case kSquareRoot: return each_vector<W>([](Vec x) { return square_root<W>(x); });
    case kNearest: return each_vector<W>([](Vec x) { return round_floats<W, Rounding::kNearest>(x); });
    case kFloor: return each_vector<W>([](Vec x) { return round_floats<W, Rounding::kFloor>(x); });
    case kCeil: return each_vector<W>([](Vec x) { return round_floats<W, Rounding::kCeil>(x); });
    case kTrunc: return each_vector<W>([](Vec x) { return round_floats<W, Rounding::kTrunc>(x); });
    case kLess:
      return each_vector<W>([](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kLess>(a, b)); });
    case kLessOrEqual:
      return each_vector<W>(
          [](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kLessOrEqual>(a, b)); });
    case kEqual:
      return each_vector<W>([](Vec a, Vec b) { return truth<W>(compare_floats<W, Relation::kEqual>(a, b)); });
    case kExp: return unary([](V x) { return exponential(x); });
    case kExpm1: return unary([](V x) { return exponential_less_one(x); });
    case kLog: return unary([](V x) { return logarithm(x); });
    case kLog1p: return unary([](V x) { return logarithm_of_one_more(x); });
    case kLog2: return unary([](V x) { return binary_logarithm(x); });
    case kLog10: return unary([](V x) { return decimal_logarithm(x); });
    case kSin: return unary([](V x) { return sine(x); });
    case kCos: return unary([](V x) { return cosine(x); });
    case kTan: return unary([](V x) { return tangent(x); });
    case kTanh: return unary([](V x) { return hyperbolic_tangent(x); });
    case kSinh: return unary([](V x) { return hyperbolic_sine(x); });
    case kCosh: return unary([](V x) { return hyperbolic_cosine(x); });
    case kAsinh: return unary([](V x) { return area_sine(x); });
    case kAcosh: return unary([](V x) { return area_cosine(x); });
    case kAtanh: return unary([](V x) { return area_tangent(x); });
    case kCbrt: return unary([](V x) { return cube_root(x); });
    case kAsin: return unary([](V x) { return arcsine(x); });
    case kAcos: return unary([](V x) { return arccosine(x); });
    case kPow: {
      constexpr auto kPower = [](V x, V y) { return power(x, y); };
      // In float32 the three loops measured slower than one.
      if constexpr (W == 8)
        return hoisting<F>(kPower);
      else
        return binary(kPower);
    }
    case kAtan2: return binary([](V x, V y) { return arctangent(x, y); });
    case kHypot: return binary([](V x, V y) { return hypotenuse(x, y); });
    default: return meaning_on_bits<W>(opcode);
  }
}

inline Meaning meaning_on_int32(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kCountOnes: return each_vector<4>([](Vec x) { return popcount<4>(x); });
    case kToFloat64: return kPromote<int32_t, double>;
    case kUnsignedToFloat64:
      return widening([]<size_t kHalf>(Vec x) {
        return bits_of(as<double>(promote<int32_t, double, kHalf>(x ^ splat_word(kTopBits<4>))) + 0x1p31);
      });
    case kToFloat32: return each_vector<4>([](Vec x) { return convert_lanes<int32_t, float>(x); });
    case kFromFloat16: return each_vector<4>([](Vec x) { return floats_from_halves(x & splat<4>(0xffff)); });
    case kWidenMask:
    case kToInt64: return kPromote<int32_t, int64_t>;
    default: return meaning_on_narrow_integers<4>(opcode);
  }
}

inline Meaning meaning_on_int64(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kToFloat64: return each_vector<8>([](Vec x) { return doubles_from_words<int64_t>(x); });
    case kUnsignedToFloat64: return each_vector<8>([](Vec x) { return doubles_from_words<uint64_t>(x); });
    case kMultiplyHighUnsigned: return each_vector<8>([](Vec a, Vec b) { return multiply_high_words(a, b); });
    case kDivideUnsigned:
      return each_vector<8>([](Vec a, Vec b) {
        return from_lanes<8>(
            [=](size_t i) { return lane_of<8>(a, i) / (lane_of<8>(b, i) ? lane_of<8>(b, i) : 1); });
      });
    case kNarrowMask:
    case kToInt32: return narrowing([](Vec low, Vec high) { return narrow<4>(low, high); });
    default: return meaning_on_integers<8>(opcode);
  }
}

inline Meaning meaning_on_float32(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kNearestProduct: return each_vector<4>([](Vec a, Vec b) { return nearest_product(a, b); });
    case kToFloat64: return kPromote<float, double>;
    case kToFloat16: return each_vector<4>([](Vec x) { return halves_from_floats(x); });
    case kToInt32:
      return each_vector<4>([](Vec x) { return convert_lanes<float, int32_t>(within_int32<4>(x)); });
    case kTruncToInt32: return each_vector<4>([](Vec x) { return convert_lanes<float, int32_t>(x); });
    case kNearestToInt32:
      return each_vector<4>(
          [](Vec x) { return convert_lanes<float, int32_t>(round_floats<4, Rounding::kNearest>(x)); });
    default: return meaning_on_floats<4>(opcode);
  }
}

inline Meaning meaning_on_float64(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case kRemainder: return each_vector<8>([](Vec a, Vec b) { return remainder_of_doubles(a, b); });
    case kToFloat32: return narrowing([](Vec low, Vec high) { return demote<float>(low, high); });
    case kToOddFloat32:
      return narrowing([](Vec low, Vec high) { return odd_floats_from_doubles(low, high); });
    case kToInt32:
      return narrowing(
          [](Vec low, Vec high) { return demote<int32_t>(within_int32<8>(low), within_int32<8>(high)); });
    case kTruncToInt32: return narrowing([](Vec low, Vec high) { return demote<int32_t>(low, high); });
    case kNearestToInt32:
      return narrowing([](Vec low, Vec high) {
        return demote<int32_t>(round_floats<8, Rounding::kNearest>(low),
                               round_floats<8, Rounding::kNearest>(high));
      });
    default: return meaning_on_floats<8>(opcode);
  }
}

// Null for the instructions that the interpreter does itself.
inline Meaning meaning_of(const Instruction& instruction) {
  const auto [opcode, type, arguments] = instruction;
  if (opcode == Opcode::kStoreAt || opcode == Opcode::kStoreAccess)
    return meaning_of_store(opcode, arguments[4]);
  if (opcode == Opcode::kRead) return meaning_of_read<Opcode::kRead>(type, arguments[2]);
  if (opcode == Opcode::kReadRun) return meaning_of_read<Opcode::kReadRun>(type, arguments[3]);
  if (opcode == Opcode::kReadRepeated) return meaning_of_read<Opcode::kReadRepeated>(type, arguments[3]);
  if (opcode == Opcode::kReadFar) return meaning_of_read<Opcode::kReadFar>(type, arguments[2]);
  switch (type) {
    using enum LaneType;
    case kI8:
    case kM8: return meaning_on_shorts<1>(opcode);
    case kI16:
    case kM16: return meaning_on_shorts<2>(opcode);
    case kI32:
    case kM32: return meaning_on_int32(opcode);
    case kI64:
    case kM64: return meaning_on_int64(opcode);
    case kF32: return meaning_on_float32(opcode);
    default: return meaning_on_float64(opcode);
  }
}

}  // namespace
}  // namespace lanewise
