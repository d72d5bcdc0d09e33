//! Grades an answer by the rules. The solver supplies the optimum and nothing else.

use super::solution::{IMPOSSIBLE, Move, Solution, Status};
use crate::words::Flaw;

/// A move as it was written, or why what was written is no move.
pub type Step = Result<Move, Flaw>;

/// One puzzle's rules, applied plainly. Implementations share no code with the solvers, so that
/// they can catch them.
pub trait Rules {
    /// The answer as a key spells it, if `text` can be read as one.
    fn read_answer(&self, text: &str) -> Option<String>;

    /// Plays the steps. Returns the answer that they amount to, if they clear the board.
    fn replay(&self, steps: &[Step]) -> Result<String, Flaw>;

    /// Checks, as far as can be done without moves, that `answer` clears the board.
    fn check_answer(&self, answer: &str, best: &Solution) -> Result<(), Flaw>;

    fn check_proof(&self, proof: &str) -> Result<(), Flaw>;

    /// How `answer`, which clears the board, falls short of `best`; `None` if it does not.
    fn shortfall(&self, answer: &str, best: &str) -> Option<String>;
}

/// What someone says of a board. `None` is a field that is not there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub answer: Option<String>,
    /// The error says why they cannot be read.
    pub moves: Option<Result<Vec<Step>, Flaw>>,
    pub proof: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Correct,
    NotOptimal,
    Wrong,
    Missing,
}

/// Why some moves do not solve a board: the first illegal step, or what is left at the end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReplayError(pub(crate) Flaw);

/// Returns the verdict and its reason, which is empty for a correct answer.
pub fn grade(rules: &dyn Rules, best: &Solution, claim: &Claim) -> (Verdict, String) {
    judge(rules, best, claim).map_or_else(|failure| failure, |()| (Verdict::Correct, String::new()))
}

fn judge(rules: &dyn Rules, best: &Solution, claim: &Claim) -> Result<(), (Verdict, String)> {
    let (wrong, missing) =
        (|reason: Flaw| (Verdict::Wrong, reason), |reason: Flaw| (Verdict::Missing, reason));
    let moves = claim
        .moves
        .as_ref()
        .map(|moves| moves.as_deref().map_err(|cause| missing(cause.clone())))
        .transpose()?;
    let has_moves = moves.is_some_and(|moves| !moves.is_empty());
    let proof = claim.proof.as_deref().map(str::trim).filter(|proof| !proof.is_empty());
    let text = claim.answer.as_deref().map(|text| text.trim().trim_matches(['"', '\'']).trim());
    let answer = match text {
        // A board with no tiles has the empty answer. On any other, a blank is no answer.
        Some("") if best.answer().is_empty() => Some(String::new()),
        None | Some("") if proof.is_some() && !has_moves => Some(IMPOSSIBLE.into()),
        Some("") if !has_moves => return Err(missing("the answer is blank".into())),
        None | Some("") => None,
        Some(text) if text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(IMPOSSIBLE) => {
            Some(IMPOSSIBLE.into())
        }
        Some(text) => Some(rules.read_answer(text).ok_or_else(|| {
            missing(format!(
                "'{}' cannot be read as an answer",
                text.chars().take(40).collect::<String>()
            ))
        })?),
    };

    if answer.as_deref() == Some(IMPOSSIBLE) {
        return match best.status() {
            Status::Solved => Err(wrong("the board can be solved".into())),
            _ if has_moves => Err(wrong("the answer is IMPOSSIBLE, but moves are given".into())),
            _ => proof.map_or(Ok(()), |proof| {
                rules.check_proof(proof).map_err(|cause| wrong(format!("the proof fails: {cause}")))
            }),
        };
    }
    let achieved = match (moves, answer) {
        (None, None) => return Err(missing("there is no answer".into())),
        (None, Some(answer)) => {
            rules.check_answer(&answer, best).map(|()| answer).map_err(wrong)?
        }
        (Some(moves), answer) => {
            let achieved = rules.replay(moves).map_err(wrong)?;
            if let Some(answer) = answer.filter(|answer| *answer != achieved) {
                return Err(wrong(format!(
                    "the answer is {answer}, but the moves make it {achieved}; they must agree"
                )));
            }
            achieved
        }
    };
    if proof.is_some() {
        return Err(wrong("a proof of impossibility is given, but the board can be solved".into()));
    }
    if achieved == best.answer() {
        return Ok(());
    }
    match rules.shortfall(&achieved, best.answer()).filter(|_| best.status() == Status::Solved) {
        Some(reason) => Err((Verdict::NotOptimal, reason)),
        None => Err(wrong(format!(
            "{achieved} beats the solver's {}; this is a bug in puzzlekey",
            best.answer()
        ))),
    }
}
