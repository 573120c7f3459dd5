#!/usr/bin/env bash
# Unpacks the .deb far from the checkout. From it, runs the main job and follows the tutorial of docs/extending.md.
set -euo pipefail
build=$2
source "$(dirname "$0")/tutorial.sh"

prefix="$scratch/installed here/usr"
if command -v dpkg-shlibdeps >/dev/null && ! grep -q 'CMAKE_PREFIX_PATH.*=.' "$build/CMakeCache.txt" && [[ ! ${CONDA_PREFIX:-} ]]; then
  cpack --config "$build/CPackConfig.cmake" -B "$scratch/deb" >/dev/null
  dpkg-deb --field "$scratch"/deb/dmebench_*.deb Depends | grep -q openmpi-bin
  dpkg-deb --extract "$scratch"/deb/dmebench_*.deb "$scratch/installed here"
else
  echo "No .deb can be made of this build, so it is installed directly."
  cmake --install "$build" --prefix "$prefix" >/dev/null
fi
if grep -rlF -e "$1" -e "$build" "$prefix" --include='*.cmake' --include='*.sh'; then
  echo "Those installed files name the checkout."
  exit 1
fi

cd "$scratch"
expect 0 '^The report is results/report.html' "$prefix/share/dmebench/jobs/workstation.sh" results
grep -q 'ricart-agrawala' results/report.html
grep -q 'edge-chasing' results/report.html

cp -r "$prefix/share/dmebench/examples/tutorial" mine
build_tutorial -DCMAKE_PREFIX_PATH="$prefix"
follow_tutorial

sed -i '/void on(Site& site, SiteId \/\*from\*\/, Vote/s/on(/on_vote(/' mine/first_try.cpp
expect 1 'a message has no handler' bash -c '! cmake --build mine/build && exit 1'
