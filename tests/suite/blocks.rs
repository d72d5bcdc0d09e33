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
    let two = read("--size 3 --states 2", "010|11|010||111|111|111");
    assert_eq!(two.column("answer"), ["", "5"]);
    let other_size = read("--size 3 --states 2", "11|10||1111|1111|1111|1111||111|111|111");
    assert_eq!(other_size.column("answer"), ["", "", "5"]);
}

/// Grid `n` spells `n` in base 4, so that no two are alike.
fn grid(n: usize) -> Vec<String> {
    let digits: String =
        (0..9).map(|place| char::from(b'0' + ((n * 7919) >> (2 * place) & 3) as u8)).collect();
    Vec::from_iter((0..3).map(|row| digits[3 * row..][..3].to_owned()))
}

#[test]
fn damage_and_wide_labels_invent_no_boards() {
    let labels: [fn(usize) -> String; 5] = [
        |_| String::new(),
        |n| format!("{}|", n + 1),
        |n| format!("#{}|3 3|", n + 95),
        |n| format!("Level {n}|"),
        |n| format!("|{}|", n + 100),
    ];
    for (label, count) in labels.into_iter().zip([7000, 1200, 300, 300, 300]) {
        let mut grids = Vec::from_iter((0..count).map(grid));
        let mut expected = Vec::from_iter(grids.iter().map(|rows| rows.join("/")));
        for (hurt, row, damage) in
            [(0, 0, "11"), (12, 0, "1"), (20, 1, "3333"), (200, 2, "0x0"), (250, 1, "abc")]
        {
            grids[hurt][row] = damage.into();
            expected[hurt].clear();
        }
        let text: String =
            grids.iter().enumerate().map(|(n, rows)| label(n) + &rows.join("|") + "|").collect();
        let boards = read("--size 3", &text).exits(1).column("board");
        assert!(
            boards == expected,
            "{}: {:?}",
            label(0),
            boards.iter().zip(&expected).position(|(a, b)| a != b)
        );
    }
}

#[test]
fn a_label_stays_one_when_its_digits_outnumber_its_letters() {
    let labels: [fn(usize) -> String; 7] = [
        |n| format!("Level {n}|"),
        |n| format!("Case #{n}:|"),
        |n| format!("P{n}|"),
        |n| format!("|Level {n}|"),
        |n| format!("Level {n}|3 3|"),
        |n| format!("Level {n}|Score {n}|"),
        |n| if n % 20 / 3 == 3 { format!("A-{n}|") } else { "Alpha|".into() },
    ];
    for label in labels {
        for first in [1, 95, 99, 997, 999, 1000] {
            let mut grids = Vec::from_iter((0..40).map(grid));
            let mut expected = Vec::from_iter(grids.iter().map(|rows| rows.join("/")));
            for (hurt, row, damage) in [(15, 0, "11"), (22, 2, "0x0")] {
                grids[hurt][row] = damage.into();
                expected[hurt].clear();
            }
            let labelled = |(rows, n): (&Vec<String>, usize)| label(n) + &rows.join("|") + "|";
            let text: String = grids.iter().zip(first..).map(labelled).collect();
            let boards = read("--size 3", &text).exits(1).column("board");
            assert_eq!(boards, expected, "{}", label(first));
        }
    }
}

#[test]
fn where_the_next_grid_cannot_be_told_the_line_is_named() {
    let lines = |label: fn(usize) -> Option<String>| {
        Vec::from_iter((0..150).flat_map(|n| label(n).into_iter().chain(grid(n))))
    };
    let mut plain = lines(|_| None);
    plain.remove(100);
    read("--size 3", &plain.join("|")).exits(2).says("line 1: the lines from here to 449");

    let numbered = lines(|n| Some((n + 1).to_string()));
    let without = |index| [&numbered[..index], &numbered[index + 1..]].concat().join("|");
    read("--size 3", &without(40)).exits(2).says("line 41: a label should stand here");
    // A label that is no row ends the grid that lacks one.
    assert_eq!(read("--size 3", &without(41)).exits(1).column("board").len(), 150);
    read("--size 3", &without(4 * 120 + 1)).exits(2).says("line 485");
}

#[test]
fn comments_between_some_grids_are_passed_over() {
    let key = read(
        "--size 3 --states 2",
        "010|111|010|111|111|111|hard ones|110|100|000|the|010|111|010",
    );
    assert_eq!(key.exits(0).column("answer"), ["1", "5", "1", "1"]);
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
