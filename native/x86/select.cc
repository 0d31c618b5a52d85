#include "x86/select.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "x86/fusions.h"
#include "x86/integers.h"
#include "x86/lifetimes.h"
#include "x86/lookups.h"
#include "x86/outputs.h"
#include "x86/reads.h"
#include "x86/shuffles.h"
#include "x86/totals.h"

namespace lanewise::x86 {
namespace {

constexpr uint64_t twice(uint32_t bits) { return uint64_t{bits} << 32 | bits; }

constexpr uint64_t bits_in(LaneType type, double value) {
  return type == LaneType::kF64 ? std::bit_cast<uint64_t>(value)
                                : twice(std::bit_cast<uint32_t>(static_cast<float>(value)));
}

// AVX-512 has every relation. For integers, those of the table are `==` and `>`.
Encoding negation_of(const Encoding& relation, const Node& comparison) {
  if (is_among(comparison.type, kFloats)) return relation.with_immediate(relation.immediate ^ 4);
  const Encodings any = shorts("vpcmp", 0x3a3f, 0x3a3f) + integers("vpcmp", 0x3a1f, 0x3a1f);
  return any[comparison.type]
      .with(&Encoding::w, is_among(comparison.type, kI16 | kI64))
      .with_immediate(comparison.opcode == Opcode::kEqual ? 4 : 2);
}

class Selector {
 public:
  Selector(Lap& lap, const Program& program, const Steps& steps, const Ports& ports)
      : lap_(lap),
        program_(program),
        nodes_(program.nodes),
        steps_(steps),
        ports_(ports),
        operands_(lap, program, steps, ports),
        totals_(lap, program, ports, operands_),
        fusions_(find_fusions(nodes_, lap.has_masks())),
        last_needs_(nodes_.size()) {}

  void run() {
    find_last_needs();
    lap_.turns_left = lap_.reserve(program_.counters * sizeof(size_t));
    narrow_lanes_ = prefers_halves() ? lap_.half() : lap_.full();
    const std::vector<bool> is_of_row = select_row();
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (is_computed(nodes_[i]) && !fusions_[i].is_inner && !is_of_row[i]) select(i);
    }
    lap_.sums == Sums::kInRings ? store_outputs(lap_, program_, ports_, operands_) : totals_.add_up();
    drop_unused(lap_);
    order_by_assignments(lap_);
  }

 private:
  static bool is_computed(const Node& node) {
    const bool is_loaded_when_needed = node.row().role == Role::kInput && !node.reads_target;
    return !node.is_uniform && !is_loaded_when_needed && node.row().role != Role::kEffect;
  }

  // No lap crosses a row, so the numbers that are shared outside all loops are computed before a row's first
  // lap. Gives those.
  std::vector<bool> select_row() {
    std::vector<bool> is_plain(nodes_.size()), is_of_row(nodes_.size()), is_needed(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      const bool is_arithmetic =
          node.row().role == Role::kPure && (find(node.opcode, node.type) || node.is_uniform);
      is_plain[i] = node.depth == 0 && !node.reads_target && (is_arithmetic || ports_.of_input.contains(i)) &&
                    std::ranges::all_of(node.operands(), [&](size_t operand) { return is_plain[operand]; });
      is_of_row[i] = is_plain[i] && node.is_shared && !node.is_uniform && !fusions_[i].is_inner &&
                     is_among(node.result, kNumbers);
    }
    for (size_t i = nodes_.size(); i-- > 0;) {
      for (const uint32_t operand : nodes_[i].operands())
        is_needed[operand] = is_needed[operand] || is_needed[i] || is_of_row[i];
    }
    operands_.enter_region();
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if ((is_needed[i] || is_of_row[i]) && is_computed(nodes_[i]) && !fusions_[i].is_inner) select(i);
      if (is_of_row[i]) operands_.make_invariant(i);
    }
    operands_.leave_region();
    totals_.clear();
    lap_.ops.push_back({Op::kStart});
    return is_of_row;
  }

