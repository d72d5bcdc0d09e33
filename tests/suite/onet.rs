//! Shisen-Sho by the classic rules.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use puzzlekey::{Board, Kind, ReadOptions, Solver, Status, Verdict};
use serde_json::{Value, json};

use crate::common::{Sandbox, pipe, run, seeded};
use crate::generate::key_of;
use crate::leaks::best_guess;
use crate::plain_onet::PlainOnet;

/// A 32×30 shuffle of ten tiles a name, which the default `--max-search` does not decide.
pub const HOPELESS_DEAL: &str = include_str!("../fixtures/hopeless-onet.txt");

fn parse(text: &str, is_inside: bool) -> Result<Board, puzzlekey::BoardError> {
    let mut options = ReadOptions::default();
    options.puzzle = Some(Kind::Onet.into());
    options.inside = is_inside;
    Board::parse_with(text, &options)
}

#[test]
fn the_answers_of_the_manual() {
    let cases = [
        ("1 2/2 1", "IMPOSSIBLE", "IMPOSSIBLE"),
        ("1 2 1 2/2 1 2 1", "1 1 2 2", "IMPOSSIBLE"),
        ("1 2 1/3 * 3/2 . .", "1 2 3", "IMPOSSIBLE"),
        ("1 2 3 1/3 2 4 4", "1 2 3 4", "2 3 1 4"),
        ("10 10 b b B B 9 9/", "9 B b 10", "9 B b 10"),
        (". 0/* .", "", ""),
    ];
    for (board, outside, inside) in cases {
        let answers = [false, true]
            .map(|is_inside| parse(board, is_inside).unwrap().solve().answer().to_owned());
        assert_eq!(answers, [outside, inside], "{board}");
    }
    assert_ne!(parse("1 1/", false), parse("1 1/", true));
}

/// Crowded boards, with names that have 2, 4 or 6 tiles. The numbers have one digit or two.
fn small_boards() -> impl Strategy<Value = Vec<Vec<i32>>> {
    let thin = select(vec![(1, 12), (10, 1), (2, 8), (3, 6), (6, 3)]);
    let thick = select(vec![(4, 4), (4, 5), (4, 6), (5, 5), (6, 5)]);
    let copies = vec(select(vec![2, 2, 2, 2, 2, 4, 4, 4, 4, 6]), 15);
    (prop_oneof![1 => thin, 3 => thick], copies, 0..4usize, 0..2usize).prop_flat_map(
        |((rows, cols), copies, walls, gaps)| {
            let mut cells = [vec![-1; walls], vec![0; gaps]].concat();
            for (copies, name) in copies.into_iter().zip(8..) {
                if cells.len() + copies <= rows * cols {
                    cells.extend(vec![name; copies]);
                }
            }
            cells.resize(rows * cols, 0);
            Just(cells)
                .prop_shuffle()
                .prop_map(move |cells| cells.chunks(cols).map(Vec::from).collect())
        },
    )
}

/// The answer, moves and difficulty by the plain search, and whether it had to take a move back.
fn plain_key(cells: &[Vec<i32>], is_inside: bool) -> (Value, bool) {
    let mut game = PlainOnet { cells: cells.into(), is_inside, hopeless: Default::default() };
    let Some(mut moves) = game.solve() else { return (json!(["IMPOSSIBLE", [], 0]), false) };
    let answer = Vec::from_iter(moves.iter().map(|(name, _)| name.to_string())).join(" ");
    let paths = Vec::from_iter(
        moves
            .iter()
            .map(|(_, path)| Vec::from_iter(path.iter().flat_map(|&(row, col)| [row, col]))),
    );
    let mut rounds = 0;
    while !moves.is_empty() {
        let free: Vec<_> = moves
            .extract_if(.., |(_, path)| game.best_path(path[0], path[path.len() - 1]).is_some())
            .collect();
        free.iter().for_each(|(_, path)| game.set(path, 0));
        rounds += 1;
    }
    (json!([answer, paths, rounds]), !game.hopeless.is_empty())
}

