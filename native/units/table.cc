// Each file of this folder is compiled once per tier, into that tier's namespace. This one lists the others.

#include "contract/table.h"

namespace lanewise::LANEWISE_TIER {

extern const Unit kElementwise, kFormulas, kLookups, kMasks, kOrder, kPermutations;
extern const Meanings kMeanings;
#ifdef __wasm__
constexpr ShortRunner kRunShort = nullptr;  // A call costs far more there than this would save.
#else
extern const ShortRunner kRunShort;
#endif

constexpr const Unit* kUnits[] = {&kElementwise, &kFormulas, &kLookups, &kMasks, &kOrder, &kPermutations};
extern constinit const Table kTable{kUnits, sizeof kUnits / sizeof(const Unit*), &kMeanings, &kRunShort};

}  // namespace lanewise::LANEWISE_TIER
