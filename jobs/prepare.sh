# shellcheck shell=bash
# What a checkout needs before it runs: Debian's or Ubuntu's packages, and a build. Other scripts source this.

source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=${DMEBENCH_BUILD:-$source_folder/build}

say() { printf '%s\n' "$*" >&2; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# In an active conda environment, or on another system, the packages are the user's business.
uses_apt() { [[ ! -x ${CONDA_PREFIX:-/nonexistent}/bin/mpicxx ]] && command -v apt-get >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() { ((EUID == 0)) || { command -v sudo >/dev/null && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; }; }

refresh_package_lists() {
  [[ ${package_lists_are_fresh:-} ]] || as_root apt-get update -qq >&2
  package_lists_are_fresh=yes
}

is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]; }

installed_packages() { dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u; }

disable_services_of() {
  local file
  dpkg-query -L "$@" | while read -r file; do
    case $file in
      /etc/init.d/*) as_root update-rc.d "${file##*/}" disable ;;
      */lib/systemd/system/*.service | */lib/systemd/system/*.socket | */lib/systemd/system/*.timer)
        as_root env DPKG_MAINTSCRIPT_PACKAGE=dmebench deb-systemd-helper disable "${file##*/}"
        ;;
    esac &>/dev/null || true
  done
}

# Debian starts and enables each service that it installs, and makes a PostgreSQL cluster. The tests run daemons of
# their own, so this prevents or undoes all that, for the new packages only.
install_without_services() (
  policy=/usr/sbin/policy-rc.d
  no_cluster=/etc/postgresql-common/createcluster.d/dmebench.conf
  before=$(installed_packages)
  # shellcheck disable=SC2317  # the trap calls it
  tidy() {
    as_root rm -f "$policy" "$no_cluster"
    as_root rmdir --ignore-fail-on-non-empty "${no_cluster%/*}" "${no_cluster%/*/*}"
    if [[ -e $policy.kept || -L $policy.kept ]]; then as_root mv "$policy.kept" "$policy"; fi
    mapfile -t new < <(comm -13 <(echo "$before") <(installed_packages))
    if ((${#new[@]} > 0)); then disable_services_of "${new[@]}"; fi
  }
  if [[ -e $policy || -L $policy ]] && [[ ! -e $policy.kept ]]; then as_root mv "$policy" "$policy.kept" || exit; fi
  trap tidy EXIT
  printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null && as_root chmod 755 "$policy" || exit
  as_root mkdir -p "${no_cluster%/*}" && echo 'create_main_cluster = false' | as_root tee "$no_cluster" >/dev/null || exit
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "$@" >/dev/null
)

# Usage: install_packages required|optional PACKAGE...
# Optional ones are left out where the system does not offer them or the user cannot install.
install_packages() {
  local need=$1 package missing=() offered=()
  shift
  uses_apt || return 0
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ! can_install; then
    say "Missing, and only root can install them: ${missing[*]}"
    [[ $need == optional ]] && return 0
    say "With no root, use the conda environment that docs/clusters.md describes."
    return 1
  fi
  say "Installing with apt-get: ${missing[*]}"
  refresh_package_lists
  for package in "${missing[@]}"; do
    if [[ $need == required ]] || is_offered "$package"; then offered+=("$package"); fi
  done
  install_without_services "${offered[@]}" && return 0
  say "apt-get could not install those without removing something, or this system is older than Debian 12 and Ubuntu 24.04."
  say "Install them yourself, or use the conda environment that docs/clusters.md describes."
  [[ $need == optional ]]
}

# Debian 12's default Boost is too old, and the newer one there has a name of its own.
boost_package() {
  if grep -qs '^12\.' /etc/debian_version; then echo libboost1.81-dev; else echo libboost-dev; fi
}

install_build_packages() {
  install_packages required g++ cmake ninja-build libopenmpi-dev openmpi-bin libhwloc-dev libbenchmark-dev libcli11-dev \
    libfmt-dev nlohmann-json3-dev libtomlplusplus-dev "$(boost_package)"
  install_packages optional gnuplot-nox
}

# Usage: build TARGET [CMAKE_OPTION...]
build() {
  local target=$1 generator=()
  shift
  if [[ ! -e $build_folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  say "Building in $build_folder"
  cmake -S "$source_folder" -B "$build_folder" "${generator[@]}" --log-level=WARNING "$@" >&2
  cmake --build "$build_folder" --target "$target" --parallel "$(nproc)" >&2
}
