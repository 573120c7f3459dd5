#!/usr/bin/env bash
# Google Benchmark's own compare.py reads result files unchanged.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
compare=/usr/share/benchmark/compare.py
[[ -f $compare ]] || skip "libbenchmark-tools is not installed"

# Debian's scipy cannot be installed beside Boost 1.81.
python=${SCIPY_PYTHON:-python3}
if ! "$python" -c 'import scipy' 2>/dev/null; then
  needs micromamba
  python=$build_dir/scipy/bin/python
  [[ -x $python ]] || micromamba create -q -y -p "$build_dir/scipy" -c conda-forge python scipy ||
    skip "scipy could not be installed from conda-forge"
fi

sweep=("$dmebench" mutex --engine sim -a "ricart-agrawala,maekawa-basic" -n 7 --load high --jitter 1us --hold 0us --repetitions 9)
"${sweep[@]}" --latency 100us --out old.json >/dev/null || (($? == 1))
"${sweep[@]}" --latency 200us --out new.json >/dev/null || (($? == 1))
"$python" -B "$compare" --no-color benchmarks old.json new.json >report.txt
expect "repetitions that take twice as long" 9 "$(grep -Ec 'ricart-agrawala/sites:7/load:high +\+(0\.9|1\.0)' report.txt)"
grep -Eq 'ricart-agrawala/sites:7/load:high_pvalue +0\.000.*9 vs 9' report.txt || fail "no U test: $(cat report.txt)"
