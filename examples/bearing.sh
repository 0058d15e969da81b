#!/usr/bin/env bash
# An emulated micro:bit learns the sound of a healthy bearing from raw vibration, with no labels,
# and then raises the alarm on faulty ones.
# Usage: examples/bearing.sh FOLDER [PROGRAM]
# FOLDER has train/normal/*.wav, and test/ with a subfolder for normal and one for each fault. The
# recordings of the Case Western Reserve University Bearing Data Center suit it.
set -euo pipefail
if (($# < 1)); then
  sed -n '4,6s/^# //p' "$0" >&2
  exit 2
fi
data=$(realpath "$1")
polycirc=$(realpath "$(command -v "${2:-polycirc}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "In the factory: choose measures and wiring, and learn nothing."
"$polycirc" train "$data/train/normal" --task anomaly --window 512 --epochs 0 \
  --fit microbit --learner -o blank.pcirc

printf '\nOn the machine: the device learns what is normal, and its own threshold.\n'
"$polycirc" learn blank.pcirc "$data/train/normal" --hop 128 --on microbit -o learnt.pcirc

printf '\nLater: it hears other recordings, healthy and faulty.\n'
"$polycirc" eval learnt.pcirc "$data/test" --hop 2048 --on microbit | sed -n 1,2p
