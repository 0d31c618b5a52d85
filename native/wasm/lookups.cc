#include "wasm/lookups.h"

namespace lanewise::wasm {
namespace {

// A swizzle gives 0 for a byte outside its vector, so those of all the entries' vectors can be joined.
void push_swizzled(Encoder& out, Local controls, Address entries, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 16) {
    out.load(Simd::kLoad, entries.plus(at)).get(controls);
    if (at > 0) out.splat(1, at).op(Opcode::kSubtract, LaneType::kI8);
    out.op(Simd::kSwizzle);
    if (at > 0) out.op(Opcode::kOr, LaneType::kI8);
  }
}

void push_loaded(Encoder& out, Local offsets, Address entries, size_t lane) {
  for (size_t at = 16; at > 0; at -= lane) {
    out.get(offsets)
        .op(lane == 1 ? Simd::kExtractByte : Simd::kExtract16)
        .lane((at - lane) / (lane == 1 ? 1 : 2));
    out.get(entries.base).op(Plain::kAdd);
  }
  out.splat(0);
  for (size_t at = 0; at < 16; at += lane)
    out.access(for_width(Simd::kLoadLane8, lane), entries.offset).lane(at / lane);
}

}  // namespace

void push_looked_up(Encoder& out, const Program& program, Places& places, const Node& node, size_t half) {
  using enum Opcode;
  const size_t lane = lane_bytes(node.type), count = program.entries_of(node);
  const LaneType type = type_among(kIntegers, lane);
  const Address entries = places.uniform_slot(node.arguments[0]);
  const bool swizzles = count * lane <= (lane == 1 ? 128 : 64);
  places.push(places.of(node.arguments[1], half));
  if (!swizzles && count < size_t{1} << 8 * std::min<size_t>(lane, 2))
    out.splat(lane, count - 1).op(kAnd, type);
  if (lane > 1) out.integer(__builtin_ctz(lane)).op(kShiftLeft, type);
  if (swizzles && lane > 1) {
    out.swizzle([=](size_t i) { return i - i % lane; });
    out.with_bytes(Simd::kConstant, [=](size_t i) { return i % lane; }).op(kOr, type);
  }
  out.set(places.scratch);
  swizzles ? push_swizzled(out, places.scratch, entries, count * lane)
           : push_loaded(out, places.scratch, entries, lane);
}

}  // namespace lanewise::wasm
