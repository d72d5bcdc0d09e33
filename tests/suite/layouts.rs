//! Records as other tools lay them out: inside lists, documents and columns, and with escapes.

use crate::common::{Sandbox, pipe};

#[test]
fn a_number_in_a_path_indexes_a_list() {
    let short = r#"{"steps": [{"n": 7, "grid": "33/30"}], "tags": ["a"]}"#;
    let long =
        r#"{"steps": [{"n": 8, "grid": "AA/"}, {"n": 9, "grid": "BB/"}], "tags": ["b", "c"]}"#;
    let records = format!("{short}\n{short}\n{long}\n{long}\n{{\"steps\": []}}\n");
    let flags = "--board-field steps.-1.grid --id-field steps.0.n --keep tags.1";
    let key = pipe(&format!("solve {flags}"), records).exits(1);
    assert_eq!(key.column("answer"), ["1", "1", "B", "B", ""]);
    assert_eq!(key.column("id"), ["7", "7", "8", "8", "5"]);
    assert_eq!(key.column("tags.1"), ["", "", "c", "c", ""]);
}

const SPARK_ROWS: &str = r#"1,"said \"go, now\"",33/30
2,"5\"",ABBA/
3,"C:\\",33/30
4,"",33/30
"#;

#[test]
fn escaped_quotes_are_read_with_the_flag_or_where_nothing_else_makes_sense() {
    let file = format!("id,note,board\n{}", SPARK_ROWS.repeat(20_000));
    for flag in [r"--escape \", ""] {
        let sandbox = Sandbox::new();
        sandbox.write("a.csv", &file);
        let key = sandbox.run(&format!("solve a.csv {flag} --keep note --format jsonl")).exits(0);
        assert_eq!(key.column("note"), [r#"said "go, now""#, "5\"", r"C:\", ""].repeat(20_000));
        assert_eq!(key.err.contains("--escape"), flag.is_empty());
    }
    let path = pipe("solve --keep note --format jsonl", "note,board\n\"C:\\\",33/30\n").exits(0);
    assert_eq!(path.column("note"), [r"C:\"]);
}

#[test]
fn escaped_quotes_past_the_sample_name_the_flag() {
    let plain = format!("id,note,board\n{}", "0,x,33/30\n".repeat(30_000));
    pipe("solve", plain.clone() + SPARK_ROWS).exits(2).says("--escape");
    pipe("solve", plain + "1,\"a \\\"b\\\" c\",33/30\n").exits(1).says("--escape");
}

fn answers(flags: &str, text: &str) -> Vec<String> {
    pipe(&format!("solve --format jsonl {flags}"), text).exits(0).column("answer")
}

#[test]
fn records_are_found_under_a_key_and_in_columns() {
    let documents = [
        r#"{"version":1,"data":[{"id":5,"board":"33/30"},{"id":6,"board":"ABBA/"}],"by":[{"name":"Anna"}]}"#,
        r#"{"pack":{"tags":["a"],"levels":[{"id":5,"start":"33/30"},{"id":6,"start":"ABBA/"}]}}"#,
        r#"{"id":[5,6],"board":["3330","ABBA"]}"#,
        r#"{"board":[[[3,3],[3,0]],["ABBA"]],"id":[5,6],"states":4}"#,
        r#"{"start":["33/30","ABBA/"],"id":[5,6]}"#,
        r#"{"id":{"0":5,"1":6},"board":{"0":"33\/30","1":"ABBA\/"}}"#,
        r#"{"columns":["id","board"],"index":[0,1],"data":[[5,"33\/30"],[6,"ABBA\/"]]}"#,
        r#"{"schema":{"fields":[{"name":"id"}]},"data":[{"id":5,"board":"33/30"},{"id":6,"board":"ABBA/"}]}"#,
    ];
    for document in documents {
        let parsed: serde_json::Value = serde_json::from_str(document).unwrap();
        for text in [document.to_owned(), format!("{parsed:#}\n")] {
            let key = pipe("solve", text).exits(0);
            assert_eq!(key.column("answer"), ["1", "BA"], "{document}");
            assert_eq!(key.column("id"), ["5", "6"], "{document}");
        }
    }
    assert_eq!(answers("", r#"{"puzzles":["33/30","030/333/030"]}"#), ["1", "1"]);
    assert_eq!(answers("", r#"{"levels":["111/111/111"],"states":2}"#), ["5"]);
    let labelled = pipe("solve --id-field index", r#"{"board":{"a":"33/30","b":"AA/"}}"#);
    assert_eq!(labelled.column("id"), ["a", "b"]);
}

#[test]
fn one_object_that_is_a_record_stays_one() {
    let records = [
        r#"{"board":["33","30"]}"#,
        r#"{"board":[[3,3],[3,0]],"moves":[[0,0],[1,1]]}"#,
        r#"{"start":[[3,3],[3,0]],"moves":[[[0,0],[0,1]]]}"#,
        r#"{"steps":[{"board":"00/00"}],"board":"33/30"}"#,
    ];
    for record in records {
        assert_eq!(answers("", record), ["1"], "{record}");
    }
    let damaged = "{\"x\":[1,\n{\"board\":\"33/30\"}\n{\"board\":\"33/30\"}\n";
    assert_eq!(pipe("solve", damaged).exits(1).column("answer"), ["", "1", "1"]);
}

#[test]
fn a_document_in_doubt_is_refused_with_the_flag_that_settles_it() {
    let pack = "{\n\"Tutorial\": [{\"Board\": [1,1,1,0]}],\n\"Levels\": [\n{\"Board\": [1,1,1,1]},\n{\"Board\": 7}]}";
    pipe("solve", pack).exits(2).says("(Tutorial, Levels); choose one with --records");
    let key = pipe("solve --records levels --states 2", pack).exits(1).says("<stdin>:5:");
    assert_eq!(key.column("answer"), ["4", ""]);
    pipe("solve --records Bonus", pack).exits(2).says("the keys are: Tutorial, Levels");
    assert_eq!(answers("--records a.1.b", r#"{"a":[{"b":["AA/"]},{"b":["BB/"]}]}"#), ["B"]);

    let cases = [
        (r#"{"name":["a","b"],"board":["3330","0333"]}"#, "--id-field name"),
        (r#"{"levels":["010111010","111111111"]}"#, "--records levels"),
        (r#"{"id":[1,2,3],"board":["33/30","AA/"]}"#, "differ in length"),
        (r#"{"id":{"0":1,"1":2},"board":{"0":"AA/","2":"AA/"}}"#, "differ in their labels"),
        (r#"{"data":[{"board":"AA/"},{"board":"AA/"}"#, "never closes"),
    ];
    for (text, cause) in cases {
        pipe("solve", text).exits(2).says(cause);
    }
}

#[test]
fn a_long_document_is_streamed_and_what_comes_late_is_not_lost() {
    let list = format!("[{}\"AA/\"]", "\"33/30\",\n".repeat(200_000));
    let with = |rest: &str| format!("{{\"train\": {list}, {rest}}}");
    assert_eq!(answers("", &with("\"version\": 1")).len(), 200_001);
    pipe("solve", with("\"test\": [\"BB/\"]")).exits(2).says("--records");
    pipe("solve", with("\"states\": 5")).exits(2).says("--states");
    let late = pipe("solve --records test --with source", with("\"test\": [\"BB/\"]")).exits(0);
    assert_eq!(late.column("source"), ["<stdin>:200001"]);
}

#[test]
fn columns_past_the_limit_are_refused_with_the_way_to_convert_them() {
    let text = format!("{{\"id\":[{}1],\"board\":[]}}", "123456789012345,".repeat(2_200_000));
    pipe("solve", text).exits(2).says("up to 32 MiB").says("orient=\"records\"");
}
