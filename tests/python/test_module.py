"""Tests the installed module against the program that PUZZLEKEY names. See scripts/test-python.sh."""

import doctest
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import puzzlekey as pk
import pyarrow as pa
import pytest

ROOT = Path(__file__).parents[2]
COLUMNS = "board,moves,difficulty,proof,size,fingerprint,prompt,hints,win-rate"
HOPELESS = pk.generate("clock", 1, seed=1, size=39, states=2)["board"][0]
REQUESTS = [
    ("clock", {"size": 4, "impossible": 0.2, "unique": True}),
    ("clock", {"size": "3x5", "states": 3, "difficulty": "2..6", "id_prefix": "=p"}),
    ("clock+holes+wrap", {"size": 4, "states": 2, "walls": 0.2}),
    ("shisen", {"size": 6, "pairs": 10, "walls": 0.1, "impossible": 0.2}),
    ("onet", {"size": "4x6", "copies": 2, "inside": True, "win_rate": "0.5.."}),
    ("onet+fall=left", {"like": "x a a x/b b c c/d d x x", "wall": "x"}),
]


def program(*arguments, records=()):
    text = "".join(json.dumps(record) + "\n" for record in records)
    command = [os.environ["PUZZLEKEY"], *arguments, "-q"]
    rows = subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout
    return [json.loads(re.sub(r"<stdin>:\d+: ", "", row)) for row in rows.splitlines()]


def rows_of(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def without(rows, *names):
    return [{name: value for name, value in row.items() if name not in names} for row in rows]


def same(ours, theirs):
    """Equal in order and in type too."""
    assert theirs and json.dumps(ours) == json.dumps(theirs)


@pytest.mark.parametrize(("kind", "flags"), REQUESTS)
def test_rows_equal_the_programs(kind, flags):
    words = [f"--{name.replace('_', '-')}={v}".removesuffix("=True") for name, v in flags.items()]
    made = pk.generate(kind, 20, seed=5, columns=COLUMNS.split(","), **flags)
    records = program("generate", kind, "--count=20", "--seed=5", "--with", COLUMNS, *words)
    same(rows_of(made), records)

    boards = [{name: row[name] for name in ("board", "kind", "states")} for row in records]
    given = {"kind": made["kind"], "states": made["states"]}
    key = without(program("solve", "--with", COLUMNS, records=boards), "id")
    same(rows_of(pk.solve_many(made["board"], columns=COLUMNS, **given)), key)
    same([pk.solve(**board, columns=COLUMNS) for board in boards], key)

    for extract, require_moves in [(False, False), (True, False), (True, True)]:
        flags = ["--extract"] * extract + ["--require=moves"] * require_moves
        options = {"extract": extract, "require_moves": require_moves}
        for replies in [
            [row["answer"] for row in key],
            [row["moves"] for row in key],
            [f"So: <answer>{row['moves'][:1]}</answer>" for row in key],
            ["", None, "[]", "IMPOSSIBLE", 3] * 4,
        ]:
            answered = [b | {"answer": reply} for b, reply in zip(boards, replies, strict=True)]
            grades = program("verify", "--with=score,reward", *flags, records=answered)
            grades = without(grades, "id", "kind")
            same(rows_of(pk.grade_many(made["board"], replies, **given, **options)), grades)
            pairs = zip(boards, replies, strict=True)
            same([pk.grade(**board, reply=reply, **options) for board, reply in pairs], grades)


def test_a_board_may_be_any_container():
    cells = [[3, 3], [3, 0]]
    arrays = [np.array(cells, dtype) for dtype in (np.int8, np.uint64, np.float32)]
    for board in ["33/30", ["33", "30"], cells, tuple(map(tuple, cells)), *arrays, list(arrays[0])]:
        assert pk.solve(board)["answer"] == "1"
        assert pk.grade(board, "1")["verdict"] == "correct"
    assert pk.solve(np.ones((3, 3), bool))["answer"] == "5"
    assert pk.solve(np.array([[10, 2], [10, 2]]), kind="onet")["answer"] == "2 10"
    texts = ["33/30", None]
    for column in [pd.Series(texts), pd.Series(texts, dtype="string"), pl.Series(texts)]:
        assert pk.solve_many(column)["status"] == ["solved", "invalid"]
    for column in [
        np.array([cells]),
        pa.chunked_array([[cells]]),
        pl.Series([cells]),
        iter([cells]),
    ]:
        assert pk.solve_many(column, states=np.int64(4))["answer"] == ["1"]


def test_a_batch_is_one_input():
    assert pk.solve_many(["11/10", "33/30"])["answer"] == ["3", "1"]
    for call in [
        lambda: pk.solve_many(["11/10", "01/10"]),
        lambda: pk.solve("11/10"),
        lambda: pk.grade("11/10", "1"),
        lambda: pk.reward(["1"], ["11/10"]),
    ]:
        with pytest.raises(ValueError, match="states 2"):
            call()
    with pytest.raises(ValueError, match="empty cell or a tile"):
        pk.grade("0 1/0 1", "1", kind="onet")
    assert pk.solve_many([]) == {"kind": [], "status": [], "answer": [], "error": []}


def test_a_bad_board_is_an_invalid_row_in_a_batch():
    key = pk.solve_many(["AAA/...", "", 7, "\ud800", [[1], [2, 3]], [[10**30]], "33/30"])
    assert key["status"] == ["invalid"] * 6 + ["solved"]
    assert key["error"][0].startswith("tile A appears 3 times")
    assert pk.grade_many(["A", "AA/"], ["A", "A"])["verdict"] == ["invalid", "correct"]


ENDLESS = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: pk.solve("AAA/..."), ValueError, "appears 3 times"),
        (lambda: pk.grade("AAA/...", "A"), ValueError, "appears 3 times"),
        (lambda: pk.reward(["A"], ["AAA/..."]), ValueError, "appears 3 times"),
        (lambda: pk.solve(object()), TypeError, "object"),
        (lambda: pk.solve(ENDLESS), ValueError, "nested too deeply"),
        (lambda: pk.solve_many("33/30"), TypeError, "boards must be a list"),
        (lambda: pk.solve_many(["33/30"], kind="easy"), ValueError, "kind='easy'"),
        (lambda: pk.solve_many(["33/30"], states=11), ValueError, "2 to 10"),
        (lambda: pk.solve_many(["33/30"], states=[4, 4]), ValueError, "2 values of states"),
        (lambda: pk.solve_many([], columns=["nope"]), ValueError, "nope is no column"),
        (lambda: pk.solve_many([], max_search=-1), ValueError, "max_search=-1"),
        (lambda: pk.solve_many([], jobs=10**6), ValueError, "jobs="),
        (lambda: pk.grade_many(["33/30"], []), ValueError, "1 boards, but 0"),
        (lambda: pk.generate("clock", -1, seed=1), ValueError, "count=-1"),
        (lambda: pk.generate("clock", 1, seed=2**64), ValueError, "seed="),
        (lambda: pk.generate("clock", 1, seed=1, colour=1), TypeError, "no flag colour"),
        (lambda: pk.generate("clock", 1, seed=1, size=99), ValueError, "limit"),
        (lambda: pk.generate("clock", 1, seed=1, copies=2), ValueError, "is for onet"),
        (lambda: pk.reward([7], ["33/30"]), TypeError, "completion"),
    ],
)
def test_a_wrong_argument_names_its_cause_and_prints_nothing(call, error, cause, capfd):
    with pytest.raises(error, match=cause):
        call()
    assert capfd.readouterr() == ("", "")


