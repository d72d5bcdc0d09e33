//! What helps to hand a board out: prompts, hints, win rates and partial credit.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use puzzlekey::{Board, Move, Solver};
use serde_json::{Value, json};

use crate::common::{pipe, run, seeded};
use crate::plain_rules::{best_presses, first_sequence, moves};
use crate::rules::{FALLS, KINDS, board, onet, order_of, path_of, small_deals};

const NO_FALL: (&str, crate::plain_rules::Ways) = ("", [(0, 0); 2]);

fn every_kind() -> impl Iterator<Item = &'static str> {
    ["clock", "shisen", "onet"].into_iter().chain(KINDS)
}

/// A key's row, answered in the form that its prompt asks for.
fn reply_to(row: &Value) -> String {
    let prompt = row["prompt"].as_str().unwrap();
    let in_form = |step: &Value| match step.as_array().unwrap().as_slice() {
        [row, col, times] => {
            assert!(prompt.contains("[[row, column, times], ...]"), "{prompt}");
            json!([row, col, times])
        }
        [row, col, .., last_row, last_col] => {
            assert!(prompt.contains("[[row, column, row, column], ...]"), "{prompt}");
            json!([row, col, last_row, last_col])
        }
        other => panic!("{other:?}"),
    };
    assert!(prompt.contains("between <answer> and </answer>") && prompt.contains("IMPOSSIBLE"));
    let list = Value::from_iter(row["moves"].as_array().unwrap().iter().map(in_form));
    let answer = if row["status"] == "solved" { list.to_string() } else { "IMPOSSIBLE".into() };
    format!("Let me see.\n<answer>{}</answer>", answer.replace(',', ", "))
}

#[test]
fn a_reply_in_the_form_that_the_prompt_asks_for_is_correct() {
    let mut set = String::new();
    for kind in every_kind() {
        set += &run(&format!("{} --count 8 --impossible 0.25", order_of(kind))).exits(0).out;
    }
    set += "{\"board\":\"00/00\"}\n{\"board\":\"../..\"}\n";
    let mut rows = pipe("solve --with board,moves,prompt", set).exits(0).rows();
    for row in &mut rows {
        row["reply"] = reply_to(row).into();
    }
    let lines = Vec::from_iter(rows.iter().map(Value::to_string)).join("\n");
    let grades = pipe("verify --extract --require moves --answer-field reply", lines).exits(0);
    assert_eq!(grades.column("verdict"), ["correct"; (3 + KINDS.len()) * 8 + 2]);
}

#[test]
fn a_prompt_does_not_depend_on_the_board_before() {
    let boards = [
        ("clock", "012/210", 3),
        ("clock", "012/210", 4),
        ("clock", "333/001", 4),
        ("clock", "33/30/01", 4),
        ("clock", "33/30", 4),
        ("clock+holes", "3*/30", 4),
        ("clock+holes", "33/*0", 4),
        ("shisen", "AA/BB", 4),
        ("shisen", "A./A*", 4),
        ("onet", "10 10/2 2", 4),
        ("onet", "1 1/2 2", 4),
        ("onet+fall", "1 1/2 2", 4),
    ]
    .map(|(kind, cells, states)| board(kind, cells, states));
    for (before, board) in boards.iter().zip(&boards[1..]) {
        let alone = std::thread::scope(|scope| scope.spawn(|| board.prompt()).join().unwrap());
        assert_ne!(before.prompt(), alone);
        assert_eq!(board.prompt(), alone);
    }
}

#[test]
fn a_prompt_numbers_the_board_and_gives_nothing_away() {
    let prompt = board("onet", "apple 7 */apple 7 .", 4).prompt();
    let numbered = "        0     1     2\n0 | apple     7     *\n1 | apple     7     .\n";
    assert!(prompt.contains(numbered), "{prompt}");

    let but_the_board = |prompt: &str| {
        String::from_iter(prompt.lines().filter(|line| !line.contains(" | ")).map(String::from))
    };
    let mut wordings = HashSet::new();
    for kind in every_kind() {
        let set = run(&format!("{} --count 8 --impossible 0.5 --with prompt", order_of(kind)));
        let prompts = set.exits(0).column("prompt");
        let wording = HashSet::<String>::from_iter(prompts.iter().map(|text| but_the_board(text)));
        assert_eq!(wording.len(), 1, "{kind}");
        wordings.extend(wording);
        let quoted = json!({"kind": kind, "board": "00/00", "answer": prompts[0]}).to_string();
        assert_ne!(pipe("verify --extract", quoted).column("verdict"), ["correct"]);
    }
    assert_eq!(wordings.len(), every_kind().count());
}

