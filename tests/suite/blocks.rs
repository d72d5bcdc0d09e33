//! Grids in plain text, a row on each line.

use crate::common::{Run, pipe};

fn read(flags: &str, lines: &str) -> Run {
    pipe(
        &format!("solve --input-format blocks --with board,source {flags}"),
        lines.replace('|', "\n"),
    )
}

#[test]
fn blank_lines_part_the_boards() {
    let key =
        read("", "|0 3 3 0|3 2 2 3| ||NRYN\r|ARYA\r|\r|0110||[[3 3]| [3 0]]||33/30|33/30").exits(1);
    assert_eq!(key.column("board"), ["0330/3223", "NRYN/ARYA", "0110/", "33/30", ""]);
    assert_eq!(key.column("source"), [2, 6, 9, 11, 14].map(|line| format!("<stdin>:{line}")));
}

#[test]
fn with_a_size_counts_and_names_are_passed_over_and_counted() {
    let files = [
        ("2|010|111|010|111|111|111", 1),
        ("2||3 3|0 1 0|1 1 1|0 1 0||3 3|1 1 1|1 1 1|1 1 1|0 0", 4),
        ("one|010|111|010|two|111|111|111|end", 3),
        ("Case 1:|010|111|010|---|P02|111|111|111", 3),
        ("17|010|111|010|42|111|111|111", 2),
    ];
    for (lines, labels) in files {
        let key = read("--size 3 --states 2", lines)
            .exits(0)
            .says(&format!("passing over {labels} line"));
        assert_eq!(key.column("answer"), ["1", "5"], "{lines}");
    }
    let named = read("--size 3 --cells #O", "simple|#O#|OOO|#O#|all_on|OOO|OOO|OOO|end").exits(0);
    assert_eq!(named.column("answer"), ["1", "5"]);
    let tiles = read("--size 2x4", "easy|NRYN|ARYA|hard|....|ABBA").exits(0);
    assert_eq!(tiles.column("answer"), ["RYAN", "BA"]);
    let hundred = read("--size 3", &format!("100|{}", "030|333|030|".repeat(100))).exits(0);
    assert_eq!(hundred.column("answer"), ["1"; 100]);
}

#[test]
fn a_damaged_grid_is_one_invalid_row_and_shifts_nothing() {
    let boards = [["010", "111", "010"], ["111", "111", "111"], ["110", "100", "000"]];
    let frames = [("", ""), ("3|", ""), ("", "|"), ("3|", "|"), ("", "name|"), ("", "3 3|")];
    for (top, between) in frames {
        let parted_only = ["", "010|010"].iter().filter(|_| between == "|");
        for damage in ["11", "0110", "0x0", "020"].iter().chain(parted_only) {
            for (hurt, row) in (0..9).map(|line| (line / 3, line % 3)) {
                let mut lines = boards.map(Vec::from);
                lines[hurt][row] = damage;
                lines[hurt].retain(|line| !line.is_empty());
                let text = top.to_owned()
                    + &lines.map(|rows| format!("{between}{}|", rows.join("|"))).concat();
                let mut expected = ["1", "5", "1"];
                expected[hurt] = "";
                assert_eq!(read("--size 3 --states 2", &text).column("answer"), expected, "{text}");
            }
        }
    }
    let other_size = read("--size 3 --states 2", "11|10||1111|1111|1111|1111||111|111|111");
    assert_eq!(other_size.column("answer"), ["", "", "5"]);
    read("--size 3", "010|111|010|111|111").exits(1).says("do not make whole boards");
}

#[test]
fn rows_are_never_keyed_as_boards() {
    let files = [
        ("", "4 4|0 3 3 0|3 2 2 3|0 3 2 0|0 3 3 3"),
        ("", "0330|3223|0320||0330|3223|0320"),
        ("", "0,1,0|1,1,1|0,1,0"),
        ("", "NRYN|ARYA"),
        ("", "simple|#O#|OOO|#O#|end"),
        ("--size 3", "2|010|111|010|111|111|111"),
    ];
    for (flags, lines) in files {
        pipe(&format!("solve {flags}"), lines.replace('|', "\n"))
            .exits(2)
            .says("--input-format blocks");
    }
    let flat = "0330322303200333\n".repeat(3);
    assert_eq!(pipe("solve", format!("{flat}\n{flat}")).exits(0).column("answer"), ["3"; 6]);
}
