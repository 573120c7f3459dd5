#!/usr/bin/env bash
# Unpacks the .deb far from the checkout. From it, runs the main job and follows the tutorial of docs/extending.md.
source "$(dirname "$0")/tutorial.sh"

prefix="$scratch/installed here/usr"
if command -v dpkg-shlibdeps >/dev/null && grep -q '^MPI_CXX_COMPILER:.*=/usr/bin/' "$build_dir/CMakeCache.txt"; then
  cpack --config "$build_dir/CPackConfig.cmake" -B "$scratch/deb" >/dev/null
  dpkg-deb --field "$scratch"/deb/dmebench_*.deb Depends | grep -q openmpi-bin
  dpkg-deb --extract "$scratch"/deb/dmebench_*.deb "$scratch/installed here"
else
  echo "No .deb can be made of this build, so it is installed directly."
  cmake --install "$build_dir" --prefix "$prefix" >/dev/null
fi
if grep -rlF -e "$source_dir" -e "$build_dir" "$prefix" --include='*.cmake' --include='*.sh'; then
  fail "those installed files name the checkout"
fi

expect_output 0 '^The report is results/report.html' "$prefix/share/dmebench/jobs/workstation.sh" results
grep -q 'ricart-agrawala' results/report.html
grep -q 'edge-chasing' results/report.html

cp -r "$prefix/share/dmebench/examples/tutorial" mine
build_tutorial -DCMAKE_PREFIX_PATH="$prefix"
follow_tutorial

sweep=(mine/build/votes mutex --engine sim -a in-order -n 3 --load low)
expect_output 0 in-order "${sweep[@]}" --out before.json
sed -i 's|(site.count() / 2) + 1|site.count()|' mine/in_order.cpp
expect_output 0 votes cmake --build mine/build
expect_output 0 in-order "${sweep[@]}" --out after.json
[[ $(mine/build/votes report before.json after.json | grep -c '^Mutual exclusion') == 2 ]] ||
  fail 'two versions of an algorithm share a table'

# Usage: expect_first_error SED_SCRIPT PATTERN
expect_first_error() {
  sed "$1" "$prefix/share/dmebench/examples/tutorial/first_try.cpp" >mine/first_try.cpp
  if cmake --build mine/build >errors 2>&1; then fail "it builds after $1"; fi
  grep -m1 error errors | grep -q "$2" || fail "the first error is unclear: $(cat errors)"
}
expect_first_error '/void on(Site& site, SiteId \/\*from\*\/, Vote/s/on(/on_vote(/' 'a message has no handler'
expect_first_error 's/^#include.*/&\n#include <queue>/; s/SiteId votes = 0;/& std::queue<SiteId> waiting;/' 'use std::deque'
expect_first_error 's/SiteId votes = 0;/& void init(Site\& site) { site.broadcast(Request{}); }/' 'may not send'
expect_first_error 's/SiteId votes = 0;/& std::optional<Stamp> stamp() { return {}; }/' 'stamp() const'
