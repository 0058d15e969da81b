#!/usr/bin/env bash
# From a design in Verilog to a circuit that calibrates itself, in Verilator and on a Cortex-M0.
# Usage: examples/circuits/encoder.sh PATH_TO_POLYCIRC    (it writes into the present folder)
set -euo pipefail
polycirc=$1
here=$(cd "$(dirname "$0")" && pwd)

yosys -q -p 'synth -flatten -auto-top; write_blif encoder.blif' "$here/encoder.v"
"$polycirc" circuit stats encoder.blif
"$polycirc" circuit draw encoder.blif -o encoder.svg
for target in verilator microbit; do
  "$polycirc" circuit train encoder.blif "$here/encoder-turn.txt" --parameters taps,invert \
    --epochs 30 --seed 1 -o values.txt --on "$target"
done
"$polycirc" circuit emit verilog encoder.blif --parameters taps,invert --values values.txt -o trained
