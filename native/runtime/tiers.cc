#include "runtime/tiers.h"

#include <algorithm>
#include <span>

#include "runtime/cpu.h"

// CMake writes tiers.inc: a line `TIER(name, features...)` for each tier that it compiles with those
// features.
#define TIER(name, ...)      \
  namespace lanewise::name { \
  extern const Table kTable; \
  }
#include "tiers.inc"
#undef TIER

namespace lanewise {
namespace {

std::vector<Tier> find_tiers() {
  std::vector<Tier> tiers;
  const auto offer = [&](const char* name, const Table& table,
                         std::initializer_list<std::string_view> needs) {
    if (!std::ranges::all_of(needs, has_feature)) return;
    const bool has_byte_extensions = std::ranges::count(needs, "avx512vnni") > 0;
    Tier& tier = tiers.emplace_back(Tier{
        name, {}, *table.run_short, table.meanings->find, table.meanings->vector_bytes, has_byte_extensions});
    for (const Unit* unit : std::span(table.units, table.size)) {
      for (const Kernel& kernel : std::span(unit->kernels, unit->size)) tier.kernels.push_back(&kernel);
    }
  };
#define TIER(name, ...) offer(#name, name::kTable, {__VA_ARGS__});
#include "tiers.inc"
#undef TIER
  return tiers;
}

}  // namespace

const std::vector<Tier>& available_tiers() {
  // Never destroyed, since a worker can still be in a call while the process exits.
  static const auto* tiers = new std::vector<Tier>(find_tiers());
  return *tiers;
}

}  // namespace lanewise
