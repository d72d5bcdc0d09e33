#!/bin/sh
# Builds the Python module, installs it outside the checkout, and tests it there with the examples
# of its manual. Needs Python 3.11, and Java 17 for the Spark example.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh
use_venv datasets maturin mypy numpy pandas polars pyarrow pyspark pytest
cargo build --profile test --locked

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
maturin build --quiet --profile dev --target-dir target/python --out "$scratch"
python -m pip install --quiet --no-deps --target "$scratch/site" "$scratch"/puzzlekey-*-abi3-*.whl

cd "$scratch"
export PYTHONPATH="$scratch/site" PUZZLEKEY="$root/target/debug/puzzlekey"
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 HF_HUB_OFFLINE=1
python -m mypy.stubtest puzzlekey
python -m pytest -q -p no:cacheprovider "$root/tests/python" "$@"
