//! Runs that are cut off, and what the same command does next.

use std::fs;
use std::io::Read;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::common::{ROOT, Sandbox, filled, hopeless_clock, wait_until};
use crate::onet::HOPELESS_DEAL;

const CHECKPOINT: &str = ".key.csv.puzzlekey-checkpoint";
const PART: &str = ".key.csv.puzzlekey-part";
const SOLVE: &str = "solve in.csv --with moves -o key.csv --summary run.json";

fn sandbox(boards: &str) -> Sandbox {
    let sandbox = Sandbox::new()
        .with_env("PUZZLEKEY_CHECKPOINT_MS", 1)
        .with_env("PUZZLEKEY_CHUNK_BYTES", 4096);
    sandbox.run(&format!("generate clock --seed 1 {boards}")).exits(0);
    sandbox
}

fn start(sandbox: &Sandbox, args: &str) -> Child {
    sandbox.command(args).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(sandbox: &Sandbox, child: &mut Child, name: &str) -> Option<i32> {
    sandbox.shell(&format!("kill -{name} {}", child.id()));
    child.wait().unwrap().code()
}

fn saved_bytes(sandbox: &Sandbox, checkpoint: &str) -> u64 {
    let saved = fs::read(sandbox.path(checkpoint))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    saved.and_then(|saved| saved["state"]["output"]["bytes"].as_u64()).unwrap_or(0)
}

/// Fails the run's writes past 20 KiB or so, as a full disk would.
fn cut_off(sandbox: &Sandbox, args: &str) {
    sandbox.shell(&format!("ulimit -f 40; $PUZZLEKEY {args}")).exits(2).says("cannot write");
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_key() {
    // A small file of slow boards, which is one chunk at the usual size.
    let mut sandbox = sandbox("--count 150 --size 19 -o in.csv");
    sandbox.env.pop();
    sandbox.write(
        "in.csv",
        sandbox.read("in.csv").replace(",4\n", ",4\n0,,AAA,\n")
            + &format!("0,,{},4\n", filled('0', 19, 19)).repeat(9),
    );
    let expected = sandbox.run("solve in.csv --with moves").exits(1).out;
    for (name, code) in
        [("KILL", None), ("TERM", Some(143)), ("KILL", None), ("INT", Some(130)), ("KILL", None)]
    {
        let before = saved_bytes(&sandbox, CHECKPOINT);
        let mut child = start(&sandbox, &format!("{SOLVE} -j 1"));
        wait_until(|| saved_bytes(&sandbox, CHECKPOINT) > before);
        assert_eq!(signal(&sandbox, &mut child, name), code);
        assert!(!sandbox.path("key.csv").exists());
        assert_eq!(sandbox.json("run.json")["complete"], false);
    }
    sandbox.run(SOLVE).exits(1).says("resuming");
    assert_eq!(sandbox.read("key.csv"), expected);
    let summary = sandbox.json("run.json");
    assert!(
        summary["resumed_records"].as_u64() > Some(0)
            && summary["records"] == 309
            && summary["invalid"] == 150,
        "{summary}"
    );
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
fn compressed_inputs_and_outputs_resume_after_a_failed_write() {
    let sandbox = sandbox("--count 1500 -o a.jsonl.gz");
    sandbox.run("generate shisen --count 20 --seed 1 -o b.csv.zst").exits(0);
    let args = "solve b.csv.zst a.jsonl.gz b.csv.zst --with moves";
    cut_off(&sandbox, &format!("{args} -o key.csv.gz"));
    sandbox.run(&format!("{args} -o key.csv.gz")).exits(0).says("resuming");
    let mut key = String::new();
    flate2::read::MultiGzDecoder::new(fs::File::open(sandbox.path("key.csv.gz")).unwrap())
        .read_to_string(&mut key)
        .unwrap();
    assert_eq!(key, sandbox.run(args).out);
}

#[test]
fn whatever_has_changed_means_a_fresh_start_that_says_why() {
    let swap = |name: &'static str, from: &'static str, to: &'static str| {
        move |sandbox: &Sandbox| sandbox.write(name, sandbox.read(name).replacen(from, to, 1))
    };
    type Change = Box<dyn Fn(&Sandbox)>;
    let cases: [(Change, &str, &str); _] = [
        (Box::new(swap("in.csv", "\n1,", "\n9,")), "", "input in.csv has changed"),
        (Box::new(|_| {}), "--raw-cells", "options"),
        (Box::new(swap(CHECKPOINT, "\"solved\":", "\"solved\":1")), "", "checkpoint is damaged"),
        (Box::new(swap(CHECKPOINT, "\"version\":1", "\"version\":99")), "", "unknown version 99"),
        (Box::new(swap(PART, "solved", "SOLVED")), "", "unfinished key is damaged"),
        (
            Box::new(|sandbox| fs::remove_file(sandbox.path(PART)).unwrap()),
            "",
            "unfinished key is damaged",
        ),
    ];
    for (change, flags, reason) in cases {
        let sandbox = sandbox("--count 500 --size 5 -o in.csv");
        cut_off(&sandbox, SOLVE);
        change(&sandbox);
        sandbox.run(&format!("{SOLVE} {flags}")).exits(0).says("starting again").says(reason);
        assert_eq!(sandbox.json("run.json")["resumed_records"], 0);
        assert_eq!(sandbox.read("key.csv"), sandbox.run("solve in.csv --with moves").out);
    }
}

#[test]
fn a_checkpoint_serves_an_input_that_has_grown() {
    let sandbox = sandbox("--count 500 --size 5 -o in.csv");
    cut_off(&sandbox, SOLVE);
    sandbox.write("in.csv", sandbox.read("in.csv") + "0,,AA,\n");
    sandbox.run(SOLVE).exits(0).says("resuming");
    assert_eq!(sandbox.read("key.csv"), sandbox.run("solve in.csv --with moves").out);
}

#[test]
fn an_input_error_leaves_the_checkpoint() {
    let mut sandbox = sandbox("--count 9000 -o in.csv");
    let sound = sandbox.read("in.csv");
    cut_off(&sandbox, SOLVE);
    sandbox.env[0].1 = "600000".into();
    sandbox.write("in.csv", sound.clone() + "9001,clock,\"33/30\n");
    sandbox.run(SOLVE).exits(2).says("resuming").says("quote");
    sandbox.write("in.csv", sound);
    sandbox.run(SOLVE).exits(0).says("resuming");
    assert_eq!(sandbox.read("key.csv"), sandbox.run("solve in.csv --with moves").out);
}

#[test]
fn a_key_in_a_folder_resumes_too() {
    let sandbox = sandbox("--count 500 -o in.csv");
    cut_off(&sandbox, "solve in.csv --with moves --out-dir keys");
    sandbox.run("solve in.csv --with moves --out-dir keys").exits(0).says("resuming");
    assert_eq!(sandbox.read("keys/in.key.csv"), sandbox.run("solve in.csv --with moves").out);
}

/// The fixtures were written by the first release, and must never be regenerated.
#[test]
fn state_of_version_1_still_opens() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -R '{ROOT}/tests/fixtures/state-v1/.' .")).exits(0);
    sandbox.run(SOLVE).exits(0).says("resuming");
    assert_eq!(sandbox.read("key.csv"), sandbox.run("solve in.csv --with moves").out);
    sandbox.run("solve in.csv --out-dir keys").exits(0).says("1 up to date");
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
        assert!(sandbox.read("log").contains("the same command resumes"));
    }
}