  // Half registers double the work on 32-bit lanes, but spare each conversion a shuffle.
  bool prefers_halves() const {
    ptrdiff_t gain = 0;
    bool has_wide = false;
    for (const Node& node : nodes_) {
      if (!is_computed(node) || node.is_shared || is_short(node.type) || is_short(node.result)) continue;
      const size_t bytes = lane_bytes(node.type) + lane_bytes(node.result);
      has_wide |= bytes > 8;
      gain += bytes == 12 ? 1 : bytes == 8 ? -1 : 0;
    }
    return has_wide && gain >= 0;
  }

  size_t bytes_of(LaneType type) const { return lap_.bytes_of(type, lanes_); }
  Parts operand(size_t i) { return operands_.get(node_->arguments[i], lanes_); }
  Parts repeated(Id value) const { return Parts(lap_.items / lanes_, value); }
  Parts splat(LaneType type, double value) { return repeated(lap_.splat(bits_in(type, value))); }

  std::optional<uint64_t> constant_at(size_t i) const {
    const Node& node = nodes_[node_->arguments[i]];
    return node.opcode == Opcode::kConstant ? std::optional(node.bits()) : std::nullopt;
  }

  // One instruction for each register. `model` has the fields that are the same for all.
  Parts each(Op model, LaneType result, const Parts& first, const Parts& second, const Parts& mask = {},
             const Parts& third = {}) {
    Parts results;
    for (size_t i = 0; i < second.size(); ++i) {
      const auto at = [i](const Parts& parts) { return parts.empty() ? kNoValue : parts[i]; };
      model.first = at(first), model.second = second[i], model.mask = at(mask), model.third = at(third);
      results.push_back(lap_.emit(model, bytes_of(result)));
    }
    return results;
  }

  Op computing(const Encoding& encoding, LaneType widest) const {
    return {.kind = Op::kCompute,
            .encoding = encoding,
            .length = encoding.needs_vex ? 32 : lanes_ * lane_bytes(widest)};
  }

  // Null if the target has no such instruction.
  const Encoding* find(Opcode opcode, LaneType type) const {
    const Encoding* encoding = &encoding_of(opcode, type);
    if (encoding->needs_vex && !lap_.has_masks()) encoding = &encoding_of(opcode, LaneType::kI32);
    return encoding->name && (lap_.has_masks() || !encoding->needs_evex) ? encoding : nullptr;
  }

  Parts apply(Opcode opcode, LaneType type, LaneType result, const Parts& first, const Parts& second) {
    return each(computing(*find(opcode, type), lane_bytes(type) == 8 ? type : result), result, first, second);
  }
  Parts apply(Opcode opcode, LaneType type, const Parts& first, const Parts& second) {
    return apply(opcode, type, type, first, second);
  }

  static LaneType mask_for(LaneType type) { return type_among(kMasks, lane_bytes(type)); }

  Parts choose(LaneType type, const Parts& mask, const Parts& if_set, const Parts& if_clear) {
    return each(computing(lap_.blend(lane_bytes(type)), type), type, if_clear, if_set, mask);
  }

  Parts keep(LaneType type, const Parts& mask, const Parts& if_set) {
    if (!lap_.has_masks()) return apply(Opcode::kAnd, type, mask, if_set);
    const Encodings moves = from(kI8, "vmovdqu8", 0xf2, 0x0f6f) +
                            from(kI16, "vmovdqu16", 0xf2, 0x0f6f, true) + floats("vmovu", 0x0f10);
    Op move = computing(moves[is_short(type) ? type : type_among(kFloats, lane_bytes(type))], type);
    move.zeroes = true;
    return each(move, type, {}, if_set, mask);
  }

  Id fold(Opcode opcode, LaneType type, const Parts& parts) {
    Id all = parts[0];
    for (const Id part : parts) all = part == parts[0] ? all : apply(opcode, type, {all}, {part})[0];
    return all;
  }

  // Ends a loop, starts a region or fails, by whether any lane of `mask` is set.
  void branch(Op::Kind kind, LaneType type, const Parts& mask) {
    const Encoding test =
        lap_.has_masks() ? on_lanes_of_mask("kortest", 0x0f98, lanes_) : packed("vptest", 0x3817);
    const Id any = fold(Opcode::kOr, type, mask);
    lap_.ops.push_back(
        {.kind = kind, .encoding = test, .length = lap_.has_masks() ? 16 : bytes_of(type), .second = any});
  }

