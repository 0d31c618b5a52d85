// A call of a meaning costs too much to make for each quad. So the calls cut a program into stages, each of
// which is a loop over a lap's quads, and the values that cross a cut wait in buffers.

#include "wasm/generate.h"

#include <algorithm>

#include "wasm/outputs.h"
#include "wasm/quad.h"
#include "wasm/totals.h"

namespace lanewise::wasm {
namespace {

constexpr size_t kLapItemsWithCalls = 64;
// An engine takes at most 50,000 locals, and would be slow to compile nearly as many.
constexpr size_t kMaxNodes = 16384;
constexpr size_t kMaxNodesOfRows = 1024;
constexpr size_t kMaxUnrolledNodes = 24;

class Generator {
 public:
  Generator(Encoder& out, const Program& program, const Steps& steps, const Ports& ports, Variant variant)
      : out_(out),
        program_(program),
        nodes_(program.nodes),
        steps_(steps),
        ports_(ports),
        // Rows may load any narrow column into short lanes.
        places_(out_, program, steps, ports, variant == Variant::kCode ? program.narrowest_lane : 1),
        quad_(out_, program, places_),
        outputs_(out_, program, ports, places_),
        frame_bytes_(ports.frame_bytes) {
    find_cuts();
    const bool has_calls = std::ranges::count(is_cut_, true) > 0;
    const size_t work = nodes_.size() - steps.plan().uniform_slots;
    if (variant != Variant::kCode)
      totals_.emplace(out_, program, ports, places_, variant == Variant::kRowEndCode);
    quads_ = std::max<size_t>(work <= kMaxUnrolledNodes && !has_calls ? 4 : 2, places_.group_quads);
    places_.lap_items = lap_items_ = has_calls ? kLapItemsWithCalls : quads_ * kQuadItems;
    find_buffers();
    for (size_t port = 0; port < ports_.ports.size(); ++port) pointers_.push_back(out_.new_integer());
    for (size_t counter = 0; counter < program.counters; ++counter) {
      counted_.push_back({out_.new_integer(), std::vector<Local>(pointers_.size())});
      for (const size_t port : ports.moved_by[counter]) counted_.back().starts[port] = out_.new_integer();
    }
  }

  size_t lap_items() const { return lap_items_; }
  size_t frame_bytes() const { return frame_bytes_; }
  bool has_stages() const { return lap_items_ == kLapItemsWithCalls; }

  void run() {
    const bool has_rows = program_.axes > 1 || totals_;
    for (size_t port = 0; port < pointers_.size(); ++port)
      out_.load(Plain::kLoad, in_frame(port, offsetof(Pointers, next))).set(pointers_[port]);
    if (!has_stages()) load_uniforms(0, nodes_.size());
    if (has_rows) out_.load(Plain::kLoad, count(offsetof(Counts, rows))).set(rows_).begin(Plain::kLoop);
    if (totals_) totals_->clear();
    out_.begin(Plain::kLoop);
    size_t start = 0;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!is_cut_[i]) continue;
      stage(start, i);
      nodes_[i].row().role == Role::kControl ? control(nodes_[i], true) : call(i);
      start = i + 1;
    }
    stage(start, nodes_.size());
    for (size_t port = 0; port < pointers_.size(); ++port) advance(port);
    out_.add_to(Encoder::kLaps, -1).get(Encoder::kLaps).end_loop_unless_zero();
    if (totals_) totals_->finish(pointers_);
    if (has_rows) next_row();
  }

