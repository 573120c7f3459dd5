#!/usr/bin/env bash
# Holds default figures against closed forms and far longer runs, for docs/performance.md.
#
# Usage: accuracy.sh [--seeds COUNT] [--mixes COUNT] [SECTION...]
#   SECTION  any of: queue mixes delays (all of them by default). Only delays needs a quiet machine.
set -euo pipefail
source "$(dirname "$0")/common.sh"
seeds=100 mixes=300 sections=()
while (($# > 0)); do
  case $1 in
    --seeds) seeds=$2 && shift ;;
    --mixes) mixes=$2 && shift ;;
    queue | mixes | delays) sections+=("$1") ;;
    *) sed -n '4,5s/^# //p' "$0" >&2 && exit 2 ;;
  esac
  shift
done
((${#sections[@]} > 0)) || sections=(queue mixes delays)

# With messages that take no time, centralized is an M/D/1 queue.
queue() {
  for rate in 500 900 950; do
    exact=$((1000 + 1000 * rate / (2 * (1000 - rate))))
    covered=$(for ((seed = 1; seed <= seeds; ++seed)); do
      "$dmebench" mutex --engine sim -a centralized -n 21 --latency 1ns --hold 1ms --load $rate/s --seed $seed --format csv |
        column sojourn_us "f[\"sojourn_us_low\"] <= $exact && $exact <= f[\"sojourn_us_high\"]"
    done | wc -l)
    show "M/D/1 at $rate/s: intervals that cover $exact us, of $seeds" "$covered"
  done
}

# Usage: choose OPTION VALUE... Adds one of the values to `options`, and leaves it in `chosen`.
choose() {
  local values=("${@:2}")
  chosen=${values[RANDOM % ${#values[@]}]}
  options+=("$1" "$chosen")
}

# Sets `options`, and the `candidates` for its two algorithms.
mutex_mix() {
  options=(mutex)
  candidates=(centralized token-ring lamport lamport-suppressed ricart-agrawala carvalho-roucairol singhal maekawa
    tree-quorum suzuki-kasami raymond naimi-trehel cohort)
  choose -n 3 4 7 8 13 16 32
  choose --latency 10us 50us 100us
  choose --jitter 0us 0us 20us
  choose --hold 10us 100us 1ms
  choose --load low high high 300/s 700/s 2000/s 5000/s
  if [[ $chosen == high ]]; then choose --think 0us 0us 1ms; fi
}

deadlock_mix() {
  options=(deadlock)
  candidates=(central-graph ho-ramamoorthy-two-phase ho-ramamoorthy-one-phase menasce-muntz path-pushing edge-chasing
    no-wait wait-die wound-wait ordered all-at-once bankers timeout)
  choose -n 2 4 8 16
  processes=$chosen
  choose --concurrency 1 2 3
  processes=$((processes * chosen))
  choose --size 2 3 4
  choose --skew 0 0.25 0.5
  choose --shared 0 0.25 0.5
  choose --latency 10us 50us 100us
  choose --hold 10us 100us
}

# Prints a line for each row: its mix and family, whether it is saturated, settled and best, the measure that ranks
# it, its figure, and that of a run ten times as long with another seed.
run_mix() {
  if (($1 % 2)); then mutex_mix; else deadlock_mix; fi
  first=$((RANDOM % ${#candidates[@]}))
  second=$(((first + 1 + RANDOM % (${#candidates[@]} - 1)) % ${#candidates[@]}))
  options+=(--engine sim --format csv)
  "$dmebench" "${options[@]}" -a "${candidates[first]},${candidates[second]}" --seed "$1" >"$scratch/rows"
  for algorithm in "${candidates[first]}" "${candidates[second]}"; do
    measure=$(figure "$algorithm" "" ranked_by) saturated=$(figure "$algorithm" "" saturated) longer=0 best=0
    if [[ $(figure "$algorithm" "" standing) == best* ]]; then best=1; fi
    if [[ ${options[0]} == mutex ]]; then
      length=(--entries $((10 * $(figure "$algorithm" "" entries))))
    else
      length=(--transactions $((10 * $(figure "$algorithm" "" commits) / processes)))
    fi
    if [[ $saturated != 1 ]]; then
      longer=$("$dmebench" "${options[@]}" -a "$algorithm" --seed $(($1 + mixes)) "${length[@]}" | column "$measure")
    fi
    echo "$1 ${options[0]} ${saturated:-0} $(figure "$algorithm" "" settled) $best $measure $(figure "$algorithm" "" "$measure") $longer"
  done
}

mixes() {
  RANDOM=1
  for ((mix = 1; mix <= mixes; ++mix)); do run_mix $mix; done >"$scratch/mixes"
  awk '
    function line(text, count, total) { printf "%-72s %4d of %d\n", text, count, total }
    { family[$1] = $2; saturated[$1] += $3; settled[$1] += $4; score = ($6 ~ /throughput/ ? $8 : $8 ? 1 / $8 : 0) }
    $4 && !$3 { ++figures; near += ($7 / $8 - 1) ^ 2 <= 0.05 ^ 2 }
    $5 { winner[$1] = score }
    !$5 { rival[$1] = score }
    END {
      for (mix in winner) { ++wins; wrong += rival[mix] > 1.05 * winner[mix] }
      for (mix in family) if (!saturated[mix]) { ++all[family[mix]]; done[family[mix]] += settled[mix] == 2 }
      line("settled figures within 5% of the longer run", near, figures)
      line("lone winners that lose there by over 5%", wrong, wins)
      for (name in all) line("unsaturated " name " mixes in which both rows settle", done[name], all[name])
    }' "$scratch/mixes"
}

# What rests on real time, and so is not among the tests.
delays() {
  "$dmebench" mutex -a carvalho-roucairol,singhal -n 8 --latency 1ms --format csv >"$scratch/rows"
  for load in low high; do
    for algorithm in carvalho-roucairol singhal; do
      for end in _low '' _high; do
        show "$algorithm, $load load: messages_per_cs$end / theory's" "$(figure $algorithm $load messages_per_cs$end) / $(figure $algorithm $load expected_messages_per_cs)"
      done
    done
  done
  "$dmebench" mutex -a ricart-agrawala,token-ring -n 4 --latency 1ms --hold 1ms --load 520/s --format csv >"$scratch/rows"
  show "520/s, where 500/s is the capacity: rows that win" "$(column algorithm 'f["standing"] != ""' <"$scratch/rows" | wc -l)"
}

install_build_packages
build dmebench
for section in "${sections[@]}"; do "$section"; done
