#!/usr/bin/env bash
# Runs a sweep file on every task of one allocation, then writes FOLDER/report.html.
#
#   sbatch [--account A] [--partition P] [--nodes 2] [--ntasks-per-node 4] sweep.sbatch SWEEP.toml [FOLDER]
#
# If the job is cut off, submit the same command again: it runs only what is missing.
# As task K of a job array (see submit-array.sh) it runs one N, on every task of K nodes, and leaves out the report.
#
#SBATCH --job-name=dmebench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --exclusive
#SBATCH --time=00:30:00
#SBATCH --signal=B:USR1@30

# Load the modules that dmebench was built with here, or before you submit.

set -euo pipefail
# Exit 1 means that a property failed, so no other failure may pass for it.
verdict=0
trap '(($? != 1 || verdict == 1)) || exit 3' EXIT

fail() {
  echo "sweep.sbatch: $1" >&2
  exit 2
}

[[ -n ${SLURM_JOB_ID:-} ]] || fail "submit this script with sbatch"
[[ -f ${1:-} ]] || fail "name a sweep file: sbatch sweep.sbatch SWEEP.toml [FOLDER]"
sweep=$1
folder=${2:-$(basename "$sweep" .toml)-results}
dmebench=$(PATH=$PATH:$PWD/build command -v "${DMEBENCH:-dmebench}") ||
  fail "dmebench is not on the PATH; add it, or set DMEBENCH to the program"

libraries=$(ldd "$dmebench" || true)

# Intel MPI can talk to srun only through Slurm's own PMI library.
is_intel_mpi() { grep -Eq 'libmpi\.so.* => .*(intel|oneapi|impi)' <<<"$libraries"; }
slurm_pmi_library() {
  local library prefix
  prefix=$(dirname "$(readlink -f "$(command -v srun)")")/..
  for library in "$prefix"/lib{64,,/*}/libpmi2.so*; do
    if [[ -e $library ]]; then
      echo "$library"
      return
    fi
  done
}

# With the wrong plugin, srun starts many one-rank jobs and not one job.
choose_plugin() {
  local offered wanted plugin
  offered=$(srun --mpi=list 2>&1)
  case $libraries in
    *libopen-pal* | *libpmix*) wanted=(pmix) ;;
    */cray/*) wanted=(cray_shasta pmi2) ;;
    *) wanted=(pmi2) ;;
  esac
  if is_intel_mpi && [[ -z ${I_MPI_PMI_LIBRARY:-$(slurm_pmi_library)} ]]; then wanted=(); fi
  for plugin in "${wanted[@]}"; do
    if grep -qw "$plugin" <<<"$offered"; then
      echo "$plugin"
      return
    fi
  done
  echo mpirun
}

nodes=${SLURM_ARRAY_TASK_ID:-$SLURM_JOB_NUM_NODES}
ranks=${SLURM_NTASKS:-$((nodes * SLURM_NTASKS_PER_NODE))}
options=(--config "$sweep" --resume)
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  ranks=$((nodes * SLURM_NTASKS_PER_NODE))
  options+=(--sites "$ranks")
fi
plugin=${DMEBENCH_MPI:-$(choose_plugin)}
launcher=(srun --mpi="$plugin" --nodes="$nodes" --ntasks="$ranks" --kill-on-bad-exit)
if [[ $plugin == mpirun ]]; then launcher=(mpirun -n "$ranks"); fi
if [[ $plugin == pmi2 ]] && is_intel_mpi; then export I_MPI_PMI_LIBRARY=${I_MPI_PMI_LIBRARY:-$(slurm_pmi_library)}; fi

# Both launchers pass USR1 on to the ranks, which then stop cleanly.
cut_off=false
step=
trap 'cut_off=true; [[ -z $step ]] || kill -USR1 "$step" 2>/dev/null || true' USR1 TERM

# Sets `status` to the first rank's own word, since the launcher's failures and MPI's exit 1 too.
run_family() {
  local word=$folder/.status-$SLURM_JOB_ID ended=0
  rm -f -- "$word"
  DMEBENCH_STATUS_FILE=$(realpath -- "$word") \
    "${launcher[@]}" "$dmebench" "$1" "${options[@]}" --out "$folder/$1-$nodes-nodes.json" </dev/null &
  step=$!
  while kill -0 "$step" 2>/dev/null; do wait "$step" || true; done # a trap ends `wait` early
  wait "$step" || ended=$?
  step=
  status=$(grep -so '[0-3]$' -- "$word") || status=3
  if [[ ! -s $word ]] && ! $cut_off; then
    echo "sweep.sbatch: '${launcher[*]}' ended with status $ended before the first rank had finished; see its" \
      "message above, check the loaded modules, or choose another launcher with DMEBENCH_MPI" >&2
  fi
  rm -f -- "$word"
}

# The sweep file's tables say which commands it is for.
families=()
for family in mutex deadlock; do
  if grep -Eiq "^[^#=[:alnum:]]*${family}[[:space:]\"']*[].=]" "$sweep"; then families+=("$family"); fi
done
((${#families[@]} > 0)) || families=(mutex)

mkdir -p -- "$folder"
worst=0
for family in "${families[@]}"; do
  if $cut_off; then status=3; else run_family "$family"; fi
  ((status != 2)) || exit 2
  if ((status > 2)); then
    echo "sweep.sbatch: the sweep is incomplete; submit the same command again to go on with it" >&2
    exit 3
  fi
  ((status == 0)) || worst=$status
done

if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  "$dmebench" report "$folder"/*-nodes.json --out "$folder/report.html" --overwrite >"$folder/report.txt"
fi
verdict=$worst
exit "$verdict"
