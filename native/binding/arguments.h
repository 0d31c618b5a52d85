// From JavaScript values to a kernel's arguments.
#pragma once

#include <node_api.h>

#include <span>
#include <vector>

#include "runtime/call.h"

namespace lanewise {

// The values are the item count, then each parameter's. A mask takes two: its bytes, then its bit offset or
// -1. So does each column: its bytes, then the bytes per item, or for a mask of bits its offset negated. Only
// a call with many columns has more than this.
constexpr size_t kUsualValues = 28;

using Splat = uint64_t[kSplatBytes / 8];

// What a call's arguments point to, beside the caller's arrays.
class Storage {
 public:
  alignas(kCacheLineBytes) Splat splats[kMaxParameters];

  // Room for the planes of all lists. It is asked for once.
  Argument* planes(size_t count) {
    if (count <= std::size(few_)) return few_;
    many_.resize(count);
    return many_.data();
  }

 private:
  Argument few_[16];
  std::vector<Argument> many_;
};

// Points `argument` at the bytes of `value`, if that is a view.
bool try_bytes(napi_env env, napi_value value, Argument& argument);

// Throws std::invalid_argument for a value of the wrong kind. JavaScript could detach or shrink a buffer, so
// none may run between this and the end of the call, except in a Poller, which looks at the buffers again.
void read_arguments(napi_env env, std::span<const napi_value> values, Call& call, Storage& storage);

// The values are the item count, the program's handle, its weight, its scalars or 0, and the arrays.
constexpr size_t kShortValues = 4 + ShortCall::kMaxArrays;

// The same for at most so many values. Gives the handle.
uint64_t read_arguments(napi_env env, std::span<const napi_value> values, ShortCall& call);

}  // namespace lanewise