#[test]
fn a_clocks_hints_are_the_presses_that_leave_one_fewer() {
    let mut solver = Solver::default();
    for (press, wraps, (rows, cols), states) in [
        ("010/111/010", false, (2, 3), 4),
        ("010/111/010", false, (1, 5), 3),
        ("010/111/010", true, (3, 3), 2),
        ("lines", false, (3, 3), 2),
        ("011", true, (1, 4), 6),
    ] {
        let kind = format!("clock{}+press={press}", if wraps { "+wrap" } else { "" });
        let spelled = |hands: &[Option<u8>]| {
            let digits = Vec::from_iter(hands.iter().flatten().map(|hand| b'0' + hand));
            let lines = digits.chunks(cols as usize).map(|row| String::from_utf8_lossy(row) + "/");
            board(&kind, &String::from_iter(lines), states)
        };
        let best = best_presses(press, wraps, (rows, cols), &[], states);
        let fewest: HashMap<String, u8> = HashMap::from_iter(
            best.iter().map(|(hands, presses)| (spelled(hands).to_string(), presses.iter().sum())),
        );
        for hands in best.keys() {
            let board = spelled(hands);
            let places =
                (0..rows as usize).flat_map(|row| (0..cols as usize).map(move |col| (row, col)));
            let expected =
                Vec::from_iter(places.map(|at| Move::Press { at, times: 1 }).filter(|&step| {
                    let after = solver.score(&board, &[step]).board_after.to_string();
                    fewest[&after] + 1 == fewest[&board.to_string()]
                }));
            assert_eq!(solver.hints(&board), Some(expected), "{kind} {board}");
        }
    }
}

/// These shapes have from 16 to 65,536 solutions, so some are listed and some are searched.
#[test]
fn a_clocks_hints_agree_with_solving_again_however_many_solutions_it_has() {
    let mut solver = Solver::default();
    for (kind, side, states) in
        [("clock", 5, 4), ("clock", 4, 4), ("clock", 5, 6), ("clock", 9, 4), ("clock+wrap", 5, 4)]
    {
        let set =
            run(&format!("generate {kind} --size {side} --states {states} --count 3 --seed 1"));
        for text in set.exits(0).column("board") {
            let board = board(kind, &text, states);
            let fewest = board.solve().difficulty();
            let presses = (0..side * side)
                .map(|cell| Move::Press { at: (cell / side, cell % side), times: 1 });
            let expected = Vec::from_iter(presses.filter(|&step| {
                solver.score(&board, &[step]).board_after.solve().difficulty() + 1 == fewest
            }));
            assert_eq!(solver.hints(&board), Some(expected), "{kind} {board}");
        }
    }
}

#[test]
fn shisens_hints_are_its_free_pairs() {
    let key =
        pipe("solve --with hints,win-rate --format jsonl", "NRYN/ARYA\nABAB/CC..\nAAA/\n").exits(1);
    assert_eq!(key.column("hints"), ["[[0,1,1,1],[0,2,1,2]]", "[]", "[]"]);
    assert_eq!(key.column("win_rate"), ["1.0", "0.0", "0.0"]);
}

#[test]
fn a_row_whose_hints_pass_the_limit_is_undecided() {
    // With 2^16 solutions, the board is solved again for each cell in doubt.
    let set = run("generate clock --size 19 --states 2 --count 1 --seed 1").out;
    pipe("solve --max-search 1e5", set.clone()).exits(0);
    let key = pipe("solve --max-search 1e5 --with hints", set).exits(1).says("hints");
    assert_eq!(
        (key.column("status"), key.column("answer")),
        (vec!["undecided".into()], vec!["".into()])
    );
}

/// The exact chance that moves drawn evenly clear the board.
fn plain_chance(
    cells: &Vec<Vec<i32>>,
    way: crate::plain_rules::Ways,
    known: &mut HashMap<Vec<Vec<i32>>, f64>,
) -> f64 {
    if cells.iter().flatten().all(|&cell| cell <= 0) {
        return 1.0;
    }
    if let Some(&chance) = known.get(cells) {
        return chance;
    }
    let moves = moves(cells, true, way);
    let sum: f64 = moves.iter().map(|(_, after)| plain_chance(after, way, known)).sum();
    let chance = sum / moves.len().max(1) as f64;
    known.insert(cells.clone(), chance);
    chance
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn onets_hints_are_the_moves_after_which_a_plain_search_clears_it(cells in small_deals(), is_inside: bool) {
        for (fall, way) in [NO_FALL].into_iter().chain(FALLS) {
            let mut expected = moves(&cells, is_inside, way);
            expected.retain(|(_, after)| first_sequence(after, is_inside, way, &mut HashSet::new()).is_some());
            let hints = Solver::default().hints(&onet(&cells, is_inside, fall)).unwrap();
            prop_assert_eq!(Vec::from_iter(hints.iter().map(path_of)), Vec::from_iter(expected.into_iter().map(|step| step.0)));
        }
    }

    #[test]
    fn the_win_rate_is_near_the_exact_chance(cells in small_deals()) {
        for (fall, way) in [NO_FALL, FALLS[0]] {
            let chance = plain_chance(&cells, way, &mut HashMap::new());
            let rate = Solver::default().win_rate(&onet(&cells, true, fall)).unwrap();
            let deviation = (chance * (1.0 - chance) / 200.0).abs().sqrt();
            prop_assert!((rate - chance).abs() <= 4.5 * deviation + 1e-6, "{} and {}", rate, chance);
        }
    }
}

