//! The key itself: its rows, its columns and the exit codes.

use std::fs::File;
use std::process::Stdio;

use serde_json::json;

use crate::common::{Sandbox, pipe, run, wait_until};

#[test]
fn the_key_has_the_documented_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", "board\n0330/3223/0320/0333\nAB/BA\nAAA/...\n");
    let key = sandbox
        .run("solve boards.csv --format jsonl")
        .exits(1)
        .says("boards.csv:4: tile A")
        .says("3 records");
    assert_eq!(
        key.out,
        r#"{"id":1,"kind":"clock","status":"solved","answer":"3","error":""}
{"id":2,"kind":"shisen","status":"impossible","answer":"IMPOSSIBLE","error":""}
{"id":3,"kind":"shisen","status":"invalid","answer":"","error":"boards.csv:4: tile A appears 3 times; each tile must appear exactly twice"}
"#
    );
}

#[test]
fn optional_columns_have_one_type_in_every_row() {
    let boards = "board\n0330/3223/0320/0333\nA./*A\nAB/BA\n?\n";
    let flags = "solve --with proof,moves,difficulty,board";
    assert_eq!(
        pipe(flags, boards).out.lines().take(4).collect::<Vec<_>>(),
        [
            "id,kind,status,answer,error,board,states,moves,difficulty,proof",
            r#"1,clock,solved,3,,0330/3223/0320/0333,4,"[[1,1,1],[1,2,1],[3,2,1]]",3,"#,
            r#"2,shisen,solved,A,,A./*A,0,"[[0,0,0,1,1,1]]",1,"#,
            "3,shisen,impossible,IMPOSSIBLE,,AB/BA,0,[],0,AB",
        ]
    );
    let invalid = &pipe(&format!("{flags} --format jsonl"), boards).rows()[3];
    let values = ["kind", "board", "states", "moves", "difficulty", "proof"]
        .map(|name| invalid[name].clone());
    assert_eq!(values, [json!(""), json!(""), json!(0), json!([]), json!(0), json!("")]);
}

/// Long stretches of one shape and then of every small one, so that runs form, broken by
/// everything else.
fn mixed_records() -> Vec<(String, String)> {
    let sets = [
        "clock --size 8",
        "shisen --size 5",
        "clock --size 4 --impossible 0.5",
        "clock --size 9x7",
        "clock --size 2x3",
    ];
    let boards = sets
        .iter()
        .flat_map(|set| run(&format!("generate {set} --count 150 --seed 1")).column("board"));
    let small = (0..400).map(|turn: usize| {
        let (rows, cols) = (2 + turn * 5 % 7, 1 + turn / 3 % 8);
        let hand = |cell: usize| char::from(b'0' + ((turn + cell * cell / 3) % 4) as u8);
        let row = |row| (row * cols..(row + 1) * cols).map(hand).collect::<String>();
        (0..rows).map(row).collect::<Vec<_>>().join("/")
    });
    let damage = |(index, board): (usize, String)| match index % 97 {
        13 => (format!("=a,\"{index}\""), board),
        40 => (index.to_string(), board.replacen(['0', 'A'], "7", 1)),
        _ => (index.to_string(), board),
    };
    boards.chain(small).enumerate().map(damage).collect()
}

#[test]
fn the_key_is_the_same_at_any_jobs_chunk_size_and_spelling() {
    let records = mixed_records();
    let csv = |(id, board): &(String, String)| {
        format!("\"{}\",\"{}\"\r\n", id.replace('"', "\"\""), board.replace('/', "\n"))
    };
    let object = |(id, board): &(String, String)| json!({ "id": id, "board": board.split('/').collect::<Vec<_>>() });
    let inputs = [
        format!("id,board\r\n{}", records.iter().map(csv).collect::<String>()),
        records.iter().map(|record| format!("{}\n\n", object(record))).collect(),
        serde_json::to_string_pretty(&records.iter().map(object).collect::<Vec<_>>()).unwrap(),
    ];
    let answer_of = |(_, board): &(String, String)| {
        board
            .parse::<puzzlekey::Board>()
            .map_or(String::new(), |board| board.solve().answer().into())
    };
    for input in inputs {
        let key = pipe("solve --format jsonl", &*input).exits(1);
        assert_eq!(key.column("id"), records.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>());
        assert_eq!(key.column("answer"), records.iter().map(answer_of).collect::<Vec<_>>());
        for (jobs, chunk) in [(1, 1), (2, 7), (8, 64), (2, 1000), (8, 9000)] {
            let sandbox = Sandbox::new().with_env("PUZZLEKEY_CHUNK_BYTES", chunk);
            assert_eq!(
                sandbox.pipe(&format!("solve --format jsonl -j {jobs}"), &*input).out,
                key.out,
                "{jobs} jobs, {chunk} bytes"
            );
        }
    }
}

#[test]
fn slow_boards_are_split_up_and_compress_to_the_same_bytes_at_any_jobs() {
    let sandbox = Sandbox::new();
    sandbox.run("generate clock --count 400 --size 32 --states 2 --seed 1 -o slow.csv").exits(0);
    let keys = [1, 8].map(|jobs| {
        sandbox.run(&format!("solve slow.csv -j {jobs} -o key.csv.gz")).exits(0);
        std::fs::read(sandbox.path("key.csv.gz")).unwrap()
    });
    assert_eq!(keys[0], keys[1]);
    assert!(
        keys[0].windows(4).filter(|bytes| bytes == b"\x1f\x8b\x08\0").count() > 3,
        "one unit held every board"
    );
    sandbox.run("verify slow.csv --answers key.csv.gz").exits(0).says("400 of 400 correct");
}

