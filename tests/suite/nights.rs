//! Runs on a schedule: inputs that change, limits that change, and a time to stop.

use std::collections::HashSet;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::common::{ROOT, Run, Sandbox, hopeless_clock, run, wait_until};

const NIGHT: &str = "solve in --out-dir keys --summary run.json";

/// Runs a night, and returns its summary.
#[track_caller]
fn night(sandbox: &Sandbox, flags: &str) -> Value {
    let run = sandbox.run(&format!("{NIGHT} {flags}"));
    assert!(run.code < 2, "{}", run.err);
    sandbox.json("run.json")
}

fn keys(sandbox: &Sandbox) -> Vec<String> {
    sandbox.list("keys").into_iter().filter(|name| !name.starts_with('.')).collect()
}

/// Distinct boards as `kind,board`. Those of `clock --size 19` are slow, and need a high limit.
fn boards(order: &str, count: usize) -> Vec<String> {
    let set = run(&format!("generate {order} --count {count} --seed 1 --unique")).exits(0);
    set.column("kind").iter().zip(set.column("board")).map(|(a, b)| format!("{a},{b}\n")).collect()
}

fn write_input(sandbox: &Sandbox, name: &str, rows: &[String]) {
    sandbox.write(&format!("in/{name}.csv"), format!("kind,board\n{}", rows.concat()));
}

/// The rows of a key of any format, in one spelling, and without the errors' wording.
fn rows_of(sandbox: &Sandbox, key: &str) -> Vec<Vec<String>> {
    let read: Run = sandbox.run(&format!("solve {key} --keep-all --max-search 0 --format jsonl"));
    let names = ["input_id", "board", "input_status", "input_answer", "moves"];
    let columns = names.map(|name| read.column(name));
    (0..columns[0].len())
        .map(|row| columns.iter().map(|column| column[row].clone()).collect())
        .collect()
}

/// The model: each row is a fresh run's, at the night's limit or at the default. No answer is lost.
#[test]
fn after_any_changes_and_kills_the_key_is_a_fresh_one() {
    const WITH: &str = "--with board,moves";
    let orders = ["clock --size 19", "clock --size 4", "onet --size 6x10", "shisen"];
    let stock = orders.map(|order| boards(order, 30));
    let formats = &["csv", "jsonl", "parquet"][..2 + usize::from(cfg!(feature = "parquet"))];
    for seed in 0..3 {
        let mut random = SplitMix64::seed_from_u64(seed);
        let mut pick = |among: usize| random.next_u64() as usize % among;
        let mut unused =
            (0..30).flat_map(|board| stock.iter().map(move |rows| rows[board].clone()));
        let sandbox = Sandbox::new();
        let mut rows = Vec::from_iter(unused.by_ref().take(8));
        let (mut name, mut limit, mut format) = ("0".to_owned(), "", "csv");
        let mut answered = HashSet::new();
        write_input(&sandbox, &name, &rows);
        for step in 1..=14 {
            match pick(6) {
                0 => rows.extend(unused.by_ref().take(5)),
                1 => *rows.get_mut(pick(8)).unwrap() = unused.next().unwrap(),
                2 => rows.reverse(),
                3 => {
                    let old = std::mem::replace(&mut name, step.to_string());
                    fs::remove_file(sandbox.path(&format!("in/{old}.csv"))).unwrap();
                }
                4 => format = formats[pick(formats.len())],
                _ => {}
            }
            if pick(2) == 0 {
                limit = ["--max-search 10", "--max-search 1e5", ""][pick(3)];
            }
            write_input(&sandbox, &name, &rows);
            let flags = format!("{WITH} --format {format} {limit}");
            if pick(3) == 0 {
                let mut command = sandbox.command(&format!("{NIGHT} {flags}"));
                let mut child = command.stderr(Stdio::null()).spawn().unwrap();
                std::thread::sleep(Duration::from_micros(pick(40_000) as u64));
                child.kill().unwrap();
                child.wait().unwrap();
            }
            night(&sandbox, &flags);

            let key = format!("{name}.key.{format}");
            assert_eq!(keys(&sandbox), [&*key], "seed {seed}, step {step}");
            let [low, high] = [limit, ""].map(|limit| {
                sandbox.run(&format!("solve in {WITH} {limit} -o fresh.{format}"));
                rows_of(&sandbox, &format!("fresh.{format}"))
            });
            let ours = rows_of(&sandbox, &format!("keys/{key}"));
            assert_eq!(ours.len(), rows.len());
            for ((ours, low), high) in ours.into_iter().zip(low).zip(high) {
                let may_be_low = ours == low && !answered.contains(&ours[1]);
                assert!(ours == high || may_be_low, "seed {seed}, step {step}: {ours:?}");
                answered.extend((ours == high).then(|| ours[1].clone()));
            }
        }
    }
}

