#!/usr/bin/env bash
# `npm run test:slow python`: format, lint, types and tests of packages/python. Arguments go to pytest.
#   scripts/python.sh run PROGRAM [ARGS]   runs one of the environment's programs, such as ruff or python
#   scripts/python.sh lock                 rewrites requirements.txt from pyproject.toml
set -euo pipefail
cd "$(dirname "$0")/../packages/python"

# One environment for each set of pins, outside the checkout, so that a fresh clone finds it ready.
cache="${XDG_CACHE_HOME:-$HOME/.cache}/secondkey/python"
uv="$cache/uv-0.13.15/bin/uv"
venv="$cache/$(python3 -V | cat - requirements.txt | cksum | cut -d' ' -f1)"

# The checks and the Kafka test may start at once. The lock ends with this subshell.
mkdir -p "$cache"
(
  python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
  if [ ! -x "$uv" ]; then
    python3 -m venv --clear "$cache/uv-0.13.15"
    "$cache/uv-0.13.15/bin/pip" install --quiet uv==0.13.15
  fi
  [ -x "$venv/bin/python" ] || "$uv" venv --quiet --python "$(command -v python3)" "$venv"
  "$uv" pip sync --quiet --allow-empty-requirements --python "$venv" requirements.txt
) 9>"$cache/lock"

export PATH="$venv/bin:$PATH" PYTHONPATH="$PWD/src" UV="$uv"
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX="$cache/bytecode" MYPY_CACHE_DIR="$cache/mypy" RUFF_NO_CACHE=true

case "${1:-}" in
run) exec "${@:2}" ;;
lock)
  exec "$uv" pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
    --all-extras --group dev --output-file requirements.txt pyproject.toml
  ;;
esac

ruff format --check --quiet .
ruff check --quiet .
mypy &
types=$!
status=0
pytest --quiet -p no:cacheprovider "$@" || status=$?
wait "$types" || status=$?
exit "$status"
