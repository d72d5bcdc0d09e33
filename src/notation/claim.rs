//! From the fields of a reply to what it claims.

use std::borrow::Cow;

use super::extract::extract;
use super::items::{marked_items, without_fillers};
use super::steps::{Convention, read_items, read_moves};
use crate::puzzles::board::Board;
use crate::puzzles::common::grade::{Answer, Claim, Grade, Step};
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
        let (answer, steps) = match read(text, board, convention) {
            Ok(said) => said,
            Err(_) if !extracts && is_free_text(written) => {
                return Err(Grade::missing(format!(
                    "'{}' cannot be read as an answer; if it is free text, give --extract",
                    excerpt(written.as_bytes())
                )));
            }
            Err(unreadable) => (Some(unreadable), None),
        };
        let Some(steps) = steps else { return Ok(Claim { answer, ..claim }) };
        if claim.moves.as_ref().is_some_and(|other| other.as_ref() != Ok(&steps)) {
            return Err(Grade::wrong("the answer has other moves than the moves; they must agree"));
        }
        Ok(Claim { answer, moves: Some(Ok(steps)), ..claim })
    }

    /// Forgets all but the `named` fields, unless those hold something to grade. So a set's own
    /// answer or moves can contradict a reply, but never stand in for it.
    pub fn let_named_speak(&mut self, named: [bool; 3]) {
        let holds = |text: &Option<Cow<'_, str>>| {
            text.as_ref().is_some_and(|text| !matches!(text.trim(), "" | "[]"))
        };
        let is_silent = !self.0.iter().zip(named).any(|(text, is_named)| is_named && holds(text));
        let has_only_moves = named[1] && holds(&self.0[1]) && !holds(&self.0[0]);
        if has_only_moves {
            self.0[0] = None;
        }
        if named.contains(&true) && is_silent {
            self.keep_only(named);
        }
    }

    pub fn keep_only(&mut self, kept: [bool; 3]) {
        for (text, is_kept) in self.0.iter_mut().zip(kept) {
            text.take_if(|_| !is_kept);
        }
    }
}

/// An answer, moves, or both.
type Said = (Option<Answer>, Option<Vec<Step>>);

/// The error is the answer that cannot be read.
fn read(text: &str, board: &Board, convention: Convention) -> Result<Said, Answer> {
    let is_read = |answer: &Answer| !matches!(answer, Answer::Unreadable(_));
    // The numbers of a list could pass for the names of tiles.
    let is_list = text.contains('\n') && marked_items(text).is_some();
    let answer = board.read_answer(text);
    if is_read(&answer) && !is_list {
        return Ok((Some(answer), None));
    }
    if !is_list && let Ok(steps) = read_moves(text, board, convention) {
        return Ok((None, Some(steps)));
    }

    let plain = without_fillers(text);
    let joined =
        marked_items(&plain).map_or_else(|| plain.replace('\n', ", "), |items| items.join(", "));
    if let answer @ Answer::Read(_) = board.read_answer(&joined) {
        return Ok((Some(answer), None));
    }
    let steps_of = |text: &str| {
        let lines = || text.lines().filter(|line| !line.trim().is_empty()).collect();
        read_items(&marked_items(text).unwrap_or_else(lines), board, convention.base)
            .filter(|steps| !steps.is_empty())
    };
    if let Some(steps) = steps_of(&plain) {
        return Ok((None, Some(steps)));
    }
    // `3 presses: (1,1), (1,2), (3,2)`
    if let Some((first, rest)) = text.split_once([':', '\n'])
        && let answer @ Answer::Read(_) = board.read_answer(first)
        && let Some(steps) = steps_of(&without_fillers(rest))
    {
        return Ok((Some(answer), Some(steps)));
    }
    Err(if is_read(&answer) { Answer::unreadable(text) } else { answer })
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
