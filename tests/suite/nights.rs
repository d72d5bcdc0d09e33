//! Runs on a schedule: inputs that grow, limits that change, and a time to stop.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::common::{Sandbox, hopeless_clock, wait_until};

const NIGHT: &str = "solve in --out-dir keys --summary run.json";

/// Runs a night, and returns how many rows it took over.
fn night(sandbox: &Sandbox, flags: &str) -> u64 {
    let run = sandbox.run(&format!("{NIGHT} {flags}"));
    assert!(run.code < 2, "{}", run.err);
    sandbox.json("run.json")["resumed_records"].as_u64().unwrap()
}

/// Holds the one key, and the summary, to those of a fresh run.
#[track_caller]
fn assert_fresh(sandbox: &Sandbox, flags: &str) {
    let _ = fs::remove_dir_all(sandbox.path("fresh"));
    sandbox.run(&format!("solve in --out-dir fresh --summary fresh.json {flags}"));
    let name = sandbox.list("fresh").pop().unwrap();
    let [ours, fresh] = ["keys", "fresh"].map(|folder| match name.ends_with("parquet") {
        true => sandbox.run(&format!("solve {folder}/{name} --keep-all")).out,
        false => sandbox.read(&format!("{folder}/{name}")),
    });
    assert_eq!(ours, fresh);
    for field in ["records", "invalid", "clock", "shisen", "onet"] {
        assert_eq!(sandbox.json("run.json")[field], sandbox.json("fresh.json")[field]);
    }
}

#[test]
fn a_grown_input_costs_its_new_records() {
    let objects = "{\"id\":1,\"board\":\"AA\"}\n{\"id\":2,\"board\":\"BB\"}\n";
    let cases = [
        ("id,board\n\"a,\n\"\"\",AA\n2,A\n", "3,BB\n", "", 2),
        ("id,board\n1,AA\n2,B", "B\n3,CC\n", "--format tsv", 1),
        ("id,board\r\n1,AA\r", "\n2,BB\r\n", "--with source", 1),
        ("id,board\n", "1,AA\n", "", 0),
        (objects, "{\"id\":3,\"board\":\"33/30\"}\n", "--with moves --keep board", 2),
        (&objects[..objects.len() - 5], "B\"}\n", "", 1),
        ("AA\nBB\n\nCC\n", "DD\n", "--input-format blocks", 1),
        // Each of these changes how the earlier records are read or written.
        (objects, "{\"id\":\"x\",\"board\":\"CC\"}\n", "", 0),
        (objects, "{\"id\":3,\"board\":\"CC\",\"late\":1}\n", "--keep-all", 0),
        ("AA/BB\n", "id,board\n", "--input-format text", 1),
    ];
    for (start, more, flags, taken) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.txt", start);
        assert_eq!(night(&sandbox, flags), 0);
        sandbox.write("in/a.txt", [start, more].concat());
        assert_eq!(night(&sandbox, flags), taken, "{start}{more}");
        assert_fresh(&sandbox, flags);
        sandbox.run(&format!("{NIGHT} {flags}")).says("1 up to date");
    }
}

#[test]
fn a_file_cut_at_any_byte_and_then_completed_gets_a_fresh_runs_key() {
    let whole = "Week 1\nid;board\n1;33/30\né2;\"AA\nBB\"\r\n\n3;AB/BA\n".as_bytes();
    for cut in 1..whole.len() {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.csv", &whole[..cut]);
        sandbox.run(NIGHT);
        sandbox.write("in/a.csv", whole);
        night(&sandbox, "");
        assert_fresh(&sandbox, "");
    }
}

#[test]
fn an_edit_beside_the_growth_is_seen() {
    let sandbox = Sandbox::new();
    let rows = "1,AA\n".repeat(200_000);
    sandbox.write("in/a.csv", format!("id,board\n{rows}2,BB\n{rows}"));
    night(&sandbox, "");
    sandbox.write("in/a.csv", format!("id,board\n{rows}2,CC\n{rows}3,DD\n"));
    assert_eq!(night(&sandbox, ""), 0);
    sandbox.write("in/a.csv", sandbox.read("in/a.csv") + "4,EE\n");
    assert_eq!(night(&sandbox, ""), 400_002);
    assert_fresh(&sandbox, "");
}

/// Tiles, among which every tenth board is a clock that a limit of 10 leaves undecided.
fn mixed_boards(count: usize) -> String {
    let row =
        |id| format!("{id},{}\n", if id % 10 == 3 { "0330/3223/0320/0333" } else { "NRYN/ARYA" });
    (0..count).map(row).collect()
}

