//! A program that uses every public item of release 1. It is a promise: it must never need a change.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use puzzlekey::{
    Board, BoardError, Column, Counts, Error, Format, Generate, InputFormat, Inputs, Keep, Kind,
    Method, Move, Origin, Output, ReadOptions, Recipe, ReplayError, Runner, Search, Show, Solution,
    Solve, Status, Summary, Verify,
};

macro_rules! have {
    ($bounds:path: $($item:ty),+) => {{
        fn has<T: $bounds>() {}
        $(has::<$item>();)+
    }};
}

trait Plain: Clone + Debug + Send + Sync + 'static {}
impl<T: Clone + Debug + Send + Sync + 'static> Plain for T {}
trait Small: Plain + Copy + Eq {}
impl<T: Plain + Copy + Eq> Small for T {}

#[test]
fn boards_and_solutions() {
    have!(Plain: Board, BoardError, Generate, Inputs, Keep, Origin, Output, ReadOptions, Recipe);
    have!(Plain: ReplayError, Runner, Show, Solution, Solve, Summary, Verify);
    have!(Small: Column, Counts, Format, InputFormat, Kind, Method, Move, Search, Status);
    have!(Default: Counts, Inputs, Keep, Method, Origin, Output, ReadOptions, Search, Show);
    have!(Default: Solution, Solve, Status, Summary, Verify);
    have!(serde::Serialize: Column, Counts, Format, InputFormat, Keep, Method, Origin, ReadOptions, Search);
    have!(serde::de::DeserializeOwned: Counts);
    have!(std::ops::AddAssign: Counts);
    have!(StdError: BoardError, Error, ReplayError);
    have!(Eq: BoardError, ReplayError);
    have!(Display: Board, Kind);
    have!(Ord: Column);

    let clock: Board = Board::parse("11/10", 2u8).unwrap();
    assert_eq!((clock.kind(), clock.rows(), clock.cols(), clock.states()), (Kind::Clock, 2, 2, 2));
    let mut search = Search::default();
    search.method = Method::Exhaustive;
    search.max_search = 4u64;
    let solution: Solution = clock.solve_with(search);
    assert_eq!(
        (solution.status(), solution.answer(), solution.difficulty()),
        (Status::Solved, "1", 1u32)
    );
    assert_eq!(solution.moves(), [Move::Press { at: (0usize, 0usize), times: 1u32 }]);
    search.max_search = 3;
    assert_eq!(clock.solve_with(search).status(), Status::Undecided);
    assert_eq!(Method::default(), Method::Auto);

    let shisen: Board = "A./.A".parse().unwrap();
    let path = Move::Remove { from: (0, 0), bend: Some((1, 0)), to: (1, 1) };
    assert_eq!(shisen.replay(&[path]), Ok::<String, ReplayError>("A".into()));
    assert_eq!(Kind::Shisen.name(), "shisen");
    let stuck = "AB/BA".parse::<Board>().unwrap().solve();
    assert_eq!((stuck.status(), stuck.proof()), (Status::Impossible, "AB"));
}

