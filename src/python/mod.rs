//! The Python module, which uses only the library's public items.
//!
//! A call writes its boards as `records`, runs the job that the command line would run with those
//! `options`, and returns the job's `table` as columns. So both give the same rows by construction.
//! `puzzlekey/` has the type stubs. Start with [`solve_many`].

// The parameters are Python's keyword arguments.
#![expect(clippy::too_many_arguments)]

mod options;
mod records;
mod table;

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::options::{Object, columns_of, parsed, search_of, set_flags, threads_of};
use self::records::{Records, items_of, reply_of, text_of};
use crate::{
    Assessment, Board, Cause, Generate, Grading, ReadOptions, Search, Solve, Solver, Variant,
    Verify, parse,
};

type Columns<'py> = PyResult<Bound<'py, PyDict>>;

/// A grade that takes longer than this is made again as a job, which Ctrl-C can end.
const QUICK_GRADE: Duration = Duration::from_millis(10);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{generate, grade, grade_many, reward, solve, solve_many};
}

/// Solves one board, and returns its row of the answer key. A bad board raises ValueError.
///
/// The board is text in any spelling, a list of rows, a list of lists, or an array. `columns` names
/// more columns, as `--with` does.
///
/// >>> solve("0330/3223/0320/0333", columns=["moves"])["moves"]
/// [[1, 1, 1], [1, 2, 1], [3, 2, 1]]
#[pyfunction(signature = (board, *, kind=None, states=None, columns=None, max_search=None))]
fn solve<'py>(
    board: Object<'py>,
    kind: Option<Object<'py>>,
    states: Option<Object<'py>>,
    columns: Option<Object<'py>>,
    max_search: Option<Object<'py>>,
) -> Columns<'py> {
    let py = board.py();
    let (boards, jobs) = ([board].into_pyobject(py)?, 1u8.into_pyobject(py)?.into_any());
    let key = solve_many(boards, kind, states, columns, max_search, Some(jobs))?;
    table::only_row(key, ["status", "error"])
}

/// Solves boards on every core, and returns the answer key as a dict of columns.
///
/// `kind` and `states` are one value, or one for each board. A bad board gets an `invalid` row.
///
/// >>> solve_many(["NRYN/ARYA", "AB/BA"])["answer"]
/// ['RYAN', 'IMPOSSIBLE']
#[pyfunction(signature = (boards, *, kind=None, states=None, columns=None, max_search=None, jobs=None))]
fn solve_many<'py>(
    boards: Object<'py>,
    kind: Option<Object<'py>>,
    states: Option<Object<'py>>,
    columns: Option<Object<'py>>,
    max_search: Option<Object<'py>>,
    jobs: Option<Object<'py>>,
) -> Columns<'py> {
    let (inputs, output) = (table::inputs(), table::output());
    let (with, search) = (columns_of(columns)?, search_of(max_search)?);
    let job = Solve { inputs, output, with, search, ..Solve::default() };
    let records = Records::new(items_of("boards", &boards)?, kind, states)?.to_jsonl()?;
    table::run(boards.py(), (threads_of(jobs)?, 1), |runner, key| {
        runner.solve_stream(&job, &records[..], key)
    })
}

/// Grades one reply. A bad board raises ValueError.
///
/// The result has the verdict, expected, reason, steps, left, board_after, reward and cause. With
/// `extract` the reply is free text, and with `require_moves` a bare count earns nothing.
///
/// >>> grade("22/20", "One to begin with. Answer: (0, 0)", extract=True)["reward"]
/// 0.25
#[pyfunction(signature = (board, reply, *, kind=None, states=None, extract=false, require_moves=false, max_search=None))]
fn grade<'py>(
    board: Object<'py>,
    reply: Object<'py>,
    kind: Option<Object<'py>>,
    states: Option<Object<'py>>,
    extract: bool,
    require_moves: bool,
    max_search: Option<Object<'py>>,
) -> Columns<'py> {
    let py = board.py();
    let grading = Grading { extract, require_moves, ..Grading::default() };
    let search = search_of(max_search.clone())?;
    if let Some(Assessment { grade, expected, score, reward }) =
        assess_quickly(&board, &reply, (&kind, &states), &grading, search)
    {
        let row = PyDict::new(py);
        row.set_item("verdict", grade.verdict.name())?;
        row.set_item("expected", expected)?;
        row.set_item("reason", grade.reason)?;
        row.set_item("steps", score.steps)?;
        row.set_item("left", score.left.map_or(-1, i64::from))?;
        row.set_item("board_after", score.board_after.to_string())?;
        row.set_item("reward", reward)?;
        row.set_item("cause", grade.cause.map_or("", Cause::name))?;
        return Ok(row);
    }
    let (boards, replies) = ([board].into_pyobject(py)?, [reply].into_pyobject(py)?);
    let jobs = Some(1u8.into_pyobject(py)?.into_any());
    let grades =
        grade_many(boards, replies, kind, states, extract, require_moves, max_search, jobs)?;
    table::only_row(grades, ["verdict", "reason"])
}

