// The meanings of a program's operations.

#include "formula/meanings.h"

#include "contract/table.h"

namespace lanewise::LANEWISE_TIER {

extern constinit const Meanings kMeanings{meaning_of, kVectorBytes};

}  // namespace lanewise::LANEWISE_TIER
