"""Reads what pyarrow, Polars and DuckDB write, and has them load ours. See test-parquet.sh."""

import datetime
import decimal
import json
import os
import random
import re
import resource
import subprocess
import tempfile
import unittest
import uuid
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq

MANUAL = Path(__file__).resolve().parent.parent / "docs/unattended.md"
BINARY = os.environ["PUZZLEKEY"]


def run(*args, code=0, **more):
    done = subprocess.run([BINARY, *args, "-q"], capture_output=True, check=False, **more)
    assert done.returncode == code, done.stderr
    return done


def rows(*args, **more):
    return [json.loads(line) for line in run(*args, **more).stdout.splitlines()]


class Parquet(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)
        run("generate", "clock", "--count=300", "--size=4x5", "--seed=1", "-o", "set.jsonl")
        self.key = rows("solve", "set.jsonl", "--with=board,moves")
        self.boards = [row["board"] for row in self.key]

    def assert_keyed(self, name, *flags):
        self.assertEqual(rows("solve", name, "--with=board,moves", *flags), self.key)

    def test_hints_win_rates_and_scores_have_their_types(self):
        order = ["generate", "onet", "--size=4x6", "--count=50", "--seed=1"]
        order.append("--with=board,moves,prompt,hints,win-rate")
        run(*order, "-o", "wide.parquet")
        table = pq.read_table("wide.parquet")
        self.assertEqual(table.to_pylist(), rows(*order))
        self.assertEqual(table.schema.field("win_rate").type, pa.float64())
        Path("answers.csv").write_text('board,answer\n33/30,"(0,0)"\n33/30,1\n')
        run("verify", "answers.csv", "--with=score", "-o", "grades.parquet")
        self.assertEqual(pq.read_table("grades.parquet")["left"].to_pylist(), [0, -1])

    def test_every_type_of_board_and_every_codec(self):
        texts = pa.array(self.boards)
        by_row = [board.split("/") for board in self.boards]
        hands = [[list(map(int, row)) for row in board] for board in by_row]
        columns = [texts, texts.dictionary_encode(), pa.array(by_row)]
        columns += [texts.cast(kind) for kind in (pa.large_string(), pa.string_view(), pa.binary())]
        for kind in (pa.int8(), pa.uint8(), pa.int16(), pa.int32(), pa.int64(), pa.uint64()):
            columns.append(pa.array(hands, pa.list_(pa.large_list(kind))))
        columns.append(pa.array(hands, pa.list_(pa.list_(pa.int8(), 5), 4)))
        for column, codec in zip(columns, ["none", "snappy", "gzip", "brotli", "lz4", "zstd"] * 3):  # noqa: B905
            with self.subTest(kind=column.type, codec=codec):
                table = pa.table({"board": column})
                pq.write_table(table, "a.parquet", compression=codec, row_group_size=70)
                self.assert_keyed("a.parquet")

    def test_other_writers_and_fields_inside_structs(self):
        frame = polars.DataFrame({"meta": [{"puzzle": board, "x": 1} for board in self.boards]})
        frame.write_parquet("polars.parquet")
        self.assert_keyed("polars.parquet", "--board-field=meta.puzzle")
        self.assert_keyed("polars.parquet")
        duckdb.sql("COPY (FROM 'set.jsonl') TO 'duck.parquet'")
        self.assert_keyed("duck.parquet")
        with open("duck.parquet", "rb") as file:
            self.assertEqual(len(rows("solve", input=file.read())), 300)

    def test_onet_as_numbers_and_as_words(self):
        numbers = [[10, 0, 7], [7, 0, 10]]
        words = [["cat", "*", "cat"], ["개", ".", "개"]]
        for board, answer in [(numbers, "7 10"), (words, "cat 개")]:
            pq.write_table(pa.table({"board": [board]}), "a.parquet")
            solve = ["solve", "a.parquet", "--puzzle=onet", "--empty=0", "--with=moves"]
            run(*solve, "-o", "key.parquet")
            [key] = pq.read_table("key.parquet").to_pylist()
            self.assertEqual([key], rows(*solve))
            self.assertEqual(key["answer"], answer)

    def test_a_number_in_a_path_indexes_a_list(self):
        tries = [[{"text": "3"}, {"text": board}] for board in self.boards]
        pq.write_table(pa.table({"tries": tries}), "a.parquet")
        for index in (1, -1):
            self.assert_keyed("a.parquet", f"--board-field=tries.{index}.text")

    def test_ids_and_kept_columns_keep_their_types(self):
        when = datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)
        table = pa.table(
            {
                "id": pa.array([7, None, 9], pa.int16()),
                "grid": ["33/30", None, "AB/BA"],
                "at": pa.array([when, None, when], pa.timestamp("ms", "Asia/Seoul")),
                "price": [decimal.Decimal("1.50"), None, decimal.Decimal("-2.25")],
                "score": pa.array([float("inf"), 0.1, None], pa.float32()),
                "set": pa.array(["a", "b", "a"]).dictionary_encode(),
                "meta": [{"tags": ["x"], "raw": b"\xff"}, None, {"tags": [], "raw": None}],
            }
        )
        pq.write_table(table, "a.parquet")
        flags = ["--with=moves,size", "--keep-all", "--keep=meta.tags"]
        run("solve", "a.parquet", *flags, "-o", "key.parquet", code=1)
        key = pq.read_table("key.parquet")
        self.assertEqual(key["id"].chunk(0), pa.array([7, 2, 9], pa.int16()))
        self.assertEqual(key["error"][1].as_py(), "a.parquet:2: the record has no board")
        self.assertEqual(key["moves"].to_pylist(), [[[0, 0, 1]], [], []])
        self.assertEqual(key["rows"].to_pylist(), [2, 0, 2])
        self.assertEqual(key["meta.tags"].to_pylist(), [["x"], None, []])
        for name in table.column_names[1:]:
            self.assertEqual(key[name], pq.read_table("a.parquet")[name], name)
        self.assertEqual(rows("solve", "a.parquet", *flags, code=1)[2]["price"], -2.25)

    def kept(self, *columns, code=0, **options):
        """The key's column for shards that hold these."""
        with tempfile.TemporaryDirectory(dir=".") as shards:
            for index, column in enumerate(columns):
                table = pa.table({"board": ["33/30"] * len(column), "x": column})
                pq.write_table(table, f"{shards}/{index}.parquet", **options)
            done = run("solve", shards, "--keep=x", "-o", "key.parquet", code=code)
        return done.stderr if code else pq.read_table("key.parquet")["x"]

    def test_shards_of_different_types_lose_no_value(self):
        self.assertEqual(self.kept([None], [[1, 2]]).to_pylist(), [None, [1, 2]])
        floats = self.kept(pa.array([float("inf")], pa.float32()), [float("nan"), None])
        self.assertEqual(str(floats.to_pylist()), "[inf, nan, None]")
        self.assertIn(b"would round", self.kept([2**53 + 1], [0.5], code=2))
        small = pa.dictionary(pa.int8(), pa.string())
        tags = [[f"{shard}-{n}" for n in range(100)] for shard in range(3)]
        key = self.kept(*[pa.array(shard, small) for shard in tags])
        self.assertEqual(key.to_pylist(), [tag for shard in tags for tag in shard])

    def test_kept_values_keep_their_meaning(self):
        last = datetime.datetime(9999, 12, 31)
        for has_schema in (True, False):
            key = self.kept([last], use_deprecated_int96_timestamps=True, store_schema=has_schema)
            self.assertEqual((key.type.unit, key.to_pylist()), ("us", [last]))
        ids = pa.array([uuid.UUID(int=7).bytes], pa.uuid())
        self.assertEqual(self.kept(ids, store_schema=False).chunk(0), ids)
        cells = pa.array([range(6)], pa.list_(pa.int8(), 6))
        tensors = pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(pa.int8(), [2, 3]), cells)
        self.assertEqual(self.kept(tensors).type, tensors.type)
        ordered = pa.DictionaryArray.from_arrays([1, 0], ["easy", "hard"], ordered=True)
        self.assertIn(b"order of the categories in x", self.kept(ordered, code=2))

    def test_what_only_the_metadata_says_is_read(self):
        cells = pa.array([[1, 2, 3, 0, 0, 0]] * 3, pa.list_(pa.int8(), 6))
        index = {"kind": "range", "name": "id", "start": 100, "stop": 95, "step": -2}
        metadata = {"pandas": json.dumps({"index_columns": [index]})}
        for order, board in [(None, "123/000"), ([1, 0], "10/20/30")]:
            kind = pa.fixed_shape_tensor(pa.int8(), [2, 3], permutation=order)
            columns = {"board": pa.ExtensionArray.from_storage(kind, cells)}
            columns["x"] = pa.array([uuid.UUID(int=7).bytes] * 3, pa.uuid())
            pq.write_table(pa.table(columns, metadata=metadata), "a.parquet", row_group_size=2)
            key = rows("solve", "a.parquet", "--with=board", "--keep=x")
            self.assertEqual([row["id"] for row in key], [100, 98, 96])
            self.assertEqual((key[0]["board"], key[0]["x"]), (board, str(uuid.UUID(int=7))))

    def test_long_rows_after_short_ones(self):
        boards = ["AA/"] * 16 + ["BB" + "." * 498 + "/" + ("." * 500 + "/") * 499] * 40
        pq.write_table(pa.table({"board": boards}), "a.parquet")
        run("solve", "a.parquet", "--keep=board", "-o", "key.parquet")
        key = pq.read_table("key.parquet").to_pydict()
        self.assertEqual((key["answer"], key["board"]), (["A"] * 16 + ["B"] * 40, boards))

    def test_a_dictionary_offset_of_zero(self):
        pq.write_table(pa.table({"board": ["33/30"]}), "a.parquet")
        start = pq.read_metadata("a.parquet").row_group(0).column(0).data_page_offset
        with open("a.parquet", "rb") as file:
            whole = file.read()
        # Thrift's fields 9 and 11, the offsets of the data and of the dictionary, are doubled.
        offsets = bytes([0x26, 2 * start, 0x26, 2 * 4])
        self.assertEqual(whole.count(offsets), 1)
        with open("a.parquet", "wb") as file:
            file.write(whole.replace(offsets, bytes([0x26, 2 * 4, 0x26, 0])))
        self.assertEqual(rows("solve", "a.parquet")[0]["answer"], "1")

    def test_ours_load_with_real_types(self):
        run("solve", "set.jsonl", "--with=board,moves", "-o", "key.parquet")
        self.assertEqual(pq.read_table("key.parquet").to_pylist(), self.key)
        self.assertEqual(polars.read_parquet("key.parquet").to_dicts(), self.key)
        loaded = duckdb.sql("SELECT id, answer, states, moves FROM 'key.parquet'")
        self.assertEqual(
            list(map(str, loaded.types)), ["BIGINT", "VARCHAR", "BIGINT", "INTEGER[][]"]
        )
        self.assertEqual(loaded.fetchall()[-1][3], self.key[-1]["moves"])

    def test_a_key_folder_loads_as_the_manual_says(self):
        os.makedirs("in/day=1")
        Path("in/a.csv").write_text("id,board\n007,NNAA/\n8,AANN/\n")
        Path("in/0.jsonl").touch()
        Path("in/1.csv").touch()
        Path("in/2.jsonl").write_text('{"id": 5, "board": "AB/BA"}\n' * 101)
        Path("in/day=1/b.csv").write_text('id,board\n9,AB/BA\n"x,",A\n')
        names = {}
        blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        for ending, block in zip(["parquet", "csv", "jsonl"], blocks, strict=True):
            os.makedirs("keys/logs", exist_ok=True)
            flags = ["--out-dir=keys", "--summary=keys/logs/summary.json", f"--format={ending}"]
            run("solve", "in", "-r", "--with=moves", *flags, code=1)
            exec(block, names)  # noqa: S102 - the manual's own lines are what is tested.
            by_duckdb = [row[0] for row in names["in_duckdb"].fetchall()]
            for ids in by_duckdb, names["in_polars"]["id"], names["in_pandas"]["id"]:
                self.assertEqual(list(ids), ["5"] * 101 + ["007", "8", "9", "x,"], ending)

    def test_kept_columns_read_back_as_the_inputs_do(self):
        day = datetime.date(2026, 3, 1)
        columns = {
            "day": pa.array([day], pa.date64()),
            "days": pa.array([[day]], pa.list_(pa.date64())),
            "seen": pa.array([1_700_000_000], pa.timestamp("s", "Asia/Seoul")),
            "naive": pa.array([1_700_000_000], pa.timestamp("s")),
            "time": pa.array([3600], pa.time32("s")),
            "took": pa.array([5], pa.duration("s")),
            "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        }
        pq.write_table(pa.table({"board": ["33/30"], **columns}), "a.parquet")
        run("solve", "a.parquet", "--keep-all", "-o", "key.parquet")
        readers = [
            lambda name: pq.read_table(name, columns=list(columns)),
            lambda name: polars.read_parquet(name, columns=list(columns)).to_arrow(),
            lambda name: duckdb.sql(f"SELECT {', '.join(columns)} FROM '{name}'").to_arrow_table(),
        ]
        for read in readers:
            self.assertEqual(read("key.parquet"), read("a.parquet"))

    def test_polars_own_types_are_kept_or_refused_by_name(self):
        columns = {
            "tags": polars.Series([["a", "b"]], dtype=polars.List(polars.Categorical)),
            "took": polars.Series([5], dtype=polars.Duration("ms")),
        }
        wide = polars.Series([2**100], dtype=polars.Int128)
        frame = polars.DataFrame({"wide": wide, "puzzle": ["33/30"], **columns})
        frame.write_parquet("a.parquet")
        run("solve", "a.parquet", "--keep=tags,took", "-o", "key.parquet")
        self.assertTrue(polars.read_parquet("key.parquet")[list(columns)].equals(frame[:, 2:]))
        self.assertIn(b"column wide", run("solve", "a.parquet", "--keep-all", code=2).stderr)

    def test_an_interval_is_refused_only_if_it_is_kept(self):
        duckdb.sql("COPY (SELECT '33/30' AS board, INTERVAL 3 MONTH AS age) TO 'a.parquet'")
        self.assertEqual(rows("solve", "a.parquet")[0]["answer"], "1")
        self.assertIn(b"column age", run("solve", "a.parquet", "--keep=age", code=2).stderr)

    def test_a_huge_list_is_refused_before_it_is_decoded(self):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))

        cells = pa.repeat(pa.scalar(3, pa.int8()), 60_000_000)
        for version in "1.0", "2.0":
            starts = pa.array([*range(0, 400_000, 4), len(cells)], pa.int32())
            table = pa.table({"board": pa.ListArray.from_arrays(starts, cells)})
            pq.write_table(table, "a.parquet", data_page_version=version)
            refused = run("solve", "a.parquet", "-j2", code=2, preexec_fn=cap_memory)
            self.assertIn(b"board has a list of 59600004 items", refused.stderr)
        # As many items in all, but in boards of a usual size.
        starts = pa.array(range(0, 64 * 70_000 + 1, 64), pa.int32())
        pq.write_table(pa.table({"board": pa.ListArray.from_arrays(starts, cells)}), "a.parquet")
        self.assertEqual(len(rows("solve", "a.parquet")), 70_000)

    def test_lights_need_their_states(self):
        pq.write_table(pa.table({"board": ["010/111/010"] * 3}), "a.parquet", row_group_size=1)
        self.assertIn(b"--states", run("solve", "a.parquet", code=2).stderr)
        pq.write_table(pa.table({"board": ["01/11", "33/30"]}), "a.parquet", row_group_size=1)
        self.assertEqual(len(rows("solve", "a.parquet")), 2)

    def test_a_damaged_page_never_changes_an_answer(self):
        pq.write_table(pa.table({"board": self.boards}), "a.parquet", write_page_checksum=True)
        with open("a.parquet", "rb") as file:
            whole = file.read()
        expected = run("solve", "a.parquet").stdout
        chance = random.Random(1)
        for _ in range(150):
            damaged = bytearray(whole)
            damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
            with open("a.parquet", "wb") as file:
                file.write(damaged)
            done = subprocess.run([BINARY, "solve", "a.parquet"], capture_output=True, check=False)
            self.assertNotIn(b"panicked", done.stderr)
            self.assertTrue(done.returncode in (1, 2) or done.stdout == expected)


if __name__ == "__main__":
    unittest.main()
