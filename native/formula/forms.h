// Turns a function of vectors into the stages that apply it.
#pragma once

#include <utility>
#include "formula/stage.h"

namespace lanewise {
namespace {

constexpr size_t kPowersOfThree[] = {1, 3, 9, 27};

// The operands of one step, with the accesses that kVariant spells.
template <size_t kArity, size_t kVariant>
struct Operands {
  const uint8_t* places[3] = {};
  Vec uniforms[3];  // Loaded once, which a compiler may not do past the stores of results.

  // Constants, since GCC would otherwise divide at every step.
  static constexpr Access kAccesses[3] = {Access{kVariant % 3}, Access{kVariant / 3 % 3},
                                          Access{kVariant / 9}};

  static constexpr size_t count(Access wanted) {
    size_t found = 0;
    for (size_t which = 0; which < kArity; ++which) found += kAccesses[which] == wanted;
    return found;
  }

  // Loads and stores are what a step costs, so saving seven loads is worth a stage. Rare mixes go without.
  static constexpr bool kIsBasic = count(Access::kUniform) == 0 && count(Access::kHeld) <= 1;
  static constexpr bool kIsCommon =
      kArity == 3 && kPassesVectors ? count(Access::kHeld) == 1 : count(Access::kUniform) < kArity;
  static constexpr bool kHasStage = (kIsBasic || kIsCommon) && (kPassesVectors || count(Access::kHeld) == 0);

  Operands() = default;
  Operands(const Step& step, bool has_4_byte_lanes)
      : places{place_of<0>(step), place_of<1>(step), place_of<2>(step)},
        uniforms{uniform<0>(has_4_byte_lanes), uniform<1>(has_4_byte_lanes), uniform<2>(has_4_byte_lanes)} {}

  // In WebAssembly, a compiler that sees the lanes to be alike can shift by one count.
  template <size_t kWhich>
  LANEWISE_INLINE Vec uniform(bool has_4_byte_lanes) const {
    if constexpr (kWhich >= kArity || kAccesses[kWhich] != Access::kUniform) return Vec{};
    if (kPassesVectors || !has_4_byte_lanes) return load(places[kWhich]);
    return bits_of(Lanes<uint32_t>{} + read<uint32_t>(places[kWhich]));
  }

  template <size_t kWhich>
  LANEWISE_INLINE static const uint8_t* place_of(const Step& step) {
    return kWhich < kArity && kAccesses[kWhich] != Access::kHeld ? step.operands[kWhich]->at : nullptr;
  }

  template <size_t kWhich>
  LANEWISE_INLINE Vec vector(const Accumulator& v, size_t i) const {
    if constexpr (kAccesses[kWhich] == Access::kHeld) return v[i];
    return kAccesses[kWhich] == Access::kUniform ? uniforms[kWhich] : load(places[kWhich] + i * kVectorBytes);
  }

