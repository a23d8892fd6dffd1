cmake_minimum_required(VERSION 3.22)
project(gate VERSION 0.1.0 LANGUAGES C CXX)

option(GATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
# Off for users, whose compiler may be newer than ours and know more warnings.
option(GATE_STRICT "Treat warnings as errors" $ENV{GATE_STRICT})
option(GATE_TESTS "Build the unit tests" OFF)
option(GATE_FUZZ "Build the fuzz targets with libFuzzer (needs Clang and GATE_SANITIZE)" OFF)
set(GATE_REPOSITORY OWNER/gate CACHE STRING "Where the workflows of `gate init` find the Action")

include(cmake/Flags.cmake)
include(cmake/Layers.cmake)
include(cmake/TreeSitter.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(CURL REQUIRED libcurl)

gate_layer(gate/base LINKS PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::YAML PkgConfig::EXPAT
                           PkgConfig::PCRE2 Threads::Threads m)
gate_layer(gate/core ON gate/base)
gate_layer(gate/policy ON gate/core)
gate_layer(gate/git ON gate/core LINKS PkgConfig::GIT2)
gate_layer(gate/sandbox ON gate/core LINKS PkgConfig::SECCOMP)
gate_layer(gate/render ON gate/core)
# libcurl is loaded on first use: linking it would cost every start about 13 ms.
gate_layer(gate/net ON gate/core LINKS ${CMAKE_DL_LIBS})
target_include_directories(gate_net SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
gate_layer(gate/forge ON gate/net gate/render LINKS PkgConfig::ZLIB)
gate_layer(checks ON gate/policy gate/git
           LINKS PkgConfig::SQLITE PkgConfig::ZIP PkgConfig::ZLIB
                 $<TARGET_NAME_IF_EXISTS:tree_sitter>)
# The compiler does not report files that the assembler embeds.
file(GLOB embedded checks/tests/runners/reporters/*.* checks/tests/logic/runtimes/*.*)
file(GLOB embedders checks/tests/runners/*.c checks/tests/logic/dialects/*.c
                    checks/tests/logic/logic_plan.c)
set_source_files_properties(${embedders} PROPERTIES OBJECT_DEPENDS "${embedded}")
gate_layer(stages ON checks gate/sandbox gate/net)
file(GLOB install_scripts checks/setup/installers/scripts/*.*)
set_source_files_properties(stages/exec/installs.c PROPERTIES OBJECT_DEPENDS "${install_scripts}")
gate_layer(gate/cli PROGRAM gate ON stages gate/forge)
target_compile_definitions(gate PRIVATE GATE_ACTION="${GATE_REPOSITORY}@v${PROJECT_VERSION}")
gate_check_layers()

include(cmake/Install.cmake OPTIONAL)
add_subdirectory(tests)
