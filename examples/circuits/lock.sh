#!/usr/bin/env bash
# Learns an automaton's table from traces of its key and its output alone, and emits it with a clock.
# Usage: examples/circuits/lock.sh PATH_TO_POLYCIRC    (it writes into the present folder)
set -euo pipefail
polycirc=$1
design=$(dirname "$0")/lock.v

# The lock to be copied is open in the clock after the keys 1, 1, 0.
record() {
  echo trace,key,open
  for ((trace = 1; trace <= $1; ++trace)); do
    last=000
    for ((clock = 0; clock < 20; ++clock)); do
      key=$((RANDOM / 64 % 2))
      echo "$trace,$key,$((10#$last == 110))"
      last=${last:1}$key
    done
  done
}
RANDOM=1
record 30 >seen.csv
record 10 >unseen.csv

"$polycirc" circuit train "$design" seen.csv --parameters moves,opens --optimiser adam \
  --test unseen.csv -o table.txt
for format in verilog c; do
  "$polycirc" circuit emit $format "$design" --parameters moves,opens --values table.txt -o learnt
done
