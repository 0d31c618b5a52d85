// Finds Node-API in the program that has loaded the addon. An import library would fix that program's name
// as node.exe, and Electron and Bun have others.

#include <windows.h>

// The linker names any that is missing here.
// clang-format off
#define FOR_EACH_IMPORT(X) \
  X(async_destroy) X(call_function) X(close_callback_scope) X(close_escapable_handle_scope) \
  X(close_handle_scope) X(coerce_to_bool) X(create_array) X(create_double) X(create_error) \
  X(create_function) X(create_int32) X(create_int64) X(create_object) X(create_range_error) \
  X(create_reference) X(create_string_utf8) X(create_type_error) X(define_properties) X(delete_reference) \
  X(escape_handle) X(fatal_error) X(get_and_clear_last_exception) X(get_array_length) X(get_buffer_info) \
  X(get_cb_info) X(get_element) X(get_last_error_info) X(get_named_property) X(get_property) \
  X(get_reference_value) X(get_undefined) X(get_value_bigint_uint64) X(get_value_bool) X(get_value_double) \
  X(get_value_int64) X(get_value_string_utf8) X(get_value_uint32) X(has_property) X(is_array) X(is_buffer) \
  X(is_error) X(is_exception_pending) X(open_escapable_handle_scope) X(open_handle_scope) X(set_element) \
  X(set_instance_data) X(set_named_property) X(throw) X(throw_range_error) X(throw_type_error) X(typeof)
// clang-format on

// The compiler calls an imported function through a pointer of this name.
#define DEFINE_POINTER(name) FARPROC __imp_napi_##name = nullptr;
extern "C" {
FOR_EACH_IMPORT(DEFINE_POINTER)
}

namespace {

// A program that embeds Node may have it as a library.
FARPROC find(const char* name) {
  const FARPROC own = GetProcAddress(GetModuleHandleW(nullptr), name);
  const HMODULE library = GetModuleHandleW(L"libnode.dll");
  return own || !library ? own : GetProcAddress(library, name);
}

}  // namespace

// If one is missing, the addon does not load.
extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, LPVOID) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
#define FIND(name)                         \
  __imp_napi_##name = find("napi_" #name); \
  if (!__imp_napi_##name) return FALSE;
  FOR_EACH_IMPORT(FIND)
  return TRUE;
}
