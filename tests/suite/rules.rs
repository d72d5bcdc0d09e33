//! Rules in the kind: holes, a torus, any press, and tiles that fall.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use puzzlekey::{Board, Move, ReadOptions, Solver, Status, Variant};
use serde_json::json;

use crate::common::{Sandbox, filled, pipe, run, seeded};
use crate::plain_rules::{best_presses, first_sequence};

pub const KINDS: [&str; 15] = [
    "clock+holes",
    "clock+wrap",
    "clock+press=lines",
    "clock+press=010/101/010",
    "clock+holes+wrap+press=110/011/000",
    "onet+inside",
    "onet+fall",
    "onet+fall=up",
    "onet+fall=left",
    "onet+fall=right",
    "onet+fall=up-down",
    "onet+fall=down-up",
    "onet+fall=left-right",
    "onet+fall=right-left",
    "onet+inside+fall",
];

/// A small order of that kind, of which some boards can be impossible.
pub fn order_of(kind: &str) -> String {
    let walls = if kind.contains("holes") { "--walls 0.2" } else { "" };
    let shape = match &kind[..4] {
        "cloc" => "--size 5 --states 2",
        "shis" => "--size 5",
        _ if kind.contains("inside") => "--size 4x6",
        _ if kind.contains("fall") => "--size 5x6 --copies 2",
        _ => "--size 6x8",
    };
    format!("generate {kind} {shape} {walls} --seed 1")
}

pub fn board(kind: &str, text: &str, states: u8) -> Board {
    let mut options = ReadOptions::default();
    options.puzzle = Some(kind.parse().unwrap());
    options.states = Some(states);
    Board::parse_with(text, &options).unwrap()
}

#[test]
fn known_boards_have_their_answers_in_one_file() {
    let cases = [
        ("clock+holes", 2, "11*/11*/***", "4"),
        ("clock+wrap", 2, "111/111/111", "3"),
        // The sample of POJ 2965.
        ("clock+press=lines", 2, "0100/0000/0000/0100", "6"),
        ("clock+press=011", 4, "330/000", "1"),
        ("onet", 4, "1 2/3 3/2 1", "3 1 2"),
        ("onet+fall", 4, "1 2/3 3/2 1", "IMPOSSIBLE"),
        ("onet+fall=up-down", 4, "8 5 4 1/7 2 2 7/3 6 1 3/8 4 5 6", "2 7 1 3 5 4 6 8"),
        ("onet+fall=down-up", 4, "8 5 4 1/7 2 2 7/3 6 1 3/8 4 5 6", "IMPOSSIBLE"),
        ("onet+fall=left-right", 4, "8 5 4 1/7 2 2 7/3 6 1 3/8 4 5 6", "2 7 1 3 4 5 6 8"),
        ("onet+fall=right-left", 4, "8 5 4 1/7 2 2 7/3 6 1 3/8 4 5 6", "2 7 1 3 5 6 4 8"),
        ("onet", 4, "2 3 1 4/2 5 4 5/3 6 1 6", "2 3 6 1 4 5"),
        ("onet+fall", 4, "2 3 1 4/2 5 4 5/3 6 1 6", "2 3 6 4 1 5"),
        ("onet+fall=left", 4, "2 3 1 4/2 5 4 5/3 6 1 6", "2 3 4 5 1 6"),
    ];
    let lines = cases.map(|(kind, states, board, _)| {
        json!({"kind": kind, "states": states, "board": board}).to_string()
    });
    let key = pipe("solve", lines.join("\n")).exits(0);
    assert_eq!(key.column("kind"), cases.map(|case| case.0));
    assert_eq!(key.column("answer"), cases.map(|case| case.3));
}

