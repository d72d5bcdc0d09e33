"""Runs spark_solve.py on a real two-executor cluster, against local keys. See test-spark.sh."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = os.environ["PUZZLEKEY"]
JOB = str(Path(__file__).resolve().parent / "spark_solve.py")
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.task.maxFailures": "1",
    # Small enough that records, and one long cell, straddle partitions.
    "spark.sql.files.maxPartitionBytes": "1500",
}


def puzzlekey(*args, cwd=None):
    return subprocess.run(
        [BINARY, *args], cwd=cwd, capture_output=True, text=True, check=False
    ).stdout


class SparkJob(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "in").mkdir()

    def submit(self, *args):
        settings = [f"--conf={name}={value}" for name, value in SETTINGS.items()]
        call = ["spark-submit", "--master", "local-cluster[2,1,1024]", *settings, JOB]
        call += ["--binary", BINARY, *args]
        return subprocess.run(
            call, cwd=self.folder, capture_output=True, text=True, check=False, timeout=900
        )

    def test_the_key_equals_a_local_run(self):
        sets = [
            puzzlekey("generate", kind, "--count=40", "--seed=1") for kind in ("clock", "shisen")
        ]
        boards = [json.loads(line)["board"] for line in "".join(sets).splitlines()]
        boards[3::17] = ["AAA/..."] * len(boards[3::17])
        with open(self.folder / "in/a.csv", "w", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["note", "board"])
            for index, board in enumerate(boards):
                note = 'a "long",\n' * 400 if index == 20 else f"퍼즐 {index}"
                rows.writerow([note, board.replace("/", "\n")])
                file.write(',\r\n\r\n5" tile,AA\r\n' * (index % 9 == 0))
        lines = [json.dumps({"id": f"p{n}", "board": b, "note": "x"}) for n, b in enumerate(boards)]
        lines[50:50] = ["", "{broken", *[json.dumps({"note": "no board " * 100})] * 5]
        (self.folder / "in/b.jsonl").write_text("\n".join(lines))
        (self.folder / "in/c.csv").write_text("id,board,note\n")

        flags = ["--with", "moves", "--keep", "note"]
        run = self.submit("in", "out", *flags)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr[-3000:])
        parts = sorted((self.folder / "out").glob("part-*"))
        self.assertGreater(len(parts), 10)
        ours = [json.loads(line) for part in parts for line in part.read_text().splitlines()]
        local = puzzlekey("solve", "in", "--format=jsonl", *flags, cwd=self.folder).splitlines()
        # Locally, one input's text ids make every id text; Spark types each file by itself.
        self.assertEqual(
            [{**row, "id": str(row["id"])} for row in ours], list(map(json.loads, local))
        )
        self.assertEqual(sum(row["status"] == "invalid" for row in ours), 16)

    def test_a_failed_process_fails_the_job_with_its_message(self):
        (self.folder / "in/a.csv").write_text("id,board\n" + "1,AA\n" * 400 + '2,"BB\n3,CC\n')
        run = self.submit("in/a.csv", "out")
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("in/a.csv:402: the quote opened on line 402", run.stdout + run.stderr)
        self.assertFalse((self.folder / "out/_SUCCESS").exists())


if __name__ == "__main__":
    unittest.main()
