# shellcheck shell=bash disable=SC2034
# What the benchmark scripts share.
export LC_ALL=C
source "$(dirname "${BASH_SOURCE[0]}")/../jobs/prepare.sh"
dmebench=$build_folder/dmebench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

calculate() { awk "BEGIN { printf \"%.4g\", $1 }"; }
show() { printf '%-72s %10s\n' "$1" "$(calculate "$2")"; }

# Usage: column NAME [AWK_CONDITION] <CSV. In the condition, f["name"] is a field of the row.
column() {
  awk -F, "NR == 1 { split(\$0, name); next } { for (i in name) f[name[i]] = \$i } ${2:-1} { print f[\"$1\"] }"
}

# Usage: figure ALGORITHM LOAD NAME. It reads $scratch/rows, and an empty LOAD is any.
figure() { column "$3" "f[\"algorithm\"] == \"$1\"${2:+ && f[\"load\"] == \"$2\"}" <"$scratch/rows"; }
