#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Any arguments go to cmake.
set -euo pipefail
source "$(dirname "$0")/../jobs/prepare.sh"

install_build_packages
install_packages required libgtest-dev libgmock-dev librapidcheck-dev git procps bsdutils
# A test that lacks one of these is skipped, and ctest lists it at the end.
install_packages optional chromium texlive-latex-base texlive-latex-recommended poppler-utils libbenchmark-tools dpkg-dev file
install_packages optional postgresql
if ((EUID == 0)); then install_packages optional slurmctld slurmd slurm-client munge iproute2; fi

build all -DDMEBENCH_TESTS=ON "$@"
ctest --test-dir "$build_folder" --output-on-failure --no-tests=error --parallel 2
