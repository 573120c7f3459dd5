# shellcheck shell=bash
# What the two routes to an out-of-tree build share. The project is in the folder `mine`.
source "$(dirname "$0")/common.sh"

# Usage: expect_output STATUS PATTERN COMMAND...
expect_output() {
  local status=0
  timeout 800 "${@:3}" >output 2>&1 || status=$?
  if ((status != $1)) || ! grep -qE -- "$2" output; then
    fail "expected status $1 and '$2' from ${*:3}, and got $status: $(cat output)"
  fi
}

# With the compiler and libraries of the main build, and with the detector of docs/deadlock.md added.
build_tutorial() {
  local same
  guide_detector >mine/reporter.cpp
  echo 'target_sources(votes PRIVATE reporter.cpp)' >>mine/CMakeLists.txt
  mapfile -t same < <(grep -E '^(CMAKE_CXX_COMPILER|MPI_CXX_COMPILER|MPIEXEC_EXECUTABLE|(Boost|benchmark|fmt|tomlplusplus|CLI11|nlohmann_json)_DIR):' "$build_dir/CMakeCache.txt")
  expect_output 0 'Generating done' cmake -S mine -B mine/build "${same[@]/#/-D}" "$@"
  expect_output 0 'votes' cmake --build mine/build --parallel 2
}

follow_tutorial() {
  local votes=mine/build/votes
  expect_output 0 'in-order +quorum' $votes list
  expect_output 1 'deadlock' $votes check -a first-try -n 2 --out stuck.scenario
  expect_output 1 'Wrote stuck.svg' $votes trace --scenario stuck.scenario --out stuck.svg
  grep -q Request stuck.svg
  expect_output 0 'passed' $votes check -a in-order -n 3 --entries 2
  expect_output 0 '^mpi,in-order,3,high' $votes mutex -a in-order,maekawa -n 3 --repetitions 1 --format csv
  expect_output 0 '\+[0-9a-f]{8}\)' $votes --version

  expect_output 0 'reporter +centralized' $votes list
  expect_output 0 'reporter.*passed' $votes check -a reporter -n 2 --workload ring
  $votes trace -a reporter --engine sim -n 3 --out ring.svg
  grep -q EdgeChange ring.svg
  expect_output 0 '^mpi,reporter,3,ring' $votes deadlock -a reporter,edge-chasing -n 3 --workload ring --format csv
}
