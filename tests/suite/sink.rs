//! Output files: whole or not at all, with real faults.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::common::{Sandbox, wait_until};

const KEY: &str = "id,kind,status,answer,error\n1,shisen,solved,A,\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "board\nAA\n");
    sandbox
}

#[test]
fn a_key_has_ordinary_permissions_and_leaves_nothing_behind() {
    let sandbox = sandbox();
    let mode = || fs::metadata(sandbox.path("key.csv")).unwrap().permissions().mode() & 0o777;
    sandbox.shell("umask 022; $PUZZLEKEY solve in.csv -o key.csv").exits(0);
    assert_eq!((sandbox.read("key.csv").as_str(), mode()), (KEY, 0o644));
    sandbox.shell("chmod 640 key.csv; $PUZZLEKEY solve in.csv -o key.csv").exits(0);
    assert_eq!((sandbox.list("."), mode()), (vec!["in.csv".into(), "key.csv".into()], 0o640));
}

#[test]
fn a_failed_run_leaves_the_earlier_key_and_says_so_in_its_summary() {
    let sandbox = sandbox();
    sandbox.run("solve in.csv -o key.csv --summary run.json").exits(0);
    assert_eq!(sandbox.json("run.json")["complete"], true);
    sandbox.write("in.csv", "board\nBB\n\"CC\n");
    sandbox.run("solve in.csv -o key.csv --summary run.json").exits(2);
    assert_eq!(sandbox.read("key.csv"), KEY);
    assert_eq!(sandbox.list("."), ["in.csv", "key.csv", "run.json"]);
    let summary = sandbox.json("run.json");
    assert!(
        summary["complete"] == false && summary["error"].as_str().unwrap().starts_with("in.csv:3:"),
        "{summary}"
    );
}

#[test]
fn links_devices_and_fifos_are_written_through() {
    let sandbox = sandbox();
    symlink("target.csv", sandbox.path("link.csv")).unwrap();
    sandbox.run("solve in.csv -o link.csv").exits(0);
    assert!(sandbox.path("link.csv").is_symlink() && sandbox.read("target.csv") == KEY);
    assert_eq!(
        sandbox
            .shell("mkfifo pipe; $PUZZLEKEY solve in.csv -o pipe & cat pipe; wait; test -p pipe")
            .exits(0)
            .out,
        KEY
    );
    sandbox.shell("$PUZZLEKEY solve in.csv -o /dev/null && test -c /dev/null").exits(0);
    sandbox.shell("echo first > log; $PUZZLEKEY solve in.csv -o /dev/stdout >> log").exits(0);
    assert_eq!(sandbox.read("log"), format!("first\n{KEY}"));
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let sandbox = sandbox();
    fs::hard_link(sandbox.path("in.csv"), sandbox.path("twin")).unwrap();
    for call in [
        "in.csv -o ./in.csv",
        "in.csv -o twin",
        ". -o in.csv",
        "-o in.csv < in.csv",
        "in.csv >> in.csv",
        ". --summary in.csv",
    ] {
        sandbox.shell(&format!("$PUZZLEKEY solve {call}")).exits(2).says("both an input");
        assert_eq!(sandbox.read("in.csv"), "board\nAA\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for call in [
        "solve in.csv -o /dev/full",
        "solve in.csv > /dev/full",
        "generate clock --count 1 > /dev/full",
        "show in.csv > /dev/full",
    ] {
        sandbox().shell(&format!("$PUZZLEKEY {call}")).exits(2).says("No space left");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let script = "{ $PUZZLEKEY generate clock --count 1e9 --seed 1; echo $? >&2; } | { $PUZZLEKEY solve; echo $? >&2; } | head -n 1";
    let run = sandbox().shell(script);
    assert_eq!((run.out.lines().count(), run.err.as_str()), (1, "0\n0\n"));
}

#[test]
fn a_second_run_on_one_output_is_turned_away_and_harms_nothing() {
    let sandbox = sandbox();
    let mut first = sandbox.command("solve -q -o key.csv").stdin(Stdio::piped()).spawn().unwrap();
    // The first run reads its input only once it holds the lock, and a pipe holds less than this.
    first
        .stdin
        .as_mut()
        .unwrap()
        .write_all(format!("board\nAA{}", "\n".repeat(1 << 20)).as_bytes())
        .unwrap();
    wait_until(|| sandbox.path(".key.csv.puzzlekey-part").exists());
    sandbox.run("solve in.csv -o key.csv").exits(2).says("another puzzlekey run");
    drop(first.stdin.take());
    assert!(first.wait().unwrap().success());
    assert_eq!(sandbox.read("key.csv"), KEY);
}

#[test]
fn an_ending_of_a_format_that_we_do_not_write_is_refused() {
    let sandbox = sandbox();
    for command in ["solve in.csv --format csv", "verify in.csv", "generate clock --count 1"] {
        for name in ["key.xlsx", "key.csv.XZ", "key.arrow", "key.xlsx.gz"] {
            sandbox.run(&format!("{command} -o {name}")).exits(2).says("does not write");
        }
    }
    sandbox.run("solve in.csv --format csv -o key.parquet").exits(2).says("does not write");
    assert_eq!(sandbox.list("."), ["in.csv"]);
    sandbox.run("solve in.csv -o key.out").exits(0);
}
