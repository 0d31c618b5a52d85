// The WebAssembly module. It cannot read a caller's arrays, so lib/host/wasm/ checks and cuts each call by
// its kernel's description, and copies the pieces here.

#include <span>
#include <utility>

#include "binding/wasm/host.h"
#include "contract/elements.h"
#include "system/system.h"

namespace lanewise {
namespace {

// lib/host/wasm/records.ts writes these itself.
static_assert(sizeof(Argument) == 32 && offsetof(Argument, data) == 8 &&
              offsetof(Argument, byte_length) == 12 && offsetof(Argument, item_bytes) == 16 &&
              offsetof(Argument, planes) == 20 && offsetof(Argument, is_bits) == 24 &&
              offsetof(Argument, is_scalar) == 25);

// What the arguments leave of the memory, which never grows: that would detach its buffer, and V8 then slows
// down every typed array in the program.
std::span<uint8_t> scratch;
size_t scratch_taken = 0;

}  // namespace

LANEWISE_IMPORT(addKernel) void add_kernel(const Kernel*, const char* name, bool splits);
LANEWISE_IMPORT(addParameter)
void add_parameter(Kind, Placement, unsigned unit, unsigned factors, unsigned plane_count, bool is_output,
                   bool is_list, bool has_columns, bool is_grain, bool is_type, bool is_picked_from,
                   bool is_row_count, bool is_program);
LANEWISE_IMPORT(lackScratch) void lack_scratch(size_t bytes);
LANEWISE_IMPORT(fetch) const uint8_t* fetch(size_t operand, size_t start, size_t length);

const uint8_t* fetch_part(const uint8_t* far_input, size_t start, size_t length) {
  return fetch(~reinterpret_cast<uintptr_t>(far_input), start, length);
}

LANEWISE_EXPORT(describe) void describe_kernels() {
  for (const Unit* unit : std::span(wasm::kTable.units, wasm::kTable.size)) {
    for (const Kernel& kernel : std::span(unit->kernels, unit->size)) {
      add_kernel(&kernel, kernel.name, kernel.splits || kernel.goes_in_order);
      for (const Parameter& p : std::span(kernel.parameters, kernel.parameter_count))
        add_parameter(p.kind, p.placement, p.unit, p.factors, p.plane_count, p.is_output, p.is_list,
                      p.has_columns, p.is_grain, p.is_type, p.is_picked_from, p.is_row_count, p.is_program);
    }
  }
}

LANEWISE_EXPORT(widthOf) size_t width_of_type(ElementType type) { return width_of(type); }

// The arguments hold `count` items, of which the first is number `origin` of the caller's `total`.
LANEWISE_EXPORT(run)
double run(const Kernel* kernel, const Argument* arguments, size_t count, double origin, double total,
           uint8_t* free_bytes, size_t free_length) {
  scratch = {free_bytes, free_length};
  scratch_taken = 0;
  return static_cast<double>(kernel->run({.arguments = arguments,
                                          .first = 0,
                                          .count = count,
                                          .total = count,
                                          .streams = false,
                                          .origin = static_cast<uint64_t>(origin),
                                          .callers_total = static_cast<uint64_t>(total)}));
}

// A piece asks only a few times, and for whole cache lines. The scratch starts on one.
uint8_t* system::allocate_aligned(size_t /* alignment */, size_t bytes) {
  if (bytes <= scratch.size() - scratch_taken)
    return scratch.data() + std::exchange(scratch_taken, scratch_taken + bytes);
  lack_scratch(scratch_taken + bytes);
  return nullptr;
}

void system::free_aligned(uint8_t*) {}

}  // namespace lanewise
