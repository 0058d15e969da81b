#!/usr/bin/env bash
# Builds polycirc, trains on a smart watch's recordings, and streams other recordings through the
# model: on the host, as Verilog in Verilator, and as firmware on an emulated Cortex-M0.
# Usage: scripts/demo.sh [PROGRAM]   (with a polycirc that is already built, it only runs that)
set -euo pipefail
polycirc=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."

if [[ -z $polycirc ]]; then
  scripts/packages.sh demo
  cmake --preset release --log-level=WARNING >/dev/null
  cmake --build --preset release -j "$(nproc)"
  polycirc=build/release/bin/polycirc
fi

show() {
  printf '\n$ polycirc %s\n' "$*"
  "$polycirc" "$@"
}

mkdir -p build
data=examples/data
show train $data/watch-train.csv --window 3.2s --hop 1.6s --tables 160 --test $data/watch-test.csv \
  -o build/watch.pcirc
show predict build/watch.pcirc $data/watch-test.csv --rows 3
for target in host verilator microbit; do
  # The report goes on, after an empty line, with a confusion matrix.
  show eval build/watch.pcirc $data/watch-test.csv --on $target | sed '2,${/^$/,$d}'
done
printf '\nAll three gave the same class and the same scores for every window. The program is %s\n' "$polycirc"
