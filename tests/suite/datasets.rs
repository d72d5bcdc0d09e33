//! Datasets as their tools store them. scripts/test_parquet.py has those that only pyarrow writes.

use crate::common::{Sandbox, pipe};

#[test]
fn folders_below_the_named_one_give_fields_to_records_that_lack_them() {
    let sandbox = Sandbox::new();
    let cross = "010/111/010";
    sandbox.write(
        "states=3/states=2/a.csv",
        format!("id,board\n{}", format!("1,{cross}\n").repeat(99)),
    );
    sandbox.write(
        "states=3/states=2/day=1%2F2/b.jsonl",
        format!(
            "{{\"board\":\"{cross}\",\"states\":4}}\n{{\"board\":\"{cross}\",\"states\":null}}\n"
        ),
    );
    sandbox.write("states=3/top.csv", format!("board\n{cross}\n"));
    sandbox.write("states=3/x/kind=onet/grid=2x2/c.csv", "board\n1 1/2 2\n");
    let key = sandbox.run("solve states=3 -r --with board --keep day --format jsonl").exits(0);
    assert_eq!(key.column("states")[97..], ["2", "2", "4", "2", "3", "0"]);
    assert_eq!(key.column("answer")[97..], ["1", "1", "3", "1", "2", "1 2"]);
    assert_eq!(key.column("day")[98..101], ["", "1/2", "1/2"]);
    assert!(!sandbox.run("solve states=3 -r --keep-all").exits(0).out.contains("day"));

    sandbox.run("solve states=3 -r --out-dir keys").exits(0);
    assert!(sandbox.read("keys/states=2/a.key.csv").ends_with("1,clock,solved,1,\n"));
    sandbox.write("d/k=2/a.csv", format!("board\n{cross}\n"));
    assert_eq!(sandbox.run("solve d -r --states-field k --format jsonl").column("answer"), ["1"]);
}

#[test]
fn only_an_inputs_own_key_in_another_format_is_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("a/week1.csv", "board\nAA\n");
    sandbox.write("b/week1.csv", "board\nBB\n");
    let from = |folder, flags| {
        sandbox
            .shell(&format!("cd {folder}; $PUZZLEKEY solve week1.csv --out-dir ../keys {flags}"))
            .exits(0)
    };
    from("a", "--format tsv");
    from("b", "--format jsonl");
    from("b", "--format csv");
    assert_eq!(sandbox.list("keys")[1..], ["week1.key.csv", "week1.key.tsv"]);
    let other = sandbox.shell("cd a; $PUZZLEKEY solve week1.csv --out-dir ../keys --format csv");
    other.exits(2).says("--force");
}

#[cfg(feature = "parquet")]
#[test]
fn a_value_that_a_parquet_column_would_change_fails_the_run() {
    let record = |x: &str| format!("{{\"board\":\"AA\",\"x\":{x}}}\n");
    let sandbox = Sandbox::new();
    for (first, late) in [("1.5", "9007199254740993"), ("7", "\"007\""), ("1.5", "\"1.50\"")] {
        let text = record(first).repeat(20_000) + &record(late);
        pipe("solve --keep x -o key.parquet", text).exits(2).says("the column x began with");
    }
    let text = record("9007199254740993") + &record("3.0");
    sandbox.pipe("solve --keep board,x -o key.parquet", text).exits(0);
    assert_eq!(sandbox.run("solve key.parquet --keep x").column("x"), ["9007199254740993", "3.0"]);
}