#[test]
fn errors_name_the_line_on_which_the_record_starts() {
    for ending in ["\n", "\r\n", "\r"] {
        let input = "Title\n\nid,board\n1,\"AB\nAB\"\n\n,\n2,\"AB\nA\"\n3,?".replace('\n', ending);
        let places: Vec<_> = pipe("solve --format jsonl", input)
            .column("error")
            .iter()
            .map(|e| e.split(' ').next().unwrap().to_owned())
            .collect();
        assert_eq!(places, ["", "<stdin>:8:", "<stdin>:10:"]);
    }
}

#[test]
fn ids_stay_as_they_were_and_keep_one_type() {
    let long = "123456789012345678901234567890";
    let numbers =
        pipe("solve", format!("{{\"id\":{long},\"board\":\"AA\"}}\n{{\"board\":\"AA\"}}\n")).out;
    assert!(numbers.starts_with(&format!("{{\"id\":{long},")) && numbers.contains("{\"id\":2,"));
    let ids = |input| {
        pipe("solve --format jsonl", input)
            .rows()
            .iter()
            .map(|row| row["id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids("id,board\n007,AA\n8,AA\n"), [json!("007"), json!("8")]);
    assert_eq!(
        ids("{\"id\":5,\"board\":\"AA\"}\n{\"id\":\"x\",\"board\":\"AA\"}\n{broken\n"),
        [json!("5"), json!("x"), json!("3")]
    );
}

#[test]
fn kept_fields_are_copied_unchanged_after_ours() {
    let input = r#"{"answer":1.50,"board":"AA","meta":{"z":1,"a":[NaN]},"note":"x\ny"}"#;
    let ours = r#"{"id":1,"kind":"shisen","status":"solved","answer":"A","error":"","#;
    assert_eq!(
        pipe("solve --keep note,meta.z,ANSWER", input).out,
        format!("{ours}\"note\":\"x\\ny\",\"meta.z\":1,\"input_answer\":1.50}}\n")
    );
    assert_eq!(
        pipe("solve --keep-all", input).out,
        format!(
            "{ours}\"input_answer\":1.50,\"board\":\"AA\",\"meta\":{{\"z\":1,\"a\":[null]}},\"note\":\"x\\ny\"}}\n"
        )
    );
    pipe("solve --keep nope", input).exits(2).says("answer, board, meta");
}

#[test]
fn a_field_that_appears_too_late_for_keep_all_fails_the_run() {
    let input = "{\"board\":\"AA\"}\n".repeat(30_000) + "{\"board\":\"AA\",\"late\":1}\n";
    pipe("solve --keep-all", &*input).exits(2).says("add --keep late");
    assert!(pipe("solve --keep-all --keep late", input).out.ends_with("\"late\":1}\n"));
}

#[test]
fn users_text_stays_text() {
    let input = "id,board,=note\n=1+1,AA,@x\n-5,AA,-2+3\n+1.5,AA,\"\tq\"\n";
    let cells = |flags| {
        pipe(&format!("solve --keep =note {flags}"), input)
            .out
            .replace("shisen,solved,A,,", "")
            .replace("kind,status,answer,error,", "")
    };
    assert_eq!(cells(""), "id,'=note\n'=1+1,'@x\n-5,'-2+3\n+1.5,'\tq\n");
    assert_eq!(cells("--raw-cells"), "id,=note\n=1+1,@x\n-5,-2+3\n+1.5,\tq\n");
    let refused = pipe("solve", "\x1b[2Jname,size\nx,y\n").exits(2).says("\\u{1b}[2Jname");
    assert!(!refused.err.contains('\x1b'));
}

#[test]
fn fail_fast_stops_at_the_first_bad_record() {
    let stopped = pipe("solve --fail-fast --format jsonl", "board\nAA\nA\nBB\nB\n")
        .exits(2)
        .says("<stdin>:3:");
    assert_eq!(stopped.column("status"), ["solved", "invalid"]);
}

#[test]
fn only_the_first_few_bad_records_are_printed_and_a_log_gets_no_bar() {
    let run = pipe("solve", format!("board\n{}", "A\n".repeat(100))).exits(1).says("100 invalid");
    assert_eq!((run.err.lines().count(), run.out.lines().count()), (6, 101));
    assert!(!run.err.contains(['\x1b', '\r']));
    assert_eq!(pipe("solve -q", "AA/\n").err, "");
}

#[test]
fn a_long_run_logs_plain_progress_lines() {
    let sandbox = Sandbox::new().with_env("PUZZLEKEY_LOG_SECONDS", 0);
    // An open pipe keeps both running, however fast the machine is.
    let runs = ["never", "auto"].map(|when| {
        let log = File::create(sandbox.path(when)).unwrap();
        let mut command = sandbox.command(&format!("solve --progress {when}"));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn().unwrap()
    });
    wait_until(|| sandbox.read("auto").matches("boards/s").count() > 1);
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert!(!sandbox.read("auto").contains(['\x1b', '\r']));
    assert!(!sandbox.read("never").contains("boards/s"));
}

#[test]
fn empty_input_succeeds_and_a_wrong_call_does_not() {
    for input in ["", "\n\n", "[]", "\u{feff}"] {
        assert_eq!(pipe("solve", input).exits(0).out, "");
    }
    assert_eq!(pipe("solve", "id,board\n").exits(0).out, "id,kind,status,answer,error\n");
    for args in [
        "solve nope.csv",
        "solve --states 11",
        "solve --with nope",
        "solve --board AA x.csv",
        "solve --encoding nope",
        "solve - -",
        "",
    ] {
        assert_eq!(run(args).exits(2).out, "", "{args}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}")).exits(0).out.contains("max-search"));
    }
}
