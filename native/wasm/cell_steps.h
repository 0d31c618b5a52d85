// The steps that program/cells.h takes. Each leaves its vector in a new local.
#pragma once

#include "program/cells.h"
#include "wasm/encoder.h"

namespace lanewise::wasm {

struct CellSteps {
  Encoder& out;

  // Of the vector that `pushed` has on its stack.
  static Local kept(Encoder& pushed) {
    const Local local = pushed.new_vector();
    pushed.set(local);
    return local;
  }

  Local shuffle(Local value, auto byte_of) { return kept(out.get(value).swizzle(byte_of)); }

  Local unpack(bool is_high, size_t bytes, Local a, Local b) {
    return kept(out.get(a).get(b).with_bytes(Simd::kShuffle, [=](size_t i) {
      return i / bytes % 2 * 16 + 8 * is_high + i / (2 * bytes) * bytes + i % bytes;
    }));
  }

  Local blend(Local a, Local b, auto takes_b) {
    out.get(b).get(a).with_bytes(Simd::kConstant, [&](size_t i) { return takes_b(i) ? 0xff : 0; });
    return kept(out.op(Simd::kBitSelect));
  }
};

}  // namespace lanewise::wasm
