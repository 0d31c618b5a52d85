#include "runtime/programs.h"

#include <algorithm>
#include <stdexcept>

namespace lanewise {
namespace {

// Some two thousand usual programs.
constexpr size_t kMaxProgramBytes = size_t{16} << 20;

}  // namespace

void refuse_program(size_t instruction, const char* broken_rule) {
  throw std::invalid_argument("at instruction " + std::to_string(instruction) + ", " + broken_rule);
}

bool can_generate(const Tier& tier) { return tier.vector_bytes >= 32 && x86::Pages::are_allowed(); }

Programs::Variant::Variant(const Program& program, const Tier& for_tier, bool with_code)
    : tier(&for_tier), wants_code(with_code), steps(program, for_tier.meaning_of), plan(steps.plan()) {
  if (!wants_code || !can_generate(for_tier)) return;
  generated = std::make_unique<x86::Generated>(
      program, steps, x86::Target{for_tier.vector_bytes, for_tier.has_byte_extensions});
  plan = generated->plan();
}

// Past the limit, the half that has gone unused for longest is forgotten.
void Programs::grow(Known& known, size_t bytes) {
  known.bytes += bytes;
  bytes_ += bytes;
  if (bytes_ <= kMaxProgramBytes || holds != 0) return;
  std::vector<std::pair<uint64_t, uint64_t>> by_age;
  by_age.reserve(known_.size());
  for (const auto& [handle, each] : known_) by_age.emplace_back(each.last_use, handle);
  std::ranges::sort(by_age);
  found_ = nullptr;
  for (size_t i = 0; i + 1 < by_age.size() && bytes_ > kMaxProgramBytes / 2; ++i)
    bytes_ -= known_.extract(by_age[i].second).mapped().bytes;
}

uint64_t Programs::prepare(const std::vector<uint32_t>& words) {
  Program program = verify(words);
  Known& known = known_[++last_handle_];
  known.program = std::move(program);
  known.last_use = ++uses_;
  grow(known, sizeof(Known) + 2 * sizeof(uint32_t) * words.size());
  return last_handle_;
}

const Plan* Programs::find(uint64_t handle, const Tier& tier, bool wants_code) {
  if (!found_ || handle != found_handle_) {
    const auto found = known_.find(handle);
    if (found == known_.end()) return nullptr;
    found_handle_ = handle;
    found_ = &found->second;
  }
  Known& known = *found_;
  known.last_use = ++uses_;
  for (const Variant& variant : known.variants) {
    if (variant.tier == &tier && variant.wants_code == wants_code) return &variant.plan;
  }
  const Variant& variant = known.variants.emplace_back(known.program, tier, wants_code);
  grow(known, sizeof(Variant) + 3 * sizeof(Step) * known.program.nodes.size() +
                  (variant.generated ? variant.generated->bytes() : 0));
  return &variant.plan;
}

std::string Programs::inspect(uint64_t handle, const Tier& tier, x86::Target target) {
  const auto found = known_.find(handle);
  if (found == known_.end() || (target.vector_bytes != 32 && target.vector_bytes != 64)) return {};
  std::string listing;
  const Program& program = found->second.program;
  const x86::Generated generated(program, Steps(program, tier.meaning_of), target, &listing);
  return generated.plan().code.entry ? listing : "";
}

}  // namespace lanewise
