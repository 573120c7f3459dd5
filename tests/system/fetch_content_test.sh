#!/usr/bin/env bash
# Builds the tutorial against a git URL, with nothing installed.
source "$(dirname "$0")/tutorial.sh"

# A repository of its own, so that the test sees the working tree and needs no history.
git init -q -b main "$scratch/dmebench"
cp -r "$source_dir"/{CMakeLists.txt,cmake,include,src,bench} "$scratch/dmebench"
git -C "$scratch/dmebench" add .
git -C "$scratch/dmebench" -c user.name=test -c user.email=test@example.invalid commit -qm snapshot

cp -r "$source_dir/examples/tutorial" mine
sed -i "s|^find_package.*|include(FetchContent)\n\
FetchContent_Declare(dmebench GIT_REPOSITORY file://$scratch/dmebench GIT_TAG main)\n\
FetchContent_MakeAvailable(dmebench)|" mine/CMakeLists.txt
build_tutorial -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0 # it compiles in half the time
follow_tutorial
