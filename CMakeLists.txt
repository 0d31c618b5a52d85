cmake_minimum_required(VERSION 3.18)
project(lanewise LANGUAGES CXX)

set(LANEWISE_SANITIZE "" CACHE STRING "The value of -fsanitize, such as address,undefined")
option(LANEWISE_PORTABLE "Strip the binary, link the C++ runtime into it, and let it load on glibc and on musl")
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
add_compile_options(-Wall -Wextra -Wshadow $<$<PLATFORM_ID:Linux>:-fno-plt>)
# Windows may overwrite what lies below the stack pointer, even in a function with System V's convention.
add_compile_options($<$<PLATFORM_ID:Windows>:-mno-red-zone>)
if(LANEWISE_PORTABLE)
  set(CMAKE_SKIP_RPATH ON)
endif()
if(LANEWISE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${LANEWISE_SANITIZE} -fno-sanitize-recover=all)
  # Both shorten the build severalfold, since the kernels inline so many lambdas.
  add_compile_options(-fno-sanitize-address-use-after-scope --param=asan-instrumentation-with-call-threshold=0)
  add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()

file(GLOB binding CONFIGURE_DEPENDS native/binding/*.cc)
file(GLOB runtime CONFIGURE_DEPENDS native/runtime/*.cc)
file(GLOB compiler CONFIGURE_DEPENDS native/program/*.cc native/x86/*.cc)
add_library(compiler OBJECT ${compiler})
set_target_properties(compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(lanewise SHARED ${binding} ${runtime} $<TARGET_OBJECTS:compiler> ${CMAKE_JS_SRC})
# As one unit, so that the checks of a call inline into it.
set_target_properties(lanewise PROPERTIES PREFIX "" SUFFIX ".node" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(lanewise SYSTEM PRIVATE ${CMAKE_JS_INC})
add_subdirectory(native/system)
target_link_libraries(lanewise PRIVATE ${CMAKE_JS_LIB} system)
if(LANEWISE_PORTABLE)
  # Plain -lc would add glibc's loader as a dependency. musl lacks that, but answers to the other names itself.
  target_link_options(lanewise PRIVATE -nodefaultlibs -s LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  target_link_libraries(lanewise PRIVATE -l:libstdc++.a -lgcc_eh -lgcc -l:libpthread.so.0 -l:libc.so.6)
endif()
# Without the last two, worker.terminate() or a failed allocation aborts the process.
target_compile_definitions(lanewise PRIVATE
  NAPI_VERSION=8
  NODE_ADDON_API_CPP_EXCEPTIONS
  NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)

# Compiles every kernel over the header `isa`, with the features that follow it. The same list is what
# runtime/tiers.cc asks of the CPU before it offers the tier.
function(add_tier name isa)
  if(LANEWISE_BEST_TIER IN_LIST tiers)
    return()
  endif()
  list(TRANSFORM ARGN PREPEND -m OUTPUT_VARIABLE flags)
  # Clang 18 to 20 has a flag of its own for vectors of 512 bits, which Zig leaves off.
  if(avx512f IN_LIST ARGN AND CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION MATCHES "^(18|19|20)\\.")
    list(APPEND flags -mevex512)
  endif()
  add_library(isa_${name} INTERFACE)
  target_compile_definitions(isa_${name} INTERFACE LANEWISE_TIER=${name} LANEWISE_ISA="${isa}")
  # A fused multiply-add would round otherwise than JavaScript does, and only on some tiers.
  target_compile_options(isa_${name} INTERFACE -fno-exceptions -fno-math-errno -ffp-contract=off ${flags})

  add_library(tier_${name} OBJECT ${units})
  target_link_libraries(tier_${name} PRIVATE isa_${name})
  target_sources(lanewise PRIVATE $<TARGET_OBJECTS:tier_${name}>)

  list(TRANSFORM ARGN REPLACE "(.+)" "\"\\1\"" OUTPUT_VARIABLE needs)
  list(JOIN needs ", " needs)
  set(tier_lines "${tier_lines}TIER(${name}, ${needs})\n" PARENT_SCOPE)
  set(tiers ${tiers} ${name} PARENT_SCOPE)
endfunction()

file(GLOB units CONFIGURE_DEPENDS native/units/*.cc)
add_tier(scalar isa/scalar.h)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(avx2 avx2 bmi bmi2 f16c fma popcnt)
  set(avx512 ${avx2} avx512f avx512bw avx512dq avx512vl)
  add_tier(avx2 isa/x86/avx2.h ${avx2})
  add_tier(avx512 isa/x86/avx512.h ${avx512})
  add_tier(avx512vbmi isa/x86/avx512.h ${avx512} avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq)
  if(NOT LANEWISE_BEST_TIER IN_LIST tiers)
    message(FATAL_ERROR "LANEWISE_BEST_TIER must be one of ${tiers}, but it is ${LANEWISE_BEST_TIER}")
  endif()
endif()
file(CONFIGURE OUTPUT generated/tiers.inc CONTENT "${tier_lines}")
include_directories(${CMAKE_BINARY_DIR}/generated)

# The package has no tests.
if(EXISTS ${PROJECT_SOURCE_DIR}/test/native)
  add_subdirectory(test/native EXCLUDE_FROM_ALL)
endif()
