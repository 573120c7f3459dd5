# shellcheck shell=bash
# What the two routes to an out-of-tree build share. The caller sets `build`, and works in `scratch`.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: expect STATUS PATTERN COMMAND...
expect() {
  local status=0
  timeout 600 "${@:3}" >"$scratch/output" 2>&1 || status=$?
  if ((status != $1)) || ! grep -qE -- "$2" "$scratch/output"; then
    cat "$scratch/output"
    echo "Expected status $1 and '$2' from: ${*:3}. The status was $status."
    exit 1
  fi
}

# With the compiler and libraries of the main build.
build_tutorial() {
  local same
  mapfile -t same < <(grep -E '^(CMAKE_CXX_COMPILER|MPI_CXX_COMPILER|MPIEXEC_EXECUTABLE|(Boost|benchmark|fmt|tomlplusplus|CLI11|nlohmann_json)_DIR):' "${build:?}/CMakeCache.txt")
  expect 0 'Generating done' cmake -S mine -B mine/build "${same[@]/#/-D}" "$@"
  expect 0 'votes' cmake --build mine/build --parallel 2
}

follow_tutorial() {
  local votes=mine/build/votes
  expect 0 'in-order +quorum' $votes list
  expect 1 'deadlock' $votes check -a first-try -n 2 --out stuck.scenario
  expect 0 '' $votes trace --scenario stuck.scenario --out stuck.svg
  grep -q Vote stuck.svg
  expect 0 'passed' $votes check -a in-order -n 3 --entries 2
  expect 0 '^mpi,in-order,3,high' $votes mutex -a in-order,maekawa -n 3 --repetitions 1 --format csv
}
