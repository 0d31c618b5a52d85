#include "runtime/watch.h"

#include "system/threads.h"

namespace lanewise {

LANEWISE_SYSTEM_V size_t Watcher::answer(Watch* watch) {
  auto& self = *static_cast<Watcher*>(watch);
  if (std::this_thread::get_id() == self.caller_) {
    self.look_after_host();
  } else if (self.is_asking_) {
    self.stop_working();
    self.start_working();
  }
  return self.has_ended_ ? 0 : self.budget_;
}

void Watcher::look_after_host() {
  constexpr std::chrono::milliseconds kInterval{20};
  const Clock::time_point now = Clock::now();
  if (next_question_ == Clock::time_point{}) next_question_ = now + kInterval;
  if (now < next_question_ || has_ended_) return;
  is_asking_ = true;
  for (int working = working_helpers_; working != 0; working = working_helpers_)
    system::wait_while(working_helpers_, working);
  if (!host_.lets_go_on()) has_ended_ = true;
  is_asking_ = false;
  system::wake_all(is_asking_);
  next_question_ = Clock::now() + kInterval;
}

// A helper counts itself before it looks, and the caller sets its flag before it counts. So one sees the
// other.
void Watcher::start_working() {
  for (++working_helpers_; is_asking_; ++working_helpers_) {
    stop_working();
    system::wait_while(is_asking_, true);
  }
}

void Watcher::stop_working() {
  --working_helpers_;
  system::wake_one(working_helpers_);
}

}  // namespace lanewise
