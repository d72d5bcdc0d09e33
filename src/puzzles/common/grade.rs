//! Grades a claim by a puzzle's [`Rules`]. The solver supplies the optimum and nothing else.

use std::borrow::Cow;
use std::fmt::Display;

use serde::Serialize;

use super::grid::{Grid, Point};
use super::solution::{IMPOSSIBLE, Move, Solution, Status};
use crate::base::{Flaw, excerpt};

/// A move as it was written, or why what was written is no move.
pub type Step = Result<Move, Flaw>;

/// Gives `take` each step, up to the first that it refuses. Returns which that was, and why.
pub fn take_each(steps: &[Step], mut take: impl FnMut(&Step) -> Result<(), Flaw>) -> Option<Flaw> {
    let refusal = |(step, number)| Some(format!("step {number}: {}", take(step).err()?));
    steps.iter().zip(1..).find_map(refusal)
}

/// One puzzle's rules, applied plainly. Implementations share no code with the solvers, so that
/// they can catch them.
pub trait Rules {
    /// The answer as a key spells it, if `text` can be read as one.
    fn read_answer(&self, text: &str) -> Option<String>;

    /// Plays the steps up to the first illegal one.
    fn play(&self, steps: &[Step], base: Base) -> Played;

    /// Checks, as far as can be done without moves, that `answer` clears the board.
    fn check_answer(&self, answer: &str, best: &Solution, base: Base) -> Result<(), Grade>;

    fn check_proof(&self, proof: &str, base: Base) -> Result<(), Flaw>;

    /// How `answer`, which clears the board, falls short of `best`; `None` if it does not.
    fn shortfall(&self, answer: &str, best: &str) -> Option<String>;

    /// Whether every way to clear the board is as good as the key's.
    fn ranks_all_alike(&self) -> bool {
        false
    }
}

pub struct Played {
    /// The presses, or the pairs.
    pub steps: u64,
    pub after: Grid,
    /// The pairs that are left. `None` if it takes a solver to say what is.
    pub left: Option<u32>,
    /// Why a step could not be played, if one could not.
    pub illegal: Option<Flaw>,
    /// The answer that the legal steps amount to, or what they leave on the board.
    pub answer: Result<String, Flaw>,
}

impl Played {
    /// The answer that all the steps amount to, if they are legal and clear the board.
    pub fn outcome(self) -> Result<String, Grade> {
        match self.illegal {
            Some(reason) => Err(Grade::failed(Cause::IllegalMove, reason)),
            None => self.answer.map_err(|left| Grade::failed(Cause::Unfinished, left)),
        }
    }
}

/// What someone says of a board. `None` is a field that is not there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub answer: Option<Answer>,
    /// The error says why they cannot be read.
    pub moves: Option<Result<Vec<Step>, Flaw>>,
    /// The moves come from another field than the reply, and may be the set's own.
    pub has_borrowed_moves: bool,
    pub proof: Option<String>,
    pub base: Base,
}

impl Claim {
    pub fn steps(&self) -> &[Step] {
        self.moves.as_ref().and_then(|moves| moves.as_deref().ok()).unwrap_or_default()
    }

    /// Whether it is a count or an order with no moves behind it.
    pub fn is_bare(&self) -> bool {
        let has_moves = match &self.answer {
            Some(Answer::Read(answer)) if answer == "0" => self.moves.is_some(),
            _ => !self.steps().is_empty(),
        };
        !has_moves
            && matches!(&self.answer, Some(Answer::Read(answer)) if answer != IMPOSSIBLE && !answer.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Blank,
    /// The answer as a key spells it.
    Read(String),
    /// The text is no answer, for this reason.
    Unreadable(Flaw),
}

impl Answer {
    /// Reads an answer, which may stand in quotes, and close as a sentence does.
    pub fn of(text: &str, rules: &dyn Rules) -> Self {
        let text = unquoted(text);
        if text.is_empty() {
            return Self::Blank;
        }
        if text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(IMPOSSIBLE) {
            return Self::Read(IMPOSSIBLE.into());
        }
        match rules.read_answer(text.strip_suffix('.').map_or(text, unquoted)) {
            Some(answer) => Self::Read(answer),
            None => Self::unreadable(text),
        }
    }

    pub fn unreadable(text: &str) -> Self {
        Self::Unreadable(format!("'{}' cannot be read as an answer", excerpt(text.as_bytes())))
    }
}

/// What an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The answer is the key's, or as good.
    Correct,
    /// The answer clears the board, but not in the best way.
    NotOptimal,
    /// The answer can be read, but does not clear the board.
    Wrong,
    /// There is no answer that can be read.
    Missing,
    /// The board needs more search than is allowed, so the best answer is not known.
    Undecided,
}

impl Verdict {
    /// As the `verdict` column spells it, such as `not_optimal`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::NotOptimal => "not_optimal",
            Self::Wrong => "wrong",
            Self::Missing => "missing",
            Self::Undecided => "undecided",
        }
    }
}

