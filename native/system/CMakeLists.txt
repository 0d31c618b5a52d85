# The files that answer for this system, and what it needs of the addon's link.
#
# Node unloads an addon with the last worker that uses it, but the helper threads live on in its code. So each
# system keeps it loaded: by a flag here, or else in its file.
if(WIN32)
  add_library(system OBJECT windows.cc windows_imports.cc)
  target_compile_definitions(system INTERFACE "NAPI_EXTERN=__declspec(dllimport)")
  target_link_libraries(system INTERFACE api-ms-win-core-synch-l1-2-0)
  return()
endif()

if(APPLE)
  add_library(system OBJECT posix.cc macos.cc)
  target_link_options(lanewise PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  add_library(system OBJECT posix.cc $<IF:$<PLATFORM_ID:Linux>,linux.cc,other_unix.cc>)
  target_link_options(lanewise PRIVATE LINKER:-z,nodelete)
endif()
find_package(Threads REQUIRED)
target_link_libraries(system PUBLIC Threads::Threads)
