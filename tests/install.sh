#!/bin/sh
# Put the package and its development tools into .venv, unless pyproject.toml is as it was then.
# The argument names the extra: `dev`, or `test`, which is the part that the quick tests need.
set -eu
cd "$(dirname "$0")/.."
extra=${1:-dev}
cmp -s pyproject.toml .venv/dev.toml && exit
cmp -s pyproject.toml ".venv/$extra.toml" && exit
python3 -m venv .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --editable ".[$extra]"
cp pyproject.toml ".venv/$extra.toml"
