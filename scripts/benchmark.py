"""Times puzzlekey beside baselines, checks its keys, and prints one Markdown table.

Run it through benchmark.sh. Each ratio is the median over rounds that run both sides in turn.
"""

import argparse
import contextlib
import csv
import json
import os
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import puzzlekey
from workloads import (
    JOBS,
    MORE_SEARCHES,
    MORE_WORKLOADS,
    ONET_DEALS,
    SEARCHES,
    WORKLOADS,
    Workload,
    onet_deal,
)

RELEASE = Path(__file__).resolve().parent.parent / "target" / "release"
Task = Callable[[], object]


def output(command: str, text: str = "") -> str:
    run = subprocess.run(
        command, shell=True, input=text, stdout=subprocess.PIPE, text=True, check=True
    )
    return run.stdout


def quiet(command: str) -> Task:
    return lambda: subprocess.run(shlex.split(command), stdout=subprocess.DEVNULL, check=True)


def seconds(task: Task) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def check(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"check failed: {what}")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def rounded(value: float) -> str:
    """Two digits, which is all that a run can tell."""
    value = float(f"{value:.2g}")
    return f"{value:,.0f}" if value >= 10 else f"{value:#.2g}"


def ratio(value: float) -> str:
    return f"{rounded(value)}×"


def pace(count: int, took: float) -> str:
    rate = count / took
    return f"{rounded(rate / 1e6)} million" if rate >= 1e6 else rounded(rate)


def boards_of(request: str, count: int) -> list[str]:
    rows = output(f"puzzlekey generate {request} --count {count} --seed 1 -q")
    return [json.loads(line)["board"] for line in rows.splitlines()]


def duckdb_connection() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    return connection


def duckdb_read(workload: Workload, name: str) -> Task:
    if workload.header:
        delimiter = ";" if ";" in workload.header else ","
        columns = "columns={id: 'VARCHAR', board: 'VARCHAR'}, auto_detect=false, header=true"
        source = f"read_csv('{name}', {columns}, delim='{delimiter}', quote='\"')"
    else:
        source = f"read_ndjson('{name}', columns={{board: '{workload.column_type}'}})"
    connection = duckdb_connection()
    return lambda: connection.execute(f"SELECT count(board) FROM {source}").fetchall()


def ceiling(command: str) -> float:
    """All threads' processor time over the busiest one's: the most that more cores could give."""
    run = subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL)
    times: dict[str, int] = {}
    while run.poll() is None:
        # A thread may end between the listing and the read.
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{run.pid}/task").iterdir():
                times[thread.name] = int((thread / "schedstat").read_text().split()[0])
        time.sleep(0.005)
    check(run.returncode == 0, "the set is solved")
    return sum(times.values()) / max(times.values())


def peak_mebibytes(command: str) -> float:
    """The peak that the kernel reports at exit would include this script's own, from the fork."""
    run = subprocess.Popen(shlex.split(command))
    peak = 0
    while run.poll() is None:
        status = Path(f"/proc/{run.pid}/status").read_text()
        if "puzzlekey" in status and "VmHWM:" in status:
            peak = int(status.split("VmHWM:")[1].split()[0])
        time.sleep(0.002)
    check(run.returncode == 0, "the set is solved")
    return peak / 1024


