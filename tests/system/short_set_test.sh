#!/usr/bin/env bash
# One short run down each path of the MPI engine. CI repeats it under the sanitizers and under other MPIs.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# Usage: expect_all_ok ROWS ARGUMENT...
expect_all_ok() {
  timeout 300 "$dmebench" "${@:2}" --repetitions 2 --format csv >rows.csv
  expect "rows that are ok in ${*:2}" "$1" "$(csv_column status <rows.csv | grep -c '^ok$')"
}

expect_all_ok 52 mutex -n 2,5 --entries 40
expect "Lamport's messages" '3 12' "$(grep -e '^engine' -e ',lamport,' rows.csv | csv_column messages_per_cs | sort -nu | xargs)"
expect_all_ok 4 mutex -a maekawa,token-ring -n 4 --load high,500/s --latency 200us --jitter 100us --entries 40
expect_all_ok 2 mutex -a one-sided -n 2 --load high --entries 40
expect_all_ok 4 mutex -a recovering -n 4 --fault crash-holder
expect_all_ok 3 deadlock -a edge-chasing,central-graph,wound-wait -n 4 --transactions 10
timeout 300 "$dmebench" trace -a lamport -n 3 --out run.svg >summary.txt
grep -q 'Order of entry' summary.txt
