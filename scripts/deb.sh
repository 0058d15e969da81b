#!/usr/bin/env bash
# Builds the Debian package, and puts it in build/dist.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/packages.sh deb
cmake --preset release
cmake --build --preset release -j "$(nproc)"
cpack --config build/release/CPackConfig.cmake -B build/deb
mkdir -p build/dist
cp build/deb/*.deb build/dist
