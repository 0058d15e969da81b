#!/usr/bin/env bash
# Builds a wheel that holds the libraries that it needs, and puts it in build/dist. It is for this
# Python's minor version, and for any Linux whose C library is as new as this machine's.
# Usage: scripts/wheel.sh [PIP_FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/packages.sh python
work=$PWD/build/wheel
rm -rf "$work"
/usr/bin/python3 -m venv "$work/tools"
export PATH=$work/tools/bin:$PATH
pip -q install 'auditwheel>=6,<7' patchelf
pip -q wheel --no-deps -w "$work" . "$@"
rm -f build/dist/polycirc-*.whl
auditwheel repair -w build/dist "$work"/*.whl
