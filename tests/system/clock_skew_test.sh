#!/usr/bin/env bash
# Sets the ranks' monotonic clocks thousands of seconds apart. A delay across two ranks must still be no less than the
# added latency, and no more than the same run's response time, which one clock measures. Neither depends on speed.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
needs ip
unshare --time --fork --monotonic 1 true 2>/dev/null || skip "setting clocks apart takes root and Linux 5.6"
"${MPIEXEC:-mpirun}" --version | grep -Eq 'Open ?(MPI|RTE)' || skip "the hosts are set up for Open MPI"
sweep=("$dmebench" mutex -a ricart-agrawala -n 4 --load high --latency 1ms --hold 2ms --repetitions 5 --format csv)

# Usage: check_delays NAME HOSTS LAUNCHER...
check_delays() {
  timeout 100 "${@:3}" "${sweep[@]}" >"$1.csv"
  expect "$1: status" ok "$(csv_column status <"$1.csv")"
  expect "$1: hosts" "$2" "$(csv_column hosts <"$1.csv")"
  local delay error response
  delay=$(csv_column sync_delay_us <"$1.csv")
  error=$(csv_column clock_error_us <"$1.csv")
  response=$(csv_column response_us <"$1.csv")
  echo "$1: sync delay $delay us, clock error $error us"
  awk -v delay="$delay" -v error="$error" -v response="$response" \
    'BEGIN { exit !(error > 0 && (delay == "" ? error >= 1000 : delay + error >= 1000 && delay <= response)) }' ||
    fail "$1: the delay is outside its bounds"
}

# shellcheck disable=SC2016  # each rank's shell expands these
check_delays one-host 1 "${MPIEXEC:-mpirun}" -n 4 \
  sh -c 'exec unshare --time --fork --monotonic $((OMPI_COMM_WORLD_RANK * 7 % 4 * 3000 + 1)) "$0" "$@"'
"$hosts" run true
check_delays four-hosts 4 env HOSTS_CLOCK_STEP=3000 HOSTS_SLOTS=1 "$hosts" run "$hosts" mpirun

# With no added delay, the clocks' error is more than a hand-off takes. It must cancel in every algorithm's mean.
HOSTS_CLOCK_STEP=3000 HOSTS_SLOTS=1 timeout 400 "$hosts" run "$hosts" mpirun \
  "$dmebench" mutex -n 4 --load high --entries 32 --repetitions 2 --format csv >bare.csv
for column in algorithm sync_delay_us sync_delay_clock_error_us clock_error_us; do
  csv_column "$column" <bare.csv >"$column.txt"
done
paste -d, {algorithm,sync_delay_us,sync_delay_clock_error_us,clock_error_us}.txt | tee delays
awk -F, '!($2 > 0 && $3 > 0 && $3 < $4) { bad = 1 } END { exit bad || NR < 10 }' delays ||
  fail "a sync delay is missing, or has no bound of its own"
