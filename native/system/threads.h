// What threads ask of the operating system.
#pragma once

#include <atomic>
#include <chrono>

namespace lanewise::system {

// For debuggers and profilers.
void name_this_thread();

// Returns once `word` has another value, and a thread has woken this one. Not all C++ libraries let an
// atomic's own wait sleep.
void wait_while(std::atomic<int>& word, int value);
void wake_one(std::atomic<int>& word);
void wake_all(std::atomic<int>& word);

// Returns after about `time`, or sooner if the thread is woken.
void nap_while(std::atomic<int>& word, int value, std::chrono::microseconds time);

}  // namespace lanewise::system