  void assign(const Parts& variable, const Parts& value) {
    // A shared variable has one register.
    for (size_t i = 0; i < variable.size() && (i == 0 || variable[i] != variable[0]); ++i)
      lap_.ops.push_back({.kind = Op::kAssign, .first = variable[i], .second = value[i]});
  }

  Op fused_multiply(const char* name, uint16_t opcode, LaneType type) const {
    Encoding encoding = floats(name, opcode)[type];
    encoding.prefix = 0x66;
    encoding.overwrites = true;
    return computing(encoding, type);
  }

  // `x` less a multiple of 2^32, which is exact. `rounding` says which multiple.
  Parts less_turns(LaneType type, const Parts& x, Opcode rounding) {
    const Parts turns =
        apply(rounding, type, {}, apply(Opcode::kMultiply, type, x, {splat(type, 0x1p-32)[0]}));
    return each(fused_multiply("vfmadd213", 0x38a8, type), type, {splat(type, -0x1p32)[0]}, x, {}, turns);
  }

  Parts wrap_by_32_bits(LaneType type, const Parts& x) {
    const Parts rest = less_turns(type, apply(Opcode::kTrunc, type, {}, x), Opcode::kNearest);
    const Parts number = keep(type, apply(Opcode::kEqual, type, mask_for(type), rest, rest), rest);
    return apply(Opcode::kTruncToInt32, type, LaneType::kI32, {}, number);
  }

  // A NaN becomes the least int64, whose low word is the 0 that it should be.
  Parts wrap_by_64_bits(const Parts& x) {
    const Parts rest = less_turns(LaneType::kF64, x, Opcode::kTrunc);
    return low_words(
        each(computing(packed("vcvttpd2qq", 0x0f7a, true), LaneType::kF64), LaneType::kI64, {}, rest));
  }

  // The CPU gives the least int32 for any float out of range. Only a lap that has one wraps the long way.
  Parts wrap_to_int32(LaneType type) {
    using enum Opcode;
    constexpr LaneType kInt = LaneType::kI32;
    const Parts x = operand(0);
    Parts integers = apply(kTruncToInt32, type, kInt, {}, x);
    const Id least = fold(kLesser, kInt, integers);
    branch(Op::kWhen, LaneType::kM32,
           apply(kEqual, kInt, LaneType::kM32, {least}, {lap_.splat(twice(1U << 31))}));
    for (size_t i = 0; i < x.size(); ++i) {
      assign({integers[i]}, lap_.has_masks() && type == LaneType::kF64 ? wrap_by_64_bits({x[i]})
                                                                       : wrap_by_32_bits(type, {x[i]}));
    }
    lap_.ops.push_back({Op::kEnd});
    return integers;
  }

  Parts low_words(const Parts& wide) {
    Parts halves;
    for (const Id part : wide) {
      std::vector<Pick> picks;
      for (size_t lane = 0; lane < lap_.full(); lane += 2) picks.push_back({part, lane});
      halves.push_back(route(lap_, picks));
    }
    return halves;
  }

  // As isa.h does it. `bias` makes a signed integer unsigned.
  Parts doubles_from_words(double bias) {
    using enum Opcode;
    constexpr LaneType kDouble = LaneType::kF64;
    Parts highs = operand(0), lows = highs;
    for (Id& part : highs) part = lap_.shift(kShiftRight, 8, bytes_of(kDouble), part, 32);
    for (Id& part : lows)
      part =
          lap_.compute(kBlendLanes.with_immediate(0xaa), bytes_of(kDouble), part, splat(kDouble, 0x1p52)[0]);
    highs = apply(kXor, kDouble, highs, splat(kDouble, 0x1p84 + bias));
    return apply(kAdd, kDouble, apply(kSubtract, kDouble, highs, splat(kDouble, 0x1p84 + bias + 0x1p52)),
                 lows);
  }