#[test]
fn jobs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| -> PathBuf { folder.path().join(name) };
    let notes = Arc::new(Mutex::new(Vec::new()));
    let heard = notes.clone();
    let runner = Runner::new(2usize)
        .unwrap()
        .on_note(move |note: &str| heard.lock().unwrap().push(note.to_owned()));

    let mut generate = Generate::new(Kind::Shisen, 0u64, 0u64);
    generate.count = 4;
    generate.seed = 9;
    generate.impossible = 0.25f64;
    generate.unique = true;
    generate.exclude = Vec::<PathBuf>::new();
    let recipe: &mut Recipe = &mut generate.recipe;
    recipe.kind = Kind::Shisen;
    recipe.size = (4usize, 4usize);
    recipe.difficulty = None::<RangeInclusive<u32>>;
    recipe.states = None::<u8>;
    recipe.pairs = Some(4usize);
    recipe.walls = Some(0.1f64);
    generate.output.path = Some(path("set.csv"));
    generate.output.format = Some(Format::Csv);
    generate.output.raw_cells = false;
    assert_eq!(runner.generate(&generate).unwrap().counts_of(Kind::Shisen).impossible, 1);

    let mut options = ReadOptions::default();
    options.format = Some(InputFormat::Csv);
    options.delimiter = Some(b',');
    options.encoding = Some(String::from("utf-8"));
    options.board_field = Some(String::from("board"));
    options.id_field = Some(String::from("id"));
    options.size = Some((4usize, 4usize));
    options.states = Some(4u8);
    let mut origin = Origin::default();
    origin.name = String::from("whole.csv");
    origin.records_before = 0u64;
    origin.lines_before = 0u64;
    let mut inputs = Inputs::default();
    inputs.paths = vec![path("set.csv")];
    inputs.board = None::<String>;
    inputs.options = options;
    inputs.origin = Some(origin);
    let mut keep = Keep::default();
    keep.fields = vec![String::from("kind")];
    keep.all = false;

    let mut solve = Solve::default();
    solve.inputs = inputs.clone();
    solve.output.path = Some(path("key.jsonl"));
    solve.out_dir = None::<PathBuf>;
    solve.force = false;
    solve.with = vec![Column::Board, Column::Moves, Column::Difficulty, Column::Proof];
    solve.keep = keep.clone();
    solve.search = Search::default();
    solve.fail_fast = true;
    solve.summary = Some(path("summary.json"));
    let summary: Summary = runner.solve(&solve).unwrap();
    let Counts { solved, impossible, invalid, undecided, .. } = summary.counts();
    assert_eq!([solved, impossible, invalid, undecided], [3u64, 1, 0, 0]);
    assert!(summary.complete && summary.seconds > 0f64 && !summary.suggests_two_states());
    assert_eq!((summary.records, summary.bytes_total), (4u64, Some(summary.bytes_done)));
    let Summary { resumed_records, files_solved, files_skipped, unknown_ids, repeated_ids, .. } =
        summary;
    assert_eq!(
        [resumed_records, files_solved, files_skipped, unknown_ids, repeated_ids],
        [0u64; 5]
    );
    assert_eq!(summary.file_errors, Vec::<String>::new());

    let mut verify = Verify::default();
    verify.inputs = inputs.clone();
    verify.answers = Some(path("key.jsonl"));
    verify.answer_field = Some(String::from("answer"));
    verify.moves_field = Some(String::from("moves"));
    verify.output.path = Some(path("grades.tsv"));
    verify.output.format = Some(Format::Tsv);
    verify.keep = keep;
    verify.search = Search::default();
    verify.fail_fast = false;
    verify.summary = None::<PathBuf>;
    let counts = runner.verify(&verify).unwrap().counts();
    let Counts { correct, not_optimal, wrong, missing, .. } = counts;
    assert_eq!(
        [correct, not_optimal, wrong, missing, counts.total(), counts.failed()],
        [4, 0, 0, 0, 4, 0]
    );

    let mut show = Show::default();
    show.inputs = inputs;
    show.ids = vec![String::from("2"), String::from("none")];
    show.limit = 10usize;
    show.path = Some(path("page.html"));
    show.title = Some(String::from("Week 1"));
    show.colour = false;
    show.width = 80usize;
    show.search = Search::default();
    assert_eq!(runner.show(&show).unwrap().records, runner.summary().records);
    assert_eq!(*notes.lock().unwrap(), ["no record has the id none"]);

    runner.clone().interrupt();
    assert!(matches!(runner.solve(&solve), Err(Error::Interrupted)));
}

#[test]
fn the_remaining_variants() {
    let errors = [Error::Options, Error::Input, Error::Output, Error::Internal];
    assert_eq!(errors.map(|error| error(String::from("why")).to_string()), ["why"; 4]);
    assert!(Error::ClosedPipe.to_string().contains("closed"));
    let formats = [InputFormat::Tsv, InputFormat::Jsonl, InputFormat::Json, InputFormat::Text];
    let names = serde_json::to_string(&(formats, Format::Jsonl)).unwrap();
    assert_eq!(names, r#"[["tsv","jsonl","json","text"],"jsonl"]"#);
}
