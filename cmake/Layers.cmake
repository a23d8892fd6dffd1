# gate_layer(FOLDER [PROGRAM name] [ON folder...] [LINKS library...])
# Builds FOLDER as one library (or the program) that may include only the layers it stands ON.
function(gate_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "PROGRAM" "ON;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp ${folder}/*.h)
  if(layer_PROGRAM)
    set(target ${layer_PROGRAM})
    add_executable(${target} ${sources})
  else()
    string(MAKE_C_IDENTIFIER ${folder} target)
    add_library(${target} STATIC ${sources})
  endif()
  target_link_libraries(${target} PUBLIC gate_flags ${layer_LINKS})

  set(visible ${folder})
  foreach(lower IN LISTS layer_ON)
    string(MAKE_C_IDENTIFIER ${lower} lower_target)
    target_link_libraries(${target} PUBLIC ${lower_target})
    get_target_property(inherited ${lower_target} GATE_VISIBLE)
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES GATE_VISIBLE "${visible}")
  list(JOIN visible "," row)
  set_property(GLOBAL APPEND PROPERTY GATE_LAYERS ${row})
endfunction()

# Makes every build refuse an include that points upward, folders that include each other, and
# GLib's matching functions outside gate/base/regex.c.
function(gate_check_layers)
  get_property(rows GLOBAL PROPERTY GATE_LAYERS)
  list(JOIN rows ":" layers)
  add_custom_target(check_layers ALL
    COMMAND ${CMAKE_COMMAND} -DLAYERS=${layers} -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
endfunction()
