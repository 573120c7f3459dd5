# Microbenchmarks of the parts that every run spends its time in.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dmebench_micro ${sources})
set_target_properties(dmebench_micro PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
dmebench_strict(dmebench_micro)
target_include_directories(dmebench_micro PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(dmebench_micro PRIVATE dmebench_algorithms dmebench_mutex dmebench_deadlock benchmark::benchmark)
