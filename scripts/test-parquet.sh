#!/bin/sh
# Trades Parquet files with pyarrow, Polars, pandas and DuckDB. Needs Python 3.11.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh
use_venv duckdb pandas polars pyarrow
cargo build --profile test --locked
PUZZLEKEY=$PWD/target/debug/puzzlekey python scripts/test_parquet.py -v
