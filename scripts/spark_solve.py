"""Solve a dataset on Spark, one puzzlekey process a partition.

    spark-submit spark_solve.py --binary PUZZLEKEY INPUT OUTPUT [flags for puzzlekey solve]

OUTPUT is a folder of JSONL parts which, joined in name order, are the key of a local run.
See docs/spark.md.
"""

import argparse
import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pyspark import RDD, Broadcast, SparkFiles
from pyspark.sql import SparkSession

# So much of each end of a file tells how it is read.
END_BYTES = 2 << 20
# Spark hides files whose names start with _ or a dot, and takes every path for a pattern.
MISREAD_PATH = re.compile(r"[][{}*?,\\]|/[_.][^/]*$")
LONE_RETURN = re.compile(rb"\r[^\n]")
QUOTED_REST = re.compile(rb'[^"]*(?:""[^"]*)*"(?!")')


@dataclass
class Piece:
    """The whole records that start in one partition."""

    starts_in_quotes: bool
    lines_before: int = 0
    records_before: int = 0
    records: int = 0
    # Its first lines that end an earlier piece's record, and the later lines that end its own.
    borrowed: int = 0
    tail: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class Syntax:
    """Where records start, by the same rules as puzzlekey's own."""

    delimiter: bytes | None  # None for JSONL
    is_one_column: bool = False  # then "" is a record

    def ends_in_quotes(self, line: bytes, in_quotes: bool) -> bool:
        if self.delimiter is None or b'"' not in line:
            return in_quotes
        line, at = self.delimiter + b'"' * in_quotes + line, 0
        while (at := line.find(self.delimiter + b'"', at)) >= 0:
            if not (closed := QUOTED_REST.match(line, at + 2)):
                return True
            at = closed.end()
        return False

    def is_record(self, line: bytes) -> bool:
        filler = b" \t\r\x1a" + (self.delimiter or b"")
        if self.delimiter and not self.is_one_column:
            filler += b'"'
        return bool(line.strip(filler)) or self.ends_in_quotes(line, False)

    def outcomes(self, lines: Iterable[bytes]) -> list[list[bool]]:
        """Whether a partition ends in quotes, for each way that it could start."""
        states = [False, True]
        for line in lines:
            states = [self.ends_in_quotes(line, state) for state in states]
        return [states]

    def survey(self, lines: Iterable[bytes], in_quotes: bool) -> list[tuple[int, int, list[bytes]]]:
        """A partition's lines, its records, and the lines before its first record."""
        count, records, borrowed = 0, 0, list[bytes]()
        for line in lines:
            if LONE_RETURN.search(line):
                raise RuntimeError("a line ends in CR alone, which Spark cannot count; use LF")
            if in_quotes and records == 0:
                borrowed.append(line)
            count += 1
            records += not in_quotes and self.is_record(line)
            in_quotes = self.ends_in_quotes(line, in_quotes)
        return [(count, records, borrowed)]


def cut(lines: "RDD[bytes]", syntax: Syntax) -> list[Piece]:
    pieces, in_quotes = [], False
    for outcomes in lines.mapPartitions(syntax.outcomes).collect():
        pieces.append(Piece(in_quotes))
        in_quotes = outcomes[in_quotes]
    starts = [piece.starts_in_quotes for piece in pieces]
    surveys = lines.mapPartitionsWithIndex(lambda index, part: syntax.survey(part, starts[index]))
    lines_before, records_before, owner = 0, 0, Piece(False)
    for piece, (count, records, borrowed) in zip(pieces, surveys.collect(), strict=True):
        owner.tail += borrowed
        piece.borrowed, piece.records = len(borrowed), records
        piece.lines_before, piece.records_before = lines_before + len(borrowed), records_before
        lines_before, records_before = lines_before + count, records_before + records
        owner = piece if records else owner
    return pieces


