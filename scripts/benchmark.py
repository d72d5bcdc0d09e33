"""Times puzzlekey beside baselines, checks its keys, and prints one Markdown table.

Run it through benchmark.sh. Each ratio is the median over rounds that run both sides in turn.
"""

import argparse
import contextlib
import csv
import functools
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
from workloads import JOBS, ONET_DEALS, SEARCHES, WORKLOADS, Workload, onet_deal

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


def boards_of(order: str, count: int) -> list[str]:
    rows = output(f"puzzlekey generate {order} --count {count} --seed 1 -q")
    return [json.loads(line)["board"] for line in rows.splitlines()]


def duckdb_read(workload: Workload, name: str) -> Task:
    if workload.header:
        delimiter = ";" if ";" in workload.header else ","
        columns = "columns={id: 'VARCHAR', board: 'VARCHAR'}, auto_detect=false, header=true"
        source = f"read_csv('{name}', {columns}, delim='{delimiter}', quote='\"')"
    else:
        source = f"read_ndjson('{name}', columns={{board: '{workload.column_type}'}})"
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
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


def clears(moves: list[list[int]], side: int) -> bool:
    """Whether the presses turn off a square of lights that are all on."""
    pressed = {(row, col) for row, col, _ in moves}
    return all(
        len(pressed & {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}) % 2 == 1
        for r in range(side)
        for c in range(side)
    )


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
        record = len(workload.line(boards_of(workload.orders[-1], 1)[0]))
        count = min(self.bytes, 15_000_000) // record // len(workload.orders)
        boards = [board for order in workload.orders for board in boards_of(order, count)]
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
        sample = boards[: 100 if workload.name.startswith("clock") else 20_000]
        text = "\n".join(sample)
        check(output("plain", text).split() == answers[: len(sample)], "the plain method agrees")

        ours = quiet(f"puzzlekey solve -q {name} {workload.flags}")
        reader = duckdb_read(workload, name)
        check(reader() == [(count,)], "DuckDB reads every record")
        took, to_wc, to_duckdb = self.race(ours, quiet(f"wc -l {name}"), reader)
        rate = f"{rounded(count / took / 1e6)} M boards/s"
        row(workload.name, rate, ratio(to_wc), ratio(to_duckdb), "")

    def versus(self, name: str, ours: str, other: str, says: str, faster: bool = False) -> None:
        took, relative = self.race(quiet(ours), quiet(other))
        row(
            name,
            f"{rounded(took)} s",
            "",
            "",
            says.format(ratio(1 / relative if faster else relative)),
        )

    def features(self) -> None:
        count = self.bytes // 90
        generate = f"puzzlekey generate clock --count {count} --seed 1 -q --format csv"
        output(f"{generate} -o set.csv && gzip -1 -k set.csv && {generate} -o set.csv.zst")
        solve = "puzzlekey solve -q set.csv"
        key = output(f"{solve} | cksum")
        for ending in ("gz", "zst"):
            check(output(f"{solve}.{ending} | cksum") == key, f"the .{ending} key is the same")
        output(
            "head -n 100000 set.csv | puzzlekey solve -q --with board,moves | puzzlekey verify -q"
        )
        plain_key = "{} the time of the plain key"
        self.versus("gzip input", f"{solve}.gz", "gzip -dc set.csv.gz", "{} the time of `gzip -dc`")
        self.versus("zstd input", f"{solve}.zst", solve, plain_key)
        self.versus("`generate clock`", generate, solve, "{} the time of solving the set")

    def parquet(self) -> None:
        count = self.bytes // 90
        output(f"puzzlekey generate clock --count {count} --seed 1 -q -o made.parquet")
        connection = duckdb.connect()
        connection.execute("SET enable_progress_bar = false")
        connection.execute("COPY (FROM 'made.parquet') TO 'set.parquet'")
        copy = "COPY (SELECT id, board FROM 'set.parquet') TO 'copy.parquet'"
        ours = quiet("puzzlekey solve -q set.parquet -o key.parquet")
        took, relative = self.race(ours, lambda: connection.execute(copy))
        output("puzzlekey verify -q set.parquet --answers key.parquet -o /dev/null")
        rate = f"{rounded(count / took / 1e6)} M boards/s"
        row("Parquet to Parquet", rate, "", "", f"{ratio(relative)} the time of DuckDB's copy")

    def jobs(self) -> None:
        count = self.bytes // 300
        for puzzle in ("clock", "shisen"):
            output(f"puzzlekey generate {puzzle} --count {count} --seed 1 -q -o {puzzle}.csv")
            output(f"puzzlekey solve -q {puzzle}.csv --with board,moves -o {puzzle}-moves.csv")
        output("puzzlekey solve -q clock.csv --with board -o answered.csv")
        output("puzzlekey solve -q clock.csv -o answers.csv")
        connection = duckdb.connect()
        connection.execute("SET enable_progress_bar = false")
        for name, command, file in JOBS:
            read = f"SELECT count(COLUMNS(*)) FROM read_csv('{file}', all_varchar=true)"
            took, to_wc, to_duckdb = self.race(
                quiet(f"puzzlekey {command} -q {file}"),
                quiet(f"wc -l {file}"),
                functools.partial(connection.execute, read),
            )
            rate = f"{rounded(count / took / 1e6)} M boards/s"
            row(name, rate, ratio(to_wc), ratio(to_duckdb), "")

        output("puzzlekey solve -q clock.csv --with board -o clock.parquet")
        solve = "puzzlekey solve -q clock.parquet --with board,moves --keep-all -o moves.parquet"
        copy = "COPY (FROM 'moves.parquet') TO 'copy.parquet'"
        took, relative = self.race(quiet(solve), lambda: connection.execute(copy))
        output("puzzlekey verify -q moves.parquet -o /dev/null")
        rate = f"{rounded(count / took / 1e6)} M boards/s"
        against = f"{ratio(relative)} the time of DuckDB's copy of that key"
        row("Parquet to Parquet, with moves", rate, "", "", against)

    def searches(self) -> None:
        for name, order, count, flags, first_rows in SEARCHES:
            output(f"puzzlekey generate {order} --count {count} --seed 1 -q -o set.csv")
            solve = f"puzzlekey solve -q set.csv {flags}"
            sample = f"head -n 1000 set.csv | puzzlekey solve -q {flags} --with board,moves"
            output(f"{sample} | puzzlekey verify -q")
            took = statistics.median(seconds(quiet(f"{solve} -j 1")) for _ in range(self.rounds))
            each = first_rows and f"{rounded(took / count / first_rows * 1e9)} ns a first row"
            row(f"{name}, 1 job", f"{rounded(count / took)} boards/s", "", "", each or "")

    def onet(self, kind: str, rows: int, cols: int, count: int) -> None:
        chance = random.Random(1)
        deals = [onet_deal(rows, cols, chance) for _ in range(count)]
        Path("deals.txt").write_text("\n".join(deals))
        solve = f"puzzlekey solve -q --puzzle {kind} deals.txt --format jsonl -j 1"
        solve += " --max-search 1e7" if "fall" in kind else ""
        # An undecided deal gives exit code 1, and is part of the result.
        solve += " --with board,moves,proof -o key.jsonl; [ $? -le 1 ]"
        took = statistics.median(seconds(lambda: output(solve)) for _ in range(self.rounds))

        key = [json.loads(line) for line in Path("key.jsonl").read_text().splitlines()]
        decided = [entry for entry in key if entry["status"] != "undecided"]
        check(len(key) == count, "every deal has a row")
        output("puzzlekey verify -q", "\n".join(map(json.dumps, decided)))
        impossible = sum(entry["status"] == "impossible" for entry in key)
        shares = f"{len(decided) / len(key):.1%} decided, {impossible / len(key):.1%} impossible"
        row(f"{kind} {rows}×{cols}, 1 job", f"{rounded(len(key) / took)} boards/s", "", "", shares)

    def spreading(self) -> None:
        [large] = boards_of("clock --size 30", 1)
        [wide] = boards_of("clock --size 13", 1)
        exhaustive = f"--board {wide} --method exhaustive"
        keys = [output(f"puzzlekey solve -q {how}") for how in (exhaustive, f"--board {wide}")]
        check(keys[0] == keys[1], "both methods agree")
        for name, arguments in [
            ("one 30×30 board, 2^30 first rows", f"--board {large}"),
            ("one 13×13 board, exhaustive", exhaustive),
        ]:
            two, one = (f"puzzlekey solve -q {arguments} -j {jobs}" for jobs in (2, 1))
            self.versus(f"{name}, 2 jobs", two, one, "{} faster than 1 job", faster=True)

    def ceilings(self) -> None:
        for name, order, flags in [
            ("clock CSV", "clock --count 1e7 --format csv", ""),
            ("clock JSONL", "clock --count 8e6 --format jsonl", ""),
            ("shisen CSV", "shisen --count 2e6 --format csv", ""),
            ("clock CSV to a file", "clock --count 1e7 --format csv", "-o key.csv"),
        ]:
            output(f"puzzlekey generate {order} --seed 1 -q -o many")
            command = f"puzzlekey solve -q many -j 16 {flags}"
            figure = statistics.median(ceiling(command) for _ in range(self.rounds))
            row(f"{name}, 16 jobs", "", "", "", f"a ceiling of {ratio(figure)}")

    def reach(self) -> None:
        board = "/".join(["1" * 61] * 61)
        solve = f"puzzlekey solve -q --states 2 --max-search 2^40 --board {board}"
        start = time.perf_counter()
        key = json.loads(output(f"{solve} --with board,moves"))
        took = time.perf_counter() - start
        check(clears(key["moves"], 61), "the presses clear the board")
        presses = f"{int(key['answer']):,} presses"
        row("61×61, all on, 2 states, 2^40 first rows", f"{rounded(took)} s", "", "", presses)

    def memory(self) -> None:
        for count in (1_000_000, 10_000_000):
            output(f"puzzlekey generate clock --count {count} --seed 1 -q -o many.csv")
            # The peak that the kernel reports at exit includes this script's own, from the fork.
            run = subprocess.Popen(shlex.split("puzzlekey solve -q -j 2 many.csv -o key.csv"))
            peak, start = 0, time.perf_counter()
            while run.poll() is None:
                status = Path(f"/proc/{run.pid}/status").read_text()
                if "puzzlekey" in status and "VmHWM:" in status:
                    peak = int(status.split("VmHWM:")[1].split()[0])
                time.sleep(0.002)
            took = f"{rounded(time.perf_counter() - start)} s"
            check(run.returncode == 0, "the large set is solved")
            row(
                f"{count:,} boards to a file, 2 jobs",
                took,
                "",
                "",
                f"{peak / 1024:.0f} MiB at peak",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=300, help="the size of each file")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--reach", action="store_true", help="add a board that takes minutes")
    args = parser.parse_args()
    os.environ["PATH"] = os.pathsep.join(
        [str(RELEASE), str(RELEASE / "examples"), os.environ["PATH"]]
    )
    benchmark = Benchmark(args.megabytes, args.rounds)
    print(f"{os.cpu_count()} cores, DuckDB {duckdb.__version__}, files of {args.megabytes} MB\n")
    row(
        "workload",
        "puzzlekey",
        "time over `wc -l`",
        "over DuckDB's read",
        "other figures",
    )
    row("---", "---:", "---:", "---:", "---")
    with tempfile.TemporaryDirectory(dir=RELEASE.parent) as scratch:
        os.chdir(scratch)
        for workload in WORKLOADS:
            benchmark.reading(workload)
        benchmark.features()
        benchmark.parquet()
        benchmark.jobs()
        benchmark.searches()
        for deals in ONET_DEALS:
            benchmark.onet(*deals)
        benchmark.spreading()
        if Path("/proc/self/schedstat").exists():
            benchmark.ceilings()
            benchmark.memory()
        if args.reach:
            benchmark.reach()


if __name__ == "__main__":
    main()
