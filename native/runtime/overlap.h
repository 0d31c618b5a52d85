// Makes a call behave as if its inputs were copied first, and copies only where that would show.
// Addresses decide, since two SharedArrayBuffer objects can be the same memory.
#pragma once

#include <memory>
#include <vector>

#include "runtime/call.h"

namespace lanewise {

using Copies = std::vector<std::unique_ptr<uint8_t[]>>;

// Points each input that an output would overwrite too early at a copy. The result must outlive the call.
// Throws std::out_of_range for outputs that overlap each other.
[[nodiscard]] Copies copy_overlapped_inputs(Call& call);

// The same for one input. With `may_coincide`, it stays if each item has the same place in both, and this
// then returns true.
bool copy_if_overlapped(Argument& input, const Argument& output, bool may_coincide, Copies& copies);

}  // namespace lanewise
