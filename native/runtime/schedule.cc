#include "runtime/schedule.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "runtime/pool.h"

namespace lanewise {
namespace {

constexpr size_t kTrafficWorthAligning = size_t{16} << 10;
constexpr size_t kBitsWorthAligning = 512;
constexpr size_t kMaxPieces = 256;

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
    return Piece{call.arguments, cuts.start(i), cuts.start(i + 1) - cuts.start(i), call.items,
                 streams && i > 0};
  };

  size_t packed_starts[kMaxPieces + 2];
  if (call.kernel.count_packed) {
    packed_starts[0] = 0;
    run_in_parallel(cuts.pieces - 1, threads,
                    [&](size_t i) { packed_starts[i + 1] = call.kernel.count_packed(piece_at(i)); });
    std::partial_sum(packed_starts, packed_starts + cuts.pieces, packed_starts);
    packed_starts[cuts.pieces] = SIZE_MAX;
  }

  std::atomic<uint64_t> sum = 0;
  const auto run = [&](size_t i) {
    Piece piece = piece_at(i);
    if (call.kernel.count_packed) {
      piece.packed_first = packed_starts[i];
      piece.packed_end = packed_starts[i + 1];
    }
    if (piece.count != 0) sum += call.kernel.run(piece);
  };
  run_in_parallel(cuts.pieces, threads, std::cref(run));
  return sum;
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

  size_t work = traffic;
  size_t grain = kCacheLineBytes;
  for (size_t i = 0; i < call.kernel.parameter_count; ++i) {
    if (call.kernel.parameters[i].is_weight) work = std::max(work, call.items * call.arguments[i].number);
    if (call.kernel.parameters[i].is_grain) grain = call.arguments[i].number;
  }

  const bool is_parallel = policy.threads > 1 && work >= policy.parallel_traffic;
  const bool aligns =
      output && (output->is_bits ? output->number != 0 && call.items >= kBitsWorthAligning
                                 : traffic >= std::min(kTrafficWorthAligning, policy.streaming_traffic));
  if (!call.kernel.splits || (!is_parallel && !aligns))
    return call.kernel.run({call.arguments, 0, call.items, call.items, false});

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
