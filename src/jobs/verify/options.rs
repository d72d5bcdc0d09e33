//! What a user can ask of `verify`.

use std::path::PathBuf;

use crate::base::Failure;
use crate::engine::{Inputs, Keep};
use crate::puzzles::{Base, Search};
use crate::read::{ReadOptions, same_name};
use crate::replies::Grading;
use crate::replies::steps::{Convention, MovesAs};
use crate::write::Output;

/// The job of grading: a row with a verdict for each record, in order.
///
/// ```
/// use puzzlekey::{Runner, Verify};
///
/// let folder = tempfile::tempdir()?;
/// let homework = folder.path().join("homework.csv");
/// std::fs::write(&homework, "board,answer\nAA/BB,AB\nAA/BB,BA\n")?;
///
/// let mut job = Verify::default();
/// job.inputs.paths.push(homework);
/// job.output.path = Some(folder.path().join("grades.csv"));
/// let counts = Runner::new(0)?.verify(&job)?.counts();
///
/// assert_eq!((counts.correct, counts.not_optimal), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verify {
    /// The boards, and their answers unless `answers` is given.
    pub inputs: Inputs,
    /// A file of answers, matched to the boards by id. A provider's batch output implies `extract` and
    /// `each_answer`, unless a field is named.
    pub answers: Option<PathBuf>,
    /// The field of the answer; `answer` by default. With `each_answer`, a `*` in its path gives a row
    /// to every item there.
    pub answer_field: Option<String>,
    /// The field of the moves; `moves` by default.
    pub moves_field: Option<String>,
    /// The field of the id in `answers`.
    pub answers_id_field: Option<String>,
    /// How `answers` is to be read. The options of `inputs` hold for the boards alone.
    pub answers_options: ReadOptions,
    /// Writes a row for each record of `answers`, in its order. The boards are held in memory instead.
    pub each_answer: bool,
    /// The answer is free text, whose last marked answer is graded.
    pub extract: bool,
    /// What the answers call the first row and column: 0 or 1.
    pub base: u8,
    /// How the moves are laid out.
    pub moves_as: MovesAs,
    /// A count or an order alone is missing. A right `IMPOSSIBLE` stays correct.
    pub require_moves: bool,
    /// Adds the columns `steps`, `left` and `board_after`; see [`Score`](crate::Score).
    pub with_score: bool,
    /// Adds the columns `reward` and `cause`; see [`Assessment`](crate::Assessment).
    pub with_reward: bool,
    /// The fields whose values make the [groups](crate::Summary::groups) of the summary. They are
    /// found as those of `keep` are, and `kind` is the board's.
    pub by: Vec<String>,
    /// The id of a record of `answers` ends before the last place where it has this text.
    pub sample_mark: Option<String>,
    /// The grades.
    pub output: Output,
    /// Input fields to copy.
    pub keep: Keep,
    /// How clock boards are searched for their optimum.
    pub search: Search,
    /// Ends with an error at the first record that is not correct.
    pub fail_fast: bool,
    /// A file for the run's summary as JSON. It is written for a failed run too.
    pub summary: Option<PathBuf>,
}

impl Verify {
    pub(super) fn check(&self) -> Result<(), Failure> {
        if self.base > 1 {
            return Err(Failure::Options("--base is 0 or 1".into()));
        }
        if self.answers.is_none() && (self.each_answer || self.answers_id_field.is_some()) {
            return Err(Failure::Options(
                "--each-answer and --answers-id-field need --answers".into(),
            ));
        }
        if self.sample_mark.as_ref().is_some_and(|mark| mark.is_empty() || self.answers.is_none()) {
            return Err(Failure::Options("--sample-mark needs some text, and --answers".into()));
        }
        if self.sample_path().is_some() && !self.each_answer {
            return Err(Failure::Options("a * in --answer-field gives a board many answers; give --answers and --each-answer".into()));
        }
        self.output.check()
    }

    /// The field that holds a record's samples, and the path to them within it, from its first `*` on.
    pub(super) fn sample_path(&self) -> Option<(String, Vec<String>)> {
        let mut outer = Vec::from_iter(self.answer_field.as_ref()?.split('.').map(String::from));
        let inner = outer.split_off(1 + outer[1..].iter().position(|part| part == "*")?);
        Some((outer.join("."), inner))
    }

    pub(super) fn grading(&self) -> Grading {
        let is_answer_named = self.extract || self.answer_field.is_some();
        Grading {
            convention: Convention { base: Base(self.base), moves_as: self.moves_as },
            extract: self.extract,
            require_moves: self.require_moves,
            answer_field: is_answer_named.then(|| self.fields().swap_remove(0)),
            moves_field: self.moves_field.clone(),
        }
    }

    /// The fields to keep, and after them those that are only grouped by.
    pub(super) fn kept_and_grouped(&self) -> Keep {
        let mut keep = self.keep.clone();
        keep.fields.extend(self.by.iter().filter(|name| !same_name(name, "kind")).cloned());
        keep
    }

    /// The fields of the answer, the moves and the proof.
    pub(super) fn fields(&self) -> Vec<String> {
        let or =
            |given: &Option<String>, default: &str| given.clone().unwrap_or_else(|| default.into());
        let answer =
            self.sample_path().map_or(or(&self.answer_field, "answer"), |(outer, _)| outer);
        vec![answer, or(&self.moves_field, "moves"), "proof".into()]
    }
}
