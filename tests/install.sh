#!/bin/sh
# Put the package and its development tools into .venv, unless pyproject.toml is as it was then.
set -eu
cd "$(dirname "$0")/.."
cmp -s pyproject.toml .venv/pyproject.toml && exit
python3 -m venv .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
cp pyproject.toml .venv/
