#!/bin/sh
# Builds the program and its baseline, and prints the benchmark's table. Flags go to benchmark.py.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh
use_venv duckdb
cargo build --release --locked --bins --examples
exec python scripts/benchmark.py "$@"
