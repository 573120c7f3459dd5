# shellcheck shell=bash disable=SC2034  # the tests use these
# The start of a system test: it moves to a scratch folder, and names the source folder and the program.
set -euo pipefail
source_dir=$(readlink -f "$1")
build_dir=$(readlink -f "$2")
dmebench=$build_dir/dmebench
hosts=$source_dir/tests/system/hosts.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMPI_MCA_pml=ob1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

skip() {
  echo "skipped: $1"
  exit 77
}

needs() {
  for program in "$@"; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# Usage: expect WHAT EXPECTED ACTUAL
expect() { [[ $3 == "$2" ]] || fail "$1: expected '$2', got '$3'"; }

# Usage: expect_exit STATUS COMMAND...
expect_exit() {
  local status=0
  "${@:2}" || status=$?
  expect "the exit status of ${*:2}" "$1" "$status"
}

# Repeats a command until it succeeds, for up to two minutes.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.05
  done
}

# Usage: csv_column NAME < CSV. Only for columns that come before any quoted cell.
csv_column() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next } { print $at }'; }

# One line for each repetition in a result file, which names its point and its number.
repetitions_in() { sed -n 's/.*"name":"\([^"]*\)".*"repetition_index":\([0-9]*\).*/\1 \2/p' "$1"; }

count_in() { if [[ -f $1 ]]; then grep -c '"run_name"' "$1" || true; else echo 0; fi; }
has_repetitions() { (($(count_in "$2") >= $1)); }

# Usage: expect_each_once COUNT FILE
expect_each_once() {
  expect "repetitions in $2" "$1" "$(count_in "$2")"
  expect "distinct repetitions in $2" "$1" "$(repetitions_in "$2" | sort -u | wc -l)"
}

# shellcheck disable=SC2016  # the backticks are Markdown's
guide_detector() { sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$source_dir/docs/deadlock.md"; }
