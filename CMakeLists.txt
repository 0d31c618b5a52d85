cmake_minimum_required(VERSION 3.18)
project(lanewise LANGUAGES CXX)

set(LANEWISE_SANITIZE "" CACHE STRING "The value of -fsanitize, such as address,undefined")
option(LANEWISE_PORTABLE "Strip the binary, and link the C++ runtime into it")
set(LANEWISE_BEST_TIER avx512vbmi CACHE STRING "The last tier to compile")

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "lanewise needs GCC or Clang, but the compiler is ${CMAKE_CXX_COMPILER_ID}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(native)
add_compile_options(-Wall -Wextra -Wshadow -fno-plt)
if(LANEWISE_PORTABLE)
  set(CMAKE_SKIP_RPATH ON)
  add_link_options(-static-libstdc++ -static-libgcc -s LINKER:--exclude-libs,ALL LINKER:--gc-sections)
endif()
if(LANEWISE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${LANEWISE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()

add_library(lanewise SHARED
  native/binding/addon.cc
  native/binding/arguments.cc
  native/runtime/bounds.cc
  native/runtime/overlap.cc
  native/runtime/pages.cc
  native/runtime/pool.cc
  native/runtime/schedule.cc
  native/runtime/tiers.cc
  ${CMAKE_JS_SRC})
set_target_properties(lanewise PROPERTIES PREFIX "" SUFFIX ".node")
target_include_directories(lanewise SYSTEM PRIVATE ${CMAKE_JS_INC})
find_package(Threads REQUIRED)
target_link_libraries(lanewise PRIVATE ${CMAKE_JS_LIB} Threads::Threads)
# Node unloads an addon with the last worker that uses it, but the helper threads live on in its code.
if(NOT APPLE)
  target_link_options(lanewise PRIVATE LINKER:-z,nodelete)
endif()
# Without the last two, worker.terminate() or a failed allocation aborts the process.
target_compile_definitions(lanewise PRIVATE
  NAPI_VERSION=8
  NODE_ADDON_API_CPP_EXCEPTIONS
  NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)

# Compiles every kernel for one tier. The flags must equal what runtime/tiers.cc asks of the CPU.
function(add_tier name table)
  list(FIND tiers ${name} position)
  if(position GREATER best)
    return()
  endif()
  add_library(tier_${name} OBJECT native/tier.cc)
  string(TOUPPER ${name} upper_name)
  target_compile_definitions(tier_${name} PRIVATE LANEWISE_TIER_${upper_name} LANEWISE_TABLE=${table})
  target_compile_options(tier_${name} PRIVATE -fno-exceptions ${ARGN})
  target_link_libraries(lanewise PRIVATE tier_${name})
endfunction()

set(tiers scalar avx2 avx512 avx512vbmi)
list(FIND tiers ${LANEWISE_BEST_TIER} best)
if(best LESS 0)
  message(FATAL_ERROR "LANEWISE_BEST_TIER must be one of ${tiers}, but it is ${LANEWISE_BEST_TIER}")
elseif(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(best 0)
endif()
target_compile_definitions(lanewise PRIVATE LANEWISE_VECTOR_TIERS=${best})

set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
set(avx512vbmi ${avx512} -mavx512vbmi -mavx512vbmi2 -mavx512bitalg -mavx512vpopcntdq)
add_tier(scalar kScalarTable)
add_tier(avx2 kAvx2Table ${avx2})
add_tier(avx512 kAvx512Table ${avx512})
add_tier(avx512vbmi kAvx512VbmiTable ${avx512vbmi})
