#!/usr/bin/env bash
# The detector in docs/deadlock.md compiles, and the usual slips in writing one get a readable error.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build_dir/CMakeCache.txt"; }
compile() {
  "$(cached CMAKE_CXX_COMPILER)" -std=c++20 -fsyntax-only -I "$source_dir/include" \
    -isystem "$(cached Boost_DIR)/../../../include" -x c++ - 2>errors
}

# Usage: expect_error SED_SCRIPT TEXT
expect_error() {
  if sed "$1" guide.cpp | compile; then fail "it still compiles after $1"; fi
  grep -m1 'error' errors | grep -qF "$2" || fail "the first error does not say '$2': $(cat errors)"
}

guide_detector >guide.cpp
compile <guide.cpp || fail "the guide's detector does not compile: $(cat errors)"
expect_error 's/void on(/void handle(/' 'a message has no handler'
expect_error 's/on_edges/on_edge/' 'nothing would ever call this detector'