/// The kind of failure behind a `missing` or a `wrong` answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The provider gave no reply.
    RequestFailed,
    /// The reply was stopped before its end.
    CutOff,
    /// The reply has no answer that can be read.
    NoAnswer,
    /// A move breaks the rules.
    IllegalMove,
    /// The moves have made a solvable board impossible. Only an [`Assessment`](crate::Assessment)
    /// tells this from [`Cause::Unfinished`], because that takes a second search.
    DeadEnd,
    /// The moves are legal, but do not clear the board.
    Unfinished,
    /// Any other wrong answer, such as a wrong count.
    WrongAnswer,
}

impl Cause {
    /// As the `cause` column spells it, such as `cut_off`.
    pub fn name(self) -> &'static str {
        match self {
            Self::RequestFailed => "request_failed",
            Self::CutOff => "cut_off",
            Self::NoAnswer => "no_answer",
            Self::IllegalMove => "illegal_move",
            Self::DeadEnd => "dead_end",
            Self::Unfinished => "unfinished",
            Self::WrongAnswer => "wrong_answer",
        }
    }
}

/// A verdict and its reason. [`Solver::grade_answer`](crate::Solver::grade_answer) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// What the answer is worth.
    pub verdict: Verdict,
    /// Why, in a user's words. Empty for a correct answer.
    pub reason: String,
    /// The kind of failure, if the answer is missing or wrong.
    pub cause: Option<Cause>,
}

impl Grade {
    const CORRECT: Self = Self { verdict: Verdict::Correct, reason: String::new(), cause: None };

    pub(crate) fn failed(cause: Cause, reason: impl Into<String>) -> Self {
        let is_missing = matches!(cause, Cause::RequestFailed | Cause::CutOff | Cause::NoAnswer);
        let verdict = if is_missing { Verdict::Missing } else { Verdict::Wrong };
        Self { verdict, reason: reason.into(), cause: Some(cause) }
    }

    pub(crate) fn wrong(reason: impl Into<String>) -> Self {
        Self::failed(Cause::WrongAnswer, reason)
    }

    pub(crate) fn missing(reason: impl Into<String>) -> Self {
        Self::failed(Cause::NoAnswer, reason)
    }

    pub(crate) fn undecided(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::Undecided, reason: reason.into(), cause: None }
    }
}

/// Why some moves do not solve a board: the first illegal step, or what is left at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplayError(pub(crate) Flaw);

impl std::fmt::Display for ReplayError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ReplayError {}

/// The claim's error is the grade of a reply that has none to be judged.
pub fn grade(rules: &dyn Rules, best: &Solution, claim: Result<Claim, Grade>) -> Grade {
    let has_moves = |claim: &Claim| matches!(&claim.moves, Some(Ok(steps)) if !steps.is_empty());
    let needs_no_key = rules.ranks_all_alike() && claim.as_ref().is_ok_and(has_moves);
    if let Some(obstacle) = best.why_undecided()
        && !needs_no_key
    {
        return Grade::undecided(obstacle);
    }
    match claim.and_then(|claim| Reading::of(&claim, best)?.judge(rules, best)) {
        Ok(()) => Grade::CORRECT,
        Err(failure) => failure,
    }
}

/// A claim that could be read, with its answer spelled as a key would.
struct Reading<'a> {
    answer: Option<&'a str>,
    moves: Option<&'a [Step]>,
    proof: Option<&'a str>,
    base: Base,
}

impl<'a> Reading<'a> {
    fn of(claim: &'a Claim, best: &Solution) -> Result<Self, Grade> {
        let moves = match &claim.moves {
            Some(Err(cause)) => return Err(Grade::missing(cause)),
            Some(Ok(steps)) => Some(&steps[..]),
            None => None,
        };
        let has_moves = moves.is_some_and(|moves| !moves.is_empty());
        let proof = claim.proof.as_deref().map(str::trim).filter(|proof| !proof.is_empty());
        let is_empty_board = best.answer().is_empty() && best.status() == Status::Solved;
        let answer = match &claim.answer {
            Some(Answer::Read(answer)) => Some(&answer[..]),
            Some(Answer::Unreadable(cause)) => return Err(Grade::missing(cause)),
            // A board with no tiles has the empty answer. On any other, a blank is no answer.
            Some(Answer::Blank) if is_empty_board => Some(""),
            // The moves or the proof beside a blank answer may be the set's own.
            Some(Answer::Blank) if has_moves => {
                let advice = "the answer is blank; to grade the moves alone, give --moves-field";
                return Err(Grade::missing(advice));
            }
            Some(Answer::Blank) => return Err(Grade::missing("the answer is blank")),
            None => (proof.is_some() && !has_moves).then_some(IMPOSSIBLE),
        };
        Ok(Self { answer, moves, proof, base: claim.base })
    }

