#!/usr/bin/env bash
# Runs one sweep twice, the second time beside a busy loop on each of its CPUs. `compare` must not blame the program.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
needs taskset
mapfile -t cpus < <(taskset -cp $$ | sed 's/.*: //' | tr , '\n' | while IFS=- read -r first last; do
  seq "$first" "${last:-$first}"
done | head -2)
sweep() {
  timeout 200 taskset -c "$(IFS=, && echo "${cpus[*]}")" "$dmebench" mutex -a raymond -n 2,4 --load high --repetitions 6 \
    --entries 8 --hold 2ms --out "$1.json" >"$1.txt"
}

sweep quiet
loops=()
trap 'kill "${loops[@]}"; rm -rf "$scratch"' EXIT
for cpu in "${cpus[@]}"; do
  timeout 200 taskset -c "$cpu" sh -c 'while :; do :; done' &
  loops+=($!)
done
sweep busy
grep -q '^Disturbed: ' busy.txt || fail "the table does not say that it was disturbed: $(cat busy.txt)"

"$dmebench" compare quiet.json busy.json --format csv | tee verdicts.csv
expect "rows that cannot tell, and say why" 2 "$(grep -Ec "can't tell,\"?competing load: .*(the new run|both runs)" verdicts.csv)"
