//! The library in a program that has no files.

use std::collections::HashSet;
use std::io::{self, Read, Write};

use puzzlekey::{Board, Boards, Error, Kind, ReadOptions, Runner, Search, Solve, Solver, Verdict};

use crate::common::Sandbox;

#[test]
fn boards_are_equal_by_puzzle_shape_cells_and_states() {
    let board = |text, states| Board::parse(text, states).unwrap();
    let alike = [board("01/10", 2), board("[[0, 1], [1, 0]]", 2), board("0110", 2)];
    assert_eq!(HashSet::from(alike).len(), 1);
    for other in [board("01/10", 3), board("0110/", 2), board("10/10", 2)] {
        assert_ne!(other, board("01/10", 2));
    }
    assert_eq!(board("aa/..", 2), board("AA/..", 7));
}

#[test]
fn cells_that_make_no_board_are_refused_with_the_cause() {
    let cases = [
        (Kind::Clock, (2, 2), &[0, 1, 2][..], 4, "has 3 cells"),
        (Kind::Clock, (0, 2), &[], 4, "no cells"),
        (Kind::Clock, (usize::MAX, 2), &[], 4, "the limit for clock"),
        (Kind::Clock, (1, 2), &[0, 4], 4, "hands go from 0 to 3"),
        (Kind::Clock, (1, 2), &[0, 0], 11, "2 to 10 states"),
        (Kind::Clock, (1, 2), b"AA", 4, "'A' is not a cell"),
        (Kind::Shisen, (1, 2), b"AB", 4, "exactly twice"),
    ];
    for (kind, size, cells, states, cause) in cases {
        let error = Board::from_cells(kind, size, cells, states).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_reused_solver_gives_what_a_fresh_one_does() {
    let mut solver = Solver::default();
    for text in ["AB/BA", "0330/3223/0320/0333", "1000/0000/0000/0000", "NRYN/ARYA", "../.."] {
        let board: Board = text.parse().unwrap();
        assert_eq!(*solver.solve(&board), board.solve());
        assert_eq!(solver.solve(&board).why_undecided(), None);
    }
    let mut search = Search::default();
    search.max_search = Some(1);
    let grade = Solver::new(search).grade_answer(&"0330/3223/0320/0333".parse().unwrap(), "3");
    assert_eq!(grade.verdict, Verdict::Undecided);
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the cable is out"))
    }
}

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::Error::other("the cable is out"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stream_that_fails_fails_the_job() {
    let runner = Runner::new(2).unwrap();
    let job = Solve::default();
    let boards = "AA/BB\n".repeat(200_000);
    let summary = runner.solve_stream(&job, boards.as_bytes(), io::sink()).unwrap();
    assert_eq!(summary.counts().solved, 200_000);

    let cut = runner.solve_stream(&job, boards.as_bytes().chain(Broken), io::sink());
    assert!(matches!(cut, Err(Error::Input(cause)) if cause == "<stream>: the cable is out"));
    let unwritten = runner.solve_stream(&job, boards.as_bytes(), Broken);
    assert!(matches!(unwritten, Err(Error::Output(_))));
    assert!(!runner.summary().complete);
}

#[test]
fn a_reader_that_the_job_does_not_need_is_left_alone() {
    struct Untouchable;
    impl Read for Untouchable {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("it was read");
        }
    }
    let mut job = Solve::default();
    job.inputs.board = Some("AA/BB".into());
    let summary = Runner::new(1).unwrap().solve_stream(&job, Untouchable, io::sink()).unwrap();
    assert_eq!(summary.counts().solved, 1);
}

#[test]
fn the_iterator_yields_the_boards_that_a_key_has() {
    let sandbox = Sandbox::new();
    let typed = cfg!(feature = "parquet").then_some("set.parquet");
    for name in ["set.csv", "set.jsonl.zst"].into_iter().chain(typed) {
        sandbox
            .run(&format!("generate clock --count 20000 --seed 1 --id-prefix p -o {name}"))
            .exits(0);
        let key = sandbox.run(&format!("solve {name} --with board,source --format jsonl"));
        let expected = key.rows().into_iter().map(|row| {
            ["id", "board", "source"].map(|field| row[field].as_str().unwrap().to_owned())
        });
        let records = Boards::open(sandbox.path(name), &ReadOptions::default()).unwrap();
        let found = records.map(Result::unwrap).map(|record| {
            [record.id, record.board.unwrap().to_string(), format!("{name}:{}", record.line)]
        });
        assert!(found.eq(expected), "{name}");
    }
}

#[test]
fn the_iterator_tells_bad_records_from_an_input_that_fails() {
    let options = ReadOptions::default();
    let mut records =
        Boards::from_reader(&b"x;puzzle\n1;AA/BB\n2;AB/CC\n3;\"AA\n"[..], &options).unwrap();
    assert_eq!(records.next().unwrap().unwrap().id, "1");
    assert!(records.next().unwrap().unwrap().board.is_err());
    let failure = records.next().unwrap();
    assert!(
        matches!(failure, Err(Error::Input(cause)) if cause.starts_with("<stream>:4: the quote"))
    );
    assert!(records.next().is_none());
    assert!(records.warnings()[0].contains("reading boards from the column puzzle"));

    let missing = Boards::open("no such file.csv", &options);
    assert!(matches!(missing, Err(Error::Input(cause)) if cause.starts_with("no such file.csv")));
}
