#!/usr/bin/env bash
# Installs the package and its command with pip, as a user would, and tests them beside ours.
# Usage: tests/python/run.sh PROGRAM
set -euo pipefail
export POLYCIRC_PROGRAM=$1 SCIPY_ARRAY_API=1
root=$(realpath "$(dirname "$0")/../..")
python=$root/build/python/bin/python

# With the dev preset's compiler and flags, in a folder beside its own, ccache has the libraries.
export CXX=${CXX:-c++} CMAKE_CXX_COMPILER_LAUNCHER=ccache
rm -rf "$root/build/pip"
"$python" -m pip -q install --no-deps --force-reinstall "$root" \
  --config-settings=build-dir=build/pip \
  --config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O1 \
  --config-settings=cmake.define.POLYCIRC_WERROR=ON
cmp <("$root/build/python/bin/polycirc" boards) <("$POLYCIRC_PROGRAM" boards)
cd "$root/tests/python"
"$python" -B -m pytest -q -p no:cacheprovider . ../released
