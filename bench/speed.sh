#!/usr/bin/env bash
# Times dmebench for docs/performance.md. Run it with nothing else running.
#
# Usage: speed.sh [--plain PROGRAM] [--peer COMMAND] [--pairs COUNT] [SECTION...]
#   --plain  a hand-written MPI program: `PROGRAM token-ring|centralized|ricart-agrawala ENTRIES_PER_RANK` must run
#            that algorithm with an empty critical section, and print its entries a second
#   --peer   a shell command that runs another lock library on 64 ranks, and prints its best entries a second
#   SECTION  any of: floor crowded peer idle delays places faults sweep simulator graphs commands (all of them by default)
set -euo pipefail
source "$(dirname "$0")/common.sh"
plain='' peer='' pairs=9 sections=()
while (($# > 0)); do
  case $1 in
    --plain) plain=$2 && shift ;;
    --peer) peer=$2 && shift ;;
    --pairs) pairs=$2 && shift ;;
    floor | crowded | peer | idle | delays | places | faults | sweep | simulator | graphs | commands) sections+=("$1") ;;
    *) sed -n '4,8s/^# //p' "$0" >&2 && exit 2 ;;
  esac
  shift
done
((${#sections[@]} > 0)) || sections=(floor crowded peer idle delays places faults sweep simulator graphs commands)
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

median() { sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }
mutex() { "$dmebench" mutex --format csv "$@"; }
saturated() { mutex --hold 0us --load high --repetitions 1 "$@"; }
ours() { saturated -a "$1" -n "$2" --entries $(($2 * $3)) | column throughput_per_s; }
theirs() { mpirun -n "$2" "$plain" "$1" "$3"; }

# Usage: alternate FIRST SECOND ARGUMENT... Prints the median of first / second, and leaves the pairs in a file.
alternate() {
  for ((pair = 0; pair < pairs; ++pair)); do echo "$("$1" "${@:3}") $("$2" "${@:3}")"; done >"$scratch/pairs"
  awk '{ print $1 / $2 }' "$scratch/pairs" | median
}

# Usage: cost COMMAND... Sets `seconds` and `mebibytes`, the peak of its largest process.
cost() {
  /usr/bin/time -f '%e %M' -o "$scratch/cost" "$@" >"$scratch/output"
  read -r seconds mebibytes <"$scratch/cost"
  mebibytes=$((mebibytes / 1024))
}

floor() {
  [[ $plain ]] || { echo "floor: needs --plain" && return; }
  for algorithm in token-ring ricart-agrawala centralized; do
    show "2 ranks, $algorithm: time per entry / plain MPI's" "$(alternate theirs ours $algorithm 2 200000)"
    show "2 ranks, $algorithm: plain MPI's ns per entry" "1e9 / $(cut -d ' ' -f 1 "$scratch/pairs" | median)"
    show "2 ranks, $algorithm: dmebench's ns per entry" "1e9 / $(cut -d ' ' -f 2 "$scratch/pairs" | median)"
  done
}

crowded() {
  [[ $plain ]] || { echo "crowded: needs --plain" && return; }
  for ranks in 4 8 16 32 64; do
    product=1
    for algorithm in token-ring centralized ricart-agrawala; do
      ratio=$(alternate ours theirs $algorithm $ranks $((160000 / ranks / ranks + 100)))
      show "$ranks ranks, $algorithm: throughput / plain MPI's" "$ratio"
      product+=" * $ratio"
    done
    show "$ranks ranks: geometric mean" "($product) ^ (1 / 3)"
  done
}

best_fair_lock() { saturated -n 64 --benchmark_min_time 0.05 | column throughput_per_s 'f["handoff_share"] > 0.95 && f["fairness"] > 0.95' | sort -g | tail -n 1; }
run_peer() { bash -c "$peer"; }
peer() {
  [[ $peer ]] || { echo "peer: needs --peer" && return; }
  show "64 ranks: best fair lock's throughput / the peer's best" "$(alternate best_fair_lock run_peer)"
}

pair_among() { mpirun -n "$1" "$dmebench" mutex -a token-ring -n 2 --hold 0us --load high --format csv | column throughput_per_s; }
pair_alone() { pair_among 2; }
idle() { show "N = 2 among 32 ranks: time per entry / launched alone" "$(alternate pair_alone pair_among 32)"; }

delays() {
  mutex -a token-ring -n 32 --load high --hold 0us --latency 200us >"$scratch/rows"
  show "32 ranks, 200us, token-ring: sync delay / T" "$(column sync_delay_us <"$scratch/rows") / 200"
  mutex -a ricart-agrawala,suzuki-kasami -n 8 --latency 1ms --hold 2ms >"$scratch/rows"
  mutex -a centralized -n 8 --latency 1ms --hold 2ms --requesters 1-7 --load high >"$scratch/central"
  for algorithm in ricart-agrawala suzuki-kasami; do
    show "8 ranks, 1ms, $algorithm: sync delay / T" "$(figure $algorithm high sync_delay_us) / 1000"
  done
  show "8 ranks, 1ms, centralized: sync delay / 2T" "$(column sync_delay_us <"$scratch/central") / 2000"
  show "8 ranks, 1ms, ricart-agrawala: response / (2T + E)" "$(figure ricart-agrawala low response_us) / 4000"
  show "8 ranks, 1ms, ricart-agrawala: throughput x (sd + E)" \
    "$(figure ricart-agrawala high throughput_per_s) * ($(figure ricart-agrawala high sync_delay_us) + 2000) / 1e6"
  response() { mutex -n 8 --load low --latency 1ms --entries 60 --repetitions 1 --engine "$1" | column response_us; }
  show "8 ranks, 1ms, low load: response on MPI / simulated, worst algorithm" \
    "$(paste <(response mpi | sort -g) <(response sim | sort -g) | awk '{ print $1 / $2 }' | sort -g | tail -n 1)"
}

places() {
  across() { saturated -n 16 --rtt "$source_folder/jobs/examples/gcp-rtt-ms.csv" --places us-central1,us-east1,europe-west1,us-west1 "$@"; }
  flat=$(across --entries 64 | column throughput_per_s 'f["algorithm"] != "cohort"' | sort -g | tail -n 1)
  across -a cohort --entries 4096 >"$scratch/rows" # its round is eight times as many entries
  show "16 sites in 4 places: cohort's throughput / the best flat algorithm's" "$(column throughput_per_s <"$scratch/rows") / $flat"
  show "16 sites in 4 places: cohort's fairness" "$(column fairness <"$scratch/rows")"
}

faults() {
  for base in centralized token-ring ricart-agrawala suzuki-kasami; do
    mutex -a $base-ft -n 8 --latency 1ms --fault crash-holder --suspect-after 80ms --repetitions 5 >"$scratch/rows"
    show "$base-ft: outage / (suspicion + heartbeat period + 6T)" "$(column outage_us <"$scratch/rows") / 96000"
    mutex -a $base,$base-ft -n 8 --latency 1ms --load high --benchmark_min_time 0.2 --repetitions 5 >"$scratch/rows"
    show "$base-ft: throughput with no fault / its base's" \
      "$(column throughput_per_s 'f["algorithm"] ~ /-ft/' <"$scratch/rows") / $(column throughput_per_s 'f["algorithm"] !~ /-ft/' <"$scratch/rows")"
  done
}

sweep() {
  for family in mutex deadlock; do
    cost "$dmebench" $family
    show "default $family comparison: seconds" "$seconds"
  done
  for entries in 1000 10000000; do
    cost "$dmebench" mutex -a token-ring -n 2 --hold 0us --load high --repetitions 1 --entries $entries
    show "peak MiB at $entries entries" "$mebibytes"
  done
}

# Usage: wait_for_graph PROCESSES. Short cycles, each with a chain of waiters behind it.
wait_for_graph() {
  awk -v n="$1" 'BEGIN { print "waiter,holder"; for (p = 0; p < n; ++p) print "p" p ",p" (p % 10 == 9 ? p - 2 : p + 1) }'
}

simulator() {
  cost "$dmebench" mutex --engine sim -a ricart-agrawala -n 256 --load high --entries 50000 --format csv
  show "simulator: million messages a second" "$(column entries <"$scratch/output") * 510 / $seconds / 1e6"
  for point in 'naimi-trehel 65536' 'ricart-agrawala 4096'; do
    cost "$dmebench" mutex --engine sim -a "${point% *}" -n "${point#* }" --load low
    show "simulator, ${point/ / at N = }: seconds" "$seconds"
    show "simulator, ${point/ / at N = }: MiB" "$mebibytes"
  done
  cost "$dmebench" check -a ricart-agrawala -n 4
  show "checker: million states a second" "$(awk '$1 == "ricart-agrawala" { print $3 }' "$scratch/output") / $seconds / 1e6"
  wait_for_graph 100000 >"$scratch/small.csv"
  wait_for_graph 1000000 >"$scratch/large.csv"
  for detector in edge-chasing central-graph; do
    cost "$dmebench" deadlock --engine sim -n 16 -a $detector --graph "$scratch/small.csv" --format csv 2>/dev/null
    show "$detector on 100,000 processes: seconds" "$seconds"
    small=$seconds
    cost "$dmebench" deadlock --engine sim -n 16 -a $detector --graph "$scratch/large.csv" --format csv 2>/dev/null
    show "$detector on ten times as many: time / that" "$seconds / $small"
  done
}

# The shapes that cost some detector the most. Each run has every detector that fits.
graphs() {
  awk 'BEGIN { print "waiter,holder"; for (a = 0; a < 150; ++a) for (b = 0; b < 150; ++b) if (a != b) print "p" a ",p" b }' >"$scratch/complete-150"
  awk 'BEGIN { print "waiter,holder"; for (p = 0; p < 2000; ++p) print "p" p ",p" (p + 1) % 2000 }' >"$scratch/ring-2000"
  awk 'BEGIN { print "waiter,holder"; for (p = 0; p < 5000; ++p) print "hub,p" p "\np" p ",hub" }' >"$scratch/star-10000"
  awk 'BEGIN { for (step = 0; step < 2; ++step) for (p = 0; p < 1000; ++p) print "w" p "(r" (p + step) % 1000 ")" }' >"$scratch/ring-1000"
  for input in 'graph complete-150' 'graph ring-2000' 'graph star-10000' 'schedule ring-1000'; do
    for model in and or; do
      cost "$dmebench" deadlock --engine sim "--${input% *}" "$scratch/${input#* }" --model $model --format csv 2>/dev/null
      show "$input, --model $model: seconds" "$seconds"
      show "$input, --model $model: MiB" "$mebibytes"
      show "$input, --model $model: rows" "$(column status <"$scratch/output" | wc -l)"
      show "$input, --model $model: rows over budget" "$(column status 'f["status"] == "over_budget"' <"$scratch/output" | wc -l)"
    done
  done
}

# Usage: at_two_sizes USUAL TENFOLD ARGUMENT... Runs dmebench with each size in place of SIZE.
at_two_sizes() {
  local arguments=("${@:3}")
  for size in "$1" "$2"; do
    cost "$dmebench" "${arguments[@]//SIZE/$size}" 2>/dev/null
    show "$(echo "${arguments[*]//SIZE/$size}" | sed "s|$scratch/||g; s| --overwrite||"): seconds" "$seconds"
  done
}

commands() {
  for engine in mpi sim; do
    at_two_sizes 4 40 mutex --engine $engine -n SIZE
    at_two_sizes 4 40 deadlock --engine $engine -n SIZE
    at_two_sizes 3 30 trace --engine $engine -a lamport -n SIZE --out "$scratch/run.html" --overwrite
  done
  at_two_sizes 6 7 check -a naimi-trehel -n SIZE # which has ten times the states
  for points in 1000 10000; do
    "$dmebench" mutex --engine sim -n 2-$((points / 250 + 1)) --load "$(seq -s, -f '%g/s' 1000 1000 25000)" --entries 4 --repetitions 9 \
      -a centralized,lamport,maekawa,naimi-trehel,raymond,singhal,suzuki-kasami,ricart-agrawala,tree-quorum,cohort \
      --out "$scratch/$points-points.json" >/dev/null
  done
  at_two_sizes 1000 10000 compare "$scratch/SIZE-points.json" "$scratch/SIZE-points.json"
  at_two_sizes 1000 10000 report "$scratch/SIZE-points.json" --out "$scratch/SIZE.html"
  show "report of 10,000 points of 9 repetitions: seconds" "$seconds"
}

install_build_packages
install_packages required time
build dmebench
for section in "${sections[@]}"; do "$section"; done
