//! Records as other tools lay them out: inside lists, documents and columns, and with escapes.

use crate::common::pipe;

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
