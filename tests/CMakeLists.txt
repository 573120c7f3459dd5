find_package(GTest REQUIRED)
include(GoogleTest)
find_path(RAPIDCHECK_INCLUDE rapidcheck.h REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

function(dmebench_test_code target)
  dmebench_strict(${target})
  # Tests compile far more than they run.
  target_compile_options(${target} PRIVATE -O0)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE dmebench_api)
endfunction()

# dmebench_broken is dmebench with the algorithms that have planted faults.
file(GLOB broken_sources CONFIGURE_DEPENDS broken/*.cpp)
add_library(broken_algorithms OBJECT ${broken_sources})
dmebench_test_code(broken_algorithms)
add_executable(dmebench_broken)
set_target_properties(dmebench_broken PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(dmebench_broken PRIVATE broken_algorithms dmebench::main)

# dmebench_toy is dmebench with a third family.
add_executable(dmebench_toy toy/relay.cpp)
dmebench_test_code(dmebench_toy)
target_link_libraries(dmebench_toy PRIVATE dmebench::main)

# dmebench_probed is dmebench with its MPI calls and allocations counted from outside.
add_executable(dmebench_probed probe/mpi_probe.cpp)
dmebench_test_code(dmebench_probed)
target_link_libraries(dmebench_probed PRIVATE dmebench::main MPI::MPI_CXX)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
dmebench_test_code(test_support)
target_precompile_headers(test_support PRIVATE ${DMEBENCH_COMMON_HEADERS} <gmock/gmock.h>)
target_link_libraries(test_support PUBLIC dmebench_cli GTest::gmock_main nlohmann_json::nlohmann_json
                                          "${RAPIDCHECK_LIBRARY}")
target_include_directories(test_support SYSTEM PUBLIC "${RAPIDCHECK_INCLUDE}")
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\";MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"")

set(time_limit 300)
set(property_runs 100)
if(DMEBENCH_SANITIZE)
  set(time_limit 1500)
  set(property_runs 5)
endif()
# unit/ runs in one process and needs no MPI. e2e/ runs the programs as a user does.
foreach(kind unit e2e)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  dmebench_test_code(${kind}_tests)
  target_precompile_headers(${kind}_tests REUSE_FROM test_support)
  target_link_libraries(${kind}_tests PRIVATE test_support)
  gtest_discover_tests(${kind}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${kind} TIMEOUT ${time_limit} ENVIRONMENT "RC_PARAMS=seed=1 max_success=${property_runs}")
endforeach()
target_link_libraries(unit_tests PRIVATE dmebench_algorithms broken_algorithms)
target_include_directories(unit_tests SYSTEM PRIVATE "${HWLOC_INCLUDE_DIR}")
add_dependencies(e2e_tests dmebench dmebench_broken dmebench_probed dmebench_toy dmebench_micro)

# Each script is a test of its own. It is given the source and build folders, and exits 77 if it cannot run here.
file(GLOB scripts CONFIGURE_DEPENDS system/*_test.sh)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME ${name} COMMAND bash "${script}" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS system TIMEOUT 900 ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE}")
  if(DMEBENCH_TESTS_MAY_SKIP)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

add_test(NAME microbenchmarks COMMAND dmebench_micro --benchmark_min_time=0.001)
set_tests_properties(microbenchmarks PROPERTIES TIMEOUT ${time_limit} FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
