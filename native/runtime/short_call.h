// Checks a program's call against its plan, and runs it on this thread, if it is short.
#pragma once

#include "runtime/schedule.h"

namespace lanewise {

// Gives the refusal, which is kNotShort for a call that needs threads, a watch, or a layout from its caller.
uint64_t run_if_short(const Plan& plan, ShortCall& call, ShortRunner run, const Policy& policy);

}  // namespace lanewise
