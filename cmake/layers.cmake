# One target a folder, with dependencies that run one way.

function(dmebench_strict target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers  # designated initialisers leave defaults out on purpose
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>  # g++ 12 misreads std::string's operator+
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>  # libstdc++ 12's stable_sort sets it off
    $<$<CONFIG:Release>:-O2>
    $<$<BOOL:${DMEBENCH_WERROR}>:-Werror>)
  if(DMEBENCH_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE DMEBENCH_SANITIZED)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Embeds each file of `folder`/assets in `target`: #include "assets/NAME.inc" is a string literal of it.
function(dmebench_embed_assets target folder)
  file(GLOB assets CONFIGURE_DEPENDS "${folder}/assets/*")
  foreach(asset IN LISTS assets)
    cmake_path(GET asset FILENAME name)
    file(READ "${asset}" text)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/assets/${name}.inc"
         CONTENT "R\"asset(@text@)asset\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${asset}")
    target_compile_options(${target} PRIVATE -Wno-overlength-strings)
  endforeach()
endfunction()

set(DMEBENCH_COMMON_HEADERS <algorithm> <deque> <filesystem> <functional> <map> <memory> <set> <variant>
    <boost/unordered/unordered_flat_map.hpp> <fmt/format.h> <fmt/ranges.h> <dmebench/messages.hpp>)

# Makes dmebench_`name` from the sources in `folder`, and with NESTED from those below it too. The build fails if one
# of them includes a header that USES does not lead to.
function(dmebench_layer name folder kind)
  cmake_parse_arguments(PARSE_ARGV 3 layer NESTED "" USES)
  set(target dmebench_${name})
  set(root "${PROJECT_SOURCE_DIR}/${folder}")
  string(REGEX REPLACE "^src/" "" allowed "${folder}")
  set(glob GLOB)
  if(layer_NESTED)
    set(glob GLOB_RECURSE)
    string(APPEND allowed "(/[a-z]+)?")
  endif()
  file(${glob} files CONFIGURE_DEPENDS "${root}/*.cpp" "${root}/*.hpp")
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} ${kind} ${files})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  dmebench_strict(${target})
  dmebench_embed_assets(${target} "${root}")
  target_link_libraries(${target} PUBLIC dmebench_api)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")

  foreach(used IN LISTS layer_USES)
    target_link_libraries(${target} PUBLIC dmebench_${used})
    get_target_property(through_used dmebench_${used} ALLOWED_FOLDERS)
    list(APPEND allowed ${through_used})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES ALLOWED_FOLDERS "${allowed}")
  list(JOIN allowed "|" allowed)

  set(stamp "${PROJECT_BINARY_DIR}/generated/${name}.includes-checked")
  add_custom_command(OUTPUT "${stamp}" DEPENDS ${files} VERBATIM COMMENT "Checking the includes of ${folder}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${root}" "-DGLOB=${glob}" "-DALLOWED=dmebench|assets|${allowed}"
            "-DSTAMP=${stamp}" -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
  add_custom_target(${target}_includes ALL DEPENDS "${stamp}")
  set_property(GLOBAL APPEND PROPERTY DMEBENCH_LAYERS ${target})
endfunction()
