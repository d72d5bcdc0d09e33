"""Solve a dataset on Spark, one puzzlekey process a partition.

    spark-submit spark_solve.py --binary PUZZLEKEY INPUT OUTPUT [flags for puzzlekey solve]

OUTPUT is a folder of parts which, joined in name order, are the key of a local run.
puzzlekey decides all that concerns the data; this script only schedules it. See docs/spark.md.
"""

import argparse
import contextlib
import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark import Accumulator, AccumulatorParam, SparkFiles
from pyspark.sql import SparkSession

LARGEST_PIECE = 8 << 20
SOME_RECORDS_FAILED = 1
COULD_NOT_FINISH = 2
SUCCESS = b'{\n  "complete": true'

Reports = dict[int, bytes]


class ByPiece(AccumulatorParam[Reports]):
    """A task that runs twice still counts once."""

    def zero(self, value: Reports) -> Reports:
        return {}

    def addInPlace(self, value1: Reports, value2: Reports) -> Reports:
        value1.update(value2)
        return value1


def die_with_parent() -> None:
    """Spark ends a cancelled task with SIGKILL, which leaves it no time to end its child."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


@dataclass(frozen=True)
class Task:
    """Solves one piece, on an executor."""

    binary: str
    flags: list[str]
    reports: "Accumulator[Reports]"

    def rows(self, index: int, pieces: Iterable[str]) -> Iterator[bytes]:
        [piece] = pieces
        run = subprocess.run(
            [SparkFiles.get(self.binary), "solve", "--stage=piece", *self.flags],
            input=piece.encode(),
            capture_output=True,
            preexec_fn=die_with_parent,
            check=False,
        )
        if run.returncode not in (0, SOME_RECORDS_FAILED):
            message = run.stderr.decode(errors="replace")
            raise RuntimeError(f"puzzlekey exited with code {run.returncode}: {message}")
        rows, _, report = run.stdout.removesuffix(b"\n").rpartition(b"\n")
        self.reports.add({index: report})
        if rows:
            yield rows


class Storage:
    """Hadoop's file systems, from the driver."""

    def __init__(self, spark: SparkSession) -> None:
        context: Any = spark.sparkContext
        self.hadoop = context._jvm.org.apache.hadoop
        self.settings = context._jsc.hadoopConfiguration()

    def path(self, name: str) -> Any:
        """The whole path. A colon starts a scheme only before a slash."""
        if re.match(r"[\w+.-]+:/", name):
            path = self.hadoop.fs.Path(name)
        else:
            path = self.hadoop.fs.Path(None, None, name)
        return self.system(path).makeQualified(path)

    def system(self, path: Any) -> Any:
        return path.getFileSystem(self.settings)

    def child(self, folder: Any, name: str) -> Any:
        return self.hadoop.fs.Path(folder, name)

    def local(self, file: Path) -> Any:
        return self.hadoop.fs.Path("file", None, str(file))

    def fetch(self, name: str, scratch: Path) -> tuple[str, Path]:
        """Makes an input local. Returns a name that leads to it, and from which folder."""
        path = self.path(name)
        if path.toUri().getScheme() == "file":
            return path.toUri().getPath() if name.startswith("file:/") else name, Path.cwd()
        # A URI is also a relative path, so messages name the input by it.
        uri = name if ":/" in name else path.toString()
        self.copy_down(self.system(path).getFileStatus(path), scratch / uri)
        return uri, scratch

    def copy_down(self, status: Any, copy: Path) -> None:
        path = status.getPath()
        copy.parent.mkdir(parents=True, exist_ok=True)
        if status.isDirectory():
            copy.mkdir()
            for entry in self.system(path).listStatus(path):
                self.copy_down(entry, copy / entry.getPath().getName())
        else:
            self.system(path).copyToLocalFile(False, path, self.local(copy), True)
            os.utime(copy, (status.getModificationTime() / 1000,) * 2)

    def rename(self, old: Any, new: Any) -> None:
        if not self.system(old).rename(old, new):
            raise OSError(f"cannot rename {old.toString()} to {new.toString()}")


