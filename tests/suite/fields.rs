//! The fields of a record beside its board: those that are read, and those that are kept.

use serde_json::json;

use crate::common::{Sandbox, pipe};

/// More than is sampled to find a file's fields.
fn many(record: &str) -> String {
    format!("{record}\n").repeat(30_000)
}

#[test]
fn a_stated_kind_must_agree_with_the_cells() {
    let clocks = "clock,33/30\n".repeat(20);
    let input = format!("kind,board\n{clocks}Shisen,33/30\nwarm-up,33/30\nclock,AA/\nshisen,\n");
    let run = pipe("solve --format jsonl", input).exits(1).says("kind is shisen");
    assert_eq!(run.column("status")[19..], ["solved", "invalid", "solved", "invalid", "invalid"]);
    assert_eq!(run.column("kind")[19..], ["clock", "shisen", "clock", "clock", "shisen"]);
}

#[test]
fn size_fields_without_a_number_mean_something_else() {
    let input = r#"{"board":"33/30","rows":"two","columns":"id,board"}
{"board":"33/30","columns":["id"],"m":"x","n":"y"}
{"board":"3330","rows":"one","cols":"four"}"#;
    assert_eq!(pipe("solve", input).column("answer"), ["1", "1", ""]);
}

#[test]
fn kept_json_values_are_copied_as_written() {
    let late = ["null", "7", "1.50", "[1]", r#""\ud800""#];
    let input = many(r#"{"board":"AA","x":"a"}"#)
        + &late.map(|x| format!("{{\"board\":\"AA\",\"x\":{x}}}\n")).concat();
    let key = pipe("solve --keep x", input).exits(0).out;
    for (row, x) in key.lines().skip(30_000).zip(late) {
        assert!(row.ends_with(&format!("\"x\":{x}}}")), "{row}");
    }
}

#[test]
fn keys_that_look_alike_keep_their_own_values() {
    let input = r#"{"board":"AA","a":{"b":1},"T":2}
{"board":"AA","a.b":3,"t":4}
{"board":"AA","a":{"b":5},"a.b":6,"t":7,"T":8}"#;
    for flags in ["--keep-all", "--keep a.b,t,T"] {
        let rows = pipe(&format!("solve {flags}"), input).exits(0).rows();
        let kept: Vec<_> = rows.iter().map(|row| json!([row["a.b"], row["t"], row["T"]])).collect();
        assert_eq!(json!(kept), json!([[null, null, 2], [3, 4, null], [6, 7, 8]]));
    }
    let input = many(r#"{"board":"AA","T":1}"#) + r#"{"board":"AA","t":2}"#;
    pipe("solve --keep-all", &*input).exits(2).says("add --keep t\n");
    assert!(pipe("solve --keep-all --keep t", input).out.ends_with("\"T\":null,\"t\":2}\n"));
}

#[test]
fn keeping_a_field_that_no_record_has_fails_at_any_size() {
    let sandbox = Sandbox::new();
    for input in [many(r#"{"board":"AA"}"#), r#"{"board":"AA"}"#.into(), r#"["AA/"]"#.into()] {
        for command in ["solve", "verify"] {
            let run = sandbox.pipe(&format!("{command} --keep nope -o key.csv"), &*input);
            run.exits(2).says("cannot keep nope");
            assert!(sandbox.list(".").is_empty());
        }
    }
}

#[test]
fn a_field_that_is_read_may_not_appear_twice() {
    for name in ["id", "states", "Kind", "answer", "moves", "proof"] {
        let header = format!("board,{name},{}", name.to_uppercase());
        pipe("verify", format!("{header}\n33/30,1,7\n")).exits(2).says(&format!("named {name}"));
        let record = format!(r#"{{"board":"33/30","{name}":1,"{name}":7}}"#);
        pipe("verify", record).exits(1).says(&format!("{name} appears twice"));
    }
    pipe("solve", "board,answer,answer,n,N\n33/30,1,7,8,9\n").exits(0);
}

#[test]
fn a_last_row_that_is_whole_gets_no_warning() {
    for whole in ["id,board,states\n2,33/30\n", "id,board,states\n2,11/10,2", "id,board,states"] {
        assert_eq!(pipe("solve -q", whole).exits(0).err, "");
    }
}
