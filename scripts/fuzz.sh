#!/usr/bin/env bash
# Runs parsers under libFuzzer, as many at once as there are cores. Logs, corpora and any input
# that fails are left in build/fuzz.
# Usage: scripts/fuzz.sh [SECONDS [PARSER...]]   (default: 600 seconds for each of them all)
set -euo pipefail
cd "$(dirname "$0")/.."
export seconds=${1:-600}
parsers=("${@:2}")
((${#parsers[@]} > 0)) || parsers=(model csv idx npy log ts json blif serial)

fuzz() {
  mkdir -p "corpus/$1"
  if POLYCIRC_PARSER=$1 tests/fuzz/fuzzer "corpus/$1" -max_total_time="$seconds" -timeout=10 \
    -artifact_prefix="$1-" >"$1.log" 2>&1; then
    echo "$1: $(tail -n 1 "$1.log")"
  else
    echo "$1 failed. See build/fuzz/$1.log." >&2 && return 1
  fi
}
export -f fuzz

scripts/packages.sh fuzz
cmake --preset fuzz --log-level=WARNING >/dev/null
cmake --build --preset fuzz
cd build/fuzz
printf '%s\n' "${parsers[@]}" | xargs -P "$(nproc)" -I {} bash -c 'fuzz "$@"' fuzz {}
