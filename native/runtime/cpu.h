// What this CPU and its system can run.
#pragma once

#include <string_view>

namespace lanewise {

// A feature has the name of its compiler flag, as `avx2` for -mavx2. One that is unknown here is missing.
bool has_feature(std::string_view name);

bool is_amd();

}  // namespace lanewise
