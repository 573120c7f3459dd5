#!/usr/bin/env bash
# Merges the result files of a job array into FOLDER/report.html and FOLDER/report.txt.
#
#   sbatch report.sbatch FOLDER
#
#SBATCH --job-name=dmebench-report
#SBATCH --time=00:05:00

# Load the modules that dmebench was built with here, or before you submit.

set -euo pipefail
folder=${1:?name the folder of results}
"${DMEBENCH:-dmebench}" report "$folder"/*-nodes.json --out "$folder/report.html" --overwrite >"$folder/report.txt"