#[test]
fn thousands_of_small_boards_agree_with_a_plain_search() {
    let mut runner = TestRunner::new(seeded(1));
    let boards: Vec<_> =
        (0..10_000).map(|_| small_boards().new_tree(&mut runner).unwrap().current()).collect();
    let record =
        |cells| format!("{{\"board\": {}}}\n", json!(cells).to_string().replace("-1", "\"*\""));
    let records: String = boards.iter().map(record).collect();
    for (flag, is_inside) in [("", false), ("--inside", true)] {
        let key = pipe(
            &format!("solve --puzzle onet {flag} --with board,moves,difficulty,proof"),
            &*records,
        )
        .exits(0);
        let rows = key.rows();
        assert_eq!(rows.len(), boards.len());
        let mut traps = 0;
        for (cells, row) in boards.iter().zip(&rows) {
            let (expected, has_trap) = plain_key(cells, is_inside);
            assert_eq!(json!([row["answer"], row["moves"], row["difficulty"]]), expected, "{row}");
            traps += usize::from(has_trap);
        }
        let impossible = rows.iter().filter(|row| row["status"] == "impossible");
        let (proved, searched): (Vec<_>, Vec<_>) = impossible.partition(|row| row["proof"] != "");
        let hard_cases = [traps, proved.len(), searched.len()];
        assert!(hard_cases.iter().all(|&count| count >= 50), "{hard_cases:?}");
        pipe(&format!("verify {flag}"), key.out).exits(0);
    }
}

/// The solver gives such a name no clauses, and leaves it to the game to find a tile with no partner.
#[test]
fn names_of_more_than_twelve_tiles_agree_with_a_plain_search() {
    let mut runner = TestRunner::new(seeded(1));
    let mut hard_cases = [0, 0];
    for round in 0..300 {
        let many = vec![1; 14 + 2 * (round % 2)];
        let mut cells = [many, vec![2, 2, 3, 3, 4, 4]].concat();
        cells.resize(25, -1);
        let cells = Just(cells).prop_shuffle().new_tree(&mut runner).unwrap().current();
        let cells: Vec<_> = cells.chunks(5).map(Vec::from).collect();
        let text = json!(cells).to_string().replace("-1", "'*'");
        let solution = parse(&text, true).unwrap().solve();
        let (expected, has_trap) = plain_key(&cells, true);
        assert_eq!(
            json!([solution.answer(), solution.difficulty()]),
            json!([expected[0], expected[2]]),
            "{text}"
        );
        hard_cases[0] += usize::from(has_trap);
        hard_cases[1] += usize::from(solution.status() == Status::Impossible);
    }
    assert!(hard_cases.iter().all(|&count| count >= 20), "{hard_cases:?}");
}

