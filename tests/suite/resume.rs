//! Runs that are cut off, and what the same command does next.

use std::fs;
use std::process::{Child, Stdio};

use crate::common::{Sandbox, hopeless_clock, wait_until};
use crate::onet::HOPELESS_DEAL;

const MEMORY: &str = ".key.puzzlekey-memory";
const PART: &str = ".key.csv.puzzlekey-part";
const SOLVE: &str = "solve in.csv --with moves,hints --summary run.json";

/// Slow boards, with a bad record after each.
fn with_slow_boards(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let set = sandbox.run(&format!("generate onet --seed 1 --count {count} --format csv")).out;
    sandbox.write("in.csv", set.replace('\n', "\n0,,AAA\n"));
    sandbox
}

fn signal(sandbox: &Sandbox, child: &mut Child, name: &str) -> Option<i32> {
    sandbox.shell(&format!("kill -{name} {}", child.id()));
    child.wait().unwrap().code()
}

fn remembered_bytes(sandbox: &Sandbox) -> u64 {
    sandbox.path(MEMORY).metadata().map_or(0, |file| file.len())
}

fn remembered_records(sandbox: &Sandbox) -> u64 {
    sandbox.json("run.json")["resumed_records"].as_u64().unwrap()
}

/// Fails the run's writes past 20 KiB or so, as a full disk would.
fn cut_off(sandbox: &Sandbox, args: &str) {
    sandbox.shell(&format!("ulimit -f 40; $PUZZLEKEY {args}")).exits(2).says("cannot write");
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_a_fresh_runs_key_and_warnings() {
    let sandbox = with_slow_boards(300);
    let fresh = sandbox.run(&format!("{SOLVE} -q")).exits(1);
    for (name, code) in [("KILL", None), ("TERM", Some(143)), ("KILL", None), ("INT", Some(130))] {
        let before = remembered_bytes(&sandbox);
        let mut command = sandbox.command(&format!("{SOLVE} -o key.csv -j 1"));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| remembered_bytes(&sandbox) > before);
        assert_eq!(signal(&sandbox, &mut child, name), code);
        assert!(!sandbox.path("key.csv").exists());
        assert_eq!(sandbox.json("run.json")["complete"], false);
    }
    assert_eq!(sandbox.run(&format!("{SOLVE} -o key.csv -q")).exits(1).err, fresh.err);
    assert_eq!(sandbox.read("key.csv"), fresh.out);
    assert!(remembered_records(&sandbox) >= 4);
    assert_eq!(sandbox.list("."), ["in.csv", "key.csv", "run.json"]);
}

#[test]
fn a_signal_ends_a_board_that_would_take_days_and_a_silent_pipe() {
    let sandbox = Sandbox::new();
    let clock = format!("--board {} --max-search 2^48", hopeless_clock());
    let onet = format!(
        "--puzzle onet --board {} --max-search 2^48",
        HOPELESS_DEAL.trim().replace(' ', ",")
    );
    for args in [clock, onet, "-".into()] {
        let mut child = sandbox
            .command(&format!("solve {args} -o key.csv"))
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _open_pipe = child.stdin.take();
        wait_until(|| sandbox.path(PART).exists());
        assert_eq!(signal(&sandbox, &mut child, "INT"), Some(130));
        assert!(sandbox.list(".").is_empty());
    }
}

#[test]
fn work_outlasts_a_full_disk_in_any_format_and_from_a_pipe() {
    let sandbox = with_slow_boards(60);
    let endings = ["csv", "jsonl.gz", "parquet"];
    for ending in &endings[..2 + usize::from(cfg!(feature = "parquet"))] {
        cut_off(&sandbox, "solve --with moves,hints -o key.tsv <in.csv");
        sandbox.run(&format!("{SOLVE} -o key.{ending}")).exits(1);
        assert!(remembered_records(&sandbox) > 0, "{ending}");
        sandbox.run(&format!("{SOLVE} -o fresh.{ending}")).exits(1);
        let [key, fresh] = ["key", "fresh"].map(|stem| {
            sandbox.run(&format!("verify {stem}.{ending} --board-field id --keep-all")).out
        });
        assert!(key.lines().count() > 120 && key.replace("key.", "fresh.") == fresh, "{ending}");
    }
}