#[test]
fn only_new_slow_boards_are_searched_and_the_memory_keeps_only_those_in_use() {
    let sandbox = Sandbox::new();
    let slow = boards("clock --size 19", 12);
    let memory = || sandbox.path("keys/.a.csv.puzzlekey-memory").metadata().map(|file| file.len());
    let remembered = |rows: &[String], flags| {
        write_input(&sandbox, "a", rows);
        night(&sandbox, flags)["resumed_records"].clone()
    };
    assert_eq!(remembered(&slow[..10], ""), 0);
    let ten = memory().unwrap();
    assert_eq!(remembered(&slow, "--max-search 5"), 10);
    assert_eq!(sandbox.json("run.json")["undecided"], 2);
    assert_eq!(remembered(&slow[5..], "--format jsonl"), 5);
    assert!(memory().unwrap() < ten);
    assert_eq!(remembered(&slow[5..], "--force"), 0);
    assert_eq!(remembered(&boards("shisen", 9), ""), 0);
    assert!(memory().is_err());
}

#[test]
fn a_board_that_was_given_up_is_searched_again_only_at_a_higher_limit() {
    let sandbox = Sandbox::new();
    let mut rows = vec![format!("onet,{}", crate::onet::HOPELESS_DEAL)];
    for (limit, remembered) in [("1e6", 0), ("1e6", 1), ("1e5", 1), ("2e6", 0)] {
        rows.push("shisen,AA/\n".into());
        write_input(&sandbox, "a", &rows);
        let flags = format!("--max-search {limit}");
        assert_eq!(night(&sandbox, &flags)["resumed_records"], remembered, "{limit}");
        assert_eq!(sandbox.read("keys/a.key.csv"), sandbox.run(&format!("solve in {flags}")).out);
    }
    assert_eq!(night(&sandbox, "--max-search 1000")["files_skipped"], 1);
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
        assert_eq!(sandbox.read("keys/a.key.csv"), sandbox.run("solve in").out);
    }
}

#[test]
fn hopeless_boards_hold_back_no_other_row() {
    let sandbox = Sandbox::new();
    let quick = "AA/BB\n".repeat(30_000);
    sandbox.write("in/a.txt", format!("{quick}{}\n", hopeless_clock()).repeat(2));
    sandbox.write("in/b.txt", &quick);
    let stopped = || sandbox.run(&format!("{NIGHT} --max-search 2^48 --time-limit 4")).exits(75);
    let files =
        |field: &str| [0, 1].map(|file| sandbox.json("run.json")["files"][file][field].clone());
    assert!(!stopped().says("searching in/a.txt:30001").err.contains("learned nothing"));
    assert_eq!(files("status"), ["pending", "solved"]);
    assert_eq!([files("solved"), files("undecided")], [[60_000, 30_000], [2, 0]]);
    assert_eq!(sandbox.read("keys/a.key.jsonl").matches("a later run tries it again").count(), 2);
    stopped().says("learned nothing").says("in/a.txt");

    night(&sandbox, "");
    assert_eq!(files("status"), ["solved", "skipped"]);
    assert_eq!(sandbox.read("keys/a.key.jsonl"), sandbox.run("solve in/a.txt").out);
}

#[test]
fn boards_that_were_put_off_take_turns_and_are_written_once_they_end() {
    let sandbox = Sandbox::new();
    let deal = crate::onet::HOPELESS_DEAL;
    write_input(&sandbox, "a", &[format!("clock,{}\n", hopeless_clock())]);
    write_input(&sandbox, "b", &[format!("onet,{deal}")]);
    let stopped_at = || {
        sandbox.run(&format!("{NIGHT} -j 1 --max-search 2^48 --time-limit 1.5")).exits(75);
        sandbox.json("run.json")["stopped_at"].as_str().unwrap().to_owned()
    };
    assert_eq!(HashSet::from([stopped_at(), stopped_at()]).len(), 2);
    // At this limit both end quickly, in the run that has put them off.
    let summary = night(&sandbox, "--max-search 1e5 --time-limit 1000");
    assert_eq!([&summary["records"], &summary["undecided"], &summary["files_solved"]], [2; 3]);
    assert_eq!(summary["files"].as_array().unwrap().len(), 2);
    assert!(sandbox.read("keys/b.key.csv").contains("--max-search 100000"));
}

