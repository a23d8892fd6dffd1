if(GATE_TESTS)
  pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
  file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.c)
  add_executable(unit-tests ${unit_sources})
  target_link_libraries(unit-tests PRIVATE stages gate_forge PkgConfig::CRITERION)
  target_compile_definitions(unit-tests PRIVATE GATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Criterion's macros expand to a lot of code, and the tests' own speed does not matter.
  target_compile_options(unit-tests PRIVATE $<$<NOT:$<CONFIG:Release>>:-O0> -Wno-missing-prototypes)
endif()
