"""The benchmark's files: generated boards, in the layouts that users' tools write."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass


def lists(board: str) -> str:
    return json.dumps([[int(hand) for hand in row] for row in board.split("/")])


def with_lists(board: str) -> str:
    return f'{{"id": %d, "board": {lists(board)}}}\n'


def nested(board: str) -> str:
    meta = {"tags": ["a", "b"], "score": 0.8125, "ok": True}
    return json.dumps(
        {"set": "퍼즐", "meta": meta, "board": board, "id": "p%d"}, ensure_ascii=False
    )


def onet_deal(rows: int, cols: int, chance: random.Random) -> str:
    """A plain shuffle of four tiles a name. Unlike a generated deal, it may be impossible."""
    tiles = [str(1 + tile // 4) for tile in range(rows * cols)]
    chance.shuffle(tiles)
    return "/".join(" ".join(tiles[row * cols : (row + 1) * cols]) for row in range(rows))


@dataclass(frozen=True)
class Workload:
    name: str
    requests: list[str]  # flags for `generate`; their boards are shuffled together
    header: str  # empty for JSONL
    line: Callable[[str], str]  # a board's record, with %d for its id
    column_type: str = "VARCHAR"  # the board's, for DuckDB


CLOCK7, CLOCK8 = ["clock --size 7"], ["clock --size 8"]
MIXED = [f"clock --size {side}" for side in range(2, 9)]
SHISEN8, SHISEN100 = ["shisen --walls 0.02"], ["shisen --size 100 --walls 0.02"]
CSV, LISTS = "id,board\n", "TINYINT[][]"

WORKLOADS = [
    Workload("Clock 8×8, CSV", CLOCK8, CSV, lambda b: f"%d,{b}\n"),
    Workload("Clocks of 2×2 to 8×8, JSONL lists", MIXED, "", with_lists, LISTS),
    Workload("Shisen 8×8, CSV", SHISEN8, CSV, lambda b: f"%d,{b}\n"),
]

# Layouts that the fast path must learn as well.
MORE_WORKLOADS = [
    Workload("Clock 8×8, CSV lists", CLOCK8, CSV, lambda b: f'%d,"{lists(b)}"\n'),
    Workload(
        "Clock 8×8, JSONL text",
        CLOCK8,
        "",
        lambda b: f'{{"id":%d,"kind":"clock","board":"{b}","states":4}}\n',
    ),
    Workload("Clock 8×8, JSONL lists", CLOCK8, "", with_lists, LISTS),
    Workload("Clock 7×7, nested fields, Korean", CLOCK7, "", lambda b: nested(b) + "\n"),
    Workload(
        "Clock 7×7, pandas' `\\/`, string ids",
        CLOCK7,
        "",
        lambda b: '{"id":"%d","board":"' + b.replace("/", "\\/") + '"}\n',
    ),
    Workload("Clock 7×7, semicolons, CRLF", CLOCK7, "id;board\r\n", lambda b: f"é%d;{b}\r\n"),
    Workload(
        "Clock 7×7, multi-line cells", CLOCK7, CSV, lambda b: '%d,"' + b.replace("/", "\n") + '"\n'
    ),
    Workload("Clocks of 7×7 and 8×8, CSV", CLOCK7 + CLOCK8, CSV, lambda b: f"%d,{b}\n"),
    Workload(
        "Shisen 100×100, JSONL rows",
        SHISEN100,
        "",
        lambda b: f'{{"id": %d, "board": {json.dumps(b.split("/"))}}}\n',
        "VARCHAR[]",
    ),
]

# A name, and a command on a set of 8×8 clocks or on its key with moves.
JOBS = [
    ("`--with moves`", "solve set.csv --with moves"),
    ("`--with moves`, to `.csv.gz`", "solve set.csv --with moves -o key.csv.gz"),
    ("`--with moves`, to Parquet", "solve set.csv --with moves -o key.parquet"),
    ("`--with prompt`", "solve set.csv --with prompt"),
    ("`--with hints`", "solve set.csv --with hints"),
    ("`stats`", "stats set.csv"),
    ("`verify` of moves", "verify moves.csv"),
    ("`generate`", "generate clock --count {count} --seed 1"),
]

# A name, flags for `generate`, the number of boards, and flags for `solve`.
SEARCHES = [
    ("Clock 19×19", "clock --size 19", 100, ""),
    ("`clock+holes` 10×10, 2 states", "clock+holes --size 10 --states 2 --walls 0.1", 30_000, ""),
    ("`onet` 8×18 `--with win-rate`", "onet --size 8x18", 100, "--with win-rate"),
]

MORE_SEARCHES = [
    ("Clock 8×8, exhaustive", "clock", 3000, "--method exhaustive"),
    ("Clock 5×5, 3 states", "clock --size 5 --states 3", 2_000_000, ""),
    ("Clock 10×10, 2 states", "clock --size 10 --states 2", 2_000_000, ""),
    ("Clock 9×9", "clock --size 9", 300_000, ""),
    ("Clock 32×32, 2 states", "clock --size 32 --states 2", 1000, ""),
    ("Clock 26×26, 3 states", "clock --size 26 --states 3", 200, ""),
    ("Clock 39×39, 100 presses", "clock --size 39 --difficulty 100", 50, ""),
    ("`clock+wrap` 5×5", "clock+wrap --size 5", 50_000, ""),
]

# A kind, the rows, the columns and the number of deals.
ONET_DEALS = [("onet", 8, 18, 2000), ("onet+fall", 9, 16, 300), ("onet+fall", 12, 24, 40)]
