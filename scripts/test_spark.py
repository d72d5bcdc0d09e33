"""Runs spark_solve.py on a real two-executor cluster, against local keys. See test-spark.sh."""

import csv
import json
import os
import subprocess
import sys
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

    def submit(self, *args, more=()):
        settings = [f"--conf={name}={value}" for name, value in SETTINGS.items()]
        call = ["spark-submit", "--master", "local-cluster[2,1,1024]", *settings, *more, JOB]
        call += ["--binary", BINARY, *args]
        return subprocess.run(
            call, cwd=self.folder, capture_output=True, text=True, check=False, timeout=900
        )

    def test_a_failure_of_the_job_itself_is_no_success(self):
        (self.folder / "in/a.csv").write_text("board\n33/30\n")
        summary = self.folder / "summary.json"
        compress = ["--conf=spark.hadoop.mapreduce.output.fileoutputformat.compress=true"]
        done = self.submit("in", "out", "--summary=summary.json", more=compress)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn('"answer":"1"', (self.folder / "out/part-00000.jsonl").read_text())
        self.assertTrue(json.loads(summary.read_text())["complete"])
        failed = self.submit("in", "nowhere:/out", "--summary=summary.json")
        self.assertEqual(failed.returncode, 2, failed.stderr)
        self.assertFalse(json.loads(summary.read_text())["complete"])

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
        lines += ['{"id": "o", "kind": "onet", "board": "1 12 1/12 . .", "note": "x"}'] * 3
        (self.folder / "in/b.jsonl").write_text("\n".join(lines))
        (self.folder / "in/c.csv").write_text("id,board,note\n")

        (self.folder / "in/_d.csv").write_text("Week one boards\nboard;note\n" + "AA;é\n" * 300)
        (self.folder / "in/week1.csv").write_text("board\nBB\n")
        (self.folder / "in/week[1].csv").write_text("board\nCC\n")
        (self.folder / "in/e.json").write_text('[{"board": "DD"},\n{"board": "EE", "note": "x"}]')
        late = ['{"grid": "FF", "late": 1}', *['{"grid": "GG"}'] * 200]
        (self.folder / "in/f.jsonl").write_text("\n".join(late))
        (self.folder / "in/day=1").mkdir()
        puzzlekey("generate", "clock", "--count=9", "-o", "in/day=1/g.parquet", cwd=self.folder)

        (self.folder / "in/link").symlink_to("day=1")
        (self.folder / "in/plain.csv.gz").write_text("board\n" + "030/333/030\n" * 300)

        lines = self.compare("in", "-r", "--with", "moves,source", "--keep", "note,late,day")
        ours = [json.loads(line) for line in lines]
        self.assertGreater(len(list((self.folder / "out").glob("part-*"))), 10)
        self.assertEqual(sum(row["status"] == "invalid" for row in ours), 16)
        self.assertEqual(ours[-1]["source"], "in/week[1].csv:2")
        self.assertEqual(sorted(os.listdir(self.folder)), ["in", "out", "summary.json"])

    def test_flags_and_names_work_as_they_do_locally(self):
        (self.folder / "in/a:b.txt").write_text("id\tboard\n" + 'PAR1\t"AA\nBB"\n' * 300)
        flags = ["--delimiter", "tab", "-q", "-j2", "--format=csv"]
        self.assertEqual(len(self.compare("in/a:b.txt", *flags, output="o[u]t,", code=0)), 301)

    def test_an_input_on_another_file_system_is_named_by_its_uri(self):
        (self.folder / "in/a.csv").write_text("board\nAA\n")
        mount = f"spark.hadoop.fs.viewfs.mounttable.here.link./data=file://{self.folder}"
        flags = ["viewfs://here/data/in", "out", "--with=source"]
        run = self.submit(*flags, more=[f"--conf={mount}"])
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr[-3000:])
        row = json.loads((self.folder / "out/part-00000.jsonl").read_text())
        self.assertEqual(row["source"], "viewfs://here/data/in/a.csv:2")

    def compare(self, path, *flags, output="out", code=1):
        """Returns the lines of the key."""
        run = self.submit(path, output, *flags, "--summary", "summary.json")
        self.assertEqual(run.returncode, code, run.stdout + run.stderr[-3000:])
        summary = self.summary()
        for warning in summary["warnings"]:
            self.assertEqual((run.stdout + run.stderr).count(warning), 1)
        ending = "csv" if "--format=csv" in flags else "jsonl"
        parts = sorted((self.folder / output).glob(f"part-*.{ending}"))
        ours = "".join(part.read_text() for part in parts)
        flags += ("--format=jsonl",) * (ending == "jsonl")
        local = puzzlekey("solve", path, *flags, "--summary=summary.json", cwd=self.folder)
        self.assertEqual(ours.splitlines(), local.splitlines())
        self.assertEqual(summary, self.summary())
        return ours.splitlines()

    def summary(self):
        summary = json.loads((self.folder / "summary.json").read_text())
        return summary | {"started": "", "seconds": 0, "warnings": sorted(summary["warnings"])}

    def test_puzzlekey_dies_with_its_task(self):
        # Every cell has been pressed three times, so its search takes days.
        edges = [int(line in (0, 38)) for line in range(39)]
        board = "/".join("".join("103"[row + col] for col in edges) for row in edges)
        call = [BINARY, "solve", "-j1", "--max-search=2^48", "--board", board]
        task = f"""if True:
            import subprocess, spark_solve
            child = subprocess.Popen({call}, preexec_fn=spark_solve.die_with_parent)
            print("started", flush=True)
            child.wait()"""
        command = [sys.executable, "-B", "-c", task]
        with subprocess.Popen(command, cwd=Path(JOB).parent, stdout=subprocess.PIPE) as parent:
            parent.stdout.readline()
            parent.kill()
            # The pipe closes only when the child, which shares it, has gone too.
            self.assertEqual(parent.communicate(timeout=60)[0], b"")

    def test_a_failed_process_fails_the_job_with_its_message(self):
        (self.folder / "in/a.csv").write_text("id,board\n" + "1,AA\n" * 400 + '2,"BB\n3,CC\n')
        run = self.submit("in/a.csv", "out")
        self.assertEqual(run.returncode, 2)
        self.assertIn("in/a.csv:402: the quote opened on line 402", run.stdout + run.stderr)
        self.assertEqual(os.listdir(self.folder), ["in"])


if __name__ == "__main__":
    unittest.main()