def test_reward_takes_the_assistants_last_message():
    right = "<answer>[[0, 0, 2]]</answer>"
    parts = [{"type": "reasoning", "text": right}, {"type": "text", "text": "Answer: (0, 0)"}]
    completions = [
        [{"role": "assistant", "content": right}, {"role": "tool", "content": "Answer: 9"}],
        [{"role": "user", "content": right}],
        [{"role": "assistant", "content": right}, {"role": "assistant", "content": None}],
        [{"role": "assistant", "content": parts}],
    ]
    rewards = pk.reward(completions=completions, board=["22/20"] * 4, prompts=None, id=[1] * 4)
    assert rewards == [1.0, 0.0, 0.0, 0.25]


def answers_of(seed):
    boards = pk.generate("clock", 50, seed=seed, size=9)["board"]
    return pk.solve_many(boards)["answer"], pk.grade(boards[0], "1")["expected"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_in_threads_and_after_a_fork():
    expected = list(map(answers_of, range(4)))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers_of, range(4))) == expected
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(answers_of, range(4)).get(120) == expected


@pytest.mark.parametrize(
    "search",
    [
        lambda **options: pk.solve(HOPELESS, **options),
        lambda **options: pk.solve_many([HOPELESS] * 9, **options),
        lambda **options: pk.grade(HOPELESS, "1", **options),
    ],
)
def test_ctrl_c_ends_a_search_that_would_take_days(search):
    # The timer's thread can run only because the search has released the GIL.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search(states=2, max_search=2**60)
    assert pk.solve("33/30")["answer"] == "1"


@pytest.mark.parametrize("name", pk.__all__)
def test_the_docstrings_example_holds(name):
    example = doctest.DocTestParser().get_doctest(getattr(pk, name).__doc__, vars(pk), name, "", 0)
    failed, tried = doctest.DocTestRunner().run(example, clear_globs=False)
    assert tried and not failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run_in_order(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    (tmp_path / "examples.py").write_text("\n".join(blocks))
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable}
    subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, env=environment, check=True)
