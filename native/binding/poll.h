// Lets the engine end a long call. It does that for worker.terminate() or a timeout, but only as it enters
// JavaScript. So the calling thread calls an empty function now and then, and gives up if that fails.
#pragma once

#include <span>

#include "binding/settings.h"
#include "runtime/watch.h"

namespace lanewise {

class Poller final : public Host {
 public:
  // `values` are the call's.
  Poller(napi_env env, std::span<const napi_value> values, Settings& settings)
      : env_(env), values_(values), settings_(settings) {}

  bool lets_go_on() override;

  // Throws std::invalid_argument if a debugger has run code during a poll that has spoilt the call.
  void require_undisturbed() const;

 private:
  bool call_javascript();

  napi_env env_;
  std::span<const napi_value> values_;
  Settings& settings_;
  const char* disturbance_ = nullptr;
};

}  // namespace lanewise
