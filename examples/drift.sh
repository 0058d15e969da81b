#!/usr/bin/env bash
# A model is trained on the host. Its sensor then drifts, and the model learns the new readings on
# an emulated micro:bit, from 300 labelled rows.
# Usage: examples/drift.sh [PROGRAM]
set -euo pipefail
polycirc=$(realpath "$(command -v "${1:-polycirc}")")
data=$(cd "$(dirname "$0")/data" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The sensor loses gain and picks up an offset. The label is the last column.
drift() {
  awk -F, -v OFS=, 'NR > 1 { for (i = 1; i < NF; i++) $i = int(0.6 * $i + 5) } 1' "$1"
}
drift "$data/digits-train.csv" >field.csv
drift "$data/digits-test.csv" >drifted.csv

accuracy() {
  "$polycirc" eval "$1" "$2" | awk 'NR == 1 { print $2, $3 }'
}

"$polycirc" train "$data/digits-train.csv" --fit microbit --learner -o factory.pcirc
"$polycirc" learn factory.pcirc field.csv --rows 300 --on microbit -o adapted.pcirc
echo
echo "Accuracy as trained:      $(accuracy factory.pcirc "$data/digits-test.csv")"
echo "Accuracy after the drift: $(accuracy factory.pcirc drifted.csv)"
echo "Accuracy after learning:  $(accuracy adapted.pcirc drifted.csv)"
