#!/bin/sh
# Set up .venv, then lint, check types and test. Arguments go to pytest.
# With --quick, torch is not installed, so mypy, which reads torch's types, is left out too.
set -eu
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE  # The tests start hundreds of processes.
case " $* " in *" --quick "*) extra=test ;; *) extra=dev ;; esac
sh tests/install.sh $extra
.venv/bin/ruff check .
.venv/bin/ruff format --check .
[ $extra = test ] || .venv/bin/mypy
.venv/bin/python -m pytest -q "$@"
