//! A program that uses every public item that release 2 added. It is a promise: it must never need
//! a change.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use puzzlekey::{
    Board, Column, Edition, Error, FileOutcome, FileSummary, Format, Generate, Grade, Header,
    InputFormat, Kind, Move, MovesAs, PassedOver, ReadOptions, Runner, Search, Show, SlowBoard,
    Solution, Solve, Solver, Verdict, Verify,
};

fn is_plain<T: Clone + Debug + Send + Sync + 'static>() {}
fn is_small<T: Copy + Debug + Eq + Send + Sync + 'static>() {}
fn is_key<T: Eq + Hash>() {}

#[test]
fn boards_solvers_and_grades() {
    let _ =
        [is_plain::<FileSummary>, is_plain::<PassedOver>, is_plain::<SlowBoard>, is_plain::<Grade>];
    let _ = [is_small::<Edition>, is_small::<Header>, is_small::<MovesAs>, is_small::<Verdict>];
    let _ = [is_key::<Board>, is_key::<Kind>];
    let kinds: &[Kind] = Kind::ALL;
    assert_eq!(serde_json::to_string(&kinds[..3]).unwrap(), r#"["clock","shisen","onet"]"#);

    let clock = Board::from_cells(Kind::Clock, (2usize, 2usize), &[3u8, 3, 3, 0], 4u8).unwrap();
    assert_eq!((clock.cells().len(), clock.cell((0usize, 1usize))), (4, Some("3")));
    assert_eq!(clock.fingerprint(), "03/33".parse::<Board>().unwrap().fingerprint());
    let mut solver = Solver::default();
    let solution: &Solution = solver.solve(&clock);
    assert_eq!(solution.why_undecided(), None::<&str>);
    assert_eq!(*Solver::new(Search::default()).solve(&clock), clock.solve());
    let Grade { verdict, reason, .. } = solver.grade_answer(&clock, "1");
    assert_eq!((verdict, reason), (Verdict::Correct, String::new()));
    assert_eq!(solver.grade_text(&clock, "I do not know").verdict, Verdict::Missing);
    let long_way = [Move::Press { at: (0, 0), times: 5 }];
    assert_eq!(solver.grade_moves(&clock, &long_way).verdict, Verdict::NotOptimal);
    assert_ne!(Verdict::Wrong, Verdict::Undecided);

    let mut options = ReadOptions::default();
    options.puzzle = Some(Kind::Onet);
    options.inside = true;
    let onet = Board::parse_with("1 1/", &options).unwrap();
    let straight = Move::Join { from: (0, 0), bends: [None::<(i32, i32)>; 2], to: (0, 1) };
    assert_eq!(onet.solve().moves(), [straight]);
}

#[test]
fn jobs_on_streams_and_folders() {
    let flag = Arc::new(AtomicBool::new(false));
    let runner = Runner::new(1).unwrap().interrupted_by(flag.clone());

    let mut generate = Generate::new(Kind::Onet, 2, 1);
    generate.id_prefix = Some(String::from("p"));
    generate.recipe.edition = Edition::Second;
    generate.recipe.size = (2, 4);
    generate.recipe.copies = Some(2usize);
    generate.recipe.inside = false;
    assert_eq!(generate.fault(), None::<String>);
    let mut set = Vec::new();
    runner.generate_stream(&generate, &mut set).unwrap();

    let mut solve = Solve::default();
    solve.with = vec![Column::Board, Column::Size, Column::Source, Column::Fingerprint];
    let mut key = Vec::new();
    assert_eq!(runner.solve_stream(&solve, &set[..], &mut key).unwrap().counts().solved, 2);
    assert_eq!(runner.show_stream(&Show::default(), &set[..], Vec::new()).unwrap().records, 2);

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| -> PathBuf { folder.path().join(name) };
    std::fs::write(path("answers.jsonl"), r#"{"of":"p1","answer":"Answer: IMPOSSIBLE"}"#).unwrap();
    let mut verify = Verify::default();
    verify.answers = Some(path("answers.jsonl"));
    verify.answers_id_field = Some(String::from("of"));
    verify.each_answer = true;
    verify.extract = true;
    verify.base = 1u8;
    verify.moves_as = MovesAs::List;
    let summary = runner.verify_stream(&verify, &set[..], Vec::new()).unwrap();
    assert_eq!((summary.counts().wrong, summary.unanswered), (1, 1u64));
    assert_eq!(summary.warnings.len(), Vec::<String>::len(&runner.summary().warnings));
    assert!(
        summary
            .slow_board
            .map(|SlowBoard { place, done, .. }| -> (String, f64) { (place, done) })
            .is_none()
    );

    std::fs::create_dir_all(path("in/deep")).unwrap();
    std::fs::write(path("in/deep/a.csv"), "title\nk,board\n2,.O/OO\n").unwrap();
    std::fs::write(path("in/notes.md"), "").unwrap();
    solve.out_dir = Some(path("keys"));
    solve.inputs.paths = vec![path("in")];
    solve.inputs.recursive = true;
    solve.inputs.min_age = Some(Duration::ZERO);
    let options = &mut solve.inputs.options;
    options.header = Some(Header::Line(2u64));
    options.cells = Some(String::from(".O"));
    options.states_field = Some(String::from("k"));
    options.escape = Some(b'"');
    options.records = None::<String>;
    let summary = runner.solve(&solve).unwrap();
    let FileSummary { input, key, outcome, counts, .. } = summary.files[0].clone();
    assert_eq!((input, key), (path("in/deep/a.csv"), Some(path("keys/deep/a.key.csv"))));
    assert_eq!((outcome, counts.solved), (FileOutcome::Solved, 1));
    let PassedOver { path: passed, reason, .. } = summary.passed_over[0].clone();
    assert_eq!((passed, reason), (path("in/notes.md"), "not a data file"));

    flag.store(true, std::sync::atomic::Ordering::SeqCst);
    assert!(matches!(runner.solve(&solve), Err(Error::Interrupted)));
}

#[test]
fn the_remaining_variants() {
    assert_ne!(FileOutcome::Skipped, FileOutcome::Failed(String::from("why")));
    assert_ne!(MovesAs::default(), MovesAs::Grid);
    let names = serde_json::to_string(&(InputFormat::Blocks, Header::None, Format::Parquet));
    assert_eq!(names.unwrap(), r#"["blocks","none","parquet"]"#);
}
