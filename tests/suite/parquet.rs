//! Parquet, through every command. scripts/test_parquet.py trades files with other tools.

use crate::common::Sandbox;

#[test]
fn a_set_is_keyed_graded_shown_and_excluded_as_its_text_is() {
    let sandbox = Sandbox::new();
    for ending in ["parquet", "jsonl"] {
        sandbox
            .run(&format!(
                "generate clock --size 5 --count 20000 --impossible 0.1 --seed 1 -o set.{ending}"
            ))
            .exits(0);
    }
    let with = "--with board,moves,proof,size";
    let key = sandbox.run(&format!("solve set.jsonl {with}")).exits(0).out;
    assert_eq!(sandbox.run(&format!("solve set.parquet {with}")).exits(0).out, key);
    for jobs in [1, 3] {
        sandbox.run(&format!("solve set.parquet {with} -j {jobs} -o key{jobs}.parquet")).exits(0);
    }
    assert_eq!(
        std::fs::read(sandbox.path("key1.parquet")).unwrap(),
        std::fs::read(sandbox.path("key3.parquet")).unwrap()
    );
    sandbox.run("verify key1.parquet -o grades.parquet").exits(0).says("20,000 of 20,000 correct");
    sandbox.run("verify set.jsonl --answers key1.parquet").exits(0);
    assert_eq!(
        sandbox.run("show set.parquet --id 7").out,
        sandbox.run("show set.jsonl --id 7").out
    );
    let [by_parquet, by_text] = ["parquet", "jsonl"].map(|ending| {
        sandbox
            .run(&format!("generate clock --size 5 --count 9 --seed 1 --exclude set.{ending}"))
            .exits(0)
            .out
    });
    assert_eq!(by_parquet, by_text);
    assert_eq!(
        sandbox.run("solve set.parquet --with source").column("source")[19_999],
        "set.parquet:20000"
    );
}

#[test]
fn paths_outside_the_board_come_back_as_they_went() {
    let sandbox = Sandbox::new();
    sandbox
        .run("generate onet --size 6x8 --count 50 --impossible 0.2 --seed 1 -o set.parquet")
        .exits(0);
    let solve = "solve set.parquet --with board,moves,proof";
    let key = sandbox.run(solve).exits(0);
    assert!(key.out.contains("-1,"));
    sandbox.run(&format!("{solve} -o key.parquet")).exits(0);
    sandbox.run("verify key.parquet").exits(0).says("50 of 50 correct");
    let kept = sandbox.run("solve key.parquet --keep moves").exits(0);
    assert_eq!(kept.column("moves"), key.column("moves"));
}

#[test]
fn a_damaged_file_or_a_value_of_another_type_leaves_no_output() {
    let sandbox = Sandbox::new();
    sandbox.run("generate shisen --count 50 --seed 1 -o set.parquet").exits(0);
    let whole = std::fs::read(sandbox.path("set.parquet")).unwrap();
    for length in [0, 3, 4, whole.len() / 2, whole.len() - 1] {
        sandbox.write("cut.parquet", &whole[..length]);
        sandbox.run("solve cut.parquet -o key.csv").exits(2).says("damaged");
    }
    let late = "{\"id\":1,\"board\":\"AA\"}\n".repeat(20_000) + "{\"id\":\"x\",\"board\":\"AA\"}\n";
    sandbox.pipe("solve -o key.parquet", late).exits(2).says("id began with whole numbers");
    sandbox.run("solve set.parquet -o key.parquet.gz").exits(2).says("compressed inside");
    assert_eq!(sandbox.list("."), ["cut.parquet", "set.parquet"]);
}

#[test]
fn a_folder_gives_parquet_a_parquet_key_even_beside_text() {
    let sandbox = Sandbox::new();
    sandbox.write("in/b.csv", "board\nAA\n");
    for name in ["a", "b"] {
        sandbox.run(&format!("generate clock --count 5 --seed 1 -o in/{name}.parquet")).exits(0);
    }
    let args = "solve in --out-dir keys";
    sandbox.run(args).exits(0).says("3 solved");
    sandbox.run(args).exits(0).says("3 up to date");
    assert_eq!(sandbox.list("keys")[1..], ["a.key.parquet", "b.key.csv", "b.key.parquet"]);
}
