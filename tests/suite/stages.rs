//! The stages that the Spark script schedules give a local run's rows, warnings and exit code.

use crate::common::{Run, Sandbox};

fn staged(sandbox: &Sandbox, flags: &str) -> Run {
    let split = sandbox.run(&format!("solve in --stage split=300 {flags}")).exits(0);
    let (mut rows, mut reports) = (String::new(), String::new());
    for piece in split.out.lines() {
        let solved = sandbox.pipe(&format!("solve --stage piece {flags}"), piece);
        let report = solved.out.trim_end().rfind('\n').map_or(0, |end| end + 1);
        rows += &solved.out[..report];
        reports += &solved.out[report..];
        assert_eq!(solved.err, "");
    }
    let joined = sandbox.pipe(&format!("solve --stage join {flags}"), reports);
    Run { code: joined.code, out: rows, err: split.err + &joined.err }
}

#[test]
fn any_input_is_keyed_in_pieces_as_it_is_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/a.csv",
        "A title\nid,board\n".to_owned() + &"PAR1,\"030\n333\n030\"\n7,A\n".repeat(40) + "cut",
    );
    sandbox.write("in/b.csv", "id,board\n".to_owned() + &"\"a\\\"b\\\\\",AA\n".repeat(40));
    sandbox.write("in/c.json", r#"{"states": 2, "levels": [{"board": "010/111/010", "x": 1}]}"#);
    sandbox.write("in/d.json", r#"{"id": [1, 2], "board": ["AA/", "BB/"]}"#);
    sandbox.write("in/e.csv", b"id,board\ncaf\xE9,AA\n");
    sandbox.write("in/notes.pdf", "");
    sandbox.write("in/states=2/f.jsonl", "{\"board\":\"11/10\"}\n".repeat(30));
    if cfg!(feature = "parquet") {
        sandbox.run("generate clock --count 20 --seed 1 -o in/g.parquet").exits(0);
    }
    for flags in [
        "--format csv --keep-all",
        "--format jsonl --with source,board --keep x",
        "--format tsv --fail-fast",
    ] {
        let flags = format!("-q -r --summary run.json {flags}");
        let outcome = |run: Run| {
            let mut warnings: Vec<_> = run.err.lines().map(String::from).collect();
            warnings.sort();
            let summary = sandbox.json("run.json");
            let facts = ["complete", "error", "clock", "shisen", "passed_over"];
            (
                run.code,
                facts.map(|name| summary[name].clone()),
                (run.code < 2).then_some((warnings, run.out)),
            )
        };
        let local = outcome(sandbox.run(&format!("solve in {flags}")));
        assert_eq!(outcome(staged(&sandbox, &flags)), local, "{flags}");
    }
}
