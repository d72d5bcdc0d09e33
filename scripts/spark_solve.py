"""Solve a CSV or JSONL dataset on Spark, one puzzlekey process a partition.

    spark-submit spark_solve.py --binary PUZZLEKEY INPUT OUTPUT [flags for puzzlekey solve]

OUTPUT is a folder of JSONL parts which, joined in name order, are the key of a local run.
See docs/spark.md.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from urllib.parse import unquote

from pyspark import RDD, SparkFiles
from pyspark.sql import SparkSession

DATA_FILE = re.compile(r"(?<!\.key)\.(csv|jsonl|ndjson|json)(\.gz)?$", re.IGNORECASE)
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
        filler = b" \t\x1a" + (self.delimiter or b"")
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


@dataclass(frozen=True)
class File:
    """What the tasks need to know of one input."""

    name: str
    is_csv: bool
    first_line: bytes  # the header, or the first record
    earlier_records: int  # in the files before it
    pieces: list[Piece]
    command: list[str]

    def solve(self, index: int, lines: Iterable[bytes]) -> Iterator[str]:
        piece = self.pieces[index]
        if piece.records == 0:
            return
        # Every piece starts with the file's first line, so that all are read the same way.
        primer = [self.first_line] if piece.records_before else []
        records_before = self.earlier_records + piece.records_before - len(primer)
        origin = f"{records_before}:{piece.lines_before - len(primer)}:{self.name}"
        call = [SparkFiles.get(self.command[0]), *self.command[1:], "--origin", origin]
        with tempfile.TemporaryFile() as boards, tempfile.TemporaryFile() as key:
            own = islice(lines, piece.borrowed, None)
            boards.writelines(line + b"\n" for line in chain(primer, own, piece.tail))
            boards.seek(0)
            run = subprocess.run(
                call, stdin=boards, stdout=key, stderr=subprocess.PIPE, check=False
            )
            # Exit code 1 only says that some rows are invalid.
            if run.returncode not in (0, 1):
                message = run.stderr.decode(errors="replace")
                raise RuntimeError(f"puzzlekey exited with code {run.returncode}: {message}")
            key.seek(0)
            rows = 0
            for row in islice(key, 0 if self.is_csv else len(primer), None):
                rows += 1
                yield row.decode().removesuffix("\n")
        if rows != piece.records - (self.is_csv and not primer):
            raise RuntimeError(f"{self.name}: the first line must be the header, and not a title")


def solve(
    spark: SparkSession, path: str, binary: str, delimiter: str, flags: list[str]
) -> "RDD[str]":
    spark.sparkContext.addFile(binary)
    uris = sorted(unquote(uri) for uri in spark.read.text(path).inputFiles())
    is_folder = [os.path.basename(uri) for uri in uris] != [os.path.basename(path)]
    keys: list[RDD[str]] = []
    earlier_records = 0
    for uri in uris:
        name = os.path.join(path, os.path.basename(uri)) if is_folder else path
        if not (ending := DATA_FILE.search(name)):
            print(
                f"passing over {name}, which is not named as CSV or JSONL boards", file=sys.stderr
            )
            continue
        is_csv = ending[1].lower() == "csv"
        syntax = Syntax(delimiter.encode() if is_csv else None)
        # As bytes, because Spark would replace what is not UTF-8.
        rows = spark.read.text(uri).selectExpr("cast(value as binary)").rdd
        lines = rows.map(lambda row: bytes(row[0]))
        first_lines = lines.filter(syntax.is_record).take(1)
        if is_csv and first_lines:
            syntax = replace(syntax, is_one_column=delimiter.encode() not in first_lines[0])
        pieces = cut(lines, syntax)
        reading = ["--delimiter", delimiter] if is_csv else ["--input-format", "jsonl"]
        command = [
            os.path.basename(binary),
            "solve",
            "-q",
            "-j1",
            "--format=jsonl",
            *reading,
            *flags,
        ]
        for first_line in first_lines:
            file = File(name, is_csv, first_line, earlier_records, pieces, command)
            keys.append(lines.mapPartitionsWithIndex(file.solve))
            earlier_records += sum(piece.records for piece in pieces) - is_csv
    if not any(DATA_FILE.search(uri) for uri in uris):
        raise SystemExit(f"{path} holds no .csv or .jsonl file")
    return spark.sparkContext.union(keys) if keys else spark.sparkContext.emptyRDD()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", required=True, help="a puzzlekey that the executors can run")
    parser.add_argument("--delimiter", default=",", help="of CSV inputs")
    parser.add_argument("input", help="a file, or a folder of them")
    parser.add_argument("output", help="a folder that does not exist yet")
    args, flags = parser.parse_known_args()
    with SparkSession.builder.appName("puzzlekey").getOrCreate() as spark:
        solve(spark, args.input, args.binary, args.delimiter, flags).saveAsTextFile(args.output)


if __name__ == "__main__":
    main()