  // `function` of vector number `i` of each.
  LANEWISE_INLINE Vec apply(auto function, const Accumulator& v, size_t i) const {
    if constexpr (kArity == 1) return function(vector<0>(v, i));
    if constexpr (kArity == 2) return function(vector<0>(v, i), vector<1>(v, i));
    if constexpr (kArity == 3) return function(vector<0>(v, i), vector<1>(v, i), vector<2>(v, i));
  }
};

// `Body{}(operands, accumulator)` does the work, on lanes of kLaneBytes at most.
template <size_t L, size_t kResultBytes, size_t kLaneBytes, class Body, class Variant>
constexpr Stage stage_for() {
  if constexpr (Variant::kHasStage)
    return stage_of<L, kResultBytes>(
        [](const Step& step, Frame&, Accumulator& v) { Body{}(Variant(step, kLaneBytes == 4), v); });
  return nullptr;
}

template <size_t L, size_t kResultBytes, size_t kLaneBytes, size_t kArity, class Body, size_t... kVariants>
constexpr Stage kStages[] = {stage_for<L, kResultBytes, kLaneBytes, Body, Operands<kArity, kVariants>>()...};

// A program with 4-byte lanes has no form for 8.
template <size_t L, size_t kResultBytes, size_t kOperandBytes, size_t kArity, class Body>
constexpr Form form_of_body() {
  if constexpr (greater(kResultBytes, kOperandBytes) <= L) {
    return []<size_t... kVariants>(std::index_sequence<kVariants...>) -> Form {
      return {kArity, kOperandBytes,
              kStages<L, kResultBytes, greater(kResultBytes, kOperandBytes), kArity, Body, kVariants...>};
    }(std::make_index_sequence<kPowersOfThree[kArity]>{});
  }
  return {};
}

template <size_t L, size_t W, class Function>
struct EachVector {
  LANEWISE_INLINE void operator()(auto operands, Accumulator& v) const {
    for_each_of<L, W>([&](size_t i) { v[i] = operands.apply(Function{}, v, i); });
  }
};

// For a function too long to unroll. Its one copy works from memory.
template <class Function, size_t kArity>
[[gnu::noinline, gnu::flatten]] void apply_in_turn(const Operands<kArity, 0>& operands, size_t vectors,
                                                   Accumulator& out) {
  for (size_t i = 0; i < vectors; ++i) out[i] = operands.apply(Function{}, out, i);
}

template <size_t L, size_t W, class Function>
struct EachVectorInTurn {
  template <size_t kArity, size_t kVariant>
  LANEWISE_INLINE void operator()(Operands<kArity, kVariant> operands, Accumulator& v) const {
    Operands<kArity, 0> in_memory;
    for (size_t i = 0; i < kArity; ++i)
      in_memory.places[i] =
          operands.kAccesses[i] == Access::kHeld ? reinterpret_cast<const uint8_t*>(v) : operands.places[i];
    apply_in_turn<Function>(in_memory, kAccumulatorVectors * W / L, v);
  }
};

// `Function{}.template operator()<kHalf>(v)` gives 8-byte lanes from half of a vector. It may take a uniform
// operand too.
template <class Function>
struct Widening {
  template <size_t kArity, size_t kVariant>
  LANEWISE_INLINE void operator()(Operands<kArity, kVariant> operands, Accumulator& v) const {
    for_each_of<8, 4>([&](size_t from_top) {
      const size_t i = kAccumulatorVectors / 2 - 1 - from_top;
      const Vec low = operands.apply([](auto... x) { return Function{}.template operator()<0>(x...); }, v, i);
      v[2 * i + 1] = operands.apply([](auto... x) { return Function{}.template operator()<1>(x...); }, v, i);
      v[2 * i] = low;
    });
  }
};

// `Function{}(low, high)` gives 4-byte lanes from two vectors, each of which is what `First` makes of the
// operands.
template <class Function, class First>
struct Narrowing {
  LANEWISE_INLINE void operator()(auto operands, Accumulator& v) const {
    const auto wide = [&](size_t i) { return operands.apply(First{}, v, i); };
    for_each_of<8, 4>([&](size_t i) { v[i] = Function{}(wide(2 * i), wide(2 * i + 1)); });
  }
};

constexpr auto kAsItIs = [](Vec x) { return x; };

template <class Function>
constexpr size_t kArityOf = std::is_invocable_v<Function, Vec>        ? 1
                            : std::is_invocable_v<Function, Vec, Vec> ? 2
                                                                      : 3;

template <size_t L, size_t W, class Function>
constexpr Form each_vector(Function) {
  return form_of_body<L, W, W, kArityOf<Function>, EachVector<L, W, Function>>();
}

template <size_t L, size_t W, class Function>
constexpr Form each_vector_in_turn(Function) {
  return form_of_body<L, W, W, kArityOf<Function>, EachVectorInTurn<L, W, Function>>();
}

template <size_t L, size_t kArity = 1, class Function>
constexpr Form widening(Function) {
  return form_of_body<L, 8, 4, kArity, Widening<Function>>();
}

template <size_t L, class Function, class First = decltype(kAsItIs)>
constexpr Form narrowing(Function, First = {}) {
  return form_of_body<L, 4, 8, kArityOf<First>, Narrowing<Function, First>>();
}

}  // namespace
}  // namespace lanewise
