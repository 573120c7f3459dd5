#!/usr/bin/env bash
# A disk that fills ends the sweep with exit 3 and a whole file, which --resume completes once there is room.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
mkdir disk
if [[ ${3:-} != inside ]]; then
  unshare --map-root-user --mount mount -t tmpfs tmpfs disk 2>/dev/null || skip "mounting a small disk takes root"
  unshare --map-root-user --mount bash "$source_dir/tests/system/full_disk_test.sh" "$source_dir" "$build_dir" inside
  exit
fi
mount -t tmpfs -o size=64k tmpfs disk
trap 'umount disk; rm -rf "$scratch"' EXIT
sweep=("$dmebench" mutex --engine sim -a "raymond,lamport" -n "2,3" --entries 20 --repetitions 20)

expect_exit 3 "${sweep[@]}" --out disk/results.json >table.txt 2>errors.txt
grep -q 'No space left' errors.txt || fail "the cause is not named: $(cat errors.txt)"
has_repetitions 10 disk/results.json || fail "finished repetitions were lost"
"$dmebench" report disk/results.json >/dev/null

cat /dev/zero >disk/filler 2>/dev/null || true
cp disk/results.json before.json
expect_exit 2 "${sweep[@]}" --out disk/results.json --resume
expect_exit 2 "${sweep[@]}" --out disk/results.json --overwrite
cmp before.json disk/results.json

cp disk/results.json roomy.json
"${sweep[@]}" --out roomy.json --resume >/dev/null
expect_each_once 160 roomy.json
