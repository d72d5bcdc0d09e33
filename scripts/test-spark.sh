#!/bin/sh
# Tests the Spark job on a local cluster bound to 127.0.0.1. Needs Java 17 and Python 3.10.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh
use_venv pyspark
cargo build --profile test --locked

SPARK_HOME=$(python -c 'import pyspark; print(pyspark.__path__[0])')
PYSPARK_PYTHON=$(command -v python)
export SPARK_HOME PYSPARK_PYTHON
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_SCALA_VERSION=2.13
PUZZLEKEY=$PWD/target/debug/puzzlekey python scripts/test_spark.py -v
