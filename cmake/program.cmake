# dmebench::main is the whole program, main() included. Link it with more algorithms to get a dmebench that has them.
add_library(dmebench_start OBJECT src/cli/main.cpp)
dmebench_strict(dmebench_start)
target_include_directories(dmebench_start PRIVATE src)
target_link_libraries(dmebench_start PRIVATE dmebench_api)

add_library(dmebench_main INTERFACE)
add_library(dmebench::main ALIAS dmebench_main)
target_link_libraries(dmebench_main INTERFACE dmebench_cli)
target_sources(dmebench_main INTERFACE
  "$<BUILD_INTERFACE:$<TARGET_OBJECTS:dmebench_algorithms>;$<TARGET_OBJECTS:dmebench_start>>")

add_executable(dmebench)
set_target_properties(dmebench PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(dmebench PRIVATE dmebench::main)
get_property(layers GLOBAL PROPERTY DMEBENCH_LAYERS)
list(TRANSFORM layers APPEND _includes OUTPUT_VARIABLE include_checks)
add_dependencies(dmebench ${include_checks})

# Results name the commit that they came from, so it is read at every build and not once at configuration.
add_custom_target(dmebench_commit BYPRODUCTS "${PROJECT_BINARY_DIR}/generated/commit.inc" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${PROJECT_BINARY_DIR}/generated/commit.inc"
          -P "${PROJECT_SOURCE_DIR}/cmake/write_commit.cmake")
add_dependencies(dmebench_results dmebench_commit)
set_source_files_properties(src/results/build_info.cpp PROPERTIES COMPILE_DEFINITIONS
  "DMEBENCH_VERSION=\"${PROJECT_VERSION}\";DMEBENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
set_source_files_properties(src/engines/mpi/launcher.cpp PROPERTIES COMPILE_DEFINITIONS
  "DMEBENCH_MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"")
