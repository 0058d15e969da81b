#!/usr/bin/env bash
# Measures the FPGA and microcontroller figures in docs/figures.md.
# Usage: bench/figures.sh PROGRAM MNIST_FOLDER PENDIGITS_FOLDER fpga|mcu...
# The first folder has the four gzipped IDX files; the second has train.csv and test.csv.
set -euo pipefail
if (($# < 4)); then
  sed -n '3,4s/^# //p' "$0" >&2
  exit 2
fi
polycirc=$(realpath "$1")
mnist_train=$(realpath "$2")/train-images-idx3-ubyte.gz
mnist_test=$(realpath "$2")/t10k-images-idx3-ubyte.gz
pendigits=$(realpath "$3")
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Runs polycirc, and shows the command and its output up to any confusion matrix.
show() {
  printf '\n$ polycirc %s\n' "$*"
  "$polycirc" "$@" 2>log | sed '/^label /,$d' || { cat log >&2 && return 1; }
}

train_mnist() {
  local model=$1
  shift
  [[ -e $model ]] || show train "$mnist_train" --test "$mnist_test" --tables 1000 --bits 1 -o "$model" "$@"
}

# Learns pendigits from scratch with five seeds, the first of them on a target.
learn_pendigits() {
  local target=$1 seed
  for seed in 1 2 3 4 5; do
    "$polycirc" train "$pendigits/train.csv" --tables 320 --bits 7 --counter-bits 4 --epochs 0 \
      --seed $seed -o untrained$seed.pcirc >/dev/null 2>&1
    show learn untrained$seed.pcirc "$pendigits/train.csv" --epochs 10 --seed $seed --on "$target" -o learnt.pcirc
    "$polycirc" eval learnt.pcirc "$pendigits/test.csv" | sed -n 1p | tee -a accuracies
    target=host
  done
  awk '{ sum += $2 } END { printf "\nMean of %d seeds: %.2f %%\n", NR, sum / NR }' accuracies
  rm accuracies
}

fpga() {
  train_mnist mnist.pcirc
  show eval mnist.pcirc "$mnist_test" --on verilator
  show build mnist.pcirc --board arty-a7 -o arty
  train_mnist mnist4.pcirc --fan-in 4
  show build mnist4.pcirc --board icebreaker --mhz 24 -o icebreaker
  learn_pendigits verilator
  show build untrained1.pcirc --board icebreaker --learner -o learner
  show learn untrained1.pcirc "$pendigits/train.csv" --rows 300 --on icebreaker -o learnt.pcirc
}

mcu() {
  train_mnist mnist.pcirc
  show build mnist.pcirc --board netduinoplus2 -o m4
  show eval mnist.pcirc "$mnist_test" --rows 20 --on netduinoplus2
  show eval mnist.pcirc "$mnist_test" --rows 200 --on microbit
  learn_pendigits microbit
  show build untrained1.pcirc --board microbit --learner -o learner
}

grep -m 1 'model name' /proc/cpuinfo
for part in "$@"; do
  case $part in
    fpga) fpga ;;
    mcu) mcu ;;
    *) echo "There is no part '$part'. Use fpga or mcu." >&2 && exit 2 ;;
  esac
done
