#!/usr/bin/env bash
# Merges the result files of a job array into FOLDER/report.html and FOLDER/report.txt.
#
#   sbatch report.sbatch FOLDER
#
#SBATCH --job-name=dmebench-report
#SBATCH --time=00:05:00

# Load the modules that dmebench was built with here, or before you submit.

set -euo pipefail
if [[ ! -d ${1:-} ]]; then
  echo "report.sbatch: name the folder of results" >&2
  exit 2
fi
folder=$1
trap '(($? != 1)) || exit 3' EXIT # 1 would mean that a property failed
"${DMEBENCH:-dmebench}" report "$folder"/*-nodes.json --out "$folder/report.html" --overwrite >"$folder/report.txt"
