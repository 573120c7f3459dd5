#!/usr/bin/env bash
# Starts a real Slurm on four hosts, and submits the shipped scripts unchanged.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
PATH=$(dirname "$(command -v "${MPIEXEC:-mpirun}")"):$PATH:/usr/sbin
needs slurmctld slurmd sbatch munged ip script
if [[ -z ${HOSTS_SCRATCH:-} ]]; then
  "$hosts" run bash "$source_dir/tests/system/slurm_test.sh" "$source_dir" "$build_dir"
  exit
fi

all_idle() { [[ $(sinfo -h -o %t:%D 2>/dev/null) == idle:4 ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
job_field() { scontrol show job "$1" | grep -o "\b$2=[^ ]*" | head -1 | cut -d= -f2; }

start_slurm() {
  local state=$HOSTS_SCRATCH
  export SLURM_CONF=$state/slurm.conf
  echo CgroupPlugin=cgroup/v1 >"$state/cgroup.conf"
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket=$state/munge.sock
StateSaveLocation=$state/controller
SlurmctldPidFile=$state/slurmctld.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdSpoolDir=$state/%n/spool
SlurmdPidFile=$state/%n/slurmd.pid
SlurmdLogFile=$state/%n/slurmd.log
TmpFS=$state/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
NodeName=n[1-4] CPUs=4
PartitionName=all Nodes=n[1-4] Default=YES
END
  (umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
  chmod 755 "$state"
  munged --key-file="$state/munge.key" --socket="$state/munge.sock" --pid-file="$state/munge.pid" \
    --log-file="$state/munge.log" --seed-file="$state/munge.seed"
  slurmctld
  for node in n1 n2 n3 n4; do "$hosts" on "$node" slurmd -N "$node"; done
  eventually all_idle
}

test_array_gives_a_merged_report() {
  "$installed/share/dmebench/jobs/slurm/submit-array.sh" "$installed/share/dmebench/jobs/sweeps/quick.toml" 1,2,4 2
  eventually queue_is_empty
  for nodes in 1 2 4; do
    expect "nodes held by task $nodes" "$nodes" "$(job_field "1_$nodes" NumNodes)"
    expect "exit of task $nodes" 0:0 "$(job_field "1_$nodes" ExitCode)"
    expect_each_once 36 "quick-results/mutex-$nodes-nodes.json"
  done
  "$dmebench" report quick-results/*.json --format csv >merged.csv
  expect "N and hosts" "2:1 4:2 8:4" "$(paste -d: <(csv_column sites <merged.csv) <(csv_column hosts <merged.csv) | sort -u | xargs)"
  expect "statuses" ok "$(csv_column status <merged.csv | sort -u)"
  grep -q 'N = 8, high load. Best by throughput' quick-results/report.txt || fail "the report lacks the largest N"
  grep -q 'n1: 0-1; n2: 2-3; n3: 4-5; n4: 6-7' quick-results/report.html || fail "the page lacks the placement"
}

# Usage: cut_off REPETITIONS SCANCEL_OPTION...
cut_off() {
  local job
  job=$("${submit[@]}")
  eventually has_repetitions "$1" "$results"
  scancel "${@:2}" "$job"
  eventually queue_is_empty
  if (($# > 1)); then expect "exit after scancel ${*:2}" 3:0 "$(job_field "$job" ExitCode)"; fi
}

test_a_job_that_is_cut_off_goes_on() {
  printf '[mutex]\nalgorithms = "centralized,raymond"\nload = "high"\nrepetitions = 9\nbenchmark_min_time = 0.1\n' >long.toml
  results=long-results/mutex-2-nodes.json
  submit=(env "PATH=$installed/bin:$PATH" sbatch --parsable --ntasks-per-node=2 "$source_dir/jobs/slurm/sweep.sbatch" long.toml)
  cut_off 1 --batch --signal=USR1 # what the warning before the time limit does
  cut_off $(($(count_in "$results") + 1)) # TERM, as at the time limit
  ! has_repetitions 36 "$results" || fail "the sweep ended before it was cut off"
  grep '"name"' "$results" | sed 's/,$//' >kept
  job=$(DMEBENCH_MPI=mpirun "${submit[@]}")
  eventually queue_is_empty
  expect "exit of the last job" 0:0 "$(job_field "$job" ExitCode)"
  expect_each_once 36 "$results"
  expect "earlier repetitions that are unchanged" "$(wc -l <kept)" "$(grep -cFf kept "$results")"
  [[ -s long-results/report.html ]] || fail "no report"
}

test_separate_one_rank_jobs_are_refused() {
  ! timeout 60 srun --mpi=none --ntasks=2 "$dmebench" mutex -a raymond --out apart.json &>apart.log || fail "it ran"
  grep -q 'dmebench: .*--mpi=' apart.log || fail "the refusal does not name the cure: $(cat apart.log)"
  [[ ! -e apart.json ]] || fail "it wrote results"
}

# Usage: submit_and_expect EXIT WORDS PROGRAM SWEEP_TEXT [VARIABLE=VALUE...]
submit_and_expect() {
  local job
  rm -rf case-results
  printf '[mutex]\nsites = 2\nload = "high"\nrepetitions = 1\n%b\n' "$4" >case.toml
  job=$(env DMEBENCH="$3" "${@:5}" sbatch --parsable --nodes=1 --ntasks-per-node=2 --output=case.out \
    "$source_dir/jobs/slurm/sweep.sbatch" case.toml)
  eventually queue_is_empty
  expect "exit of the job with $4 ${*:5}" "$1:0" "$(job_field "$job" ExitCode)"
  grep -q "$2" case.out || fail "the log does not say '$2'"
}

test_only_the_first_rank_can_fail_a_property() {
  submit_and_expect 3 'srun: error.*nonesuch' "$dmebench" 'algorithms = "raymond"' DMEBENCH_MPI=nonesuch
  submit_and_expect 3 'Component: nonesuch' "$dmebench" 'algorithms = "raymond"' OMPI_MCA_pml=nonesuch
  submit_and_expect 2 raimond "$dmebench" 'algorithms = "raimond"'
  submit_and_expect 1 unsafe "$build_dir/tests/dmebench_broken" 'algorithms = "two-tokens"\nlatency = "1ms"'
}

# The shell is task 0 of 4, with PMIx's variables as well as Slurm's. The other three read nothing, and end.
test_an_interactive_shell() {
  cat >typed <<END
sweep() { "\${@:2}" '$dmebench' mutex -a raymond -n 4 --load high --entries 20 --repetitions 1 --format csv \\
  </dev/null >"\$1.csv"; }
sweep alone
SLURM_OVERLAP=1 sweep mpirun mpirun -n 4
sweep srun srun --overlap --mpi=pmix
'$dmebench' mutex -a raymond -n 4 --load high --engine sim --format csv >sim.csv
exit
END
  for plugin in none pmix; do
    rm -f alone.csv mpirun.csv srun.csv sim.csv
    timeout 120 script -qec "srun --mpi=$plugin --nodes=2 --ntasks=4 --pty bash --norc" /dev/null <typed >shell.out
    for way in alone mpirun srun sim; do expect "$way, in a shell with --mpi=$plugin" ok "$(csv_column status <$way.csv)"; done
    expect "the hosts that a plain command uses" 2 "$(csv_column hosts <alone.csv)"
  done
}

# A stand-in, which the script knows by its library's path and which prints what it was given.
test_intel_mpi_is_given_a_pmi_library() {
  mkdir -p oneapi slurm/bin slurm/lib
  printf '#!/bin/sh\necho "\tlibmpi.so.12 => /opt/intel/oneapi/mpi/lib/libmpi.so.12"\n' >oneapi/ldd
  printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v srun)" >slurm/bin/srun
  # shellcheck disable=SC2016  # the stand-in expands these
  printf '#!/bin/sh\necho "given $I_MPI_PMI_LIBRARY and rank $PMI_RANK"\n' >oneapi/program
  touch slurm/lib/libpmi2.so
  chmod +x oneapi/* slurm/bin/srun
  submit_and_expect 3 'given .*slurm/bin/../lib/libpmi2.so and rank 1' "$PWD/oneapi/program" '' \
    "PATH=$PWD/oneapi:$PWD/slurm/bin:$PATH"
}

trap '(($? == 0)) || tail -n 30 ./*.out ./*/*.log >&2; rm -rf "$scratch"' EXIT
installed="$scratch/installed copy"
mkdir -p "$installed/bin" "$installed/share/dmebench"
cp "$dmebench" "$installed/bin"
cp -r "$source_dir/jobs" "$installed/share/dmebench"
start_slurm
test_array_gives_a_merged_report
test_a_job_that_is_cut_off_goes_on
test_separate_one_rank_jobs_are_refused
test_only_the_first_rank_can_fail_a_property
test_an_interactive_shell
test_intel_mpi_is_given_a_pmi_library
