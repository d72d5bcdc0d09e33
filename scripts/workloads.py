"""The benchmark's files: generated boards, in the layouts that users' tools write."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass


def lists(board: str) -> str:
    return json.dumps([[int(hand) for hand in row] for row in board.split("/")])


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
    orders: list[str]  # flags for `generate`; their boards are shuffled together
    header: str  # empty for JSONL
    line: Callable[[str], str]  # a board's record, with %d for its id
    column_type: str = "VARCHAR"  # the board's, for DuckDB
    flags: str = ""  # for `solve`


CLOCK7, CLOCK8 = ["clock --size 7"], ["clock --size 8"]
MIXED = [f"clock --size {side}" for side in range(2, 9)]
SHISEN8, SHISEN100 = ["shisen --walls 0.02"], ["shisen --size 100 --walls 0.02"]
CSV, LISTS = "id,board\n", "TINYINT[][]"

WORKLOADS = [
    Workload("clock 8×8, CSV text", CLOCK8, CSV, lambda b: f"%d,{b}\n"),
    Workload("clock 8×8, `--with moves`", CLOCK8, CSV, lambda b: f"%d,{b}\n", flags="--with moves"),
    Workload("clock 8×8, CSV lists", CLOCK8, CSV, lambda b: f'%d,"{lists(b)}"\n'),
    Workload(
        "clock 8×8, JSONL text",
        CLOCK8,
        "",
        lambda b: f'{{"id":%d,"kind":"clock","board":"{b}","states":4}}\n',
    ),
    Workload(
        "clock 8×8, JSONL lists",
        CLOCK8,
        "",
        lambda b: f'{{"id": %d, "board": {lists(b)}}}\n',
        LISTS,
    ),
    Workload(
        "clock 2×2 to 8×8, JSONL lists",
        MIXED,
        "",
        lambda b: f'{{"id": %d, "board": {lists(b)}}}\n',
        LISTS,
    ),
    Workload("clock 7×7, nested fields, Korean", CLOCK7, "", lambda b: nested(b) + "\n"),
    Workload(
        "clock 7×7, pandas' `\\/`, string ids",
        CLOCK7,
        "",
        lambda b: '{"id":"%d","board":"' + b.replace("/", "\\/") + '"}\n',
    ),
    Workload("clock 7×7, semicolons, CRLF", CLOCK7, "id;board\r\n", lambda b: f"é%d;{b}\r\n"),
    Workload(
        "clock 7×7, multi-line cells", CLOCK7, CSV, lambda b: '%d,"' + b.replace("/", "\n") + '"\n'
    ),
    Workload("clock 7×7 and 8×8 shuffled, CSV text", CLOCK7 + CLOCK8, CSV, lambda b: f"%d,{b}\n"),
    Workload("shisen 8×8, CSV text", SHISEN8, CSV, lambda b: f"%d,{b}\n"),
    Workload(
        "shisen 100×100, JSONL rows",
        SHISEN100,
        "",
        lambda b: f'{{"id": %d, "board": {json.dumps(b.split("/"))}}}\n',
        "VARCHAR[]",
    ),
]

# A name, a command, and the file that it reads.
JOBS = [
    ("`verify`, clocks with moves", "verify", "clock-moves.csv"),
    ("`verify`, shisen with moves", "verify", "shisen-moves.csv"),
    ("`verify`, answers in the records", "verify", "answered.csv"),
    ("`verify --answers`", "verify --answers answers.csv", "clock.csv"),
    ("clock 8×8, `--with fingerprint`", "solve --with fingerprint", "clock.csv"),
    ("shisen 8×8, `--with moves`", "solve --with moves", "shisen.csv"),
]

# A name, flags for `generate`, the boards, flags for `solve`, and the first rows of each board,
# if all are compared.
SEARCHES = [
    ("8×8, exhaustive", "clock", 3000, "--method exhaustive", 4**8),
    ("9×9, 3 states, exhaustive", "clock --size 9 --states 3", 5000, "--method exhaustive", 3**9),
    ("5×5, 3 states", "clock --size 5 --states 3", 2_000_000, "", 27),
    ("10×10, 2 states", "clock --size 10 --states 2", 2_000_000, "", 1),
    ("9×9", "clock --size 9", 300_000, "", 2**12),
    ("19×19", "clock --size 19", 100, "", 2**24),
    ("32×32, 2 states", "clock --size 32 --states 2", 1000, "", 2**20),
    ("26×26, 3 states", "clock --size 26 --states 3", 200, "", 3**13),
    ("30×30, 20 to 40 presses", "clock --size 30 --difficulty 20..40", 500, "", 0),
    ("39×39, 100 presses", "clock --size 39 --difficulty 100", 50, "", 0),
    ("5×5, 2 states", "clock --size 5 --states 2", 2_000_000, "", 4),
    ("`clock+wrap` 5×5, 2 states", "clock+wrap --size 5 --states 2", 500_000, "", 0),
    ("`clock+wrap` 5×5, 4 states", "clock+wrap --size 5", 50_000, "", 0),
    (
        "`clock+holes` 10×10, 2 states",
        "clock+holes --size 10 --states 2 --walls 0.1",
        30_000,
        "",
        0,
    ),
]

# A kind, the rows, the columns and the deals.
ONET_DEALS = [
    ("onet", 6, 14, 2000),
    ("onet", 8, 18, 2000),
    ("onet", 12, 24, 2000),
    ("onet+fall", 8, 18, 300),
    ("onet+fall", 9, 16, 300),
    ("onet+fall", 12, 24, 40),
]
