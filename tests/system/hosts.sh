#!/usr/bin/env bash
# Makes one machine into four hosts, n1 to n4, each in a network namespace with no way out. It needs root.
#
#   hosts.sh run COMMAND...     makes the hosts, runs the command on a fifth, "head", and ends all that it started
#   hosts.sh on HOST COMMAND... (within `run`) runs a command on a host
#   hosts.sh mpirun ARGUMENT... (within `run`) Open MPI's mpirun, with HOSTS_SLOTS (2) ranks on each host
#
# With HOSTS_CLOCK_STEP=SECONDS, each host's monotonic clock is that much ahead of the one before.
set -euo pipefail
self=$(readlink -f "${BASH_SOURCE[0]}")
subnet=10.77.0

make_hosts() {
  # Private to this mount namespace, so nothing is left behind.
  mkdir -p /run/netns
  mount -t tmpfs tmpfs /run/netns
  hostname head
  ip link set lo up
  ip link add eth0 type bridge
  ip address add "$subnet.100/24" dev eth0
  ip link set eth0 up
  printf '127.0.0.1 localhost\n%s head\n' "$subnet.100" >"$HOSTS_SCRATCH/hosts"
  for number in 1 2 3 4; do
    ip netns add "n$number"
    ip link add "port$number" type veth peer name eth0 netns "n$number"
    ip link set "port$number" master eth0 up
    ip -n "n$number" address add "$subnet.$number/24" dev eth0
    ip -n "n$number" link set eth0 up
    ip -n "n$number" link set lo up
    echo "$subnet.$number n$number" >>"$HOSTS_SCRATCH/hosts"
    mkdir "$HOSTS_SCRATCH/n$number"
  done
  mount --bind "$HOSTS_SCRATCH/hosts" /etc/hosts
  # Open MPI takes a path with a space in it for a command and its argument.
  ln -s "$self" "$HOSTS_SCRATCH/hosts.sh"
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 \
    OMPI_MCA_oob_tcp_if_include=eth0 OMPI_MCA_btl_tcp_if_include=eth0 \
    OMPI_MCA_plm_rsh_agent="$HOSTS_SCRATCH/hosts.sh shell" OMPI_MCA_plm_rsh_no_tree_spawn=1 \
    PRTE_MCA_plm_ssh_agent="$HOSTS_SCRATCH/hosts.sh shell" PRTE_MCA_plm_ssh_no_tree_spawn=1
}

action=${1:-}
shift || true
case $action in
  run)
    namespaces=(unshare --net --uts --mount --pid --mount-proc --kill-child)
    if ! "${namespaces[@]}" ip link add one type veth peer name other 2>/dev/null; then
      echo "skipped: making hosts in network namespaces takes root and iproute2"
      exit 77
    fi
    HOSTS_SCRATCH=$(mktemp -d)
    export HOSTS_SCRATCH
    trap 'rm -rf "$HOSTS_SCRATCH"' EXIT
    # When the first process of a PID namespace ends, so does every daemon in it.
    "${namespaces[@]}" bash "$self" inside "$@"
    ;;
  inside)
    make_hosts
    "$@"
    ;;
  on)
    host=$1
    shift
    clock=()
    if [[ -n ${HOSTS_CLOCK_STEP:-} ]]; then clock=(--time --fork --monotonic $((${host#n} * HOSTS_CLOCK_STEP))); fi
    # shellcheck disable=SC2016  # the inner shell expands these
    TMPDIR=$HOSTS_SCRATCH/$host exec ip netns exec "$host" unshare --uts "${clock[@]}" \
      sh -c 'hostname "$0" && exec "$@"' "$host" "$@"
    ;;
  shell) exec bash "$self" on "$1" sh -c "${*:2}" ;;
  mpirun)
    slots=${HOSTS_SLOTS:-2}
    exec "${MPIEXEC:-mpirun}" --host "n1:$slots,n2:$slots,n3:$slots,n4:$slots" --bind-to none "$@"
    ;;
  *)
    sed -n '2,8s/^# \?//p' "$self" >&2
    exit 2
    ;;
esac
