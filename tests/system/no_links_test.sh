#!/usr/bin/env bash
# Writes a result file where neither links nor modes can be set, as on some CIFS and 9p mounts.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
needs c++
cat >refuse.cpp <<'END'
#include <cerrno>
#define REFUSE(call) extern "C" int call() { errno = EPERM; return -1; }
REFUSE(link) REFUSE(linkat) REFUSE(chmod) REFUSE(fchmod) REFUSE(fchmodat)
END
c++ -shared -fPIC refuse.cpp -o refuse.so
LD_PRELOAD=./refuse.so "$dmebench" mutex --engine sim -a raymond -n 2,3 --load high --entries 20 --out run.json >/dev/null
expect "rows read back" 'ok ok' "$("$dmebench" report run.json --format csv | csv_column status | xargs)"