def die_with_parent() -> None:
    """Spark ends a cancelled task with SIGKILL, which leaves it no time to end its child."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


@dataclass(frozen=True)
class Solver:
    """Runs puzzlekey on an executor, for a piece of one input."""

    binary: str
    flags: list[str]
    name: str
    own_dialect: str
    all_dialects: "Broadcast[list[str]]"

    def rows(
        self, content: Iterable[bytes], records_before: int, lines_before: int, max_search: str
    ) -> tuple[Iterator[str], str]:
        """The piece's rows, and its warnings."""
        with tempfile.TemporaryFile() as boards, tempfile.NamedTemporaryFile("w") as dialects:
            boards.writelines(content)
            boards.seek(0)
            print(self.own_dialect, *self.all_dialects.value, sep="\n", file=dialects, flush=True)
            call = [SparkFiles.get(self.binary), "solve", "-q", "-j1", "--format=jsonl"]
            call += [*self.flags, "--max-search", max_search, "--dialects", dialects.name]
            call += ["--origin", f"{records_before}:{lines_before}:{self.name}"]
            key = tempfile.TemporaryFile()  # noqa: SIM115 - the rows outlive this call.
            run = subprocess.run(
                call,
                stdin=boards,
                stdout=key,
                stderr=subprocess.PIPE,
                preexec_fn=die_with_parent,
                check=False,
            )
        warnings = run.stderr.decode(errors="replace")
        # Exit code 1 only says that some rows are invalid.
        if run.returncode not in (0, 1):
            raise RuntimeError(f"puzzlekey exited with code {run.returncode}: {warnings}")
        key.seek(0)
        return (row.decode().removesuffix("\n") for row in key), warnings


@dataclass(frozen=True)
class SplitFile:
    """What the tasks need to know of an input that is cut at its line ends."""

    solver: Solver
    max_search: str
    pieces: list[Piece]
    headings: int  # the titles and the header, which the pieces count as records
    earlier_records: int  # in the files before it

    def solve(self, index: int, lines: Iterable[bytes]) -> Iterator[str]:
        piece, name = self.pieces[index], self.solver.name
        first = max(0, piece.records_before - self.headings)
        expected = piece.records_before + piece.records - self.headings - first
        if expected <= 0:
            return
        own = chain(islice(lines, piece.borrowed, None), piece.tail)
        content = (line + b"\n" for line in own)
        before = self.earlier_records + first
        rows, warnings = self.solver.rows(content, before, piece.lines_before, self.max_search)
        if "guessed the encoding" in warnings:
            raise RuntimeError(f"{name}: a part of it is not UTF-8; give --encoding")
        count = 0
        for row in rows:
            count += 1
            yield row
        if count != expected:
            raise RuntimeError(f"{name}: a partition has {count} rows for {expected} records")


class Storage:
    """The input's file system, through Hadoop on the driver."""

    def __init__(self, spark: SparkSession, staging: str) -> None:
        context: Any = spark.sparkContext
        self.hadoop = context._jvm.org.apache.hadoop
        self.settings = context._jsc.hadoopConfiguration()
        self.staging = self.hadoop.fs.Path(staging)
        self.staged = 0

    def system(self, path: Any) -> Any:
        return path.getFileSystem(self.settings)

    def sketch(self, uri: str, local: Path, recursive: bool) -> dict[Path, Any]:
        """Makes `local` look like `uri`, with only the ends of each file. Returns each one's path."""
        root = self.hadoop.fs.Path(uri)
        system = self.system(root)
        paths, waiting = {}, [(system.getFileStatus(root), local)]
        while waiting:
            status, copy = waiting.pop()
            if not status.isDirectory():
                paths[copy] = status.getPath()
                self.copy_ends(status, copy)
                continue
            copy.mkdir()
            if recursive or copy == local:
                inside = system.listStatus(status.getPath())
                waiting += [(entry, copy / entry.getPath().getName()) for entry in inside]
        return paths

    def copy_ends(self, status: Any, copy: Path) -> None:
        size = status.getLen()
        stream = self.system(status.getPath()).open(status.getPath())
        with copy.open("wb") as file:
            file.write(stream.readNBytes(END_BYTES))
            if size > END_BYTES:
                tail = max(END_BYTES, size - END_BYTES)
                stream.seek(tail)
                file.seek(tail)
                file.write(stream.readNBytes(END_BYTES))
        stream.close()
        os.utime(copy, (status.getModificationTime() / 1000,) * 2)

    def readable(self, path: Any) -> str:
        """A path by which Spark reads this file and no other; if need be, that of a copy."""
        if not MISREAD_PATH.search(path.toString()):
            return str(path.toString())
        self.staged += 1
        copy = self.hadoop.fs.Path(self.staging, str(self.staged))
        self.hadoop.fs.FileUtil.copy(
            self.system(path), path, self.system(copy), copy, False, self.settings
        )
        return str(copy.toString())

    def clean_up(self) -> None:
        if self.staged:
            self.system(self.staging).delete(self.staging, True)


@dataclass(frozen=True)
class Input:
    name: str
    uri: str
    dialect: dict[str, Any]
    head: bytes
    is_plain_lines: bool

    def syntax(self) -> Syntax:
        if self.dialect["framing"] == "Lines":
            return Syntax(None)
        rows = self.dialect["framing"]["Rows"]
        return Syntax(bytes([rows["delimiter"]]), rows["is_one_column"])

    def headings(self) -> int:
        text = self.head.removeprefix(b"\xef\xbb\xbf")
        lines = text.split(b"\n")[: self.dialect["last_heading_line"]]
        [(_, records, _)] = self.syntax().survey(lines, False)
        return records


