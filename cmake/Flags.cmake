set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# Assertions stay on in a release: a wrong verdict is worse than a crash.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(CheckPIESupported)
check_pie_supported()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# What every file of ours is built with. Third-party sources do not link to this target.
add_library(gate_flags INTERFACE)
target_include_directories(gate_flags INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gate_flags INTERFACE
  _GNU_SOURCE PCRE2_CODE_UNIT_WIDTH=8 GATE_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
target_compile_options(gate_flags INTERFACE
  -Wall -Wextra $<$<BOOL:${GATE_STRICT}>:-Werror> -Wshadow -Wformat -Wformat-security -Wvla -Wundef
  -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  # Clang 14 calls a variable unused if it is there only for its cleanup.
  $<$<C_COMPILER_ID:Clang>:-Wno-unused-variable>
  # Said outright, because clang-tidy assumes an older standard than GCC.
  $<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>
  -fstack-protector-strong -fstack-clash-protection -fvisibility=hidden)
target_link_options(gate_flags INTERFACE
  LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed -static-libstdc++ -static-libgcc)

if(GATE_SANITIZE)
  # The vptr check probes memory through a pipe, which a worker may not make.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(gate_flags INTERFACE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  target_link_options(gate_flags INTERFACE ${sanitizers})
elseif(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(gate_flags INTERFACE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()
