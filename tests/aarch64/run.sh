#!/usr/bin/env bash
# Cross-compiles core for AArch64, and runs kernel_check.cpp under qemu-user.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake -S "$here" -B "$work" --toolchain "$here/../../toolchains/aarch64-linux-gnu.cmake" >/dev/null
cmake --build "$work" -j 2 >/dev/null
ctest --test-dir "$work" --output-on-failure --no-tests=error
