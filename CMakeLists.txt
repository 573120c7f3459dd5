cmake_minimum_required(VERSION 3.22)
project(dmebench VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Benchmarks for distributed mutual exclusion and deadlock algorithms")

option(DMEBENCH_TESTS "Build the tests" OFF)
option(DMEBENCH_WERROR "Treat warnings as errors" OFF)
option(DMEBENCH_UNITY "Compile each folder as one unit, which halves a clean build" ON)
option(DMEBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_library(dmebench_api INTERFACE)
target_compile_features(dmebench_api INTERFACE cxx_std_20)
target_include_directories(dmebench_api INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(dmebench_api INTERFACE Boost::headers)
# With no build type CMake does not optimise, and a user's algorithm would be timed at a disadvantage.
target_compile_options(dmebench_api INTERFACE $<$<CONFIG:>:-O2>)

# An algorithm registers itself from its own file, and a static archive would drop a file that nothing names.
dmebench_layer(algorithms src/algorithms OBJECT)
dmebench_layer(model src/model STATIC)
dmebench_layer(sim src/engines/sim STATIC USES model)
dmebench_layer(check src/engines/check STATIC USES model)
dmebench_layer(mpi src/engines/mpi STATIC USES model)
dmebench_layer(report src/report STATIC USES model)
dmebench_layer(bench bench STATIC USES model report)
dmebench_layer(cli src/cli STATIC USES model sim check mpi report bench)

target_compile_definitions(dmebench_algorithms PRIVATE DMEBENCH_BUILT_IN)
target_link_libraries(dmebench_model PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(dmebench_mpi PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
target_link_libraries(dmebench_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(dmebench_bench PRIVATE benchmark::benchmark)
target_link_libraries(dmebench_cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> tomlplusplus::tomlplusplus)
# Nothing in the command line is hot, and its libraries are slow to optimise.
target_compile_options(dmebench_cli PRIVATE $<$<CONFIG:Release>:-O1>)

include(cmake/program.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
else()
  set_target_properties(dmebench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(DMEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
