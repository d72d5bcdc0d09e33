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
    pipe("solve", plain + "1,\"a \\\"b\\\" c\",33/30\n").exits(0).says("--escape");
}