class Job:
    def __init__(self, spark: SparkSession, args: argparse.Namespace, flags: list[str]) -> None:
        self.spark = spark
        self.storage = Storage(spark)
        self.binary = os.path.abspath(args.binary)
        self.flags = flags
        self.jobs = args.jobs

    def run(self, source: str, output_name: str) -> int:
        """Returns the exit code. The output appears only if it is whole."""
        output = self.storage.path(output_name)
        system = self.storage.system(output)
        if system.exists(output):
            raise FileExistsError(f"{output_name} exists already")
        staging = self.storage.child(output.getParent(), f"puzzlekey-{os.urandom(4).hex()}")
        pieces, parts = (self.storage.child(staging, name) for name in ("pieces", "parts"))
        try:
            if code := self.split(source, pieces):
                return code
            code, extension = self.join(self.solve(pieces, parts))
            if code in (0, SOME_RECORDS_FAILED):
                self.publish(parts, extension, output)
            return code
        finally:
            system.delete(staging, True)

    def split(self, source: str, pieces: Any) -> int:
        session: Any = self.spark._jsparkSession
        piece_bytes = min(LARGEST_PIECE, session.sessionState().conf().filesMaxPartitionBytes())
        with tempfile.TemporaryDirectory() as scratch:
            name, folder = self.storage.fetch(source, Path(scratch) / "input")
            call = [self.binary, "solve", f"--stage=split={piece_bytes}", *self.flags, "--", name]
            local = Path(scratch) / "pieces"
            with local.open("wb") as file:
                code = subprocess.run(call, cwd=folder, stdout=file, check=False).returncode
            if code == 0:
                self.storage.system(pieces).copyFromLocalFile(self.storage.local(local), pieces)
        return code

    def solve(self, pieces: Any, parts: Any) -> list[bytes]:
        """Writes the parts, and returns the pieces' reports in order."""
        context = self.spark.sparkContext
        context.addFile(self.binary)
        # Hadoop takes an input's path for a list of patterns.
        pattern = re.sub(r"[][{}*?\\]", r"\\\g<0>", pieces.toString()).replace(",", "?")
        lines: Any = context.hadoopFile(
            pattern,
            "org.apache.hadoop.mapred.lib.NLineInputFormat",
            "org.apache.hadoop.io.LongWritable",
            "org.apache.hadoop.io.Text",
        )
        reports = context.accumulator(Reports(), ByPiece())
        task = Task(os.path.basename(self.binary), [f"--jobs={self.jobs}", *self.flags], reports)
        # The cluster may be set to compress its outputs, which the parts' names would not show.
        self.storage.settings.set("mapreduce.output.fileoutputformat.compress", "false")
        lines.values().mapPartitionsWithIndex(task.rows).saveAsTextFile(parts.toString())
        return [reports.value[index] for index in range(lines.getNumPartitions())]

    def join(self, reports: list[bytes]) -> tuple[int, str]:
        """Gives the warnings and the summary. Returns the exit code and the parts' extension."""
        call = [self.binary, "solve", "--stage=join", *self.flags]
        run = subprocess.run(call, input=b"\n".join(reports), stdout=subprocess.PIPE, check=False)
        return run.returncode, run.stdout.decode()

    def publish(self, parts: Any, extension: str, output: Any) -> None:
        names = [
            entry.getPath().getName() for entry in self.storage.system(parts).listStatus(parts)
        ]
        numbers = [name.removeprefix("part-") for name in names if name.startswith("part-")]
        # Hadoop's own numbers no longer sort once they have six digits.
        width = max(map(len, numbers))
        for number in numbers:
            new = self.storage.child(parts, f"part-{number.zfill(width)}.{extension}")
            self.storage.rename(self.storage.child(parts, f"part-{number}"), new)
        self.storage.rename(parts, output)


def mark_unfinished(summary: str | None, error: str) -> None:
    """Replaces a summary that tells of a success, whether this run's or an earlier one's."""
    if summary is None or not os.path.isfile(summary):
        return
    with open(summary, "rb") as file:
        is_success = file.read(len(SUCCESS)) == SUCCESS
    if is_success:
        Path(summary).write_text(json.dumps({"complete": False, "error": error}, indent=2) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", required=True, help="a puzzlekey that every machine can run")
    parser.add_argument("-j", "--jobs", default="1", help="the threads of each task")
    parser.add_argument("--summary", type=os.path.abspath, help="a file on the driver")
    parser.add_argument("--delimiter", help="as for puzzlekey solve")
    parser.add_argument("--max-search", help="as for puzzlekey solve")
    parser.add_argument("input", help="a file, or a folder of them")
    parser.add_argument("output", help="a folder that does not exist yet")
    args, flags = parser.parse_known_args()
    for name in ("summary", "delimiter", "max_search"):
        if (value := getattr(args, name)) is not None:
            flags.append(f"--{name.replace('_', '-')}={value}")
    try:
        mark_unfinished(args.summary, "the run is under way, or was killed")
        with SparkSession.builder.appName("puzzlekey").getOrCreate() as spark:
            code = Job(spark, args, flags).run(args.input, args.output)
        return code if code in (0, SOME_RECORDS_FAILED) else COULD_NOT_FINISH
    except Exception as error:  # noqa: BLE001
        # Python would exit with 1, which stands for a whole key.
        if not isinstance(error, OSError):
            traceback.print_exc()
        print(f"puzzlekey: error: {error}", file=sys.stderr)
        with contextlib.suppress(OSError):
            mark_unfinished(args.summary, str(error))
        return COULD_NOT_FINISH


if __name__ == "__main__":
    sys.exit(main())