    fn judge(self, rules: &dyn Rules, best: &Solution) -> Result<(), Grade> {
        if self.answer == Some(IMPOSSIBLE) {
            return self.check_impossible(rules, best).map_err(Grade::wrong);
        }
        let has_proof = self.proof.is_some();
        let achieved = self.achieved(rules, best)?;
        if has_proof {
            return Err(Grade::wrong(
                "a proof of impossibility is given, but the board can be solved",
            ));
        }
        if achieved == best.answer()
            || rules.ranks_all_alike() && best.status() != Status::Impossible
        {
            return Ok(());
        }
        match rules.shortfall(&achieved, best.answer()) {
            Some(reason) if best.status() == Status::Solved => {
                Err(Grade { verdict: Verdict::NotOptimal, reason, cause: None })
            }
            _ => Err(Grade::wrong(format!(
                "{achieved} beats the solver's {}; this is a bug in puzzlekey",
                best.answer()
            ))),
        }
    }

    fn check_impossible(&self, rules: &dyn Rules, best: &Solution) -> Result<(), Flaw> {
        if best.status() == Status::Solved {
            return Err("the board can be solved".into());
        }
        if self.moves.is_some_and(|moves| !moves.is_empty()) {
            return Err("the answer is IMPOSSIBLE, but moves are given".into());
        }
        let Some(proof) = self.proof else { return Ok(()) };
        rules.check_proof(proof, self.base).map_err(|cause| format!("the proof fails: {cause}"))
    }

    /// The answer with which the claim clears the board.
    fn achieved(self, rules: &dyn Rules, best: &Solution) -> Result<Cow<'a, str>, Grade> {
        let Some(moves) = self.moves else {
            let answer = self.answer.ok_or_else(|| Grade::missing("there is no answer"))?;
            rules.check_answer(answer, best, self.base)?;
            return Ok(answer.into());
        };
        let achieved = rules.play(moves, self.base).outcome()?;
        match self.answer {
            Some(answer) if answer != achieved => Err(Grade::wrong(format!(
                "the answer is {answer}, but the moves make it {achieved}; they must agree"
            ))),
            _ => Ok(achieved.into()),
        }
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'']).trim()
}

/// 0 or 1. Places are counted from 0 inside the program, and by this in a reason.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Base(pub u8);

impl Base {
    /// `(row, column)`, which may lie before the board.
    pub fn place<T: TryInto<i128>>(self, (row, col): (T, T)) -> impl Display {
        let shifted = |line: T| line.try_into().unwrap_or_default() + i128::from(self.0);
        format!("({}, {})", shifted(row), shifted(col))
    }

    /// Says that a place is not on a board of this size.
    pub fn outside(self, at: Point, (rows, cols): (usize, usize)) -> Flaw {
        format!("{} is outside the {rows}x{cols} board, counting from {}", self.place(at), self.0)
    }
}

/// Reads a press or a path. A puzzle that has only one of them takes both, so that its rules can
/// say what its own moves look like.
#[inline(always)]
pub fn press_or_path(numbers: &[i64], Base(base): Base) -> Step {
    read(numbers, base).map_err(|at| explain(numbers, at, base))
}

/// The error is the index of a number that is out of range, or past the last.
#[inline(always)]
fn read(numbers: &[i64], base: u8) -> Result<Move, usize> {
    Ok(match numbers.len() {
        2 => Move::Press { at: place(numbers, 0, base)?, times: 1 },
        3 => Move::Press { at: place(numbers, 0, base)?, times: counted_from(numbers, 2, 0)? },
        4 => Move::Remove {
            from: place(numbers, 0, base)?,
            bend: None,
            to: place(numbers, 2, base)?,
        },
        6 => Move::Remove {
            from: place(numbers, 0, base)?,
            bend: Some(place(numbers, 2, base)?),
            to: place(numbers, 4, base)?,
        },
        count => return Err(count),
    })
}

#[inline(always)]
fn place(numbers: &[i64], at: usize, base: u8) -> Result<Point, usize> {
    Ok((counted_from(numbers, at, base)? as usize, counted_from(numbers, at + 1, base)? as usize))
}

#[inline(always)]
fn counted_from(numbers: &[i64], at: usize, first: u8) -> Result<u32, usize> {
    u32::try_from(numbers[at].saturating_sub(first.into())).map_err(|_| at)
}

#[cold]
fn explain(numbers: &[i64], at: usize, base: u8) -> Flaw {
    match numbers.get(at) {
        Some(number) => {
            format!("{number} is out of range; places start at {base}, and counts at 0")
        }
        None => {
            format!("it has {at} numbers; a press has 3, and a path has 4, or 6 with its one bend")
        }
    }
}
