#!/usr/bin/env bash
# Submits a job array with one task for each node count, and a job that then merges the results and reports.
# If a task is cut off, run the same command again: it runs only what is missing.
set -euo pipefail
trap '(($? != 1)) || exit 3' EXIT # Slurm's commands fail with 1, which here means that a property failed

if (($# < 3)) || [[ ! -f $1 || ! $2 =~ ^[1-9][0-9]*(,[1-9][0-9]*)*$ || ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: submit-array.sh SWEEP.toml NODE_COUNTS TASKS_PER_NODE [SBATCH_OPTION...]" >&2
  echo "   as: submit-array.sh cluster.toml 1,2,4,8 16 --account=ours --partition=short" >&2
  exit 2
fi
sweep=$1
mapfile -t counts < <(tr , '\n' <<<"$2" | sort -nu)
tasks_per_node=$3
shift 3
folder=$(basename "$sweep" .toml)-results
here=$(dirname "$(readlink -f "$0")")

# Beside this script in a checkout or an installed copy, or else on the PATH.
if ! DMEBENCH=$(PATH=$here/../../build:$here/../../../../bin:$PATH command -v "${DMEBENCH:-dmebench}"); then
  echo "submit-array.sh: dmebench is not on the PATH; add it, or set DMEBENCH to the program" >&2
  exit 2
fi
export DMEBENCH
mkdir -p -- "$folder"

# The tasks of an array all ask for the same nodes, so each is cut down to its own count before it may start.
array=$(sbatch --parsable --hold "$@" --array="$(IFS=, && echo "${counts[*]}")" --nodes="${counts[-1]}" \
  --ntasks-per-node="$tasks_per_node" --output="$folder/nodes-%a-%A.log" "$here/sweep.sbatch" "$sweep" "$folder")
array=${array%%;*}
for nodes in "${counts[@]}"; do
  tasks=$((nodes * tasks_per_node))
  scontrol update JobId="${array}_$nodes" NumNodes="$nodes-$nodes" NumTasks="$tasks" NumCPUs="$tasks" ||
    echo "submit-array.sh: the task for $nodes nodes will hold ${counts[-1]}, and use $nodes" >&2
done
scontrol release "$array"

# With afterok, the report would wait for ever behind a task that failed.
report=$(sbatch --parsable "$@" --dependency="afterany:$array" --output="$folder/report-%j.log" \
  "$here/report.sbatch" "$folder")
echo "Submitted array $array and job ${report%%;*}, which will write $folder/report.html"
