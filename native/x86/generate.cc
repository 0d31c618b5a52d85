#include "x86/generate.h"

#include <algorithm>
#include <cstring>

#include "x86/allocate.h"
#include "x86/lap_length.h"

namespace lanewise::x86 {
namespace {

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
           lap.budget ? lap.budget->offset : 0,
           list_of(ports_.ports),
           list_of(ports_.before),
           list_of(ports_.after)};
}

}  // namespace lanewise::x86
