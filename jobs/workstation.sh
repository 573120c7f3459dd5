#!/usr/bin/env bash
# Compares every algorithm on the cores of this machine, and writes a report. In a checkout it first installs
# what is missing and builds. Usage: workstation.sh [NEW_FOLDER_FOR_RESULTS]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
if [[ $# -gt 1 || ${1:-} == -* ]]; then
  echo "usage: $0 [NEW_FOLDER_FOR_RESULTS]" >&2
  exit 2
fi
results=${1:-out/workstation-$(date +%Y%m%d-%H%M%S)}

if [[ -e $here/../CMakeLists.txt ]]; then
  source "$here/prepare.sh"
  trap 'exit 3' EXIT # 1 would mean that a property failed
  install_build_packages
  build dmebench
  trap - EXIT
  dmebench=$build_folder/dmebench
else
  dmebench=$here/../../../bin/dmebench # installed as PREFIX/share/dmebench/jobs
fi

mkdir -p "$results"
status=0
for family in mutex deadlock; do
  # A failed property is a result too, so the report is still written.
  "$dmebench" "$family" --out "$results/$family.json" || status=$?
  ((status <= 1)) || exit "$status"
  echo
done
"$dmebench" report "$results/mutex.json" "$results/deadlock.json" --out "$results/report.html" >/dev/null
echo "The report is $results/report.html"
exit "$status"
