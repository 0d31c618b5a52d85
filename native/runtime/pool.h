// The helper threads, of which the process has one set, however many workers call.
#pragma once

#include <cstddef>
#include <functional>

namespace lanewise {

// Calls `task(i)` once for each i below `count`, on at most `threads` threads, the caller's included.
// All have finished on return. While the helpers serve another caller, this one works alone.
// If the caller has to wait for the helpers, it calls `while_waiting` every few milliseconds.
void run_in_parallel(size_t count, size_t threads, const std::function<void(size_t)>& task,
                     const std::function<void()>& while_waiting = {});

}  // namespace lanewise
