#include "x86/generate.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "x86/function.h"
#include "x86/lap_length.h"
#include "x86/select.h"

namespace lanewise::x86 {
namespace {

std::string in_hex(const std::vector<uint8_t>& bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

// Where the functions of one lap start in the assembler's bytes.
struct Written {
  Code code;
  size_t start;
  size_t second_start;  // Of the function that streams or holds sums, and else as `start`.
  bool holds_sums;
  size_t first_constant;
};

// Only the main lap is worth a second function.
Written write_lap(Assembler& out, const Program& program, const Ports& ports, const Lap& lap, bool is_main) {
  const Lifetimes lifetimes(lap);
  Function function{program, ports, lap, lifetimes};
  Written written{ports.code(), out.here(), out.here(), false, 0};
  Code& code = written.code;
  code.lap_items = lap.distinct_items();
  code.budget = lap.budget ? lap.budget->offset : 0;
  code.frame_bytes = write_function(out, function);
  // On a Skylake-X, a gather is seven times slower beside streaming stores.
  function.streams = program.outputs == 1 && !lap.gathers() && std::ranges::any_of(lap.ops, &Op::may_stream);
  function.holds_sums = std::ranges::count(lap.ops, Op::kAdd, &Op::kind) > 0 && lap.calls.empty() &&
                        !program.has_panels() &&
                        kSummedItems / lap.items * lap.ops.size() <= 2 * kMaxUnrolledOps;
  if (!is_main || !(function.streams || function.holds_sums)) return written;
  written.second_start = out.here();
  written.holds_sums = function.holds_sums;
  code.frame_bytes = std::max(code.frame_bytes, write_function(out, function));
  return written;
}

// Rows may be short, with loops even a few items are much work, and a lap of short lanes has many items.
bool wants_short_laps(const Program& program, const Plan& plan) {
  return program.axes > 1 || (program.stores() && (plan.has_loops || program.narrowest_lane < 4));
}

bool may_run_singly(const Program& program, const Ports& ports) {
  const auto is_shared = [](const Node& node) { return node.is_shared || !node.row().has_result(); };
  const auto has_whole_fields = [&](const auto& output) {
    return std::has_single_bit(ports.ports[output.first].item_bytes / output.second.size());
  };
  return program.axes > 1 && program.outputs > 0 && ports.before.empty() && ports.after.empty() &&
         std::ranges::all_of(program.nodes, is_shared) &&
         std::ranges::all_of(ports.outputs, has_whole_fields);
}

}  // namespace

Generated::Generated(const Program& program, const Steps& steps, Target target, std::string* listing)
    : ports_(program, steps), plan_(steps.plan()) {
  if (!ports_.has_work(program)) return;
  Assembler assembler(target.vector_bytes == 64, listing);
  std::vector<std::pair<Code*, Written>> all;
  const auto write = [&](Code& code, const Ports& ports, const Lap& lap) {
    all.emplace_back(&code, write_lap(assembler, program, ports, lap, all.empty()));
    all.back().second.first_constant = constants_.size();
    constants_.resize(constants_.size() + lap.constants.size() / 16 + 1);
    std::ranges::copy(lap.constants,
                      reinterpret_cast<uint32_t*>(&constants_[all.back().second.first_constant]));
  };
  const Laps laps = laps_for(program, steps, ports_, target, Sums::kInRings);
  write(plan_.code, ports_, laps.longest());
  if (laps.are_two() && wants_short_laps(program, plan_)) write(plan_.short_code, ports_, laps.shortest);
  if (may_run_singly(program, ports_)) {
    Lap single(target, laps.shortest.items, ports_.frame_bytes, Sums::kInRings);
    single.is_single = true;
    select_instructions(single, program, steps, ports_);
    write(plan_.single_code, ports_, single);
  }
  if (ports_.may_add_up_rows(program)) {
    row_ports_ = std::make_unique<Ports>(program, steps, true);
    const Ports& ports = *row_ports_;
    const Laps of_rows = laps_for(program, steps, ports, target, Sums::kOfRows);
    write(plan_.row_code, ports, of_rows.longest());
    Lap end(target, of_rows.shortest.items, ports.frame_bytes, Sums::kOfCountedItems);
    select_instructions(end, program, steps, ports);
    write(plan_.row_end_code, ports, end);
    // The two run in one frame.
    size_t& frame_bytes = all[all.size() - 2].second.code.frame_bytes;
    frame_bytes = std::max(frame_bytes, all.back().second.code.frame_bytes);
  }
  if (listing)
    *listing = std::to_string(all[0].second.code.lap_items) + " " + std::to_string(assembler.here()) + "\n" +
               in_hex(assembler.bytes()) + "\n" + *listing;

  pages_ = std::make_unique<Pages>(assembler.bytes());
  if (!pages_->start()) return;
  for (const auto& [code, written] : all) {
    *code = written.code;
    code->entry = reinterpret_cast<Entry>(pages_->start() + written.start);
    code->streaming_entry = reinterpret_cast<Entry>(pages_->start() + written.second_start);
    code->summing_entry = written.holds_sums ? code->streaming_entry : nullptr;
    code->constants = reinterpret_cast<const uint8_t*>(&constants_[written.first_constant]);
  }
}

}  // namespace lanewise::x86
