// What the files of the WebAssembly binding share.
#pragma once

#include "contract/table.h"

#define LANEWISE_IMPORT(name) extern "C" [[clang::import_module("lanewise"), clang::import_name(#name)]]
#define LANEWISE_EXPORT(name) extern "C" [[clang::export_name(#name)]]

namespace lanewise::wasm {

extern const Table kTable;

}  // namespace lanewise::wasm
