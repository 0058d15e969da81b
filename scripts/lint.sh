#!/usr/bin/env bash
# Runs the linters. It needs the dev preset to have been built. Verilator's lint of the RTL, on
# designs of many shapes, is among the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
files() {
  find bench boards core examples firmware host hw scripts sim tests -name "$1" | sort
}

echo "shellcheck"
files '*.sh' | xargs shellcheck .ci/run

echo "clang-format"
files '*.[ch]pp' | xargs clang-format --dry-run --Werror

echo "ruff and mypy"
if [[ ! -x build/linters/bin/mypy ]]; then
  /usr/bin/python3 -m venv build/linters
  build/linters/bin/pip -q install 'ruff>=0.6,<1' 'mypy>=1.10,<3'
fi
build/linters/bin/ruff check --no-cache --select E,F,I,B,UP --line-length 100 bench
build/linters/bin/ruff format --no-cache --check --line-length 100 bench
build/linters/bin/mypy --strict --ignore-missing-imports --cache-dir build/mypy bench

# The benches in sim/ include a Verilated design, so they are checked against one of each kind.
work=$root/build/lint
rm -rf "$work"
mkdir -p "$work"
build/dev/bin/polycirc train examples/data/iris.csv --epochs 0 --tables 6 -o "$work/m" >/dev/null 2>&1
build/dev/bin/polycirc emit verilog "$work/m" --learner -o "$work" >/dev/null
verilator_include=$(verilator --getenv VERILATOR_ROOT)/include
tidy_bench() {
  local source=$1 mode=$2 top=$3
  (cd "$work" && verilator "$mode" --trace --prefix Vtop --Mdir "$top" --top-module "$top" \
    -f classifier.f "$root/boards/icebreaker/top.v")
  clang-tidy --quiet "$source" -- -std=c++20 -Wall -Wextra -Wconversion -Werror \
    -isystem "$work" -isystem "$work/$top" -isystem "$verilator_include" \
    -isystem "$verilator_include/vltstd" -DVM_TRACE=1 -DFIELD_BITS=16 -DCLOCKS_PER_BIT=12 \
    -DQUIET_CLOCKS=1000 -DSC_CPLUSPLUS=201703L
}

echo "clang-tidy"
{
  tidy_bench sim/stream_bench.cpp --cc classifier
  tidy_bench sim/uart_bench.cpp --cc top
  tidy_bench sim/systemc_bench.cpp --sc classifier_axil
  tidy_bench examples/virtual_platform/main.cpp --sc classifier_axil
  files '*.cpp' | grep -E '^(bench|boards|examples/on_device|firmware)/' | xargs -P "$(nproc)" -I{} \
    clang-tidy --quiet {} -- -std=c++20 -ffreestanding -Wall -Wextra -Wconversion -Werror \
    -I. -Icore/include -DPOLYCIRC_LEARNER=1
  files '*.cpp' | grep -E '^(core|host|hw|tests)/' | xargs -P "$(nproc)" -n 1 \
    clang-tidy --quiet -p build/dev
} 2>&1 | sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
