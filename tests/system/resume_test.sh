#!/usr/bin/env bash
# No finished repetition is lost to a signal, and --resume completes the file.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
set -m # so that a command in the background does not ignore INT

# Short repetitions, so that a kill often lands in a write. The simulator says what the file must hold in the end.
test_sigkill_at_random_moments() {
  local sweep=("$dmebench" mutex --engine sim -a "raymond,lamport" -n 3 --load low --entries 2000 --format csv) before
  RANDOM=1
  for _ in {1..20}; do
    before=$(count_in killed.json)
    "${sweep[@]}" --repetitions 10000 --out killed.json --resume >/dev/null &
    until has_repetitions $((before + 1)) killed.json; do kill -0 $!; done
    sleep "0.00$((RANDOM % 10))$((RANDOM % 10))"
    kill -KILL $!
    expect_exit 137 wait $! 2>/dev/null
    "$dmebench" report killed.json >/dev/null
    (($(count_in killed.json) > before)) || fail "repetitions were lost"
  done
  local repetitions
  repetitions=$(($(repetitions_in killed.json | cut -d' ' -f2 | sort -n | tail -1) + 2))
  "${sweep[@]}" --repetitions "$repetitions" --out killed.json --resume >resumed.csv
  "${sweep[@]}" --repetitions "$repetitions" --out whole.json >whole.csv
  cmp resumed.csv whole.csv
  expect_each_once "$(count_in whole.json)" killed.json
  expect "hidden files left" "" "$(find . -name '.killed*')"
}

no_writer() { [[ $("${sweep[@]}" --engine sim 2>&1) != *"another run"* ]]; }

test_signals_on_real_ranks() {
  sweep=("$dmebench" mutex -a "raymond,lamport" -n 3 --load high --benchmark_min_time 50ms --repetitions 20 --out ranks.json --resume)
  for signal in INT TERM USR1 KILL; do
    local wanted=$(($(count_in ranks.json) + 1))
    "${sweep[@]}" >table.txt 2>errors.txt &
    eventually has_repetitions "$wanted" ranks.json
    kill -"$signal" $!
    if [[ $signal == KILL ]]; then
      expect_exit 137 wait $! 2>/dev/null
    else
      expect_exit 3 wait $!
      grep -q 'N = 3, high load' table.txt || fail "no table after $signal"
      grep -q -- --resume errors.txt || fail "no word of --resume after $signal"
    fi
  done
  eventually no_writer
  timeout 100 "${sweep[@]}" >/dev/null
  expect_each_once 40 ranks.json
}

test_sigkill_at_random_moments
test_signals_on_real_ranks
