#include "x86/lap_length.h"

#include <algorithm>

#include "x86/allocate.h"
#include "x86/select.h"

namespace lanewise::x86 {
namespace {

// The divider is slow, and the CPU looks only so far for other work to do meanwhile.
constexpr size_t kMaxDividingOps = 100;
// A gather takes so long that having those of so many items under way is worth any spills.
constexpr size_t kGatheredItems = 32;
// A loop with so many dependent operations is bound by latency. Two vectors run side by side, even if that
// spills.
constexpr size_t kLongChain = 4;

// What a lap pays for its own loop, for a call, and for each value that finds no register.
constexpr size_t kOpsOfLap = 4, kOpsOfCall = 60, kOpsOfSpill = 4;

bool uses_divider(const Node& node) {
  return node.opcode == Opcode::kDivide || node.opcode == Opcode::kSquareRoot;
}

// The most operations that lead, one after another, from a number of one turn to a number of the next. Each
// use of the divider counts as several.
size_t longest_chain(const std::vector<Node>& nodes) {
  constexpr size_t kNoChain = 0;
  std::vector<size_t> ends(nodes.size(), kNoChain);  // One more than the chain's length.
  size_t longest = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    if (node.is_shared || node.depth == 0) continue;
    for (const uint32_t operand : node.operands()) ends[i] = std::max(ends[i], ends[operand]);
    if (node.opcode == Opcode::kGet && is_among(node.type, kNumbers)) ends[i] = 1;
    if (ends[i] == kNoChain) continue;
    if (node.opcode == Opcode::kSet && is_among(node.type, kNumbers))
      longest = std::max(longest, ends[i] - 1);
    if (node.row().role == Role::kPure) ends[i] += uses_divider(node) ? 3 : 1;
  }
  return longest;
}

// Registers that are full of the narrowest lanes halve the work on those, which is worth some spills of wider
// ones. A lap of more than that must fit the registers.
std::optional<Lap> longer_lap_of_shorts(const Program& program, const Lap& shortest, auto lap_of) {
  const size_t filling = shortest.vector_bytes / program.narrowest_lane;
  const size_t most =
      shortest.sums == Sums::kInRings && (program.stores() || !shortest.calls.empty()) ? 128 : 64;
  std::optional<Lap> best;
  double least_cost = 0;
  for (size_t items = shortest.items; items <= most; items *= 2) {
    std::optional<Lap> lap =
        items == shortest.items ? std::nullopt : std::optional(lap_of(items / shortest.full()));
    const Lap& tried = lap ? *lap : shortest;
    const Lifetimes lifetimes(tried);
    const size_t wanted =
        lifetimes.vectors + kSpareRegisters + std::ranges::count(tried.ops, Op::kAdd, &Op::kind);
    const size_t spills = wanted - std::min(wanted, vector_registers(tried)) + lifetimes.masks -
                          std::min(lifetimes.masks, kMaskRegisters);
    if (items > filling && tried.usual_ops() > kMaxUnrolledOps) break;
    const double cost =
        double(tried.usual_ops() + kOpsOfLap + kOpsOfCall * tried.calls.size() + kOpsOfSpill * spills) /
        double(items);
    if (!lap || cost < least_cost) best = std::move(lap), least_cost = cost;
  }
  return best;
}

// `lap_of` gives the lap of so many vectors.
std::optional<Lap> longer_lap(const Program& program, const Lap& shortest, auto lap_of) {
  const auto has = [&](auto is_wanted) { return std::ranges::any_of(program.nodes, is_wanted); };
  const bool is_wide = has([](const Node& node) { return !node.is_uniform && lane_bytes(node.type) == 8; });
  if (!shortest.calls.empty() && shortest.usual_ops() > kMaxUnrolledOps) return {};
  if (!shortest.calls.empty()) return lap_of(is_wide ? 4 : 8);
  const bool has_loops = has([](const Node& node) { return node.opcode == Opcode::kLoop; });
  const uint32_t depth = has_loops ? std::ranges::max(program.nodes, {}, &Node::depth).depth : 0;
  const bool divides =
      has([=](const Node& node) { return !node.is_shared && node.depth >= depth && uses_divider(node); });
  const bool diverges = has([&](const Node& node) {
    return node.opcode == Opcode::kAgain && !program.nodes[node.arguments[0]].is_shared;
  });
  // Finding a run costs the same for any lap, and is worth some spills. But in a loop that diverges, a longer
  // lap waits for more items. The values of outer loops are spilled outside the inner ones.
  const bool has_runs = !diverges && has([](const Node& node) { return node.is_run() || node.counter != 0; });
  const size_t most_ops = has_runs && depth == 0 ? 3 * kMaxUnrolledOps
                          : divides              ? kMaxDividingOps
                                                 : kMaxUnrolledOps;
  const size_t spills = !has_runs ? 0 : depth > 0 ? 6 * depth : 24;
  // Without loops the CPU overlaps the laps, and eight like instructions in a row crowd a Zen 5's queues.
  const size_t most_vectors = is_wide && shortest.has_masks() && depth == 0 && !has_runs ? 2 : 4;
  for (const size_t vectors : {4, 2}) {
    if (vectors > most_vectors || vectors * shortest.usual_ops() > most_ops) continue;
    Lap lap = lap_of(vectors);
    if (lap.gathers() && lap.items <= kGatheredItems) return lap;
    const Lifetimes lifetimes(lap);
    // Sums want half of the registers.
    const size_t registers =
        vector_registers(lap) / (std::ranges::count(lap.ops, Op::kAdd, &Op::kind) > 0 ? 2 : 1);
    const bool has_room = lifetimes.vectors + kSpareRegisters <= registers + spills ||
                          (has_loops && lifetimes.looping_vectors < registers);
    if (has_room && lifetimes.masks <= kMaskRegisters + spills / 4) return lap;
  }
  const bool waits =
      diverges && 2 * shortest.usual_ops() <= kMaxUnrolledOps && longest_chain(program.nodes) >= kLongChain;
  return waits ? std::optional(lap_of(2)) : std::nullopt;
}

}  // namespace

Laps laps_for(const Program& program, const Steps& steps, const Ports& ports, Target target, Sums sums) {
  const auto lap_of = [&](size_t vectors) {
    Lap lap(target, vectors * target.vector_bytes / 4, ports.frame_bytes, sums);
    select_instructions(lap, program, steps, ports);
    return lap;
  };
  const bool has_shorts = program.narrowest_lane < 4;
  // No register is shorter than 16 bytes. Rows may load any narrow column into short lanes.
  Lap shortest = lap_of(has_shorts || sums != Sums::kInRings ? 64 / target.vector_bytes : 1);
  std::optional<Lap> longer = has_shorts || sums != Sums::kInRings
                                  ? longer_lap_of_shorts(program, shortest, lap_of)
                                  : longer_lap(program, shortest, lap_of);
  return {std::move(shortest), std::move(longer)};
}

}  // namespace lanewise::x86