#[test]
fn a_higher_limit_searches_the_undecided_rows_and_a_lower_one_undoes_nothing() {
    let formats = ["csv", "jsonl", "parquet"];
    for format in &formats[..2 + usize::from(cfg!(feature = "parquet"))] {
        let sandbox = Sandbox::new();
        let flags = |limit| format!("--with board,moves --format {format} --max-search {limit}");
        sandbox.write("in/a.csv", format!("id,board\n{}", mixed_boards(3000)));
        night(&sandbox, &flags(9));
        sandbox.run(&format!("{NIGHT} {}", flags(5))).exits(1).says("1 up to date");
        assert_eq!(night(&sandbox, &flags(10)), 2700);
        assert_fresh(&sandbox, &flags(10));
        assert_eq!(night(&sandbox, &flags(1000)), 2700);
        for limit in [10, 1_000_000] {
            sandbox.run(&format!("{NIGHT} {}", flags(limit))).exits(0).says("1 up to date");
        }
        sandbox.write("in/a.csv", sandbox.read("in/a.csv") + &mixed_boards(10));
        assert_eq!(night(&sandbox, &flags(10)), 3000);
        assert_eq!(sandbox.json("run.json")["undecided"], 1);
        assert_eq!(night(&sandbox, &flags(1000)), 3009);
        assert_fresh(&sandbox, &flags(1000));
    }
}

#[test]
fn a_checkpoint_serves_a_run_with_another_limit() {
    for (first, second, undecided) in [(10, 1000, 0), (1000, 10, 1)] {
        let sandbox = Sandbox::new().with_env("PUZZLEKEY_CHUNK_BYTES", 4096);
        sandbox.write("in/a.csv", format!("id,board\n{}", mixed_boards(3000)));
        sandbox.shell(&format!("ulimit -f 40; $PUZZLEKEY {NIGHT} --max-search {first}")).exits(2);
        sandbox.run(&format!("{NIGHT} --max-search {second}")).exits(undecided).says("resuming");
        assert!(sandbox.read("keys/a.key.csv").contains("\n3,clock,solved,3,"));
        assert_eq!(sandbox.json("run.json")["records"], 3000);
        night(&sandbox, "--max-search 1000");
        assert_fresh(&sandbox, "--max-search 1000");
    }
}

#[test]
fn a_time_limit_keeps_what_is_finished_and_starves_no_file() {
    let sandbox = Sandbox::new();
    let large = "AA/BB\n".repeat(50_000);
    sandbox.write("in/a.txt", format!("{large}{}\n", hopeless_clock()));
    sandbox.write("in/b.txt", &large);
    let args = format!("{NIGHT} --max-search 2^48 --time-limit 4");
    let statuses = || [0, 1].map(|file| sandbox.json("run.json")["files"][file]["status"].clone());
    sandbox
        .run(&args)
        .exits(75)
        .says("time limit")
        .says("searching in/a.txt:50001")
        .says("2 pending");
    assert_eq!(statuses(), ["pending", "pending"]);
    assert_eq!(sandbox.json("run.json")["stopped_at"], "in/a.txt:50001");
    sandbox.run(&args).exits(75).says("resuming");
    assert_eq!(statuses(), ["pending", "solved"]);
    sandbox.run(NIGHT).exits(1).says("resuming");
    assert_eq!(statuses(), ["solved", "skipped"]);
    assert_eq!(sandbox.list("keys"), [".puzzlekey-state", "a.key.jsonl", "b.key.jsonl"]);

    sandbox.run("solve in/a.txt -o key.csv --max-search 2^48 --time-limit 0.3").exits(75);
    assert!(!sandbox.path("key.csv").exists());
    sandbox.run("solve in/b.txt -o key.csv --time-limit 1e9").exits(0);
}

#[test]
fn killed_at_any_moment_a_key_is_the_old_one_or_the_new_one() {
    let mut random = SplitMix64::seed_from_u64(1);
    let sandbox = Sandbox::new()
        .with_env("PUZZLEKEY_CHECKPOINT_MS", 1)
        .with_env("PUZZLEKEY_CHUNK_BYTES", 4096);
    sandbox.write("in/a.csv", format!("id,board\n{}", mixed_boards(20_000)));
    night(&sandbox, "--max-search 1");
    // The limit rises, the input grows, and both under a time limit that may strike first.
    for (limit, more, time_limit) in [(2, 0, ""), (2, 5000, ""), (1000, 5000, "--time-limit 0.02")]
    {
        let flags = format!("--max-search {limit}");
        sandbox.write("in/a.csv", sandbox.read("in/a.csv") + &mixed_boards(more));
        let keys = [sandbox.read("keys/a.key.csv"), sandbox.run(&format!("solve in {flags}")).out];
        for _ in 0..12 {
            let _ = fs::remove_file(sandbox.path("run.json"));
            let mut command = sandbox.command(&format!("{NIGHT} {flags} {time_limit}"));
            let mut child = command.stderr(Stdio::null()).spawn().unwrap();
            wait_until(|| sandbox.path("run.json").exists());
            std::thread::sleep(Duration::from_micros(random.next_u64() % 60_000));
            child.kill().unwrap();
            child.wait().unwrap();
            assert!(keys.contains(&sandbox.read("keys/a.key.csv")));
        }
        night(&sandbox, &flags);
        assert_fresh(&sandbox, &flags);
    }
}