 private:
  // The calls are cuts, and so are both ends of each region around one.
  void find_cuts() {
    std::vector<size_t> regions;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      is_cut_.push_back(!node.is_uniform && !quad_.has_instructions_for(node));
      if (node.opcode == Opcode::kLoop || node.opcode == Opcode::kWhen) regions.push_back(i);
      if (node.opcode == Opcode::kAgain || node.opcode == Opcode::kEnd) {
        is_cut_[i] = is_cut_[node.partner];
        regions.pop_back();
      }
      for (const size_t start : regions) is_cut_[start] = is_cut_[start] || is_cut_[i];
    }
    // A loop that is cut turns for a whole lap, so it must not be counted for each quad. Cutting the Count
    // cuts the regions between the two.
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].opcode != Opcode::kCount || !is_cut_[nodes_[i].partner]) continue;
      is_cut_[i] = true;
      for (size_t start = nodes_[i].partner; start < i; ++start) {
        const size_t end = nodes_[start].partner;
        if (nodes_[start].opcode == Opcode::kWhen && end > i) is_cut_[start] = is_cut_[end] = true;
      }
    }
  }

  // Values that share a slot share a buffer, but only if they are of one width: else an early quad of the
  // one would overwrite a later quad of the other.
  void find_buffers() {
    std::vector<size_t> stages;
    std::map<std::pair<size_t, size_t>, size_t> by_slot;
    const auto give_buffer = [&](size_t node) {
      const size_t bytes = lap_items_ * lane_bytes(nodes_[node].result);
      const auto [known, is_new] = by_slot.try_emplace({steps_.of(node).result, bytes}, frame_bytes_);
      if (is_new) frame_bytes_ += bytes;
      places_.buffers[node] = known->second;
    };
    for (size_t i = 0; i < nodes_.size(); ++i) {
      stages.push_back(i == 0 ? 0 : stages.back() + (is_cut_[i] || is_cut_[i - 1]));
      if (is_cut_[i] && nodes_[i].row().has_result()) give_buffer(i);
      for (const uint32_t operand : nodes_[i].operands()) {
        if (!nodes_[operand].is_uniform && stages[operand] != stages[i]) give_buffer(operand);
      }
    }
  }

  Address in_frame(size_t port, size_t field) const {
    return {Encoder::kFrame, ports_.pointers_of(port) + field};
  }
  Address count(size_t field) const { return {Encoder::kFrame, ports_.counts + field}; }

  int32_t bytes_of(size_t port, size_t items) const { return int32_t(ports_.bytes_of(port, items)); }

  void move(Local pointer, Address step) {
    out_.get(pointer).load(Plain::kLoad, step).op(Plain::kAdd).set(pointer);
  }

  void next_row() {
    for (size_t port = 0; port < pointers_.size(); ++port)
      move(pointers_[port], in_frame(port, offsetof(Pointers, row_step)));
    out_.load(Plain::kLoad, count(offsetof(Counts, laps))).set(Encoder::kLaps);
    out_.add_to(rows_, -1).get(rows_).end_loop_unless_zero();
  }

  void advance(size_t port) {
    out_.add_to(pointers_[port], bytes_of(port, lap_items_));
    if (ports_.ports[port].kind != Port::kRing) return;
    out_.load(Plain::kLoad, in_frame(port, offsetof(Pointers, start))).get(pointers_[port]);
    out_.load(Plain::kLoad, in_frame(port, offsetof(Pointers, end))).get(pointers_[port]);
    out_.op(Plain::kEqual).op(Plain::kSelect).set(pointers_[port]);
  }

  void load_uniforms(size_t start, size_t end) {
    for (const Node& node : std::span(nodes_).subspan(start, end - start)) {
      for (const uint32_t operand : node.operands()) {
        if (nodes_[operand].is_uniform) places_.load_uniform(operand);
      }
    }
  }

  Address memory_of(size_t node) const {
    return nodes_[node].is_uniform ? places_.uniform_slot(node)
                                   : Address{Encoder::kFrame, places_.buffers[node].value_or(0)};
  }

  // Or what a store has in its place.
  Address result_of(size_t position) const {
    const Node& node = nodes_[position];
    if (node.opcode == Opcode::kStoreAccess)
      return {pointers_[ports_.of_store.at(position)], node.numbers()[1]};
    return memory_of(node.opcode == Opcode::kStoreAt ? node.arguments[3] : position);
  }

  void call(size_t position) {
    const auto operands = nodes_[position].operands();
    for (size_t i = 0; i <= 3; ++i) {
      const Address address =
          i == 0 ? result_of(position) : memory_of(i > operands.size() ? position : operands[i - 1]);
      out_.get(address.base).integer(int32_t(address.offset)).op(Plain::kAdd);
    }
    const Step& step = steps_.of(position);
    out_.integer(int32_t(lap_items_)).integer(int32_t(step.uniforms)).call(step.meaning);
  }

  void push_any(size_t mask, bool is_of_lap) {
    const size_t items = is_of_lap ? lap_items_ : places_.group_quads * kQuadItems;
    const size_t vectors = items * lane_bytes(nodes_[mask].result) / 16;
    places_.quad = places_.group;
    for (size_t i = 0; i < vectors; ++i) {
      places_.push(is_of_lap ? Vector{{}, memory_of(mask).plus(16 * i)} : places_.of(mask, i));
      if (i > 0) out_.op(Opcode::kOr, LaneType::kM32);
    }
    out_.op(Simd::kAnyTrue);
  }

  // A loop that is cut moves the pointers of the lap, and any other those of its stage.
  void enter_counted(size_t counter, const std::vector<Local>& pointers) {
    const auto& [left, starts] = counted_[counter];
    out_.load(Plain::kLoad, {Encoder::kFrame, ports_.turns_of(counter)}).set(left);
    for (const size_t port : ports_.moved_by[counter]) out_.get(pointers[port]).set(starts[port]);
  }

  void end_counted(const Node& again, bool is_of_lap) {
    const size_t counter = again.counter - 1;
    const auto& [left, starts] = counted_[counter];
    const std::vector<Local>& pointers = is_of_lap ? pointers_ : places_.cursors;
    out_.add_to(left, -1).get(left);
    if (!program_.is_always(again.arguments[0])) {
      push_any(again.arguments[0], is_of_lap);
      out_.op(Plain::kMultiply);
    }
    for (const size_t port : ports_.moved_by[counter])
      move(pointers[port],
           {Encoder::kFrame, ports_.turning_of(port, counter) + offsetof(Pointers::Turning, step)});
    out_.end_loop_unless_zero();
    for (const size_t port : ports_.moved_by[counter]) out_.get(starts[port]).set(pointers[port]);
  }

  // Ends the `if` that it stands in.
  void refuse(size_t refusal) { out_.integer(int32_t(refusal)).op(Plain::kReturn).op(Plain::kEnd); }

  void control(const Node& node, bool is_of_lap) {
    while (turns_.size() <= node.depth) turns_.push_back(out_.new_integer());
    if (node.counter != 0 && node.opcode == Opcode::kAgain) return end_counted(node, is_of_lap);
    if (node.counter != 0) enter_counted(node.counter - 1, is_of_lap ? pointers_ : places_.cursors);
    if (node.opcode == Opcode::kEnd) return void(out_.op(Plain::kEnd));
    if (node.opcode == Opcode::kLoop)
      return void(out_.integer(int32_t(program_.max_turns + 1)).set(turns_[node.depth]).begin(Plain::kLoop));
    if (node.opcode == Opcode::kCount) {
      const Local turns = turns_[nodes_[node.partner].depth];
      out_.add_to(turns, -1).get(turns).op(Plain::kIsZero).begin(Plain::kIf);
      return refuse(kTooManyTurns);
    }
    push_any(node.arguments[0], is_of_lap);
    if (node.opcode == Opcode::kFail) {
      out_.begin(Plain::kIf);
      return refuse(kFirstFault + node.numbers()[0]);
    }
    node.opcode == Opcode::kWhen ? out_.begin(Plain::kIf) : out_.end_loop_unless_zero();
  }

  void write_group(size_t start, size_t end) {
    places_.forget_fields();
    for (size_t i = start; i < end; ++i) {
      const Node& node = nodes_[i];
      const Role role = node.row().role;
      if (node.is_uniform || role == Role::kEffect) continue;
      if (role == Role::kInput)
        places_.for_each_quad(node.type, [&] { places_.load_input(i); });
      else if (role == Role::kControl && node.opcode != Opcode::kSet)
        control(node, false);
      else
        quad_.compute(i);
      if (role == Role::kControl) places_.forget_fields();
    }
    if (end == nodes_.size()) totals_ ? totals_->add_up() : outputs_.store();
  }

  void stage(size_t start, size_t end) {
    const auto stretch = std::span(nodes_).subspan(start, end - start);
    if (std::ranges::all_of(stretch, &Node::is_uniform)) return;
    for (size_t port = 0; port < pointers_.size(); ++port)
      out_.get(pointers_[port]).set(places_.cursors[port]);
    const size_t items = quads_ * kQuadItems;
    if (has_stages()) {
      load_uniforms(start, end);
      for (const Local cursor : places_.buffer_cursors) out_.get(Encoder::kFrame).set(cursor);
      out_.integer(int32_t(lap_items_ / items)).set(rounds_).begin(Plain::kLoop);
    }
    for (places_.group = 0; places_.group < quads_; places_.group += places_.group_quads)
      write_group(start, end);
    if (!has_stages()) return;
    for (size_t port = 0; port < pointers_.size(); ++port)
      out_.add_to(places_.cursors[port], bytes_of(port, items));
    for (size_t i = 0; i < places_.buffer_cursors.size(); ++i)
      out_.add_to(places_.buffer_cursors[i], int32_t(items << i));
    out_.add_to(rounds_, -1).get(rounds_).end_loop_unless_zero();
  }

  // The turns that a counter has left, and by port, where an access was before the first.
  struct Counted {
    Local left;
    std::vector<Local> starts;
  };

  Encoder& out_;
  const Program& program_;
  const std::vector<Node>& nodes_;
  const Steps& steps_;
  const Ports& ports_;
  Places places_;
  Quad quad_;
  Outputs outputs_;
  std::optional<Totals> totals_;
  size_t frame_bytes_;
  std::vector<bool> is_cut_;
  size_t quads_;  // In one round of a stage. They are at least two, which fill a byte of bits.
  size_t lap_items_;
  std::vector<Local> pointers_;  // By port, to the lap's first item.
  std::vector<Local> turns_;     // By depth, those that a loop has left.
  std::vector<Counted> counted_;
  Local rounds_ = out_.new_integer();
  Local rows_ = out_.new_integer();
};

}  // namespace

Generated generate(const Program& program, const Steps& steps, const Ports& ports, const Ports* row_ports) {
  if (!ports.has_work(program) || program.nodes.size() > kMaxNodes * program.narrowest_lane / 4) return {};
  Encoder out;
  Generator main(out, program, steps, ports, Variant::kCode);
  Generated generated{.module = {}, .lap_items = main.lap_items(), .frame_bytes = main.frame_bytes()};
  for (const Variant variant : {Variant::kRowCode, Variant::kRowEndCode}) {
    if (!row_ports || main.has_stages() || program.nodes.size() > kMaxNodesOfRows) break;
    Generator of_rows(out, program, steps, *row_ports, variant);
    out.get(Encoder::kVariant).integer(static_cast<int32_t>(variant)).op(Plain::kEqual).begin(Plain::kIf);
    of_rows.run();
    out.integer(0).op(Plain::kReturn).op(Plain::kEnd);
    generated.row_lap_items = of_rows.lap_items();
  }
  main.run();
  generated.module = out.integer(0).op(Plain::kEnd).module();
  return generated;
}

}  // namespace lanewise::wasm