#[test]
fn every_spelling_gives_the_same_board() {
    let spellings = [
        "1 12 ./12 * 1",
        "1,12,0\n12,*,1",
        "1 12 0 / 12 * 1.0",
        "[[1, 12, 0], [12, '*', 1]]",
        r#"["1 12 .", "12 * 1"]"#,
        "[1 12 ., 12 * 1]",
        "array([[ 1. 12.  0.]\n [12. * 1.]])",
    ];
    for text in spellings {
        assert_eq!(parse(text, false).unwrap().to_string(), spellings[0], "{text}");
    }
    assert_eq!(parse("Aa🍎/aA🍎\u{fe0f}", false).unwrap().to_string(), "A a 🍎/a A 🍎");
    let column = parse("[[cat], [cat]]", false).unwrap();
    assert_eq!((column.cell((1, 0)), column.cell((0, 1))), (Some("cat"), None));
    assert_eq!(parse(&column.to_string(), false).unwrap(), column);
    assert_eq!(Board::from_cells(Kind::Onet, (1, 3), &[1, 0, 1], 0), parse("1 . 1/", false));

    let flat = pipe("solve --puzzle onet --size 2 --with board", r#"{"board": [10, 10, 7, 7]}"#);
    assert_eq!(flat.column("board"), ["10 10/7 7"]);
    let grids = "2\n2 3\n1 12 0\n12 * 1\n2 3\ncat cat .\n. . .\n";
    let blocks = pipe("solve --puzzle onet --input-format blocks --size 2x3", grids).exits(0);
    assert_eq!(blocks.column("answer"), ["1 12", "cat"]);
}

#[test]
fn a_character_of_several_code_points_is_one_tile() {
    let record = json!({"board": "👍🏽👍🏽/🇰🇷🇰🇷", "answer": "🇰🇷👍🏽"}).to_string();
    assert_eq!(pipe("verify --puzzle onet", record).exits(0).column("expected"), ["🇰🇷 👍🏽"]);
    let grid = pipe("solve --puzzle onet --input-format blocks --size 2", "e\u{301}a\ne\u{301}a\n");
    assert_eq!(grid.exits(0).column("answer"), ["a e\u{301}"]);
}

#[test]
fn a_grid_is_never_keyed_row_by_row() {
    for gap in ["", " ", ",", ", ", "\t"] {
        let grid = "1 2 1 2\n2 1 2 1\n".replace(' ', gap);
        pipe("solve --puzzle onet", &*grid).exits(2).says("--input-format blocks");
        let blocks = pipe("solve --puzzle onet --input-format blocks", grid).exits(0);
        assert_eq!(blocks.column("answer"), ["1 1 2 2"]);
    }
    let lines = [
        ("--size 2", "1 1 2 2\n3 4 3 4\n"),
        ("--input-format text", "1 1 2 2\n3 4 3 4\n"),
        ("", "board\n1 1 2 2\n3 4 3 4\n"),
        ("", "a,1 1 2 2\nb,3 4 3 4\n"),
    ];
    for (flags, text) in lines {
        let key = pipe(&format!("solve --puzzle onet --format jsonl {flags}"), text).exits(0);
        assert_eq!(key.column("answer"), ["1 2", "3 4"], "{text}");
    }
}

#[test]
fn what_is_no_board_is_refused_with_the_cause() {
    let too_wide = "1 ".repeat(34) + "/";
    let cases = [
        ("1 1 1 2/2 . . .", "tile 1 appears 3 times, which is odd"),
        ("a A/", "tile A appears 1 time"),
        ("1 -1 1/", "'-1' is not a cell"),
        ("=a =a/", "is not a cell"),
        ("nan nan/", "holds nan"),
        ("1 1/2", "differ in length"),
        ("", "empty"),
        (&too_wide, "the limit for onet is 32x32"),
    ];
    for (text, cause) in cases {
        let error = parse(text, false).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    pipe("solve", "board\n1 12/12 1\n").exits(1).says("--puzzle onet");
}

#[test]
fn a_mixed_file_keeps_its_order_and_its_kinds() {
    let records = ["clock,1122/1122", "onet,1122/1122", "shisen,AB/AB", "onet,AB/AB", ",11/11"];
    let file = format!(
        "kind,board\n{}",
        records.map(|record| format!("{record}\n").repeat(20)).concat().repeat(30)
    );
    let key = pipe("solve --format jsonl --states 4 -j 4", file).exits(0);
    let kinds = ["clock", "onet", "shisen", "onet", "clock"];
    assert_eq!(key.column("kind"), kinds.map(|kind| [kind; 20]).concat().repeat(30));
    assert_eq!([&key.column("answer")[20], &key.column("answer")[79]], ["1 1 2 2", "A B"]);
}

#[test]
fn the_search_limit_gives_the_same_rows_at_any_jobs() {
    let set = run("generate onet --count 60 --seed 1").out;
    let [one, many] =
        [1, 8].map(|jobs| pipe(&format!("solve --max-search 100000 -j {jobs}"), &*set).exits(1));
    assert_eq!(one.out, many.out);
    let undecided = one.column("status").iter().filter(|status| *status == "undecided").count();
    assert!((5..55).contains(&undecided) && one.err.contains("--max-search 100000"), "{undecided}");
}

#[test]
fn a_hopeless_deal_is_undecided() {
    let key = pipe("solve --puzzle onet --max-search 1e7", HOPELESS_DEAL).exits(1);
    assert_eq!(key.column("status"), ["undecided"]);
}

#[test]
fn walls_around_an_odd_number_of_tiles_need_no_search() {
    let board = ["1 1 1 1 1 1 1 1 1 * 1 1 1 1 1 1 1"; 5].join("/");
    let solve = |flags: &str| pipe(&format!("solve --puzzle onet {flags}"), &*board).exits(0);
    assert_eq!(solve("--inside --max-search 0").column("status"), ["impossible"]);
    assert_eq!(solve("").column("status"), ["solved"]);
}

#[test]
fn the_largest_boards_are_solved_with_any_number_of_copies() {
    let mut solver = Solver::default();
    for copies in [2, 4, 32, 1024] {
        let set = run(&format!("generate onet --size 32 --copies {copies} --count 1 --seed 1"));
        let board = parse(&set.column("board")[0], false).unwrap();
        let solution = board.solve();
        assert_eq!((solution.status(), solution.moves().len()), (Status::Solved, 512));
        assert_eq!(board.replay(solution.moves()).unwrap(), solution.answer());
        assert_eq!(solver.grade_answer(&board, solution.answer()).verdict, Verdict::Correct);
    }
}

#[test]
fn any_sequence_that_clears_the_board_is_correct() {
    let (board, stuck) = ("1 2 1 2/2 1 2 1", "1 2 3/2 1 3");
    let other_order = json!([[0, 1, 0, 3], [1, 0, 1, 2], [0, 0, 0, 2], [1, 1, 1, 3]]);
    let cases = [
        (board, "answer", json!("1, 1, 2, 2."), "correct", ""),
        (board, "answer", json!([1, 1, 2, 2]), "correct", ""),
        (board, "moves", other_order.clone(), "correct", ""),
        (board, "answer", other_order.clone(), "correct", ""),
        (
            board,
            "answer",
            json!("(0,0)-(0,2), (1,1) – (1,3), (0,1)↔(0,3), (1,0)->(1,2)"),
            "correct",
            "",
        ),
        (board, "answer", json!("2 2 1 1"), "correct", ""),
        (board, "answer", json!("no idea"), "missing", "cannot be read"),
        (board, "answer", json!("impossible"), "wrong", "can be solved"),
        (board, "moves", json!([[0, 0, -1, 0, -1, 2, 0, 2]]), "wrong", "6 tiles are left"),
        (
            board,
            "moves",
            json!([[0, 0, 1, 1]]),
            "wrong",
            "step 1: no path joins 1 at (0, 0) and 1 at (1, 1)",
        ),
        (
            board,
            "moves",
            json!([[0, 0, 0, 2], [0, 0, 0, 2]]),
            "wrong",
            "step 2: there is no tile at (0, 0)",
        ),
        (board, "moves", json!([[0, 0, 0, 1]]), "wrong", "not a pair"),
        (
            board,
            "moves",
            json!([[0, 0, -2, 0, -2, 2, 0, 2]]),
            "wrong",
            "more than one cell outside",
        ),
        (board, "moves", json!([[0, 0, 0, 1, 1, 1]]), "wrong", "blocked by 2 at (0, 1)"),
        (board, "moves", json!([[0, 0, -1, 1, 0, 2]]), "wrong", "not a straight line"),
        (board, "moves", json!([[0, 0]]), "wrong", "two to four places"),
        (stuck, "proof", json!("1 2 ./2 1 ."), "correct", ""),
        (stuck, "proof", json!("1 2 3/2 1 3"), "wrong", "a path joins 3"),
        (stuck, "proof", json!("1 . ./. 1 ."), "wrong", "a path joins 1"),
        (stuck, "proof", json!(". . ./. . ."), "wrong", "no tiles"),
        (stuck, "answer", json!("3 1 2"), "wrong", "no moves can clear"),
    ];
    let records: String = cases
        .iter()
        .map(|(board, field, reply, ..)| format!("{}\n", json!({"board": board, *field: reply})))
        .collect();
    let grades = pipe("verify --puzzle onet", records).exits(1).rows();
    assert_eq!(grades.len(), cases.len());
    for ((_, _, reply, verdict, reason), grade) in cases.iter().zip(grades) {
        assert!(
            grade["verdict"] == *verdict && grade["reason"].as_str().unwrap().contains(reason),
            "{reply}: {grade}"
        );
    }

    let grade = |flags: &str, moves: Value| {
        pipe(
            &format!("verify --puzzle onet {flags}"),
            json!({"board": board, "moves": moves}).to_string(),
        )
    };
    grade("--max-search 0", other_order.clone()).exits(0);
    grade("--inside", other_order).exits(1).says("step 1: no path");
    grade("--base 1", json!([[1, 1, 0, 1, 0, 3, 1, 3], [1, 1, 1, 3]]))
        .says("step 2: there is no tile at (1, 1)");
}

#[test]
fn deals_hold_what_was_asked() {
    let orders = [
        ("", 144, 0, 36),
        ("--size 12x24", 288, 0, 72),
        ("--size 6x14 --copies 6", 84, 0, 14),
        ("--walls 0.1", 128, 14, 32),
        ("--size 20 --walls 0.4 --copies 2", 240, 160, 120),
    ];
    for (flags, tiles, walls, names) in orders {
        for row in key_of(&format!("onet --count 10 {flags}")).rows() {
            let cells = Vec::from_iter(row["board"].as_str().unwrap().split([' ', '/']));
            let numbers =
                Vec::from_iter(cells.iter().filter_map(|cell| cell.parse::<usize>().ok()));
            let found = (
                numbers.len(),
                cells.iter().filter(|&&cell| cell == "*").count(),
                numbers.into_iter().max(),
            );
            assert_eq!(
                (found, &row["status"]),
                ((tiles, walls, Some(names)), &json!("solved")),
                "{flags}"
            );
        }
    }
    assert_eq!(key_of("onet --count 5 --difficulty 18").column("difficulty"), ["18"; 5]);
    let set = |kind| run(&format!("generate {kind} --size 4x6 --count 20 --seed 1")).exits(0);
    assert_eq!(set("onet --inside").out, set("onet+inside").out);
    pipe("solve --with moves", set("onet --inside").out).exits(0).says("20 solved");
    for (flags, cause) in [
        ("--copies 3", "in pairs"),
        ("--pairs 3", "for shisen"),
        ("--size 33", "32x32"),
        ("--size 2 --copies 2 --unique", "ran out"),
    ] {
        run(&format!("generate onet --count 9 {flags}")).exits(2).says(cause);
    }
}

#[test]
fn deals_give_nothing_away() {
    for order in ["onet --size 6x14", "onet --size 4 --copies 2", "onet --size 12x24"] {
        let accuracy = best_guess(order, 2000);
        assert!(accuracy <= 0.6, "{order}: {accuracy}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("train.txt", "board\ncat cat dog dog/dog dog cat cat\n");
    let order =
        "generate onet --size 2x4 --count 12 --unique --seed 1 --exclude train.txt -o test.csv";
    sandbox.run(order).exits(0);
    let mut fingerprints = sandbox
        .run("solve train.txt test.csv --puzzle onet --with fingerprint --format jsonl")
        .column("fingerprint");
    fingerprints.sort();
    fingerprints.dedup();
    assert_eq!(fingerprints.len(), 13);
}

#[test]
fn paths_are_drawn_outside_the_board() {
    let around = pipe("show --puzzle onet", "10 * 10/").exits(0).out;
    assert!(around.contains("┌─────┐") && around.contains("(0,0)→(-1,0)→(-1,2)→(0,2)"), "{around}");

    let sandbox = Sandbox::new();
    let deal = run("generate onet --count 1 --seed 1").out;
    let shown = pipe("show", &*deal).exits(0).out;
    assert!(shown.contains("\n72: 36\n") && shown.contains('┌'), "{shown}");
    assert!(shown.lines().skip(1).all(|line| line.chars().count() <= 80));
    sandbox.pipe("show -o key.html", deal).exits(0);
    let page = sandbox.read("key.html");
    let (puzzles, answers) = page.split_once("<section class=\"answers\">").unwrap();
    assert_eq!(puzzles.matches("<text").count(), 144 + 8 + 18);
    assert_eq!(answers.matches(">72</text>").count(), 2, "the last pair shows its step");

    sandbox.pipe("show --puzzle onet -o small.html", "10 * 10/").exits(0);
    assert_eq!(sandbox.read("small.html").matches("<polyline").count(), 1);
}