  // The instruction takes the halves side by side.
  Parts floats_from_halves() {
    const size_t length = bytes_of(LaneType::kF32);
    Parts parts = operand(0);
    for (Id& part : parts) {
      part = lap_.compute(kShuffleBytes, length, part,
                          lap_.cells_constant([](size_t i) { return i % 8 / 2 * 4 + i % 2; }));
      if (length > 16) {
        std::vector<Pick> picks(lanes_ / 2);
        for (size_t i = 0; i < picks.size(); ++i) picks[i] = {part, i / 2 * 4 + i % 2};
        part = route(lap_, picks);
      }
      part = lap_.compute(extension_of(ElementType::kFloat16), length, kNoValue, part);
    }
    return parts;
  }

  // The quotient's two parts have a hundred bits between them, so their sum rounds as the quotient does. The
  // first is rounded towards zero, so that both have one sign, and a zero or an infinity stays what it is.
  Parts divide_by_whole() {
    const LaneType type = node_->type;
    const auto bits = constant_at(1);
    if (!bits) return {};
    const bool is_double = type == LaneType::kF64;
    const double divisor = is_double ? std::bit_cast<double>(*bits) : std::bit_cast<float>(uint32_t(*bits));
    const bool is_small = divisor >= 1 && divisor < 0x1p24;
    if (!is_small) return {};
    // By a long division, since some C libraries round `fma` twice.
    const auto whole = uint32_t(divisor);
    const int places = (is_double ? 52 : 23) + int(std::bit_width(whole));
    const __uint128_t one = __uint128_t{1} << places;
    const double high = std::ldexp(double(uint64_t(one / whole)), -places);
    const double low = std::ldexp(double(uint64_t(one % whole)), -places) / divisor;
    return each(fused_multiply("vfmadd231", 0x38b8, type), type, operand(0), splat(type, high), {},
                apply(Opcode::kMultiply, type, operand(0), splat(type, low)));
  }

  // `node` by its encoding in the table. With a mask, the other lanes get `otherwise`, or without that zeros.
  Parts by_table(const Node& node, const Parts& mask = {}, const Parts& otherwise = {}) {
    const auto of = [&](size_t i) { return operands_.get(node.arguments[i], lanes_); };
    Op op = computing(*find(node.opcode, node.type), lane_bytes(node.type) == 8 ? node.type : node.result);
    op.encoding.overwrites = !otherwise.empty();
    op.zeroes = !mask.empty() && otherwise.empty() && !is_among(node.result, kMasks);
    if (node.operands().size() == 1) return each(op, node.result, {}, of(0));
    // Integers have only `>`. Floats take that where it lets a uniform left side stay in memory.
    const bool is_order = node.opcode == Opcode::kLess || node.opcode == Opcode::kLessOrEqual;
    const bool is_mirrored =
        is_order && (is_among(node.type, kIntegers) || nodes_[node.arguments[0]].is_uniform);
    if (is_mirrored && is_among(node.type, kFloats))
      op.encoding = op.encoding.with_immediate(15 - op.encoding.immediate);
    if (node_->opcode == Opcode::kAndNot && node_ != &node) op.encoding = negation_of(op.encoding, node);
    return each(op, node.result, of(is_mirrored), of(!is_mirrored), mask, otherwise);
  }

  Parts by_fusion(const Fusion& fusion) {
    const LaneType type = node_->type;
    const Node& inner = nodes_[node_->arguments[fusion.at]];
    const auto of_inner = [&](size_t i) { return operands_.get(inner.arguments[i], lanes_); };
    if (fusion.kind == Fusion::kByte) {
      const uint32_t byte = nodes_[inner.arguments[1]].arguments[0] / 8;
      const Id controls = lap_.constant([byte](size_t lane) { return 0x80808000 + lane % 4 * 4 + byte; });
      return each(computing(kShuffleBytes, type), type, of_inner(0), repeated(controls));
    }
    if (fusion.kind == Fusion::kProduct)
      return each(fused_multiply("vfmadd231", 0x38b8, type), type, of_inner(0), of_inner(1), {},
                  operand(1 - fusion.at));
    if (fusion.kind == Fusion::kTernary) {
      return each(computing(kTernaryLogic.with_immediate(truth_table(*node_, inner, fusion.at)), type), type,
                  of_inner(1), operand(1 - fusion.at), {}, of_inner(0));
    }
    if (node_->opcode != Opcode::kSelect) return by_table(inner, operand(1 - fusion.at));
    return by_table(inner, operand(0), constant_at(2) == 0 ? Parts{} : operand(2));
  }