#[test]
fn a_run_that_keeps_nothing_names_the_file_to_split() {
    let sandbox = Sandbox::new();
    let endless = "yes AA/BB | $PUZZLEKEY solve -o key.csv.gz --time-limit 0.3";
    sandbox.shell(endless).exits(75).says("split <stdin>").says("nothing new is kept");
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn a_key_outlives_its_input_unless_that_was_renamed() {
    let sandbox = Sandbox::new();
    for (name, board) in [("gone", "AA/"), ("renamed", "BB/"), ("edited", "CC/")] {
        write_input(&sandbox, name, &[format!("shisen,{board}\n")]);
    }
    night(&sandbox, "");
    sandbox.shell("rm in/gone.csv; mv in/renamed.csv in/x.csv; mv in/edited.csv in/y.csv").exits(0);
    sandbox.shell("echo note >>keys/edited.key.csv").exits(0);
    for warnings in [1, 0] {
        let summary = night(&sandbox, "");
        assert_eq!(summary["orphans"], json!(["keys/edited.key.csv", "keys/gone.key.csv"]));
        assert_eq!(summary["warnings"].as_array().unwrap().len(), warnings);
    }
    assert_eq!(keys(&sandbox), ["edited.key.csv", "gone.key.csv", "x.key.csv", "y.key.csv"]);
    sandbox.shell("rm keys/gone.key.csv; echo note >>keys/x.key.csv").exits(0);
    assert_eq!(night(&sandbox, "--format tsv")["orphans"], json!(["keys/edited.key.csv"]));
    assert_eq!(keys(&sandbox), ["edited.key.csv", "x.key.csv", "x.key.tsv", "y.key.tsv"]);
}

#[test]
fn another_inputs_key_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("mon/a.csv", "board\nAA/\n");
    sandbox.write("tue/a.csv", "board\nBB/\n");
    let from = |day: &str, flags: &str| {
        sandbox.shell(&format!("cd {day} && $PUZZLEKEY solve a.csv --out-dir ../keys {flags}"))
    };
    from("mon", "").exits(0);
    from("tue", "").exits(2).says("mon/a.csv").says("--force");
    assert!(sandbox.read("keys/a.key.csv").contains(",A,"));
    from("tue", "--force").exits(0);
    // A copy of the whole tree has its own inputs.
    let copy = "mkdir copy && cp -R tue keys copy && cd copy/tue && echo CC/ >>a.csv";
    sandbox.shell(&format!("{copy} && $PUZZLEKEY solve a.csv --out-dir ../keys")).exits(0);
}

/// The fixtures were written by those programs, and must never be regenerated. Their README says how.
#[test]
fn stored_key_folders_are_made_again_once_and_lose_no_answer() {
    for commit in ["63ce6d3", "f53d019", "9c03962"] {
        let sandbox = Sandbox::new();
        sandbox.shell(&format!("cp -R '{ROOT}/tests/fixtures/folders/{commit}/.' .")).exits(0);
        let stored = sandbox.read("keys/slow.key.csv");
        assert_eq!(stored.matches(",solved,").count(), 3, "{commit}");
        assert!(sandbox.list("keys").iter().any(|name| name.ends_with("-checkpoint")), "{commit}");

        let flags = "d/states=2/lights.csv --max-search 100";
        assert_eq!(night(&sandbox, flags)["files_solved"], 3, "{commit}");
        let answered = |key: &str| Vec::from_iter(key.lines().take(4).map(String::from));
        assert_eq!(answered(&sandbox.read("keys/slow.key.csv")), answered(&stored), "{commit}");
        assert!(sandbox.read("keys/lights.key.csv").contains(",solved,1,"), "{commit}");
        let hidden = sandbox.list("keys").into_iter().filter(|name| name.starts_with('.'));
        assert_eq!(Vec::from_iter(hidden), [".puzzlekey-state", ".slow.csv.puzzlekey-memory"]);
        assert_eq!(night(&sandbox, flags)["files_skipped"], 3, "{commit}");
    }
}

#[test]
fn a_stored_checkpoint_is_cleared_away() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -R '{ROOT}/tests/fixtures/state-v1/.' .")).exits(0);
    sandbox.run("solve in.csv --with moves -o key.csv").exits(0);
    assert_eq!(sandbox.read("key.csv"), sandbox.run("solve in.csv --with moves").out);
    assert_eq!(sandbox.list("."), ["in.csv", "key.csv", "keys"]);
}

#[test]
fn killed_at_any_moment_a_key_is_the_old_one_or_the_new_one() {
    let mut random = SplitMix64::seed_from_u64(1);
    let sandbox = Sandbox::new().with_env("PUZZLEKEY_CHUNK_BYTES", 4096);
    let mut rows = vec!["clock,0330/3223/0320/0333\n".to_owned(); 20_000];
    write_input(&sandbox, "a", &rows);
    night(&sandbox, "");
    rows.extend(boards("shisen", 500));
    write_input(&sandbox, "a", &rows);
    let keys = [sandbox.read("keys/a.key.csv"), sandbox.run("solve in").out];
    for _ in 0..20 {
        let _ = fs::remove_file(sandbox.path("run.json"));
        let mut child = sandbox.command(NIGHT).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| sandbox.path("run.json").exists());
        std::thread::sleep(Duration::from_micros(random.next_u64() % 60_000));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(keys.contains(&sandbox.read("keys/a.key.csv")));
    }
}

#[test]
fn a_win_rate_that_would_take_minutes_is_given_up() {
    let board = vec!["1".repeat(32); 32].join("/");
    let key = run(&format!("solve --puzzle onet --board {board} --with win-rate")).exits(1);
    assert_eq!(key.says("win rate").column("status"), ["undecided"]);
}
