#!/bin/sh
# Builds the program, its baseline and the Python module, and prints the benchmark's table. Flags go
# to benchmark.py.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh
use_venv duckdb
cargo build --release --locked --bins --examples
export PYTHONPATH="$PWD/target/benchmark-site"
CARGO_TARGET_DIR=target/python python -m pip install --quiet --upgrade --target "$PYTHONPATH" .
exec python scripts/benchmark.py "$@"
