//! Where a file's records start: every record gets its row, or the file is refused.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use puzzlekey::{Format, Runner, Solve};

use crate::common::{Sandbox, pipe, seeded};

#[track_caller]
fn assert_key(flags: &str, input: &str, expected: &[(&str, &str)]) {
    let run = pipe(&format!("solve --format jsonl {flags}"), input);
    let (ids, answers) = (run.column("id"), run.column("answer"));
    let rows: Vec<_> = ids.iter().zip(&answers).map(|(id, answer)| (&**id, &**answer)).collect();
    assert_eq!(rows, expected, "{input:?}: {}", run.err);
}

#[test]
fn a_name_beats_the_look_of_the_cells() {
    for name in ["10/11", "AB/BA", "0330322303200333", "[1]"] {
        assert_key("", &format!("id,board,states,{name}\nx7,111/111/111,2,5\n"), &[("x7", "5")]);
        assert_key("", &format!("id,puzzle,{name}\nx7,33/30,5\n"), &[("x7", "1")]);
    }
    for title in ["Quiz,10/12", "Term,2022/2023", "01/02/23", "Board,week 3", "Grid", "By,Anna"] {
        assert_key("", &format!("{title}\nid,board\n7,ABBA/\n"), &[("7", "BA")]);
    }
    assert_key("", "id,board,solution\n7,,AB/AB\n", &[("7", "")]);
    assert_key("", "1,33/30,grid\n2,ABBA/,board\n", &[("1", "1"), ("2", "BA")]);
}

#[test]
fn empty_and_damaged_boards_at_the_start_get_their_rows() {
    assert_key("", "id,puzzle\na,\nb,oops\nc,33/30\n", &[("a", ""), ("b", ""), ("c", "1")]);
    for start in ["name,puzzle\nbob,", "nan,nan", "bob,33/3", "bob,#N/A"] {
        assert_key("", &format!("{start}\nann,33/30\n"), &[("1", ""), ("2", "1")]);
    }
    for start in ["nan", "\"\"", "board\n\"\"", "Week 1 puzzles\npuzzle\nABA", "?"] {
        assert_key("", &format!("{start}\n33/30\n"), &[("1", ""), ("2", "1")]);
    }
    for first in ["null", "\"\"", "\"33/3\"", "NaN"] {
        assert_key("", &format!("[{first}, \"33/30\"]"), &[("1", ""), ("2", "1")]);
    }
}

#[test]
fn a_doubt_is_refused_with_the_flag_that_settles_it() {
    let cases = [
        ("ABA\nABBA\n", "--header none", &[("1", ""), ("2", "BA")][..]),
        ("ABA\nABBA\n", "--input-format text", &[("1", ""), ("2", "BA")]),
        ("PUZZLE\nABBA\n", "--header 1", &[("1", "BA")]),
        ("ann,\nbob,33/30\n", "--header none --id-field column1", &[("ann", ""), ("bob", "1")]),
        ("Quiz,\n\n1,33/30\n", "--header 1", &[("1", "1")]),
        ("Puzzles\npuzzle\n33/30\n", "--header 2", &[("1", "1")]),
        ("example,AB/BA\nid,board\n7,33/30\n", "--header 2", &[("7", "1")]),
    ];
    for (input, flags, rows) in cases {
        pipe("solve", input).exits(2).says("--header");
        assert_key(flags, input, rows);
    }
    pipe("solve --header 2", "title\n\nid,board\n").exits(2).says("no row starts on line 2");
}

#[test]
fn a_list_of_flat_boards_is_not_taken_for_one_board() {
    let list = r#"["0330322303200333","0000000000000000"]"#;
    pipe("solve", list).exits(2).says("--input-format json");
    assert_key("--size 4", list, &[("1", "3"), ("2", "0")]);
    assert_key("--input-format json", list, &[("1", "3"), ("2", "0")]);
    assert_eq!(pipe("solve --size 2x16", list).rows().len(), 1);
}

#[test]
fn the_delimiter_can_be_given() {
    pipe("solve", "id:board\n7:33/30\n").exits(1);
    assert_key("--delimiter :", "id:board\n7:33/30\n", &[("7", "1")]);
    assert_key("--delimiter tab", "id\tboard\n7,5\t33/30\n", &[("7,5", "1")]);
    pipe("solve --delimiter /", "").exits(2).says("part of a board");
}

const TITLES: [&str; 7] =
    ["Week 1 puzzles", "Quiz,10/12", "Report", "Board", "made 01/02/23", "Level 3,", "2023"];
const OTHER_NAMES: [&str; 7] = ["note", "10/11", "AB/BA", "2024", "NOTE", "", "메모"];
const BOARD_NAMES: [&str; 6] = ["board", " Grid", "puzzle", "PUZZLE", "start state", "보드"];
const DAMAGED: [&str; 9] = ["", "nan", "NULL", "ABA", "33/3", "330", "3.3E+14", "#N/A", "?"];
const VALID: [(&str, &str); 4] =
    [("33/30", "1"), ("ABBA/", "BA"), ("0330322303200333", "3"), ("030/333/030", "1")];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_record_gets_its_row_or_the_file_is_refused(
        titles in vec(select(&TITLES[..]), 0..3),
        header in prop::option::weighted(0.8, (select(&["id", "name", "NO"][..]), select(&BOARD_NAMES[..]), select(&OTHER_NAMES[..]))),
        damaged in vec(select(&DAMAGED[..]), 0..4), valid in vec(select(&VALID[..]), 1..4),
        ids in select(&[["1", "2", "3", "4", "5", "6"], ["p1", "p2", "p3", "p4", "p5", "p6"], ["ann", "bob", "cy", "di", "ed", "flo"]][..]),
        delimiter in select(&[",", ";", "\t"][..]),
    ) {
        let records = damaged.iter().map(|&board| (board, "")).chain(valid);
        let mut lines: Vec<String> = titles.iter().map(|&title| title.into()).collect();
        lines.extend(header.map(|(id, board, other)| format!("{id},{board},{other}")));
        let mut expected = Vec::new();
        for ((board, answer), (id, number)) in records.zip(ids.into_iter().zip(1..)) {
            lines.push(format!("{id},{board},x"));
            let has_ids = header.is_some_and(|(name, ..)| name == "id");
            expected.push(format!("{},{answer}", if has_ids { id.into() } else { number.to_string() }));
        }
        let (sandbox, text) = (Sandbox::new(), lines.join("\n").replace(',', delimiter));
        sandbox.write("in.csv", &text);
        let mut job = Solve::default();
        job.inputs.paths.push(sandbox.path("in.csv"));
        job.output.path = Some(sandbox.path("key"));
        job.output.format = Some(Format::Tsv);
        match Runner::new(1).unwrap().solve(&job) {
            Ok(_) => {
                let id_and_answer = |row: &str| row.split('\t').step_by(3).collect::<Vec<_>>().join(",");
                let rows: Vec<_> = sandbox.read("key").lines().skip(1).map(id_and_answer).collect();
                prop_assert_eq!(rows, expected, "{:?}", text);
            }
            Err(error) => {
                let is_named = header.is_some_and(|(_, board, _)| BOARD_NAMES[..2].contains(&board));
                let error = error.to_string();
                prop_assert!(!is_named && (error.contains("--header") || error.contains("--board-field")), "{text:?}: {error}");
            }
        }
    }
}
