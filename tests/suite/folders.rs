//! `--out-dir`, and the nightly script over it.

use std::fs;

use crate::common::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/week1.csv", "board\nAA\n");
    sandbox.write("in/week2.jsonl", "{\"board\":\"BB\"}\n");
    sandbox
}

/// The exit code, and the files solved, skipped and failed.
fn solve(sandbox: &Sandbox, args: &str) -> (i32, [u64; 3]) {
    let code = sandbox.run(&format!("solve {args} --summary in/run.json")).code;
    let summary = sandbox.json("in/run.json");
    (
        code,
        ["files_solved", "files_skipped", "files_failed"]
            .map(|name| summary[name].as_u64().unwrap()),
    )
}

#[test]
fn only_what_has_changed_is_redone() {
    let sandbox = sandbox();
    let again = || solve(&sandbox, "in --out-dir keys");
    assert_eq!(again(), (0, [2, 0, 0]));
    assert_eq!(sandbox.list("keys"), [".puzzlekey-state", "week1.key.csv", "week2.key.jsonl"]);
    assert_eq!(again(), (0, [0, 2, 0]));

    let modified = fs::metadata(sandbox.path("in/week1.csv")).unwrap().modified().unwrap();
    sandbox.write("in/week1.csv", "board\nCC\n");
    fs::File::options()
        .write(true)
        .open(sandbox.path("in/week1.csv"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(again(), (0, [1, 1, 0]));
    assert!(sandbox.read("keys/week1.key.csv").contains(",C,"));

    fs::remove_file(sandbox.path("keys/week2.key.jsonl")).unwrap();
    assert_eq!(again(), (0, [1, 1, 0]));
    sandbox.write("keys/week1.key.csv", sandbox.read("keys/week1.key.csv") + "edited\n");
    assert_eq!(again(), (0, [1, 1, 0]));
    sandbox.write("keys/.puzzlekey-state", "{");
    assert_eq!(again(), (0, [2, 0, 0]));
    assert_eq!(solve(&sandbox, "in --out-dir keys --force"), (0, [2, 0, 0]));
    assert_eq!(solve(&sandbox, "in --out-dir keys --with moves"), (0, [2, 0, 0]));
}

#[test]
fn the_summary_may_lie_in_a_key_folder_that_does_not_exist_yet() {
    let sandbox = sandbox();
    sandbox.run("solve in --out-dir keys --summary keys/run.json").exits(0);
    assert_eq!(sandbox.json("keys/run.json")["records"], 2);
}

#[test]
fn keys_beside_their_inputs_are_never_read() {
    let sandbox = sandbox();
    assert_eq!(solve(&sandbox, "in --out-dir in"), (0, [2, 0, 0]));
    assert_eq!(solve(&sandbox, "in --out-dir in"), (0, [0, 2, 0]));
    assert_eq!(solve(&sandbox, "in/week1.csv in/week1.key.csv --out-dir in"), (0, [0, 1, 0]));
}

#[test]
fn an_unreadable_input_keeps_its_key_and_does_not_stop_the_others() {
    let sandbox = sandbox();
    solve(&sandbox, "in --out-dir keys");
    let earlier = sandbox.read("keys/week1.key.csv");
    sandbox.write("in/week1.csv", "board\n\"AA\n");
    sandbox.write("in/week3.txt", "DD/\n");
    assert_eq!(solve(&sandbox, "in gone.csv --out-dir keys"), (2, [1, 1, 2]));
    assert_eq!(sandbox.read("keys/week1.key.csv"), earlier);
    assert!(
        sandbox.json("in/run.json")["file_errors"][1]
            .as_str()
            .unwrap()
            .starts_with("in/week1.csv:2:")
    );
}

#[test]
fn a_skipped_file_with_invalid_records_still_counts() {
    let sandbox = sandbox();
    sandbox.write("in/week1.csv", "board\nA\n");
    assert_eq!(solve(&sandbox, "in --out-dir keys"), (1, [2, 0, 0]));
    assert_eq!(solve(&sandbox, "in --out-dir keys"), (1, [0, 2, 0]));
}

#[test]
fn inputs_that_would_share_a_key_are_refused_before_any_work() {
    let sandbox = sandbox();
    sandbox.write("other/week1.tsv", "id\tboard\n1\tAA\n");
    sandbox.run("solve in other --out-dir keys").exits(2).says("would share the key week1.key.csv");
    assert!(!sandbox.path("keys").exists());
}

#[test]
fn a_folder_in_use_turns_a_second_run_away() {
    let sandbox = sandbox();
    sandbox.write("keys/.puzzlekey-lock", "");
    let lock = fs::File::open(sandbox.path("keys/.puzzlekey-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.run("solve in --out-dir keys").exits(2).says("another puzzlekey run");
    lock.unlock().unwrap();
    sandbox.run("solve in --out-dir keys").exits(0);
}

#[test]
fn the_nightly_script_is_silent_unless_there_is_a_warning_or_a_failure() {
    let sandbox = sandbox();
    let nightly = |flags| {
        sandbox.shell(&format!("'{}/scripts/nightly.sh' in keys {flags}", crate::common::ROOT))
    };
    assert_eq!(nightly("--with moves").exits(0).err, "");
    assert!(sandbox.read("keys/week1.key.csv").contains("moves"));
    assert_eq!(sandbox.json("keys/logs/summary.json")["files_solved"], 2);
    sandbox.write("in/week3.csv", "A \"title\"\nboard\nAA\n");
    let warning = "puzzlekey: in/week3.csv: skipping 1 title row at the top ('A \"title\"')\n";
    assert_eq!(nightly("").exits(0).err, warning);
    sandbox.write("in/week3.csv", "board\nA\n");
    assert_eq!(nightly("").exits(1).err.matches("week3.csv:2").count(), 1);
    assert_eq!(nightly("--time-limit 0").exits(75).err, "");
    sandbox.write("in/week3.csv", "name\nx\n");
    nightly("").exits(2).says("no field holds boards");
}
