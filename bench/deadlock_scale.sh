#!/usr/bin/env bash
# Usage: bench/deadlock_scale.sh DMEBENCH [PROCESSES]
# Times two detectors in the simulator on a graph of short cycles and chains, and on one ten times its size.
set -euo pipefail
program=$1
processes=${2:-100000}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Groups of five processes, a cycle and a chain in turn.
write_graph() {
  awk -v processes="$1" 'BEGIN {
    print "waiter,holder"
    for (p = 0; p < processes; p++) {
      if (p % 5 < 4) print "p" p ",p" p + 1
      else if (p % 10 == 4) print "p" p ",p" p - 4
    }
  }' >"$scratch/$1.csv"
}

cpu_seconds() {
  local TIMEFORMAT='%U %S'
  { time "$program" deadlock --engine sim -n 16 -a "$1" --graph "$scratch/$2.csv" --format csv >/dev/null; } 2>&1 |
    awk '{ print $1 + $2 }'
}

write_graph "$processes"
write_graph $((10 * processes))
printf '%-15s %12s %12s %6s\n' detector "$processes" $((10 * processes)) ratio
for detector in edge-chasing central-graph; do
  small=$(cpu_seconds $detector "$processes")
  large=$(cpu_seconds $detector $((10 * processes)))
  awk -v name=$detector -v small="$small" -v large="$large" \
    'BEGIN { printf "%-15s %10.2f s %10.2f s %6.1f\n", name, small, large, large / small }'
done