#[test]
fn a_kind_is_written_in_one_way_and_a_wrong_rule_is_refused() {
    for (given, written) in [
        ("Onet + Fall=down + inside", "onet+inside+fall"),
        ("clock+press=011+wrap+holes", "clock+holes+wrap+press=011"),
    ] {
        assert_eq!(given.parse::<Variant>().unwrap().to_string(), written);
    }
    for kind in [
        "clock+fall",
        "shisen+wrap",
        "clock+",
        "clock+press=01",
        "clock+press=0",
        "onet+fall=in",
        "onet+fall=up-up",
        "onet+fall=up-left",
        "onet+fall+fall=up",
    ] {
        run(&format!("solve --board 00/00 --puzzle {kind}")).exits(2).says("in the kind");
        let key = pipe("solve", json!({"kind": kind, "board": "00/00"}).to_string()).exits(1);
        assert_eq!(key.column("status"), ["invalid"]);
        pipe("solve", json!({"kind": kind, "levels": [{"board": "00/00"}]}).to_string())
            .exits(2)
            .says("in the kind");
    }
    for flags in ["11*/111", "*11/111", "11*/111 --puzzle clock+wrap", ".O*/... --cells .O"] {
        run(&format!("solve --board {flags}")).exits(1).says("clock+holes");
    }
    run(&format!("solve --puzzle clock+wrap --board {}", filled('0', 33, 2)))
        .exits(1)
        .says("32x32");
    run("solve --puzzle clock+wrap --board 333/333/333 --method exhaustive")
        .exits(1)
        .says("no chase");
    run("generate onet+fall --count 1 --difficulty 3").exits(2).says("--difficulty");
    run("generate clock --count 1 --walls 0.1").exits(2).says("clock+holes");
}

#[test]
fn a_kind_without_rules_takes_those_of_the_flag() {
    let records =
        "kind,board\nclock,111/111/111\n,111/111/111\nclock+press=1,111/111/111\nshisen,AA/..\n";
    let key = pipe("solve --puzzle clock+wrap --states 2 --format jsonl", records).exits(0);
    assert_eq!(key.column("kind"), ["clock+wrap", "clock+wrap", "clock+press=1", "shisen"]);
    assert_eq!(key.column("answer"), ["3", "3", "9", "A"]);
    let key =
        pipe("solve --inside --format jsonl", "kind,board\nonet,1 1/2 2\nonet+fall,1 1/2 2\n")
            .exits(0);
    assert_eq!(key.column("kind"), ["onet+inside", "onet+inside+fall"]);
    let key =
        run("solve --puzzle clock+holes --cells .O --wall X --board OOX/OO*/XXX --with board")
            .exits(0);
    assert_eq!(key.column("board"), ["11*/11*/***"]);
}

#[test]
fn an_unquoted_row_may_start_with_a_hand_and_hold_a_hole() {
    let as_duckdb_writes = "board\n\"[11*, 11*, ***]\"\n";
    let key = pipe("solve --puzzle clock+holes --states 2 --format jsonl", as_duckdb_writes);
    assert_eq!(key.exits(0).column("answer"), ["4"]);
}

