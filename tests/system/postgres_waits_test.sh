#!/usr/bin/env bash
# The manual's query, on a real PostgreSQL with two real deadlocks, names both cycles.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

PATH=$build_dir:$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
needs initdb pg_ctl psql

# The server refuses to run as root. It listens only on a socket in the scratch folder.
as_owner=()
mkdir server
if ((EUID == 0)); then
  as_owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  chmod 755 "$scratch"
  chown nobody server
fi
unset "${!PG@}"
export PGHOST=$scratch/server PGUSER=tester PGDATABASE=postgres PSQLRC=/dev/null
"${as_owner[@]}" initdb -D server/data -U tester -A trust -E UTF8 --no-locale --no-sync >/dev/null
trap '"${as_owner[@]}" pg_ctl -D server/data -m immediate stop >/dev/null || true; wait; rm -rf "$scratch"' EXIT
"${as_owner[@]}" pg_ctl -D server/data -l server/log -w -t 120 \
  -o "-c listen_addresses= -k $PGHOST -c deadlock_timeout=1h -c fsync=off" start >/dev/null

# shellcheck disable=SC2016  # the backticks are Markdown's
manual=$(sed -n '/^psql -c/,/^```$/{/^```/!p}' "$source_dir/docs/databases.md")
value() { psql -Atc "$1"; }
has_rows() { [[ $(value "SELECT count(*) FROM $2") == "$1" ]]; }
pid() { value "SELECT pid FROM pg_stat_activity WHERE application_name = '$1'"; }
expect_line() { grep -qxF -- "$1" answer || fail "no line '$1' in: $(cat answer)"; }

bash -c "$manual" >answer
expect_line "No deadlock: nobody is blocked."

value "CREATE TABLE t AS SELECT generate_series(1, 6) AS id; CREATE TABLE go ()" >/dev/null
# Usage: session NAME FIRST SECOND. It locks one row, and another once `go` has a row.
started=0
session() {
  PGAPPNAME=$1 psql -q -c "BEGIN" -c "SELECT FROM t WHERE id = $2 FOR UPDATE" \
    -c 'DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.05); END LOOP; END $$' \
    -c "SELECT id || '|'
        FROM t WHERE id = $3 FOR UPDATE" >/dev/null 2>&1 &
  eventually has_rows $((++started)) "pg_stat_activity WHERE wait_event = 'PgSleep'"
}
session a 1 2
session b 2 1
session c 3 4
session d 4 5
session e 5 3
value "INSERT INTO go DEFAULT VALUES" >/dev/null
waiting="pg_stat_activity WHERE wait_event_type = 'Lock'"
eventually has_rows 5 "$waiting"
PGAPPNAME=behind psql -qc "SELECT FROM t WHERE id = 1 FOR UPDATE" >/dev/null 2>&1 &
eventually has_rows 6 "$waiting"

expect_both_cycles() {
  expect_line "  cycle: $(pid a) -> $(pid b) -> $(pid a)"
  expect_line "  cycle: $(pid c) -> $(pid d) -> $(pid e) -> $(pid c)"
  expect_line "  stuck behind it: $(pid behind)"
  expect_line "  abort: $(pid b)"
  expect_line "  abort: $(pid e)"
}
bash -c "$manual" >answer
expect_both_cycles

# Statements have bars and line breaks of their own.
for style in --pset=border=1 --pset=border=2 --pset=linestyle=unicode --expanded "-x --pset=border=2" --csv; do
  # shellcheck disable=SC2086  # a style may be two words
  psql $style -c "SELECT query, pid, pg_blocking_pids(pid), xact_start FROM $waiting" |
    "$dmebench" deadlock --engine sim -a edge-chasing --graph - >answer
  expect_both_cycles
done

mapfile -t victims < <(sed -n 's/^  abort: //p' answer)
for victim in "${victims[@]}"; do value "SELECT pg_terminate_backend($victim)" >/dev/null; done
eventually has_rows 0 "$waiting"