  // A value may lend its registers to another, or be computed as late as the one that it is fused into.
  void find_last_needs() {
    for (size_t i = nodes_.size(); i-- > 0;) {
      const Node& node = nodes_[i];
      last_needs_[i] = std::max<size_t>(last_needs_[i], node.last_use);
      const bool may_be_saturation =
          node.depth == 0 && (node.opcode == Opcode::kLesser || node.opcode == Opcode::kGreater);
      const bool borrows = fusions_[i].is_inner || may_be_saturation || node.opcode == Opcode::kSpread ||
                           (node.opcode >= Opcode::kAsInteger && node.opcode <= Opcode::kNarrowMask);
      for (const uint32_t operand : node.operands())
        last_needs_[operand] = std::max(last_needs_[operand], borrows ? last_needs_[i] : i);
    }
  }

  // A Get needs no registers of its own unless its variable is set meanwhile.
  bool outlasts_its_value() const {
    const size_t position = node_ - nodes_.data();
    if (node_->opcode == Opcode::kVariable) return true;
    return std::any_of(node_, nodes_.data() + last_needs_[position], [&](const Node& later) {
      return later.opcode == Opcode::kSet && later.arguments[0] == node_->arguments[0];
    });
  }

  // Empty if the table's own encoding or a call must do.
  Parts by_recipe() {
    const LaneType type = node_->type;
    switch (node_->opcode) {
      using enum Opcode;
      case kVariable:
      case kGet: return outlasts_its_value() ? each({Op::kCopy}, type, {}, operand(0)) : operand(0);
      case kSpread:
      case kAsInteger:
      case kAsFloat: return operand(0);
      case kWidenMask:
        if (is_short(type)) return resize(lap_, operands_, *node_);
        return lap_.has_masks() ? operand(0) : Parts{};
      case kNarrowMask:
        if (is_short(node_->result)) return resize(lap_, operands_, *node_);
        return lap_.has_masks() ? operand(0) : low_words(operand(0));
      case kExtend:
      case kExtendUnsigned:
      case kSaturate:
      case kSaturateUnsigned: return resize(lap_, operands_, *node_);
      case kToInt32: return type == LaneType::kI64 ? low_words(operand(0)) : wrap_to_int32(type);
      case kSelect:
        if (constant_at(2) == 0) return keep(type, operand(0), operand(1));
        if (constant_at(1) == 0 && !lap_.has_masks()) return apply(kAndNot, type, operand(0), operand(2));
        return choose(type, operand(0), operand(1), operand(2));
      case kDivideByWhole: return divide_by_whole();
      case kNearestProduct: {
        // The fused sum rounds the exact product once, to a whole number.
        const Parts shift = splat(type, 0x1.8p23);
        return apply(kSubtract, type,
                     each(fused_multiply("vfmadd213", 0x38a8, type), type, operand(1), shift, {}, operand(0)),
                     shift);
      }
      case kToFloat64:
        return type == LaneType::kI64 && !lap_.has_masks() ? doubles_from_words(0x1p63) : Parts{};
      case kUnsignedToFloat64: {
        if (lap_.has_masks()) return {};
        if (type == LaneType::kI64) return doubles_from_words(0);
        const Parts lowered = apply(kXor, type, operand(0), repeated(lap_.splat(twice(1U << 31))));
        return apply(kAdd, LaneType::kF64, apply(kToFloat64, type, LaneType::kF64, {}, lowered),
                     splat(LaneType::kF64, 0x1p31));
      }
      case kToFloat16: {
        const Parts halves =
            each(computing(to_rm(packed("vcvtps2ph", 0x3a1d)).with_immediate(0), type), type, {}, operand(0));
        return each(computing(packed("vpmovzxwd", 0x3833), type), node_->result, {}, halves);
      }
      case kFromFloat16: return floats_from_halves();
      case kLookUp: return look_up(lap_, program_, operands_, *node_);
      default: return select_on_integers(lap_, operands_, nodes_, *node_, lanes_);
    }
  }