class Benchmark:
    def __init__(self, megabytes: int, rounds: int) -> None:
        self.bytes, self.rounds = megabytes * 1_000_000, rounds

    def race(self, ours: Task, *others: Task) -> list[float]:
        """Our seconds, and then our time over each other task's."""
        times = [[seconds(task) for task in (ours, *others)] for _ in range(self.rounds)]
        ratios = [statistics.median(t[0] / t[n] for t in times) for n in range(1, len(times[0]))]
        return [statistics.median(t[0] for t in times), *ratios]

    def write(self, workload: Workload, name: str) -> tuple[list[str], int]:
        """Writes the file as repeats of one block. Returns the block's boards and the repeats."""
        record = len(workload.line(boards_of(workload.requests[-1], 1)[0]))
        count = min(self.bytes, 15_000_000) // record // len(workload.requests)
        boards = [board for request in workload.requests for board in boards_of(request, count)]
        random.Random(1).shuffle(boards)
        block = "".join(workload.line(b) % n for n, b in enumerate(boards, 1_000_000)).encode()
        repeats = max(1, self.bytes // len(block))
        Path(name).write_bytes(workload.header.encode() + block * repeats)
        return boards, repeats

    def reading(self, workload: Workload) -> None:
        name = "boards.csv" if workload.header else "boards.jsonl"
        boards, repeats = self.write(workload, name)
        count = len(boards) * repeats
        output(f"puzzlekey solve -q {name} --format csv > key")
        with open("key", encoding="utf-8") as key:
            answers = [cells[3] for cells in csv.reader(key)][1:]
        check(answers == answers[: len(boards)] * repeats, "every block has the same key")
        graded = "".join(
            f"{board},{answer}\n" for board, answer in zip(boards, answers, strict=False)
        )
        output("puzzlekey verify -q", "board,answer\n" + graded)
        sample = boards[: 100 if workload.name.startswith("Clock") else 20_000]
        text = "\n".join(sample)
        check(output("plain", text).split() == answers[: len(sample)], "the plain method agrees")

        ours = quiet(f"puzzlekey solve -q {name}")
        reader = duckdb_read(workload, name)
        check(reader() == [(count,)], "DuckDB reads every record")
        took, to_wc, to_duckdb = self.race(ours, quiet(f"wc -l {name}"), reader)
        beside = f"{ratio(to_wc)} the time of `wc -l`, and {ratio(to_duckdb)} that of DuckDB's read"
        row(workload.name, pace(count, took), beside)

    def gzip_input(self) -> None:
        count = self.bytes // 90
        output(f"puzzlekey generate clock --count {count} --seed 1 -q -o set.csv")
        output("gzip -1 -k set.csv")
        keys = [output(f"puzzlekey solve -q {name} | cksum") for name in ("set.csv", "set.csv.gz")]
        check(keys[0] == keys[1], "the key of the compressed file is the same")
        unpack = quiet("gzip -dc set.csv.gz")
        took, relative = self.race(quiet("puzzlekey solve -q set.csv.gz"), unpack)
        row("Clock 8×8, `.csv.gz`", pace(count, took), f"{ratio(relative)} the time of `gzip -dc`")

    def parquet(self) -> None:
        count = self.bytes // 90
        output(f"puzzlekey generate clock --count {count} --seed 1 -q -o made.parquet")
        connection = duckdb_connection()
        connection.execute("COPY (FROM 'made.parquet') TO 'set.parquet'")
        copy = "COPY (SELECT id, board FROM 'set.parquet') TO 'copy.parquet'"
        ours = quiet("puzzlekey solve -q set.parquet -o key.parquet")
        took, relative = self.race(ours, lambda: connection.execute(copy))
        output("puzzlekey verify -q set.parquet --answers key.parquet -o /dev/null")
        beside = f"{ratio(relative)} the time of DuckDB's copy"
        row("Clock 8×8, Parquet to Parquet", pace(count, took), beside)

    def jobs(self) -> None:
        count = self.bytes // 300
        output(f"puzzlekey generate clock --count {count} --seed 1 -q -o set.csv")
        output("puzzlekey solve -q set.csv --with board,moves -o moves.csv")
        output("puzzlekey verify -q moves.csv -o /dev/null")
        for name, command in JOBS:
            ours = quiet(f"puzzlekey {command.format(count=count)} -q")
            took, relative = self.race(ours, quiet("puzzlekey solve -q set.csv"))
            row(name, pace(count, took), f"{ratio(relative)} the time of the plain key")

    def python(self) -> None:
        count = self.bytes // 300
        boards = boards_of("clock", count)
        records = [
            json.dumps({"id": number, "kind": "clock", "board": board, "states": 4})
            for number, board in enumerate(boards)
        ]
        key = output("puzzlekey solve -q --format jsonl", "\n".join(boards[:1000])).splitlines()
        expected = [json.loads(line)["answer"] for line in key]
        check(puzzlekey.solve_many(boards[:1000])["answer"] == expected, "the module agrees")

        def load_all() -> None:
            for record in records:
                json.loads(record)

        took, relative = self.race(lambda: puzzlekey.solve_many(boards), load_all)
        beside = f"{ratio(relative)} the time of `json.loads` on their records"
        row("Python, `solve_many`", pace(count, took), beside)

        replies = [f"It takes <answer>{answer}</answer>" for answer in expected]

        def grade_all() -> None:
            for _ in range(count // len(replies)):
                for board, reply in zip(boards, replies, strict=False):
                    puzzlekey.grade(board, reply, extract=True)

        grade = puzzlekey.grade(boards[0], replies[0], extract=True)
        check(grade["verdict"] == "correct", "a right reply is correct")
        took, relative = self.race(grade_all, load_all)
        beside = f"{ratio(relative)} the time of one `json.loads`"
        row("Python, one `grade` at a time", pace(count, took), beside)

    def search(self, name: str, request: str, count: int, flags: str) -> None:
        output(f"puzzlekey generate {request} --count {count} --seed 1 -q -o set.csv")
        sample = f"head -n 1000 set.csv | puzzlekey solve -q {flags} --with board,moves"
        output(f"{sample} | puzzlekey verify -q")
        [took] = self.race(quiet(f"puzzlekey solve -q set.csv {flags} -j 1"))
        row(f"{name}, one core", pace(count, took), "")

    def onet(self, kind: str, rows: int, cols: int, count: int) -> None:
        chance = random.Random(1)
        deals = [onet_deal(rows, cols, chance) for _ in range(count)]
        Path("deals.txt").write_text("\n".join(deals))
        solve = f"puzzlekey solve -q --puzzle {kind} deals.txt --format jsonl -j 1"
        solve += " --max-search 1e7" if "fall" in kind else ""
        # An undecided deal gives a message and exit code 1, and is part of the result.
        solve += " --with board,moves,proof -o key.jsonl 2> log || [ $? = 1 ] || ! cat log >&2"
        [took] = self.race(lambda: output(solve))

        key = [json.loads(line) for line in Path("key.jsonl").read_text().splitlines()]
        decided = [entry for entry in key if entry["status"] != "undecided"]
        check(len(key) == count, "every deal has a row")
        output("puzzlekey verify -q", "\n".join(map(json.dumps, decided)))
        impossible = sum(entry["status"] == "impossible" for entry in key)
        shares = f"{len(decided) / len(key):.1%} decided, {impossible / len(key):.1%} impossible"
        row(f"`{kind}` {rows}×{cols} shuffles, one core", pace(count, took), shares)

    def spreading(self) -> None:
        [board] = boards_of("clock --size 30", 1)
        solve = f"puzzlekey solve -q --board {board}"
        took, relative = self.race(quiet(solve), quiet(f"{solve} -j 1"))
        beside = f"{ratio(1 / relative)} as fast as on one core"
        row("One clock of 30×30, with 2^30 solutions", pace(1, took), beside)

    def large_file(self) -> None:
        count = self.bytes // 30
        output(f"puzzlekey generate clock --count {count} --seed 1 -q -o many.csv")
        solve = "puzzlekey solve -q many.csv"
        [took] = self.race(quiet(f"{solve} -o key.csv"))
        peak = peak_mebibytes(f"{solve} -o key.csv")
        row(f"{count:,} clocks to a file", pace(count, took), f"{peak:.0f} MiB of memory at peak")
        to_pipe, to_file = (
            ratio(statistics.median(ceiling(f"{solve} -j 16 {to}") for _ in range(self.rounds)))
            for to in ("", "-o key.csv")
        )
        row("The same with 16 jobs", "", f"A ceiling of {to_pipe}, or {to_file} to a file")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=300, help="the size of each file")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--all", action="store_true", help="add more layouts and shapes")
    args = parser.parse_args()
    os.environ["PATH"] = os.pathsep.join(
        [str(RELEASE), str(RELEASE / "examples"), os.environ["PATH"]]
    )
    benchmark = Benchmark(args.megabytes, args.rounds)
    print(f"{os.cpu_count()} cores, DuckDB {duckdb.__version__}, files of {args.megabytes} MB\n")
    row("job", "boards a second", "beside")
    row("---", "---:", "---")
    with tempfile.TemporaryDirectory(dir=RELEASE.parent) as scratch:
        os.chdir(scratch)
        for workload in WORKLOADS + (MORE_WORKLOADS if args.all else []):
            benchmark.reading(workload)
        benchmark.gzip_input()
        benchmark.parquet()
        if Path("/proc/self/schedstat").exists():
            benchmark.large_file()
        benchmark.jobs()
        benchmark.python()
        for search in SEARCHES + (MORE_SEARCHES if args.all else []):
            benchmark.search(*search)
        benchmark.spreading()
        for deals in ONET_DEALS:
            benchmark.onet(*deals)


if __name__ == "__main__":
    main()
