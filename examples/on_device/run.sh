#!/usr/bin/env bash
# Installs core for a Cortex-M0, builds this project against it, and runs it on an emulated micro:bit.
# Usage: examples/on_device/run.sh [BUILD_FOLDER]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(realpath -m "${1:-$here/../../build/on_device}")

{
  CXXFLAGS="-mthumb -mcpu=cortex-m0" cmake -S "$here/../.." -B "$work/core" \
    --toolchain "$here/../../toolchains/arm-none-eabi.cmake" \
    -DPOLYCIRC_BUILD_CLI=OFF -DCMAKE_BUILD_TYPE=MinSizeRel
  cmake --build "$work/core" -j "$(nproc)"
  cmake --install "$work/core" --prefix "$work/installed"

  cmake -S "$here" -B "$work/image" -DPOLYCIRC_BOARD=microbit -DCMAKE_PREFIX_PATH="$work/installed"
  cmake --build "$work/image" -j "$(nproc)"
} >/dev/null

# Firmware never exits, so the emulator is stopped after the two lines that this prints.
exec 3< <(exec timeout 120 qemu-system-arm -M microbit -display none -monitor none -serial stdio \
  -kernel "$work/image/on_device.elf" </dev/null 2>/dev/null)
emulator=$!
head -n 2 <&3
kill "$emulator"
