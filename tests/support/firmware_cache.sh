#!/usr/bin/env bash
# A compiler launcher for CMake, with which the tests compile each file of the firmware once for
# each processor. ccache cannot, because it would not restore the call graph.
# Usage: COMPILED_ONCE=FOLDER tests/support/firmware_cache.sh COMPILER ARGUMENT...
set -euo pipefail
[[ $* == *-fcallgraph-info* ]] || exec "$@"

# CMake ends the command with: -o OBJECT -c SOURCE
object=${*: -3:1}
graph=${object%.*}.ci
# Each build has a temporary folder of its own, so the key has the preprocessed source and no path.
"$@" -E -P
key=$({ "$1" --version && printf '%s\n' "$@" | grep -v / && cat "$object"; } | sha256sum)
entry=$COMPILED_ONCE/${key%% *}

if [[ -d $entry ]]; then
  cp "$entry/object" "$object"
  cp "$entry/graph" "$graph"
else
  "$@"
  mkdir -p "$COMPILED_ONCE"
  draft=$(mktemp -d -p "$COMPILED_ONCE")
  cp "$object" "$draft/object"
  cp "$graph" "$draft/graph"
  # Another test may have got there first.
  mv -T "$draft" "$entry" 2>/dev/null || rm -r "$draft"
fi
