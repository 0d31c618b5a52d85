// From JavaScript values to a kernel's arguments.
#pragma once

#include <node_api.h>

#include <span>

#include "runtime/call.h"

namespace lanewise {

// The values are the item count, then each parameter's. A mask takes two: its bytes, then its bit offset or
// -1. So does each column: its bytes, then the bytes per item, or for a mask of bits its offset negated. Only
// a call with many columns has more than this.
constexpr size_t kUsualValues = 1 + 2 * kMaxParameters;

// Points `argument` at the bytes of `value`, if that is a view.
bool try_bytes(napi_env env, napi_value value, Argument& argument);

// Throws std::invalid_argument for a value of the wrong kind. No JavaScript may run between this and
// the end of the call, since it could detach or shrink a buffer.
void read_arguments(napi_env env, std::span<const napi_value> values, Call& call);

}  // namespace lanewise
