#include "x86/generate.h"

#include <algorithm>
#include <cstring>

#include "x86/function.h"
#include "x86/lap_length.h"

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
  code.lap_items = lap.items;
  code.budget = lap.budget ? lap.budget->offset : 0;
  code.frame_bytes = write_function(out, function);
  // On a Skylake-X, a gather is seven times slower beside streaming stores.
  function.streams = program.outputs == 1 && !lap.gathers() && std::ranges::any_of(lap.ops, &Op::may_stream);
  function.holds_sums = std::ranges::count(lap.ops, Op::kAdd, &Op::kind) > 0 && lap.calls.empty() &&
                        kSummedItems / lap.items * lap.ops.size() <= 2 * kMaxUnrolledOps;
  if (!is_main || !(function.streams || function.holds_sums)) return written;
  written.second_start = out.here();
  written.holds_sums = function.holds_sums;
  code.frame_bytes = std::max(code.frame_bytes, write_function(out, function));
  return written;
}

// Rows may be short, and with loops even a few items are much work.
bool wants_short_laps(const Program& program, const Plan& plan) {
  return program.stores() && (program.axes > 1 || plan.has_loops);
}

}  // namespace

Generated::Generated(const Program& program, const Steps& steps, size_t vector_bytes, std::string* listing)
    : ports_(program, steps) {
  if (!ports_.has_work(program)) return;
  const auto [shortest, longer] = laps_for(program, steps, ports_, vector_bytes);
  Assembler assembler(shortest.has_masks(), listing);
  std::vector<Written> all;
  const auto write = [&](const Lap& lap) {
    all.push_back(write_lap(assembler, program, ports_, lap, all.empty()));
    all.back().first_constant = constants_.size();
    constants_.resize(constants_.size() + lap.constants.size() / 16 + 1);
    std::ranges::copy(lap.constants, reinterpret_cast<uint32_t*>(&constants_[all.back().first_constant]));
  };
  write(longer ? *longer : shortest);
  if (longer && wants_short_laps(program, steps.plan())) write(shortest);
  if (listing)
    *listing = std::to_string(all[0].code.lap_items) + " " + std::to_string(assembler.here()) + "\n" +
               in_hex(assembler.bytes()) + "\n" + *listing;

  pages_ = std::make_unique<Pages>(assembler.bytes());
  if (!pages_->start()) return;
  for (size_t i = 0; i < all.size(); ++i) {
    Code& code = codes_[i] = all[i].code;
    code.entry = reinterpret_cast<Entry>(pages_->start() + all[i].start);
    code.streaming_entry = reinterpret_cast<Entry>(pages_->start() + all[i].second_start);
    code.summing_entry = all[i].holds_sums ? code.streaming_entry : nullptr;
    code.constants = reinterpret_cast<const uint8_t*>(&constants_[all[i].first_constant]);
  }
}

}  // namespace lanewise::x86