#[test]
fn every_board_of_small_shapes_gets_the_plainly_best_presses() {
    let shapes: [((i32, i32), u8, &[usize]); 9] = [
        ((3, 4), 2, &[]),
        ((4, 4), 2, &[0, 6, 7, 13]),
        ((1, 5), 3, &[]),
        ((2, 3), 4, &[]),
        ((3, 3), 4, &[4, 5, 6]),
        ((2, 2), 6, &[]),
        ((4, 1), 8, &[]),
        ((2, 2), 9, &[]),
        ((1, 4), 10, &[1]),
    ];
    let mut solver = Solver::default();
    for ((rows, cols), states, holes) in shapes {
        for (press, wraps) in
            ["010/111/010", "lines", "011", "101/000/101", "111/111/111", "00100/10001/01000"]
                .into_iter()
                .flat_map(|press| [(press, false), (press, true)])
        {
            let kind = format!("clock+holes{}+press={press}", if wraps { "+wrap" } else { "" });
            let best = best_presses(press, wraps, (rows, cols), holes, states);
            let cells = (rows * cols) as usize;
            for mut number in 0..u32::from(states).pow((cells - holes.len()) as u32) {
                let mut hands = vec![None; cells];
                for cell in (0..cells).filter(|cell| !holes.contains(cell)) {
                    hands[cell] = Some((number % u32::from(states)) as u8);
                    number /= u32::from(states);
                }
                let spelled = |row: &[Option<u8>]| {
                    String::from_iter(
                        row.iter().map(|hand| hand.map_or('*', |hand| (b'0' + hand).into())),
                    ) + "/"
                };
                let text = String::from_iter(hands.chunks(cols as usize).map(spelled));
                let solution = solver.solve(&board(&kind, &text, states));
                let expected = best.get(&hands).map(|presses| {
                    let pressed = presses.iter().enumerate().filter(|(_, times)| **times > 0);
                    Vec::from_iter(pressed.map(|(cell, &times)| Move::Press {
                        at: (cell / cols as usize, cell % cols as usize),
                        times: times.into(),
                    }))
                });
                let found =
                    (solution.status() == Status::Solved).then(|| solution.moves().to_vec());
                assert_eq!(found, expected, "{kind} {text} with {states} states");
                assert_eq!(solution.proof().is_empty(), expected.is_some());
            }
        }
    }
}

/// Two solutions of these first differ far into the grid.
#[test]
fn ties_are_broken_in_reading_order_on_a_large_board_too() {
    let best = best_presses("111", true, (1, 6), &[], 4);
    for (hands, presses) in &best {
        let last = String::from_iter(hands.iter().flatten().map(|hand| char::from(b'0' + hand)));
        let text = "******/".repeat(12) + &last;
        let solution = board("clock+holes+wrap+press=111", &text, 4).solve();
        let pressed = presses.iter().enumerate().filter(|(_, times)| **times > 0);
        let expected = Vec::from_iter(
            pressed.map(|(col, &times)| Move::Press { at: (12, col), times: times.into() }),
        );
        assert_eq!(solution.moves(), expected, "{text}");
    }
}

pub fn small_deals() -> impl Strategy<Value = Vec<Vec<i32>>> {
    let cells = |copies: i32| {
        Vec::from_iter((0..12).map(|tile| 1 + tile / copies).chain([0, 0, -1, 9, 9, -1]))
    };
    (select(vec![2, 4, 6]), select(vec![(12, 3), (12, 4), (12, 2), (15, 5), (18, 3), (18, 6)]))
        .prop_flat_map(move |(copies, (count, cols))| {
            Just(cells(copies)[..count].to_vec())
                .prop_shuffle()
                .prop_map(move |cells| cells.chunks(cols).map(Vec::from).collect())
        })
}

pub fn onet(cells: &[Vec<i32>], is_inside: bool, fall: &str) -> Board {
    let kind = format!("onet{}{fall}", if is_inside { "+inside" } else { "" });
    board(&kind, &format!("{cells:?}").replace("-1", "\"*\""), 4)
}

pub const FALLS: [(&str, crate::plain_rules::Ways); 8] = [
    ("+fall", [(1, 0); 2]),
    ("+fall=up", [(-1, 0); 2]),
    ("+fall=left", [(0, -1); 2]),
    ("+fall=right", [(0, 1); 2]),
    ("+fall=up-down", [(-1, 0), (1, 0)]),
    ("+fall=down-up", [(1, 0), (-1, 0)]),
    ("+fall=left-right", [(0, -1), (0, 1)]),
    ("+fall=right-left", [(0, 1), (0, -1)]),
];

