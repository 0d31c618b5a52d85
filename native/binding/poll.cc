#include "binding/poll.h"

#include <memory>
#include <stdexcept>

#include "binding/arguments.h"

namespace lanewise {

// Near a full stack the function throws an ordinary error, which is no reason to end the call.
bool Poller::call_javascript() {
  napi_handle_scope scope = nullptr;
  if (settings_.poll.IsEmpty() || napi_open_handle_scope(env_, &scope) != napi_ok) return true;
  napi_value function = nullptr, outcome = nullptr;
  napi_get_reference_value(env_, settings_.poll, &function);
  bool goes_on = napi_call_function(env_, function, function, 0, nullptr, &outcome) == napi_ok;
  if (!goes_on && napi_get_and_clear_last_exception(env_, &outcome) == napi_ok)
    napi_is_error(env_, outcome, &goes_on);
  napi_close_handle_scope(env_, scope);
  return goes_on;
}

// An inspector may run any code as the function is entered. Another call of lanewise would overwrite the
// scratch and the scalars that this one shares with it.
bool Poller::lets_go_on() {
  const auto view_at = [&](size_t i) {
    Argument view{};
    try_bytes(env_, values_[i], view);
    return view;
  };
  // No exception may pass through generated code. Without memory, the next poll may have more luck.
  const std::unique_ptr<Argument[]> before(new (std::nothrow) Argument[values_.size()]);
  if (!before) return true;
  for (size_t i = 0; i < values_.size(); ++i) before[i] = view_at(i);
  const uint64_t uses = settings_.uses;
  ++settings_.programs.holds;
  const bool goes_on = call_javascript();
  --settings_.programs.holds;
  if (!goes_on) return false;

  if (settings_.uses != uses)
    disturbance_ = "a debugger has called lanewise during this call, which has ended it";
  for (size_t i = 0; i < values_.size(); ++i) {
    const Argument now = view_at(i);
    if (now.data != before[i].data || now.byte_length < before[i].byte_length)
      disturbance_ = "a debugger has detached or shrunk a buffer during this call, which has ended it";
  }
  return disturbance_ == nullptr;
}

void Poller::require_undisturbed() const {
  if (disturbance_) throw std::invalid_argument(disturbance_);
}

}  // namespace lanewise
