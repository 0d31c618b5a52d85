// An addon that stands in for the one at $LANEWISE_SPIED, and ends the process if that breaks a rule of
// Windows. V8 keeps nothing in registers across a call, so it would not notice by itself.

#include <node_api.h>
#include <windows.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// Calls `callback` with a mark in each register that it must keep. `is_intact` is cleared if one has changed.
extern "C" napi_value call_marked(napi_env, napi_callback_info, napi_callback callback, bool* is_intact);
extern "C" napi_value spoil_xmm15(napi_env, napi_callback_info);

asm(R"(
  .macro each_vector action
    .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
      \action %xmm\n, 16 * (\n - 6)
    .endr
  .endm
  .macro each_general action
    .set at, 160
    .irp name, rbx, rbp, rsi, rdi, r12, r13, r14, r15
      \action %\name, at
      .set at, at + 8
    .endr
  .endm
  .macro mark_vector register, at:vararg
    movups \register, 32 + \at(%rsp)
    movups marks + \at(%rip), \register
  .endm
  .macro mark_general register, at
    mov \register, 32 + \at(%rsp)
    mov marks + \at(%rip), \register
  .endm
  .macro check_vector register, at:vararg
    pcmpeqb marks + \at(%rip), \register
    pmovmskb \register, %ecx
    cmp $0xffff, %ecx
    sete %cl
    and %cl, (%rdx)
    movups 32 + \at(%rsp), \register
  .endm
  .macro check_general register, at
    cmp marks + \at(%rip), \register
    sete %cl
    and %cl, (%rdx)
    mov 32 + \at(%rsp), \register
  .endm

  .text
  .balign 16
marks:
  .set mark, 0x5a5a5a5a5a5a0001
  .rept 28
    .quad mark
    .set mark, mark + 0x101
  .endr

call_marked:
  sub $264, %rsp
  mov %r9, 256(%rsp)
  each_vector mark_vector
  each_general mark_general
  call *%r8
  mov 256(%rsp), %rdx
  each_vector check_vector
  each_general check_general
  add $264, %rsp
  ret

spoil_xmm15:
  pxor %xmm15, %xmm15
  ret
)");

namespace {

void require(bool holds, const char* problem) {
  if (holds) return;
  fprintf(stderr, "spy: %s\n", problem);
  abort();
}

napi_callback call_kernel = nullptr;
size_t polls = 0;

napi_value call_kernel_checked(napi_env env, napi_callback_info info) {
  bool is_intact = true;
  napi_value result = call_marked(env, info, call_kernel, &is_intact);
  require(is_intact, "a kernel has changed a register that Windows expects it to keep");
  return result;
}

// The kernels are made first, and share one callback.
napi_status create_function(napi_env env, const char* name, size_t length, napi_callback callback, void* data,
                            napi_value* result) {
  if (!call_kernel) call_kernel = callback;
  return napi_create_function(env, name, length, callback == call_kernel ? call_kernel_checked : callback,
                              data, result);
}

// Generated code comes here to poll. Afterwards, no register that Windows lets a callee change is as it was.
napi_status call_function(napi_env env, napi_value self, napi_value function, size_t count,
                          const napi_value* arguments, napi_value* result) {
  ++polls;
  const napi_status status = napi_call_function(env, self, function, count, arguments, result);
  asm volatile(R"(
    .irp n, 0, 1, 2, 3, 4, 5
      pcmpeqb %%xmm\n, %%xmm\n
    .endr
    .irp name, rcx, rdx, r8, r9, r10, r11
      mov $-1, %%\name
    .endr
  )" ::
                   : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "rcx", "rdx", "r8", "r9", "r10", "r11");
  return status;
}

void* allocate(void* start, SIZE_T bytes, DWORD kind, DWORD access) {
  require(access == PAGE_READWRITE, "pages start as something other than writable");
  return VirtualAlloc(start, bytes, kind, access);
}

BOOL protect(void* start, SIZE_T bytes, DWORD access, DWORD* before) {
  require(access == PAGE_EXECUTE_READ, "pages become something other than executable");
  return VirtualProtect(start, bytes, access, before);
}

// Finds the pointer through which `library` calls a function of `owner`.
void intercept(HMODULE library, HMODULE owner, const char* name, auto* substitute) {
  const FARPROC original = GetProcAddress(owner, name);
  auto* start = reinterpret_cast<uint8_t*>(library);
  const auto* headers =
      reinterpret_cast<IMAGE_NT_HEADERS*>(start + reinterpret_cast<IMAGE_DOS_HEADER*>(start)->e_lfanew);
  for (size_t at = 0; at < headers->OptionalHeader.SizeOfImage; at += sizeof original) {
    auto* pointer = reinterpret_cast<FARPROC*>(start + at);
    if (*pointer != original) continue;
    DWORD before = 0;
    VirtualProtect(pointer, sizeof original, PAGE_READWRITE, &before);
    *pointer = reinterpret_cast<FARPROC>(substitute);
    return;
  }
  require(false, "an import is not found");
}

napi_value count_polls(napi_env env, napi_callback_info) {
  napi_value count = nullptr;
  napi_create_double(env, double(polls), &count);
  return count;
}

napi_addon_register_func load_spied() {
  bool is_intact = true;
  call_marked(nullptr, nullptr, spoil_xmm15, &is_intact);
  require(!is_intact, "a changed register goes unseen");

  const HMODULE library = LoadLibraryW(_wgetenv(L"LANEWISE_SPIED"));
  require(library != nullptr, "the addon does not load");
  const HMODULE host = GetModuleHandleW(nullptr), kernel32 = GetModuleHandleW(L"kernel32");
  intercept(library, host, "napi_create_function", create_function);
  intercept(library, host, "napi_call_function", call_function);
  intercept(library, kernel32, "VirtualAlloc", allocate);
  intercept(library, kernel32, "VirtualProtect", protect);
  return reinterpret_cast<napi_addon_register_func>(GetProcAddress(library, "napi_register_module_v1"));
}

}  // namespace

NAPI_MODULE_INIT() {
  static const napi_addon_register_func initialize = load_spied();
  napi_value function = nullptr;
  napi_create_function(env, nullptr, 0, count_polls, nullptr, &function);
  napi_set_named_property(env, exports, "countPolls", function);
  return initialize(env, exports);
}
