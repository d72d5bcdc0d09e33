//! Turns what someone has replied into a claim about a board, which the puzzle's rules can grade.
//!
//! In a model's free text, `turn` finds the part that is said to the user, and `extract` the final
//! answer in that. `steps` reads moves as people write them. Start with [`Grading::claim`].

pub mod extract;
pub mod steps;
pub mod turn;

use std::borrow::Cow;

use self::extract::extract;
use self::steps::{Convention, marked_items, read_items, read_moves, without_fillers};
use crate::base::excerpt;
use crate::puzzles::{Answer, Board, Claim, Grade, Solver, Step};

/// The text of a record's answer, moves and proof.
#[derive(Default, PartialEq)]
pub struct Reply<'a> {
    pub answer: Option<Cow<'a, str>>,
    pub moves: Option<Cow<'a, str>>,
    pub proof: Option<Cow<'a, str>>,
}

/// How replies are to be read, and what they must hold.
#[derive(Clone, Default)]
pub struct Grading {
    pub convention: Convention,
    /// The answer is free text.
    pub extracts: bool,
    pub requires_moves: bool,
    /// The fields that the user has named as the reply. The others may be the set's own.
    pub answer_field: Option<String>,
    pub moves_field: Option<String>,
}

impl Grading {
    /// The error is the grade of a reply that claims nothing, too little, or two things.
    pub fn claim(&self, reply: Reply<'_>, board: &Board) -> Result<Claim, Grade> {
        let reply = self.part_that_counts(reply);
        if reply == Reply::default() {
            let named = Vec::from_iter(self.answer_field.iter().chain(&self.moves_field).cloned());
            let names =
                if named.is_empty() { "answer or moves".into() } else { named.join(" or ") };
            return Err(Grade::missing(format!("the record has nothing in {names}")));
        }
        let claim = reply.claim(board, self.convention, self.extracts)?;
        if self.requires_moves && claim.is_bare() {
            return Err(Grade::missing("the answer has no moves, and --require moves is given"));
        }
        Ok(claim)
    }

    /// A set's own answer or moves can contradict a reply, but must never stand in for it.
    fn part_that_counts<'a>(&self, reply: Reply<'a>) -> Reply<'a> {
        let (names_answer, names_moves) = (self.answer_field.is_some(), self.moves_field.is_some());
        if !names_answer && !names_moves {
            return reply;
        }
        let holds = |text: &Option<Cow<'_, str>>| {
            text.as_ref().is_some_and(|text| !matches!(text.trim(), "" | "[]"))
        };
        let (has_answer, has_moves) = (holds(&reply.answer), holds(&reply.moves));
        let is_silent = !(names_answer && has_answer || names_moves && has_moves);
        // Nor may the set's moves stand behind a bare count.
        let must_stand_alone = self.extracts || self.requires_moves && names_answer;
        let others_count = !is_silent && !must_stand_alone;
        let is_moves_alone = names_moves && has_moves && !has_answer;
        Reply {
            answer: reply.answer.filter(|_| (names_answer || others_count) && !is_moves_alone),
            moves: reply.moves.filter(|_| names_moves || others_count),
            proof: reply.proof.filter(|_| others_count),
        }
    }
}

impl Reply<'_> {
    fn claim(&self, board: &Board, convention: Convention, extracts: bool) -> Result<Claim, Grade> {
        let [answer, moves, proof] = [&self.answer, &self.moves, &self.proof].map(Option::as_deref);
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
        let reply = Reply { answer: Some(text.into()), ..Reply::default() };
        let claim = reply.claim(board, Convention::default(), extracts);
        board.grade(self.solve(board), claim)
    }
}
