#!/bin/sh
# Set up .venv, then lint, check types and test. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE  # The tests start hundreds of processes.
sh tests/install.sh
.venv/bin/ruff check .
.venv/bin/ruff format --check .
.venv/bin/mypy
.venv/bin/python -m pytest -q "$@"
