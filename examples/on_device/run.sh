#!/usr/bin/env bash
# Installs core for a Cortex-M0, builds this project against it, and runs it on an emulated micro:bit.
# Usage: examples/on_device/run.sh [BUILD_FOLDER]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(realpath -m "${1:-$here/../../build/on_device}")

{
  CXXFLAGS="-mthumb -mcpu=cortex-m0 -Wno-psabi" cmake -S "$here/../.." -B "$work/core" \
    --toolchain "$here/../../toolchains/arm-none-eabi.cmake" \
    -DPOLYCIRC_BUILD_CLI=OFF -DCMAKE_BUILD_TYPE=MinSizeRel
  cmake --build "$work/core" -j "$(nproc)"
  cmake --install "$work/core" --prefix "$work/installed"

  cmake -S "$here" -B "$work/image" -DPOLYCIRC_BOARD=microbit -DCMAKE_PREFIX_PATH="$work/installed"
  cmake --build "$work/image" -j "$(nproc)"
  c++ -std=c++20 -O2 -I"$here/../.." -I"$work/installed/include" -o "$work/dense" \
    "$here/dense.cpp" "$here/host.cpp" "$work/image/iris.cpp" "$here/../../core/src/bits/crc32.cpp"
} >/dev/null

# Firmware never exits, so the emulator is stopped after the lines that the image prints.
emulate() {
  local image=$1 lines=$2
  exec 3< <(exec timeout 120 qemu-system-arm -M microbit -display none -monitor none -serial stdio \
    -kernel "$work/image/$image.elf" </dev/null 2>/dev/null)
  local emulator=$!
  head -n "$lines" <&3
  kill "$emulator"
}

emulate tables 2
echo "dense, on the Cortex-M0: $(emulate dense 1)"
echo "dense, on the host: $("$work/dense" </dev/null)"
