// Prepares a program in one stretch of memory, its image. lib/host/wasm/programs.ts keeps a copy of that, and
// puts it back before each call. So this module owns no program, and the collector frees them.

#include "binding/wasm/host.h"
#include "wasm/generate.h"

namespace lanewise {
namespace {

std::span<uint8_t> unused;

// Only holds a place in the table of functions, which the entry of the running program takes.
int generated_entry(uint8_t*, const uint8_t*, size_t, size_t) { __builtin_trap(); }

}  // namespace

LANEWISE_IMPORT(refuseProgram) [[noreturn]] void throw_refusal(size_t instruction, const char* broken_rule);
LANEWISE_IMPORT(lackRoom) [[noreturn]] void throw_for_room();
LANEWISE_IMPORT(addProgram)
void add_program(const Plan*, const uint8_t* image_end, const uint8_t* module, size_t module_bytes,
                 size_t lap_items, Entry entry);

void refuse_program(size_t instruction, const char* broken_rule) { throw_refusal(instruction, broken_rule); }

// The image starts at `free_bytes`.
LANEWISE_EXPORT(prepare)
void prepare(const uint32_t* words, size_t count, bool wants_code, uint8_t* free_bytes, size_t free_length) {
  unused = {free_bytes, free_length};
  const auto& program = *new Program(verify({words, count}));
  const auto& steps = *new Steps(program, wasm::kTable.meanings->find);
  const auto& ports = *new Ports(program, steps);
  const auto* row_ports = ports.may_add_up_rows(program) ? new Ports(program, steps, true) : nullptr;
  auto& plan = *new Plan(steps.plan());
  const uint8_t* image_end = unused.data();

  const auto [module, lap_items, row_lap_items, frame_bytes] =
      wants_code ? wasm::generate(program, steps, ports, row_ports) : wasm::Generated{};
  const auto code_of = [](const Ports& its_ports, wasm::Variant variant, size_t items, size_t bytes) {
    Code code = its_ports.code();
    code.entry = code.streaming_entry = generated_entry;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
    code.constants = reinterpret_cast<const uint8_t*>(static_cast<uintptr_t>(variant));
    code.lap_items = items;
    code.frame_bytes = bytes;
    return code;
  };
  if (!module.empty()) plan.code = code_of(ports, wasm::Variant::kCode, lap_items, frame_bytes);
  if (row_ports && row_lap_items > 0) {
    plan.row_code = code_of(*row_ports, wasm::Variant::kRowCode, row_lap_items, row_ports->frame_bytes);
    plan.row_end_code =
        code_of(*row_ports, wasm::Variant::kRowEndCode, row_lap_items, row_ports->frame_bytes);
  }
  add_program(&plan, image_end, module.data(), module.size(), lap_items, generated_entry);
}

}  // namespace lanewise

void* operator new(size_t bytes) {
  using lanewise::unused;
  const size_t aligned = (bytes + 7) / 8 * 8;
  if (aligned > unused.size()) lanewise::throw_for_room();
  unused = unused.subspan(aligned);
  return unused.data() - aligned;
}

void operator delete(void*) noexcept {}
void operator delete(void*, size_t) noexcept {}
