#include "x86/generate.h"

#include <algorithm>
#include <cstring>

#include "x86/allocate.h"
#include "x86/select.h"

namespace lanewise::x86 {
namespace {

// A longer lap would leave the CPU's cache of decoded instructions.
constexpr size_t kMaxUnrolledOps = 600;
// The divider is slow, and the CPU looks only so far for other work to do meanwhile.
constexpr size_t kMaxDividingOps = 100;
// A gather takes so long that having those of so many items under way is worth any spills.
constexpr size_t kGatheredItems = 32;

// Several vectors at a time hide the wait for each result, as long as their values fit the registers. A call
// spills them anyway, and its own cost wants the longest lap.
Lap longest_lap(const Program& program, const Steps& steps, const Ports& ports, size_t vector_bytes,
                size_t frame_start) {
  const auto lap_of = [&](size_t vectors) {
    Lap lap(vector_bytes, vectors * vector_bytes / 4, frame_start);
    select_instructions(lap, program, steps, ports);
    return lap;
  };
  Lap shortest = lap_of(1);
  const auto has = [&](auto is_wanted) { return std::ranges::any_of(program.nodes, is_wanted); };
  const bool is_wide = has([](const Node& node) { return !node.is_uniform && lane_bytes(node.type) == 8; });
  if (!shortest.calls.empty())
    return shortest.usual_ops() > kMaxUnrolledOps ? shortest : lap_of(is_wide ? 4 : 8);
  const uint32_t depth = std::ranges::max(program.nodes, {}, &Node::depth).depth;
  const bool divides = has([=](const Node& node) {
    return !node.is_shared && node.depth == depth &&
           (node.opcode == Opcode::kDivide || node.opcode == Opcode::kSquareRoot);
  });
  const bool diverges = has([&](const Node& node) {
    return node.opcode == Opcode::kAgain && !program.nodes[node.arguments[0]].is_shared;
  });
  // Finding a run costs the same for any lap, and is worth some spills. But in a loop that diverges, a longer
  // lap waits for more items. The values of outer loops are spilled outside the inner ones.
  const bool has_runs = !diverges && has([](const Node& node) { return node.opcode == Opcode::kReadRun; });
  const size_t most_ops = has_runs && depth == 0 ? 3 * kMaxUnrolledOps
                          : divides              ? kMaxDividingOps
                                                 : kMaxUnrolledOps;
  const size_t spills = !has_runs ? 0 : depth > 0 ? 6 * depth : 24;
  // Without loops the CPU overlaps the laps, and eight like instructions in a row only crowd its queues (Zen
  // 5).
  const size_t most_vectors = is_wide && shortest.has_masks() && depth == 0 && !has_runs ? 2 : 4;
  for (const size_t vectors : {4, 2}) {
    if (vectors > most_vectors || vectors * shortest.usual_ops() > most_ops) continue;
    Lap lap = lap_of(vectors);
    if (lap.gathers() && lap.items <= kGatheredItems) return lap;
    const Lifetimes lifetimes(lap);
    // Sums want half of the registers.
    const size_t registers =
        vector_registers(lap) / (std::ranges::count(lap.ops, Op::kAdd, &Op::kind) > 0 ? 2 : 1);
    if (lifetimes.vectors + kSpareRegisters <= registers + spills &&
        lifetimes.masks <= kMaskRegisters + spills / 4)
      return lap;
  }
  return shortest;
}

std::string in_hex(const std::vector<uint8_t>& bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

}  // namespace

Generated::Generated(const Program& program, const Steps& steps, size_t vector_bytes, std::string* listing)
    : ports_(program, steps) {
  if (ports_.outputs.empty()) return;
  const size_t pointers = steps.plan().uniform_slots * kUniformBytes;
  const Lap lap = longest_lap(program, steps, ports_, vector_bytes,
                              pointers + (ports_.ports.size() * sizeof(Pointers) + 63) / 64 * 64);
  const Lifetimes lifetimes(lap);

  Assembler assembler(lap.has_masks(), listing);
  Function function{lap, lifetimes, ports_.ports, program.outputs, pointers, program.max_turns, false, false};
  size_t frame_bytes = write_function(assembler, function);
  // On a Skylake-X, a gather is seven times slower beside streaming stores.
  function.streams = program.outputs == 1 && !lap.gathers() && std::ranges::any_of(lap.ops, &Op::may_stream);
  function.holds_sums = std::ranges::count(lap.ops, Op::kAdd, &Op::kind) > 0 && lap.calls.empty() &&
                        kSummedItems / lap.items * lap.ops.size() <= 2 * kMaxUnrolledOps;
  const size_t second_start = function.streams || function.holds_sums ? assembler.here() : 0;
  if (second_start != 0) frame_bytes = std::max(frame_bytes, write_function(assembler, function));
  if (listing)
    *listing = std::to_string(lap.items) + " " + std::to_string(assembler.here()) + "\n" +
               in_hex(assembler.bytes()) + "\n" + *listing;

  pages_ = std::make_unique<Pages>(assembler.bytes());
  if (!pages_->start()) return;
  constants_.resize(lap.constants.size() / 16 + 1);
  std::ranges::copy(lap.constants, reinterpret_cast<uint32_t*>(constants_.data()));
  const auto second_entry = reinterpret_cast<Entry>(pages_->start() + second_start);
  code_ = {reinterpret_cast<Entry>(pages_->start()),
           second_entry,
           function.holds_sums ? second_entry : nullptr,
           reinterpret_cast<const uint8_t*>(constants_.data()),
           lap.items,
           frame_bytes,
           list_of(ports_.ports),
           list_of(ports_.before),
           list_of(ports_.after)};
}

}  // namespace lanewise::x86