  void call_meaning(size_t position) {
    const Step& step = steps_.of(position);
    const Id function = lap_.splat(reinterpret_cast<uintptr_t>(step.meaning));
    Call call{function, {}, {}, step.uniforms};
    for (const uint32_t operand : node_->operands()) call.operands.push_back(operands_.address_of(operand));
    if (node_->opcode == Opcode::kStoreAt) {
      call.result = call.operands.back();
      call.operands.pop_back();
    } else if (node_->opcode == Opcode::kStoreAccess) {
      call.result = {Address::kPort, node_->numbers()[1], ports_.of_store.at(position)};
    } else {
      call.result = lap_.reserve(lap_.items * lane_bytes(node_->result));
      operands_.set_address(position, call.result);
    }
    lap_.ops.push_back({.kind = Op::kCall, .number = lap_.calls.size()});
    lap_.calls.push_back(call);
  }

  void control() {
    switch (node_->opcode) {
      using enum Opcode;
      case kSet: return assign(operand(0), operand(1));
      case kLoop:
        if (!lap_.budget) lap_.budget = lap_.reserve(sizeof(Budget));
        loops_.push_back(lap_.ops.size());
        lap_.ops.push_back({.kind = Op::kLoop, .number = node_->cost, .counter = node_->counter});
        return operands_.enter_region();
      case kCount: {
        Op& loop = lap_.ops[loops_.back()];
        if (std::exchange(loop.length, 4) == 0) loop.address = lap_.reserve(4);
        return lap_.ops.push_back({.kind = Op::kCount, .address = loop.address});
      }
      case kAgain:
        if (node_->counter != 0 && program_.is_always(node_->arguments[0]))
          lap_.ops.push_back({Op::kAgain});
        else
          branch(Op::kAgain, node_->type, operand(0));
        lap_.ops.back().counter = node_->counter;
        loops_.pop_back();
        return operands_.leave_region();
      case kFail:
        branch(Op::kFail, node_->type, operand(0));
        return void(lap_.ops.back().number = kFirstFault + node_->numbers()[0]);
      case kWhen: branch(Op::kWhen, node_->type, operand(0)); return operands_.enter_region();
      default: lap_.ops.push_back({Op::kEnd}); return operands_.leave_region();
    }
  }

  void select(size_t position) {
    node_ = &nodes_[position];
    const bool is_wide = lane_bytes(node_->type) == 8 || lane_bytes(node_->result) == 8;
    const bool has_one_form =
        is_short(node_->type) || is_short(node_->result) || node_->opcode == Opcode::kLookUp;
    lanes_ = has_one_form ? lap_.lanes_of(node_->result) : is_wide ? lap_.half() : narrow_lanes_;
    if (node_->row().role == Role::kControl) return control();
    if (node_->row().role == Role::kInput) return operands_.load_now(position);
    if (node_->opcode == Opcode::kRead || node_->is_run())
      return select_read(lap_, operands_, nodes_, position, lanes_);
    Parts result = fusions_[position].kind == Fusion::kNone ? by_recipe() : by_fusion(fusions_[position]);
    if (result.empty() && !find(node_->opcode, node_->type)) return call_meaning(position);
    if (result.empty()) result = by_table(*node_);
    operands_.set(position, lanes_, result);
  }

  Lap& lap_;
  const Program& program_;
  const std::vector<Node>& nodes_;
  const Steps& steps_;
  const Ports& ports_;
  Operands operands_;
  Totals totals_;
  std::vector<Fusion> fusions_;
  std::vector<size_t> last_needs_;
  std::vector<size_t> loops_;  // The ops of those that are open.
  size_t narrow_lanes_ = 0;
  const Node* node_ = nullptr;  // The one being selected,
  size_t lanes_ = 0;            // and the items in each of its registers.
};

}  // namespace

void select_instructions(Lap& lap, const Program& program, const Steps& steps, const Ports& ports) {
  Selector(lap, program, steps, ports).run();
}

}  // namespace lanewise::x86