/// Starting a job takes a hundred times as long as a usual grade. This declines whatever a job might
/// refuse, or take long over.
fn assess_quickly(
    board: &Object<'_>,
    reply: &Object<'_>,
    (kind, states): (&Option<Object<'_>>, &Option<Object<'_>>),
    grading: &Grading,
    search: Search,
) -> Option<Assessment> {
    let puzzle = kind.as_ref().map(|kind| parsed("", kind, str::parse)).transpose().ok()?;
    let states = states.as_ref().map(|states| parsed("", states, str::parse)).transpose().ok()?;
    let (text, reply) = (text_of(board).ok()?, text_of(reply).ok().filter(|_| !reply.is_none())?);
    let board =
        Board::parse_with(&text, &ReadOptions { puzzle, states, ..ReadOptions::default() }).ok()?;
    let may_be_lights = states.is_none() && board.cells().iter().max() == Some(&b'1');
    let may_have_zeros = board.cells().contains(&b'.') && text.contains('0');
    let assess = |solver: &mut Solver| solver.assess(&board, &reply, grading);
    (!may_be_lights && !may_have_zeros).then(|| Solver::within(QUICK_GRADE, search, assess))?
}

/// Grades a reply to each board on every core, and returns the columns that `grade` has.
///
/// `kind` and `states` are one value, or one for each board. A bad board gets an `invalid` row.
///
/// >>> grade_many(["AA/BB", "AA/BB"], ["AB", "BA"])["verdict"]
/// ['correct', 'not_optimal']
#[pyfunction(signature = (boards, replies, *, kind=None, states=None, extract=false, require_moves=false, max_search=None, jobs=None))]
fn grade_many<'py>(
    boards: Object<'py>,
    replies: Object<'py>,
    kind: Option<Object<'py>>,
    states: Option<Object<'py>>,
    extract: bool,
    require_moves: bool,
    max_search: Option<Object<'py>>,
    jobs: Option<Object<'py>>,
) -> Columns<'py> {
    let (inputs, output, search) = (table::inputs(), table::output(), search_of(max_search)?);
    let mut job = Verify { inputs, output, search, extract, require_moves, ..Verify::default() };
    (job.with_score, job.with_reward) = (true, true);
    let mut records = Records::new(items_of("boards", &boards)?, kind, states)?;
    records.add("answer", items_of("replies", &replies)?)?;
    let records = records.to_jsonl()?;
    table::run(boards.py(), (threads_of(jobs)?, 2), |runner, grades| {
        runner.verify_stream(&job, &records[..], grades)
    })
}

/// Makes the set of boards that the command line makes of this seed, as a dict of columns.
///
/// The flags are those of `puzzlekey generate`, such as `size="4x6"`, `win_rate="..0.5"` or
/// `unique=True`.
///
/// >>> generate("clock", 2, seed=1, size=3, difficulty=2)["board"]
/// ['323/323/030', '032/032/003']
#[pyfunction(signature = (kind, count, *, seed, columns=None, **flags))]
fn generate<'py>(
    kind: Object<'py>,
    count: Object<'py>,
    seed: Object<'py>,
    columns: Option<Object<'py>>,
    flags: Option<Bound<'py, PyDict>>,
) -> Columns<'py> {
    let variant = parsed("kind", &kind, str::parse::<Variant>)?;
    let mut job = Generate::new(
        variant,
        parsed("count", &count, parse::count)?,
        parsed("seed", &seed, str::parse)?,
    );
    (job.with, job.output) = (columns_of(columns)?, table::output());
    let threads = flags.map_or(Ok(0), |flags| set_flags(&mut job, &flags))?;
    let set = table::run(kind.py(), (threads, 0), |runner, set| runner.generate_stream(&job, set))?;
    if job.id_prefix.is_none() {
        set.set_item("id", Vec::from_iter(1..=job.count))?;
    }
    Ok(set)
}

/// A reward function as TRL calls one. It returns a number from 0 to 1 for each completion.
///
/// A completion is a text, or a list of chat messages of which the assistant's last counts. The other
/// arguments are the dataset's columns. Answers are extracted, and moves are required. A bad board
/// raises ValueError, because it could never earn anything.
///
/// >>> reward(["<answer>[[0, 0, 2]]</answer>", "Answer: 2"], board=["22/20", "22/20"])
/// [1.0, 0.0]
#[pyfunction(signature = (completions, board, kind=None, states=None, **_ignored))]
fn reward<'py>(
    completions: Object<'py>,
    board: Object<'py>,
    kind: Option<Object<'py>>,
    states: Option<Object<'py>>,
    _ignored: Option<Object<'py>>,
) -> PyResult<Object<'py>> {
    let replies = items_of("completions", &completions)?.into_iter().map(reply_of);
    let replies = replies.collect::<PyResult<Vec<_>>>()?.into_pyobject(board.py())?;
    let grades = grade_many(board, replies, kind, states, true, true, None, None)?.into_any();
    table::check_boards(&grades, ["verdict", "reason"])?;
    grades.get_item("reward")
}
