# The target `tree_sitter`: the runtime and the grammars, from their makers' npm packages.
# To build without a network, put the archives in the folder that GATE_DOWNLOADS names.
if(DEFINED ENV{GATE_DOWNLOADS})
  set(downloads $ENV{GATE_DOWNLOADS})
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(downloads $ENV{XDG_CACHE_HOME}/gate/downloads)
elseif(DEFINED ENV{HOME})
  set(downloads $ENV{HOME}/.cache/gate/downloads)
else()
  set(downloads ${PROJECT_BINARY_DIR}/downloads)
endif()
set(GATE_DOWNLOADS ${downloads} CACHE PATH "Where the tree-sitter archives are kept")
set(unpacked ${PROJECT_BINARY_DIR}/tree-sitter)

function(npm_download name version file)
  # Another build may be downloading too, so the archive appears only once it is whole.
  string(RANDOM suffix)
  set(partial ${GATE_DOWNLOADS}/partial-${suffix})
  file(MAKE_DIRECTORY ${partial})
  message(STATUS "Downloading ${file}")
  execute_process(COMMAND npm pack --ignore-scripts --loglevel=error ${name}@${version}
    WORKING_DIRECTORY ${partial} RESULT_VARIABLE failure OUTPUT_QUIET ERROR_VARIABLE why)
  if(NOT failure)
    file(RENAME ${partial}/${file} ${GATE_DOWNLOADS}/${file})
  endif()
  file(REMOVE_RECURSE ${partial})
  if(failure)
    message(FATAL_ERROR "`npm pack ${name}@${version}` failed (${failure}). Check that npm is "
      "installed and reaches a registry, or put ${file} in ${GATE_DOWNLOADS}.\n${why}")
  endif()
endfunction()

# Leaves the C sources of one package in ${unpacked}/NAME/package.
function(npm_unpack name version sha256)
  set(stamp ${unpacked}/${name}/${sha256})
  if(EXISTS ${stamp})
    return()
  endif()
  string(REGEX REPLACE "^@(.*)/" "\\1-" file ${name}-${version}.tgz)
  set(archive ${GATE_DOWNLOADS}/${file})
  if(NOT EXISTS ${archive})
    npm_download(${name} ${version} ${file})
  endif()
  file(SHA256 ${archive} actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${archive} has the SHA-256 ${actual}, but ${sha256} is pinned. "
      "Delete the file to download it again.")
  endif()
  file(REMOVE_RECURSE ${unpacked}/${name})
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${unpacked}/${name} PATTERNS *.c *.h)
  file(TOUCH ${stamp})
endfunction()

npm_unpack(tree-sitter 0.25.1 07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3)

set(runtime ${unpacked}/tree-sitter/package/vendor/tree-sitter/lib)
add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include)
# Its own copy of ICU's headers lies there.
target_include_directories(tree_sitter PRIVATE ${runtime}/src)
target_compile_options(tree_sitter PRIVATE -w -fstack-protector-strong -fvisibility=hidden)

# grammar(PACKAGE VERSION SHA256 [FOLDER...]): the folders are for a package with several grammars.
function(grammar name version sha256)
  npm_unpack(${name} ${version} ${sha256})
  if(NOT ARGN)
    set(ARGN .)
  endif()
  foreach(folder IN LISTS ARGN)
    get_filename_component(sources ${unpacked}/${name}/package/${folder}/src ABSOLUTE)
    file(GLOB scanner ${sources}/scanner.c)
    target_sources(tree_sitter PRIVATE ${sources}/parser.c ${scanner})
    set_source_files_properties(${sources}/parser.c ${scanner}
      PROPERTIES INCLUDE_DIRECTORIES ${sources})
    # A parser is nearly all tables. Its lexer gains from -O1; more only slows the build.
    set_source_files_properties(${sources}/parser.c PROPERTIES COMPILE_OPTIONS -O1)
  endforeach()
endfunction()

grammar(tree-sitter-bash 0.25.1 d4b2819508ea97cb8953fff7e304a610d443007bd395c8f03a15de9a8ae4a6f9)
grammar(tree-sitter-c 0.24.1 8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e)
grammar(tree-sitter-c-sharp 0.24.0 8077a5ccc21f071ee92444dce678bd9a1f2908e5d4c4bd3d63f395c5316f81fe)
grammar(tree-sitter-go 0.25.0 f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e)
grammar(tree-sitter-java 0.23.5 6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6)
grammar(tree-sitter-javascript 0.25.0 6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92)
grammar(@tree-sitter-grammars/tree-sitter-kotlin 1.1.0 28916be3fdb0487dbd4fd0ea62281f969f15cab2bf13132ceb18d2fb167aa697)
grammar(tree-sitter-php 0.24.2 fdd22530d3845540ba74a1199d3f67204a608c99994bb423645d3f0cfdaead94 php)
grammar(tree-sitter-python 0.25.0 63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)
grammar(tree-sitter-ruby 0.23.1 1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d)
grammar(tree-sitter-rust 0.24.0 4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb)
grammar(tree-sitter-typescript 0.23.2 0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript tsx)

include(${CMAKE_CURRENT_LIST_DIR}/PythonComments.cmake)
