// Watches a call of a program that may run long, and ends all its threads once one must end.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "contract/plan.h"

namespace lanewise {

// The language runtime that has made the call.
class Host {
 public:
  // False if the call must end. Only the calling thread asks, every few tens of milliseconds. The others
  // stand still meanwhile, since the host may run code that frees their arrays.
  virtual bool lets_go_on() = 0;

 protected:
  ~Host() = default;
};

class Watcher : public Watch {
 public:
  // `budget` is what each question gains.
  Watcher(Host& host, size_t budget) : Watch(), host_(host), budget_(budget) { ask = &answer; }

  // Runs a piece, unless the call has ended. A piece that refuses ends it.
  uint64_t run(auto piece) {
    const bool is_helper = std::this_thread::get_id() != caller_;
    if (is_helper) start_working();
    const uint64_t refusal = has_ended_ ? 0 : piece();
    if (refusal != 0) has_ended_ = true;
    if (is_helper) stop_working();
    return refusal;
  }

  // For the calling thread. Asks the host, if it is time to.
  void look_after_host();

 private:
  using Clock = std::chrono::steady_clock;

  LANEWISE_SYSTEM_V static size_t answer(Watch* watch);
  void start_working();
  void stop_working();

  Host& host_;
  size_t budget_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_question_ = {};
  std::atomic<bool> has_ended_ = false;
  std::atomic<int> is_asking_ = false;  // Threads can wait only for an int.
  std::atomic<int> working_helpers_ = 0;
};

}  // namespace lanewise
