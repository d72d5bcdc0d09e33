//! From the fields of a reply to what it claims.

use std::borrow::Cow;

use super::extract::extract;
use super::steps::{Convention, read_moves};
use crate::puzzles::board::Board;
use crate::puzzles::common::grade::{Answer, Claim, Grade};
use crate::puzzles::solver::Solver;
use crate::report::words::excerpt;

/// The text of a record's answer, moves and proof.
#[derive(PartialEq)]
pub struct Reply<'a>(pub [Option<Cow<'a, str>>; 3]);

impl Reply<'_> {
    pub fn is_absent(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// With `extracts`, the answer is free text. The error is the grade of a reply that claims
    /// nothing, or two things.
    pub fn claim(
        &self,
        board: &Board,
        convention: Convention,
        extracts: bool,
    ) -> Result<Claim, Grade> {
        let [answer, moves, proof] = self.0.each_ref().map(Option::as_deref);
        let is_given = |text: &&str| !text.trim().is_empty();
        let claim = Claim {
            answer: answer.map(|_| Answer::Blank),
            moves: moves.filter(is_given).map(|text| read_moves(text, board, convention)),
            proof: proof.map(String::from),
            base: convention.base,
        };
        let Some(written) = answer.filter(is_given) else { return Ok(claim) };

        let extracted = extracts.then(|| extract(written)).transpose().map_err(Grade::missing)?;
        let text = extracted.as_deref().unwrap_or(written);
        let answer = board.read_answer(text);
        if !matches!(answer, Answer::Unreadable(_)) {
            return Ok(Claim { answer: Some(answer), ..claim });
        }
        match read_moves(text, board, convention) {
            Ok(steps) if claim.moves.as_ref().is_some_and(|other| other.as_ref() != Ok(&steps)) => {
                Err(Grade::wrong("the answer has other moves than the moves; they must agree"))
            }
            Ok(steps) => Ok(Claim { answer: None, moves: Some(Ok(steps)), ..claim }),
            Err(_) if !extracts && is_free_text(written) => Err(Grade::missing(format!(
                "'{}' cannot be read as an answer; if it is free text, give --extract",
                excerpt(written.as_bytes())
            ))),
            Err(_) => Ok(Claim { answer: Some(answer), ..claim }),
        }
    }
}

fn is_free_text(text: &str) -> bool {
    text.trim().contains(|c: char| c.is_whitespace() || "<\\:*".contains(c))
}

impl Solver {
    /// Grades an answer as `verify` does. It may be spelled in any way that `verify` reads.
    ///
    /// ```
    /// use puzzlekey::{Board, Solver, Verdict};
    ///
    /// let board: Board = "AA/BB".parse()?;
    /// let grade = Solver::default().grade_answer(&board, "B, A");
    /// assert_eq!(grade.verdict, Verdict::NotOptimal);
    /// assert_eq!(grade.reason, "the order clears the board, but step 1 takes B when A is free");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn grade_answer(&mut self, board: &Board, answer: &str) -> Grade {
        self.grade_reply(board, answer, false)
    }

    /// Grades free text as `verify --extract` does.
    ///
    /// ```
    /// use puzzlekey::{Board, Solver, Verdict};
    ///
    /// let board: Board = "33/30".parse()?;
    /// let grade = Solver::default().grade_text(&board, "The corner will do.\nAnswer: (0, 0)");
    /// assert_eq!(grade.verdict, Verdict::Correct);
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn grade_text(&mut self, board: &Board, text: &str) -> Grade {
        self.grade_reply(board, text, true)
    }

    fn grade_reply(&mut self, board: &Board, text: &str, extracts: bool) -> Grade {
        let claim =
            Reply([Some(text.into()), None, None]).claim(board, Convention::default(), extracts);
        board.grade(self.solve(board), claim)
    }
}
