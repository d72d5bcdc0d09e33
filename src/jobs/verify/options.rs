//! What a user can ask of `verify`.

use std::path::PathBuf;

use crate::engine::inputs::Inputs;
use crate::engine::survey::Keep;
use crate::puzzles::common::solution::Search;
use crate::write::options::Output;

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
    /// A file of answers, matched to the boards by id. It is held in memory.
    pub answers: Option<PathBuf>,
    /// The field of the answer; `answer` by default.
    pub answer_field: Option<String>,
    /// The field of the moves; `moves` by default.
    pub moves_field: Option<String>,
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
    /// The fields of the answer, the moves and the proof.
    pub(super) fn fields(&self) -> Vec<String> {
        let or =
            |given: &Option<String>, default: &str| given.clone().unwrap_or_else(|| default.into());
        vec![or(&self.answer_field, "answer"), or(&self.moves_field, "moves"), "proof".into()]
    }
}