pub fn path_of(step: &Move) -> Vec<(i32, i32)> {
    let Move::Join { from, bends, to } = *step else { panic!("{step:?}") };
    let signed = |(row, col): (usize, usize)| Some((row as i32, col as i32));
    [signed(from), bends[0], bends[1], signed(to)].into_iter().flatten().collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn falling_tiles_get_the_sequence_of_a_plain_search(cells in small_deals(), is_inside: bool) {
        for (fall, way) in FALLS {
            let board = onet(&cells, is_inside, fall);
            let solution = board.solve();
            let found = (solution.status() == Status::Solved).then(|| Vec::from_iter(solution.moves().iter().map(path_of)));
            prop_assert_eq!(&found, &first_sequence(&cells, is_inside, way, &mut HashSet::new()));
            prop_assert_eq!(board.replay(solution.moves()).is_ok(), found.is_some());
        }
    }
}

#[test]
fn sets_of_every_kind_are_made_keyed_graded_and_shown() {
    let sandbox = Sandbox::new();
    for kind in KINDS {
        let set =
            run(&format!("{} --count 20 --impossible 0.25 --unique", order_of(kind))).exits(0).out;
        sandbox.write("set.jsonl", set);
        let key = sandbox
            .run("solve set.jsonl --with board,moves,proof,fingerprint")
            .exits(0)
            .says("5 impossible");
        assert_eq!(key.column("kind"), [kind; 20]);
        assert_eq!(HashSet::<String>::from_iter(key.column("fingerprint")).len(), 20);
        sandbox.write("key.jsonl", &key.out);
        assert_eq!(sandbox.run("verify key.jsonl").exits(0).column("kind"), [kind; 20]);
        sandbox.run("verify set.jsonl --answers key.jsonl --each-answer").exits(0);
        let without_rules = key.out.replace(kind, &kind[..kind.find('+').unwrap()]);
        pipe("verify", without_rules).exits(1);
        sandbox.run("show set.jsonl -o sheet.html").exits(0);
        assert!(sandbox.read("sheet.html").contains(&format!("<b>{kind}.</b>")));
    }
}

#[test]
fn a_band_holds_under_rules() {
    for kind in &KINDS[..6] {
        let set = run(&format!("{} --count 40 --difficulty 4..5", order_of(kind))).exits(0).out;
        let key = pipe("solve --with difficulty", set).exits(0);
        assert!(
            key.column("difficulty").iter().all(|rounds| rounds == "4" || rounds == "5"),
            "{kind}"
        );
    }
}

#[test]
fn a_fingerprint_allows_only_the_turns_that_keep_the_rules() {
    let alike = |kind, first, second| {
        board(kind, first, 4).fingerprint() == board(kind, second, 4).fingerprint()
    };
    assert!(alike("clock+wrap", "120/000", "00/02/01"));
    assert!(alike("clock+press=011", "120/000", "000/120"));
    assert!(!alike("clock+press=011", "120/000", "021/000"));
    assert!(alike("onet+fall", "1 1 2/2 . .", "2 1 1/. . 2"));
    assert!(!alike("onet+fall", "1 1 2/2 . .", "2 . ./1 1 2"));
    assert!(alike("onet+fall=left", "1 1 2/2 . .", "2 . ./1 1 2"));
    // Two rows can change places. Of three columns, the middle one belongs to the left half.
    assert!(alike("onet+fall=up-down", "1 1 2/2 . .", ". . 2/2 1 1"));
    assert!(alike("onet+fall=left-right", "1 1 2/2 . .", "2 . ./1 1 2"));
    assert!(!alike("onet+fall=left-right", "1 1 2/2 . .", "2 1 1/. . 2"));
    assert_ne!(
        board("clock", "12/00", 4).fingerprint(),
        board("clock+wrap", "12/00", 4).fingerprint()
    );
}

#[test]
fn falling_tiles_are_drawn_where_they_are_at_each_step() {
    let shown = pipe("show --puzzle onet+fall", "2 ./1 1/. 2").exits(0).out;
    assert!(shown.contains("2. 2 (2,0)→(2,1)"), "{shown}");
    assert!(shown.contains("2─2"), "{shown}");
}
