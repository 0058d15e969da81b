#!/usr/bin/env bash
# The `eval` model of Wilson's thesis on Iris (Table 4.2): trained in the iCEBreaker's top level,
# simulated through its UART pins, and then built into a bitstream.
# Usage: examples/circuits/iris.sh PATH_TO_POLYCIRC    (it writes into the present folder)
set -euo pipefail
polycirc=$1
here=$(cd "$(dirname "$0")" && pwd)

# Each measurement becomes a bit: whether it is above the middle of its range. The thesis used
# UCI's copy of the data, which has two rows wrong. The first 25 flowers of each kind train.
awk -F, 'NR == 36 || NR == 39 { $0 = "4.9,3.1,1.5,0.1" }
  NR > 1 {
    flower = NR - 2
    bits = ($4 > 1.3) ($3 > 3.95) ($2 > 3.2) ($1 > 6.1)
    print bits, "0x" int(flower / 50) >(flower % 50 < 25 ? "iris-train.txt" : "iris-test.txt")
  }' "$here/../data/iris.csv"

"$polycirc" circuit table 4 2 -o eval.blif
"$polycirc" circuit train eval.blif iris-train.txt --test iris-test.txt --parameters p --on icebreaker
"$polycirc" circuit build eval.blif --parameters p --board icebreaker -o bitstream
