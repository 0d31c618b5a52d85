#include "x86/notes.h"

namespace lanewise::x86 {
namespace {

constexpr const char* kKindNames[] = {"compute", "copy",     "gather", "coordinate", "locate", "assign",
                                      "store",   "storeFew", "add",    "call",       "count",  "fail",
                                      "loop",    "again",    "when",   "end",        "start",  "finish"};
static_assert(std::size(kKindNames) == Op::kFinish + 1);

std::string field(size_t number) { return " " + std::to_string(number); }

std::string field(Address address) {
  const std::string bases[] = {"frame", "constants", "port" + std::to_string(address.port), "run"};
  return " " + bases[address.base] + "+" + std::to_string(address.offset);
}

}  // namespace

std::string note_on_values(const Lap& lap, const Ports& ports) {
  std::string note = "; function" + field(ports.pointers) + field(sizeof(Pointers)) + field(lap.frame_bytes);
  for (Id id = 0; id < lap.values.size(); ++id) {
    const Value& value = lap.values[id];
    note += "\n; value" + field(id) + field(value.bytes) + field(size_t{value.is_invariant});
    if (value.home) note += field(*value.home);
  }
  return note;
}

std::string note_on_lap(const std::vector<size_t>& displacements) {
  std::string note = "; lap";
  for (const size_t bytes : displacements) note += field(bytes);
  return note;
}

std::string note_on_op(const Lap& lap, const Op& op, Address address) {
  std::string note = std::string("; op ") + kKindNames[op.kind];
  for (const Id value : {op.result, op.first, op.second, op.third, op.mask})
    note += value == kNoValue ? " -" : field(value);
  note += field(size_t{op.encoding.commutes});
  if (op.kind != Op::kCall) return note + field(address);
  note += field(lap.calls[op.number].result);
  for (const Address& operand : lap.calls[op.number].operands) note += field(operand);
  return note;
}

}  // namespace lanewise::x86