def describe(storage: Storage, args: argparse.Namespace, flags: list[str]) -> list[Input]:
    """Asks puzzlekey which files a local run would read, and how."""
    with tempfile.TemporaryDirectory() as scratch:
        local = Path(scratch) / (os.path.basename(args.input.rstrip("/")).strip(".") or "input")
        paths = storage.sketch(args.input, local, args.recursive)
        call = [os.path.abspath(args.binary), "solve", "-q", "--describe", str(local), *flags]
        run = subprocess.run(call, capture_output=True, text=True, check=False)
        print(run.stderr.replace(str(local), args.input), end="", file=sys.stderr)
        if run.returncode != 0:
            raise SystemExit(run.returncode)
        inputs = []
        for line in run.stdout.splitlines():
            found = json.loads(line)
            copy = Path(found["name"])
            name = (
                os.path.join(args.input, copy.relative_to(local)) if copy != local else args.input
            )
            with copy.open("rb") as file:
                head = file.read(END_BYTES)
            is_plain = found["is_plain_lines"] and not LONE_RETURN.search(head)
            uri = storage.readable(paths[copy])
            inputs.append(Input(name, uri, found["dialect"], head if is_plain else b"", is_plain))
        return inputs


def solve_whole(
    spark: SparkSession, uri: str, solver: Solver, max_search: str, earlier_records: int
) -> tuple["RDD[str]", int]:
    """One task for the file. Returns its key and its records."""
    content = spark.sparkContext.binaryFiles(uri, 1).values()
    count = content.map(lambda whole: sum(1 for _ in solver.rows([whole], 0, 0, "0")[0])).sum()
    key = content.flatMap(lambda whole: solver.rows([whole], earlier_records, 0, max_search)[0])
    return key, count


def solve_split(
    spark: SparkSession, source: Input, solver: Solver, max_search: str, earlier_records: int
) -> tuple["RDD[str]", int]:
    """One task for each of the file's partitions. Returns its key and its records."""
    # As bytes, because Spark would replace what is not UTF-8.
    rows = spark.read.text(source.uri, lineSep="\n").selectExpr("cast(value as binary)").rdd
    lines = rows.map(lambda row: bytes(row[0]))
    pieces = cut(lines, source.syntax())
    file = SplitFile(solver, max_search, pieces, source.headings(), earlier_records)
    count = sum(piece.records for piece in pieces) - file.headings
    return lines.mapPartitionsWithIndex(file.solve), max(0, count)


def solve(
    spark: SparkSession, storage: Storage, args: argparse.Namespace, flags: list[str]
) -> "RDD[str]":
    inputs = describe(storage, args, flags)
    if not inputs:
        raise SystemExit(f"{args.input} holds no data file")
    spark.sparkContext.addFile(args.binary)
    dialects = [json.dumps(source.dialect) for source in inputs]
    distinct = spark.sparkContext.broadcast(list(dict.fromkeys(dialects)))
    keys: list[RDD[str]] = []
    records = 0
    for source, dialect in zip(inputs, dialects, strict=True):
        solver = Solver(os.path.basename(args.binary), flags, source.name, dialect, distinct)
        if source.is_plain_lines:
            key, count = solve_split(spark, source, solver, args.max_search, records)
        else:
            key, count = solve_whole(spark, source.uri, solver, args.max_search, records)
        keys.append(key)
        records += count
    return spark.sparkContext.union(keys)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", required=True, help="a puzzlekey that every machine can run")
    parser.add_argument("--delimiter", help="as for puzzlekey solve")
    parser.add_argument("--max-search", default="2^32", help="as for puzzlekey solve")
    parser.add_argument("-r", "--recursive", action="store_true", help="as for puzzlekey solve")
    parser.add_argument("input", help="a file, or a folder of them")
    parser.add_argument("output", help="a folder that does not exist yet")
    args, flags = parser.parse_known_args()
    flags += ["--recursive"] * args.recursive
    flags += [f"--delimiter={args.delimiter}"] * (args.delimiter is not None)
    with SparkSession.builder.appName("puzzlekey").getOrCreate() as spark:
        storage = Storage(spark, f"{args.output.rstrip('/')}.staging-{os.urandom(4).hex()}")
        try:
            solve(spark, storage, args, flags).saveAsTextFile(args.output)
        finally:
            storage.clean_up()


if __name__ == "__main__":
    main()
