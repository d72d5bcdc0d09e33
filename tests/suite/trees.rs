//! Folders inside folders, and what the summary says of them.

use serde_json::{Value, json};

use crate::common::Sandbox;

fn pairs(list: &Value, fields: [&str; 2]) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|entry| json!(fields.map(|field| &entry[field]))).collect()
}

#[test]
fn a_tree_is_mirrored_even_into_itself_and_links_cannot_loop() {
    let sandbox = Sandbox::new();
    sandbox.write("in/day=1/part-0.csv", "board\nAA\nAAA\n");
    sandbox.write("in/day=2/part-0.csv", "board\nBB\n");
    sandbox.write("in/day=2/_SUCCESS", "");
    sandbox.write("outside/x.csv", "board\nCC\n");
    sandbox.shell("ln -s .. in/day=1/up; ln -s day=2 in/a-latest; ln -s ../outside in/more; ln -s ../in outside/back").exits(0);

    sandbox.write("in/empty.csv", "");
    sandbox.run("solve in --summary s.json").exits(0).says("only --recursive goes into");
    std::fs::remove_file(sandbox.path("in/empty.csv")).unwrap();
    assert_eq!(sandbox.json("s.json")["passed_over"][1]["path"], "in/day=1");
    assert_eq!(sandbox.run("solve -r in --format jsonl").column("answer"), ["A", "", "B", "C"]);

    for status in ["solved", "skipped"] {
        sandbox.run("solve -r in --out-dir in/keys --summary in/day=2/s.json").exits(1);
        let summary = sandbox.json("in/day=2/s.json");
        let keys = ["day=1/part-0", "day=2/part-0", "more/x"]
            .map(|stem| json!([format!("in/keys/{stem}.key.csv"), status]));
        assert_eq!(pairs(&summary["files"], ["key", "status"]), keys);
        assert_eq!(
            pairs(&summary["files"], ["input", "invalid"])[0],
            json!(["in/day=1/part-0.csv", 1])
        );
        let passed: Vec<_> =
            summary["passed_over"].as_array().unwrap().iter().map(|entry| &entry["path"]).collect();
        assert_eq!(passed, ["in/a-latest", "in/day=1/up", "in/day=2/_SUCCESS", "in/more/back"]);
    }
    assert!(sandbox.read("in/keys/day=2/part-0.key.csv").ends_with("solved,B,\n"));
}

#[test]
fn a_file_that_is_still_arriving_waits() {
    let sandbox = Sandbox::new();
    sandbox.write("in/new.csv", "board\nAA\n");
    sandbox.write("in/old.csv", "board\nBB\n");
    sandbox.shell("touch -t 202001010000 in/old.csv").exits(0);
    let run = sandbox.run("solve in --min-age 3600 --format jsonl --summary s.json").exits(0);
    assert_eq!(run.column("answer"), ["B"]);
    let passed = pairs(&sandbox.json("s.json")["passed_over"], ["path", "reason"]);
    assert_eq!(passed, [json!(["in/new.csv", "newer than --min-age"])]);
}

#[test]
fn a_key_in_another_format_is_replaced_unless_it_is_another_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "board\nAA\n");
    sandbox.run("solve in --out-dir keys --format tsv").exits(0);
    sandbox.write("in/a.jsonl", "{\"board\":\"BB\"}\n");
    for _ in 0..2 {
        sandbox.run("solve in --out-dir keys").exits(0);
        assert_eq!(sandbox.list("keys"), [".puzzlekey-state", "a.key.csv", "a.key.jsonl"]);
    }
}

#[test]
fn each_row_can_name_its_source_and_its_size() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", format!("board\n\n{}x\n", "000/000\n".repeat(90)));
    let run = sandbox.run("solve in --states 2 --with source,size --format jsonl").exits(1);
    assert_eq!(
        run.column("source"),
        Vec::from_iter((3..=93).map(|line| format!("in/a.csv:{line}")))
    );
    assert_eq!(run.column("rows")[89..], ["2", "0"]);
    assert_eq!(run.column("cols")[89..], ["3", "0"]);
    // The key names its input, so under another name it is out of date.
    sandbox.run("solve in --states 2 --with source --out-dir keys").exits(1);
    sandbox.run("solve ./in --states 2 --with source --out-dir keys").exits(1).says("1 solved");
}
