#include "runtime/pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "system/threads.h"

namespace lanewise {
namespace {

struct Job {
  const std::function<void(size_t)>& task;
  size_t count;
  std::atomic<size_t> next = 0;

  void drain() {
    for (size_t i = next++; i < count; i = next++) task(i);
  }
};

// It has no destructor to run at exit, when its threads are still asleep on it.
class Pool {
 public:
  void run(Job& job, size_t wanted, const std::function<void()>& while_waiting) {
    if (is_busy_.exchange(true)) return job.drain();
    const int invited = hire(wanted);
    job_ = &job;
    finished_ = 0;
    invitations_ = invited;
    for (int i = 0; i < invited; ++i) system::wake_one(invitations_);

    job.drain();
    // A helper that is still waking up is not waited for.
    const int accepted = invited - invitations_.exchange(0);
    // The others are on their last pieces, which often end sooner than this thread could sleep and wake.
    for (int turn = 0; turn < kTurnsBeforeSleep && finished_ != accepted; ++turn) std::this_thread::yield();
    // Naps that grow slowly add little to the call's time.
    auto nap = kFirstNap;
    for (int seen = finished_; seen != accepted; seen = finished_) {
      if (while_waiting) {
        system::nap_while(finished_, seen, nap);
        nap = std::min(nap + nap / 16, kLongestNap);
        while_waiting();
      } else {
        system::wait_while(finished_, seen);
      }
    }
    is_busy_ = false;
  }

 private:
  static constexpr int kTurnsBeforeSleep = 200;
  static constexpr std::chrono::microseconds kFirstNap{16}, kLongestNap{4000};

  // Returns how many helpers there are to invite. A system that refuses more threads only makes calls slower.
  int hire(size_t wanted) {
    try {
      for (; helpers_ < wanted; ++helpers_) std::thread([this] { help(); }).detach();
    } catch (const std::exception&) {
      wanted = helpers_;
    }
    return static_cast<int>(wanted);
  }

  [[noreturn]] void help() {
    system::name_this_thread();
    for (;;) {
      system::wait_while(invitations_, 0);
      int open = invitations_;
      if (open == 0 || !invitations_.compare_exchange_strong(open, open - 1)) continue;
      job_->drain();
      ++finished_;
      system::wake_one(finished_);
    }
  }

  std::atomic<bool> is_busy_ = false;
  std::atomic<int> invitations_ = 0;
  std::atomic<int> finished_ = 0;
  size_t helpers_ = 0;
  Job* job_ = nullptr;
};
static_assert(std::is_trivially_destructible_v<Pool>);

constinit Pool pool;

}  // namespace

void run_in_parallel(size_t count, size_t threads, const std::function<void(size_t)>& task,
                     const std::function<void()>& while_waiting) {
  Job job{task, count};
  if (count <= 1 || threads <= 1) return job.drain();
  pool.run(job, std::min(count, threads) - 1, while_waiting);
}

}  // namespace lanewise
