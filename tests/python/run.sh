#!/usr/bin/env bash
# Installs the package with pip, as a user would, and tests it beside the command line.
# Usage: tests/python/run.sh PROGRAM
set -euo pipefail
export POLYCIRC_PROGRAM=$1 SCIPY_ARRAY_API=1
root=$(realpath "$(dirname "$0")/../..")
python=$root/build/python/bin/python

"$python" -m pip -q install --no-deps --force-reinstall "$root"
cd "$root/tests/python"
"$python" -B -m pytest -q -p no:cacheprovider
