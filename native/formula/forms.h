// Turns a function of vectors into the stages that apply it.
#pragma once

#include <utility>
#include "formula/stage.h"

namespace lanewise {
namespace {

// The operands of one step, of which number kHeld is the accumulator.
template <size_t kArity, size_t kHeld>
struct Operands {
  const uint8_t* places[kArity] = {};

  Operands() = default;
  explicit Operands(const Step& step) {
    for (size_t i = 0; i < kArity; ++i) places[i] = i == kHeld ? nullptr : step.operands[i]->at;
  }

  // `function` of vector number `i` of each.
  LANEWISE_INLINE Vec apply(auto function, const Accumulator& v, size_t i) const {
    const auto operand = [&](size_t which) {
      return which == kHeld ? v[i] : load(places[which] + i * kVectorBytes);
    };
    if constexpr (kArity == 1) return function(operand(0));
    if constexpr (kArity == 2) return function(operand(0), operand(1));
    if constexpr (kArity == 3) return function(operand(0), operand(1), operand(2));
  }
};

// `Body{}(operands, accumulator)` does the work. A program with 4-byte lanes has no form for 8.
template <size_t L, size_t kWidest, size_t kOperandBytes, size_t kArity, class Body>
constexpr Form form_of_body() {
  if constexpr (kWidest > L)
    return {};
  else
    return []<size_t... kHeld>(std::index_sequence<kHeld...>) -> Form {
      return {kArity, kOperandBytes, {stage_of([](const Step& step, Frame&, Accumulator& v) {
                Body{}(Operands<kArity, kHeld>(step), v);
              })...}};
    }(std::make_index_sequence<kArity + 1>{});
}

template <size_t L, size_t W, class Function>
struct EachVector {
  LANEWISE_INLINE void operator()(auto operands, Accumulator& v) const {
    for_each_of<L, W>([&](size_t i) { v[i] = operands.apply(Function{}, v, i); });
  }
};

// For a function too long to unroll. Its one copy works from memory.
template <class Function, size_t kArity>
[[gnu::noinline, gnu::flatten]] void apply_in_turn(Operands<kArity, kArity> operands, size_t vectors, Accumulator& out) {
  for (size_t i = 0; i < vectors; ++i) out[i] = operands.apply(Function{}, out, i);
}

template <size_t L, size_t W, class Function>
struct EachVectorInTurn {
  template <size_t kArity, size_t kHeld>
  LANEWISE_INLINE void operator()(Operands<kArity, kHeld> operands, Accumulator& v) const {
    Operands<kArity, kArity> in_memory;
    for (size_t i = 0; i < kArity; ++i) in_memory.places[i] = i == kHeld ? reinterpret_cast<const uint8_t*>(v) : operands.places[i];
    apply_in_turn<Function>(in_memory, kAccumulatorVectors * W / L, v);
  }
};

// `Function{}.template operator()<kHalf>(v)` gives 8-byte lanes from half of a vector.
template <class Function>
struct Widening {
  LANEWISE_INLINE void operator()(auto operands, Accumulator& v) const {
    for_each_of<8, 4>([&](size_t from_top) {
      const size_t i = 3 - from_top;
      const Vec narrow = operands.apply([](Vec x) { return x; }, v, i);
      v[2 * i] = Function{}.template operator()<0>(narrow);
      v[2 * i + 1] = Function{}.template operator()<1>(narrow);
    });
  }
};

// `Function{}(low, high)` gives 4-byte lanes from two vectors.
template <class Function>
struct Narrowing {
  LANEWISE_INLINE void operator()(auto operands, Accumulator& v) const {
    const auto wide = [&](size_t i) { return operands.apply([](Vec x) { return x; }, v, i); };
    for_each_of<8, 4>([&](size_t i) { v[i] = Function{}(wide(2 * i), wide(2 * i + 1)); });
  }
};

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

template <size_t L, class Function>
constexpr Form widening(Function) {
  return form_of_body<L, 8, 4, 1, Widening<Function>>();
}

template <size_t L, class Function>
constexpr Form narrowing(Function) {
  return form_of_body<L, 8, 8, 1, Narrowing<Function>>();
}

}  // namespace
}  // namespace lanewise