#[test]
fn a_damaged_memory_changes_no_row() {
    type Damage = fn(&mut Vec<u8>);
    let cases: [(Damage, bool); 4] = [
        (|bytes| bytes[40] ^= 1, true),
        (|bytes| bytes.truncate(bytes.len() / 2), true),
        (|bytes| bytes[3] = 0xFF, false),
        (|bytes| bytes.fill(0), false),
    ];
    let sandbox = with_slow_boards(60);
    let fresh = sandbox.run(&format!("{SOLVE} -q")).exits(1);
    for (damage, keeps_some) in cases {
        cut_off(&sandbox, &format!("{SOLVE} -o key.csv"));
        let mut bytes = fs::read(sandbox.path(MEMORY)).unwrap();
        damage(&mut bytes);
        sandbox.write(MEMORY, bytes);
        assert_eq!(sandbox.run(&format!("{SOLVE} -o key.csv -q")).exits(1).err, fresh.err);
        assert_eq!(sandbox.read("key.csv"), fresh.out);
        assert_eq!(remembered_records(&sandbox) > 0, keeps_some);
    }
}

#[test]
fn a_result_serves_only_its_own_rules_and_columns_and_force_forgets_it() {
    let sandbox = with_slow_boards(60);
    for flags in ["--inside", "--with win-rate", "--force"] {
        cut_off(&sandbox, &format!("{SOLVE} -o key.csv"));
        sandbox.run(&format!("{SOLVE} -o key.csv {flags}")).exits(1);
        assert_eq!(remembered_records(&sandbox), 0, "{flags}");
    }
}

#[test]
fn a_slow_board_is_named_and_holds_up_no_small_file() {
    for jobs in [1, 2] {
        let sandbox = Sandbox::new().with_env("PUZZLEKEY_LOG_SECONDS", 0.05);
        sandbox.write("in/a.txt", format!("AA/\n{}\n", hopeless_clock()));
        // Large files wait their turn behind this one, and must not use up the threads that wait.
        let large = format!("{}\n{}", hopeless_clock(), "AA/BB\n".repeat(50_000));
        for name in 0..6 {
            sandbox.write(&format!("in/b{name}.txt"), &large);
            sandbox.write(&format!("in/c{name}.txt"), "AA/\n");
        }
        let mut files = 6;
        if cfg!(feature = "parquet") {
            sandbox.run("generate clock --count 5 --seed 1 -o in/d.parquet").exits(0);
            files += 1;
        }
        let log = fs::File::create(sandbox.path("log")).unwrap();
        let args = format!("solve in --out-dir keys --max-search 2^48 -j {jobs}");
        let mut child = sandbox.command(&args).stderr(log).spawn().unwrap();
        wait_until(|| (0..6).all(|name| sandbox.path(&format!("keys/c{name}.key.jsonl")).exists()));
        let places = ["searching in/a.txt:2 (0.0% done, ", "searching in/b0.txt:1 (0.0% done, "];
        wait_until(|| places.iter().any(|place| sandbox.read("log").contains(place)));
        wait_until(|| {
            sandbox.read("log").contains(&format!("file {} of {}", files + 1, files + 7))
        });
        assert_eq!(signal(&sandbox, &mut child, "INT"), Some(130));
        assert!(
            sandbox.read("log").contains("finished keys and the results of slow boards are kept")
        );
    }
}

#[test]
fn the_bar_fits_80_columns_and_is_not_full_while_a_board_is_searched() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("in/{}.txt", "long".repeat(20)), hopeless_clock());
    sandbox.write("in/quick.txt", "AA/BB\n".repeat(200_000));
    let args = "solve in --out-dir keys --max-search 2^48 --time-limit 2 --progress always";
    let drawn = sandbox.run(args).exits(75).err;
    let frames = drawn.split(['\r', '\n']).map(|frame| frame.replace("\u{1b}[2K", ""));
    let frames = Vec::from_iter(frames.filter(|frame| frame.contains("%  ")));
    assert!(frames.iter().any(|frame| frame.contains("long.txt:1")), "{drawn}");
    for frame in frames {
        assert!(frame.chars().count() <= 80 && !frame.contains("100%"), "{frame}");
    }
}