#[test]
fn the_draws_of_the_win_rate_never_change() {
    let set = run("generate onet+inside --size 4x6 --count 6 --seed 1 --with win-rate").exits(0);
    assert_eq!(set.column("win_rate"), ["0.95", "0.65", "1.0", "1.0", "1.0", "0.615"]);
}

#[test]
fn a_bare_count_or_order_is_missing_where_moves_are_required() {
    let records = [
        ("33/30", "1", "missing"),
        ("33/30", "7", "missing"),
        ("33/30", "(0,0)", "correct"),
        ("33/30", "IMPOSSIBLE", "wrong"),
        ("10/", "IMPOSSIBLE", "correct"),
        ("AA/BB", "AB", "missing"),
        ("AA/BB", "[[0,0,0,1],[1,0,1,1]]", "correct"),
    ];
    let lines =
        records.map(|(board, answer, _)| json!({"board": board, "answer": answer}).to_string());
    let grades = pipe("verify --require moves", lines.join("\n")).exits(1);
    assert_eq!(grades.column("verdict"), records.map(|record| record.2));
}

#[test]
fn the_score_says_how_far_the_moves_got() {
    let records = [
        ("clock", "22/20", "[[0,0,1]]", "1 1 33/30"),
        ("clock", "22/20", "[[0,0,2]]", "2 0 00/00"),
        ("clock", "22/20", "[[0,0,1],[5,5,1],[0,0,1]]", "1 1 33/30"),
        ("clock", "22/20", "2", "0 -1 22/20"),
        ("clock", "10/", "[[0,0,1]]", "1 -1 21/"),
        ("clock+holes", "3*/33", "[[0,1,1]]", "0 1 3*/33"),
        ("shisen", "NRYN/ARYA", "[[0,2,1,2],[0,0,0,3],[0,1,1,1]]", "1 3 NR.N/AR.A"),
        ("onet+fall", "2 ./1 1/. 2", "[[1,0,1,1]]", "1 1 . ./. ./2 2"),
    ];
    let lines = records.map(|(kind, board, answer, _)| {
        json!({"kind": kind, "board": board, "answer": answer}).to_string()
    });
    let grades = pipe("verify --with score", lines.join("\n")).exits(1);
    let score = |row: &Value| {
        format!("{} {} {}", row["steps"], row["left"], row["board_after"].as_str().unwrap())
    };
    assert_eq!(Vec::from_iter(grades.rows().iter().map(score)), records.map(|record| record.3));
}

#[test]
fn following_hints_step_by_step_clears_every_kind() {
    let mut solver = Solver::default();
    for kind in every_kind() {
        let set = run(&format!("{} --count 1", order_of(kind))).exits(0);
        let mut board: Board = board(kind, &set.column("board")[0], 2);
        let mut left = None;
        while let Some(&hint) = solver.hints(&board).unwrap().last() {
            let score = solver.score(&board, &[hint]);
            assert!(score.steps == 1 && left.is_none_or(|left| score.left == Some(left - 1)));
            (board, left) = (score.board_after, score.left);
        }
        assert_eq!(left, Some(0), "{kind}");
    }
}

#[cfg(feature = "parquet")]
#[test]
fn the_aids_go_through_parquet_unchanged() {
    let sandbox = crate::common::Sandbox::new();
    sandbox.write("set.txt", "33/30\nNRYN/ARYA\nAB/BA\n");
    let with = "--with board,prompt,hints,win-rate";
    sandbox.run(&format!("solve set.txt {with} -o key.parquet")).exits(0);
    let direct = sandbox.run(&format!("solve set.txt {with} --format jsonl")).exits(0);
    let kept =
        sandbox.run("solve key.parquet --keep prompt,hints,win_rate --format jsonl").exits(0);
    for column in ["prompt", "hints", "win_rate"] {
        assert_eq!(kept.column(column), direct.column(column));
    }
}
