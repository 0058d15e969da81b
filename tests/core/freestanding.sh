#!/usr/bin/env bash
# Shows that core needs no heap, C library, floating point or mutable global: all of it is linked
# for a Cortex-M0 with -nostdlib, and the result's symbols are checked.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

flags=(-mthumb -mcpu=cortex-m0 -ffreestanding -fno-exceptions -fno-rtti -Wno-psabi)
cmake -S "$root" -B core --toolchain "$root/toolchains/arm-none-eabi.cmake" \
  -DPOLYCIRC_BUILD_CLI=OFF -DPOLYCIRC_WERROR=ON -DCMAKE_BUILD_TYPE=MinSizeRel \
  -DCMAKE_CXX_FLAGS="${flags[*]}" >/dev/null
cmake --build core -j 2 >/dev/null

is_freestanding() {
  arm-none-eabi-g++ "${flags[@]}" -std=c++20 -nostdlib -Wl,--entry=0 -I"$root/core/include" -o all.elf \
    "$root/firmware/memory_functions.cpp" "$@" \
    -Wl,--whole-archive core/core/libpolycirc_core.a -Wl,--no-whole-archive -lgcc || return 1
  local data bss
  read -r _ data bss _ < <(arm-none-eabi-size -B all.elf | tail -n 1)
  [[ $data == 0 && $bss == 0 ]] || return 1
  arm-none-eabi-nm all.elf >symbols
  ! grep -E '__aeabi_([fd][a-z2]+|u?[il]2[fd])$' symbols
}

is_freestanding "$root/tests/core/freestanding_templates.cpp"

if grep -rhE '^#include "' "$root/core" | grep -vE '"(polycirc/|image/|kernels/|signal/|stages/|bytes\.hpp)'; then
  echo "core includes a file from outside itself" >&2
  exit 1
fi

for fault in 'int* f() { return new int; }' 'int calls; int f() { return ++calls; }' \
  'float f(float x) { return x * x; }' 'extern "C" int puts(const char*); int f() { return puts(""); }'; do
  echo "$fault" >fault.cpp
  if is_freestanding fault.cpp >/dev/null 2>&1; then
    echo "the check missed a planted fault: $fault" >&2
    exit 1
  fi
done
