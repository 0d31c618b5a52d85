// The rare way of a loop that has spent its budget: it asks the watch for another, and keeps every register.
#pragma once

#include <span>

#include "x86/assembler.h"
#include "x86/lap.h"

namespace lanewise::x86 {

// `jumps` are those that leave the loops, each of which goes on right after its own. The registers wait in
// the frame from `room` on. Returns the jumps that are taken if the call must end.
std::vector<size_t> write_asking(Assembler& out, const Lap& lap, std::span<const size_t> jumps, size_t room);

constexpr size_t kAskingBytes = size_t{33} * 64;

}  // namespace lanewise::x86
