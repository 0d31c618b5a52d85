// For ThreadSanitizer: several callers compete for the pool, and each must get the bytes of one thread.
// Then a host touches what the helpers of a long call write, which is safe only if they stand still.

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <random>
#include <string_view>
#include <thread>

#include "runtime/bounds.h"
#include "runtime/pool.h"
#include "runtime/schedule.h"
#include "runtime/tiers.h"
#include "runtime/watch.h"

namespace {

using namespace lanewise;
using Bytes = std::vector<uint8_t>;

constexpr size_t kItems = 5003;

Argument number(uint64_t value) {
  Argument argument{};
  argument.number = value;
  return argument;
}

Argument view(Bytes& bytes, int bit_offset = -1) {
  Argument argument = number(bit_offset);
  argument.data = bytes.data();
  argument.byte_length = bytes.size();
  argument.is_bits = bit_offset >= 0;
  return argument;
}

uint64_t run(std::string_view name, size_t threads, std::initializer_list<Argument> arguments) {
  const auto& kernels = available_tiers().front().kernels;
  Call call(**std::ranges::find(kernels, name, &Kernel::name));
  call.items = kItems;
  std::ranges::copy(arguments, call.arguments);
  check_bounds(call);
  return run_in_pieces(call, {.threads = threads, .parallel_traffic = 0});
}

// A plain output, a packed one, bits that start within a byte, and a sum.
std::vector<Bytes> results_of(Bytes& x, Bytes& mask, size_t threads) {
  Bytes chosen(2 * kItems);
  Bytes kept(2 * run("countTrue", threads, {view(mask, 3)}));
  Bytes bits(kItems / 8 + 2);
  run("where", threads, {number(2), view(chosen), view(mask, 3), view(x), view(mask)});
  run("filter", threads, {number(2), view(kept), view(x), view(mask, 3)});
  run("logic", threads, {number(0b0110), view(bits, 5), view(mask, 3), view(x)});
  return {chosen, kept, bits};
}

struct MeddlingHost final : Host {
  static constexpr size_t kPolls = 5;
  std::vector<size_t> turns = std::vector<size_t>(8);
  size_t polls = 0;

  bool lets_go_on() override {
    std::ranges::fill(turns, 0);
    return ++polls < kPolls;
  }
};

// Every piece is an endless loop, so this returns only if the host's refusal ends them all.
bool host_ends_the_call() {
  MeddlingHost host;
  Watcher watcher(host, 1);
  const auto spin = [&](size_t piece) {
    watcher.run([&] {
      while (watcher.ask(&watcher) != 0) ++host.turns[piece];
      return uint64_t{1};
    });
  };
  run_in_parallel(host.turns.size(), 3, spin, [&] { watcher.look_after_host(); });
  return host.polls == MeddlingHost::kPolls;
}

}  // namespace

int main() {
  std::atomic<int> mismatches = 0;
  const auto call_often = [&](unsigned seed) {
    std::mt19937 random(seed);
    Bytes x(2 * kItems);
    Bytes mask(2 * kItems);
    for (size_t round = 0; round < 100; ++round) {
      for (Bytes* bytes : {&x, &mask}) std::ranges::generate(*bytes, std::ref(random));
      mismatches += results_of(x, mask, 2 + round % 3) != results_of(x, mask, 1);
    }
  };
  {
    const std::jthread callers[] = {std::jthread(call_often, 1), std::jthread(call_often, 2)};
    call_often(3);
  }
  mismatches += !host_ends_the_call();
  std::printf("threads: %d mismatches\n", mismatches.load());
  return mismatches != 0;
}
