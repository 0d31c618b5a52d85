#include "runtime/schedule.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "runtime/cpu.h"
#include "runtime/pool.h"
#include "runtime/watch.h"

namespace lanewise {
namespace {

constexpr size_t kTrafficWorthAligning = size_t{16} << 10;
constexpr size_t kBitsWorthAligning = 512;
constexpr size_t kMaxPieces = 256;

Piece piece_of(const Call& call, size_t first, size_t count, bool streams) {
  static const bool is_zen4_or_later = is_amd() && has_feature("avx512f");
  return {.arguments = call.arguments,
          .first = first,
          .count = count,
          .total = call.items,
          .streams = streams,
          .reads_in_order = is_zen4_or_later,
          .watch = call.watcher};
}

// Whether `item` starts a cache line, or in a bit mask a byte.
bool is_aligned(const Argument& output, size_t item) {
  if (output.is_bits) return (output.number + item) % 8 == 0;
  return (reinterpret_cast<uintptr_t>(output.data) + item * output.item_bytes) % kCacheLineBytes == 0;
}

// The first item at which `output` is aligned, if there is any.
[[gnu::noinline]] size_t count_head(const Argument& output) {
  for (size_t item = 0; item < kCacheLineBytes; ++item) {
    if (is_aligned(output, item)) return item;
  }
  return 0;
}

// Piece 0 is the head. The others start a multiple of `grain` items after it. That is usually 64, so they are
// aligned as well, and no two share a byte of a bit mask.
struct Cuts {
  size_t items;
  size_t head;
  size_t step;
  size_t pieces;

  Cuts(size_t item_count, size_t head_items, size_t shares, size_t grain)
      : items(item_count),
        head(head_items),
        step(((items - head) / shares / grain + 1) * grain),
        pieces(1 + (items - head + step - 1) / step) {}

  size_t start(size_t piece) const { return piece == 0 ? 0 : std::min(items, head + (piece - 1) * step); }
};

[[gnu::noinline]] uint64_t run_cuts(const Call& call, const Cuts& cuts, size_t threads, bool streams) {
  const auto piece_at = [&](size_t i) {
    return piece_of(call, cuts.start(i), cuts.start(i + 1) - cuts.start(i), streams && i > 0);
  };

  size_t packed_starts[kMaxPieces + 2];
  if (call.kernel.count_packed) {
    packed_starts[0] = 0;
    run_in_parallel(cuts.pieces - 1, threads,
                    [&](size_t i) { packed_starts[i + 1] = call.kernel.count_packed(piece_at(i)); });
    std::partial_sum(packed_starts, packed_starts + cuts.pieces, packed_starts);
    packed_starts[cuts.pieces] = SIZE_MAX;
  }

  std::atomic<uint64_t> total = 0;
  const auto run = [&](size_t i) {
    Piece piece = piece_at(i);
    if (call.kernel.count_packed) {
      piece.packed_first = packed_starts[i];
      piece.packed_end = packed_starts[i + 1];
    }
    if (piece.count == 0) return;
    const uint64_t result =
        call.watcher ? call.watcher->run([&] { return call.kernel.run(piece); }) : call.kernel.run(piece);
    if (!call.kernel.parameters[0].is_program) return void(total += result);
    // A program gives a refusal and no count, so the greatest stands for all.
    for (uint64_t seen = total; seen < result && !total.compare_exchange_weak(seen, result);) continue;
  };
  std::function<void()> while_waiting;
  if (call.watcher) while_waiting = [&] { call.watcher->look_after_host(); };
  run_in_parallel(cuts.pieces, threads, std::cref(run), while_waiting);
  return total;
}

}  // namespace

uint64_t run_in_pieces(Call& call, const Policy& policy) {
  if (call.items == 0) return 0;
  size_t traffic = 0;
  size_t outputs = 0;
  const Argument* output = nullptr;
  const Argument* widest = nullptr;
  call.for_each_array(call.inputs | call.outputs, [&](const Parameter& parameter, const Argument& array) {
    const bool is_whole = parameter.kind == Kind::kWhole;
    if (!is_whole || parameter.is_output) traffic += array.byte_length;
    if (!is_whole && parameter.is_output && outputs++ == 0) output = &array;
    if (parameter.has_columns && (!widest || array.item_bytes > widest->item_bytes)) widest = &array;
  });

  const auto number_at = [&](uint32_t bit, size_t otherwise) {
    return bit == 0 ? otherwise : call.arguments[std::countr_zero(bit)].number;
  };
  const size_t work = std::max<size_t>(traffic, call.items * number_at(call.kernel.weights, 0));
  const size_t grain = number_at(call.kernel.grains, kCacheLineBytes);

  const bool is_parallel = policy.threads > 1 && work >= policy.parallel_traffic;
  const bool aligns =
      output && (output->is_bits ? output->number != 0 && call.items >= kBitsWorthAligning
                                 : traffic >= std::min(kTrafficWorthAligning, policy.streaming_traffic));
  // A second piece would cost a program more than it does to align itself.
  const bool aligns_itself = call.kernel.parameters[0].is_program && output && !output->is_bits &&
                             traffic < policy.streaming_traffic;
  if (!call.kernel.splits || (!is_parallel && (!aligns || aligns_itself)))
    return call.kernel.run(piece_of(call, 0, call.items, false));

  size_t head = output ? std::min(count_head(*output), call.items) : 0;
  // In place, the output's lines are in the cache already. To several planes, streaming is slower (Zen 3).
  const bool streams = traffic >= policy.streaming_traffic && output && is_aligned(*output, head) &&
                       !call.is_in_place && outputs == 1;
  // Else it is the widest column that has the most vectors to straddle two lines.
  if (!streams && output && !output->is_bits && widest) head = std::min(count_head(*widest), call.items);
  // More pieces than threads, so that a helper that starts late or runs slowly does less.
  const size_t shares = is_parallel ? std::min(kMaxPieces, 4 * work / (policy.parallel_traffic + 1) + 4) : 1;
  return run_cuts(call, Cuts(call.items, head, shares, grain), is_parallel ? policy.threads : 1, streams);
}

}  // namespace lanewise
