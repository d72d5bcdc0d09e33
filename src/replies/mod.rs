//! Turns what someone has replied into a claim about a board, which the puzzle's rules can grade.
//!
//! `provider` takes a model's text out of a batch output. In that text, `turn` finds the part that is
//! said to the user, and `extract` the final answer. `steps` reads moves as people write them, and
//! `reward` gives them partial credit. Start with [`Grading::claim`].

mod extract;
pub mod provider;
pub mod reward;
pub mod steps;
mod turn;

use std::borrow::Cow;

use self::extract::{Content, extract};
use self::reward::Assessment;
use self::steps::{Convention, marked_items, read_items, read_moves, without_fillers};
use self::turn::spoken;
use crate::base::{excerpt, whole_number};
use crate::puzzles::{Answer, Board, Claim, Grade, IMPOSSIBLE, Solver, Step};

/// The text of a record's answer, moves and proof.
#[derive(Clone, Default, PartialEq)]
pub struct Reply<'a> {
    pub answer: Option<Cow<'a, str>>,
    pub moves: Option<Cow<'a, str>>,
    pub proof: Option<Cow<'a, str>>,
}

/// How replies are to be read, and what they must hold. [`Solver::assess`] has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Grading {
    /// The reply is free text, whose last marked answer is graded.
    pub extract: bool,
    /// A count or an order alone is missing. A right `IMPOSSIBLE` stays correct.
    pub require_moves: bool,
    pub(crate) convention: Convention,
    /// The fields that the user has named as the reply. The others may be the set's own.
    pub(crate) answer_field: Option<String>,
    pub(crate) moves_field: Option<String>,
}

impl Grading {
    /// The error is the grade of a reply that claims nothing, too little, or two things.
    pub(crate) fn claim(&self, reply: Reply<'_>, board: &Board) -> Result<Claim, Grade> {
        let reply = self.part_that_counts(reply);
        if reply == Reply::default() {
            let named = Vec::from_iter(self.answer_field.iter().chain(&self.moves_field).cloned());
            let names =
                if named.is_empty() { "answer or moves".into() } else { named.join(" or ") };
            return Err(Grade::missing(format!("the record has nothing in {names}")));
        }
        let claim = reply.claim(board, self.convention, self.extract)?;
        if self.require_moves && claim.is_bare() {
            return Err(Grade::missing("the answer has no moves, and --require moves is given"));
        }
        let has_borrowed_moves =
            self.answer_field.is_some() && self.moves_field.is_none() && reply.moves.is_some();
        Ok(Claim { has_borrowed_moves, ..claim })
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
        let must_stand_alone = self.extract || self.require_moves && names_answer;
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
    pub fn into_owned(self) -> Reply<'static> {
        let texts = [self.answer, self.moves, self.proof];
        let [answer, moves, proof] = texts.map(|text| Some(text?.into_owned().into()));
        Reply { answer, moves, proof }
    }
    fn claim(&self, board: &Board, convention: Convention, extracts: bool) -> Result<Claim, Grade> {
        let [answer, moves, proof] = [&self.answer, &self.moves, &self.proof].map(Option::as_deref);
        let is_given = |text: &&str| !text.trim().is_empty();
        let claim = Claim {
            answer: answer.map(|_| Answer::Blank),
            moves: moves.filter(is_given).map(|text| read_moves(text, board, convention)),
            proof: proof.map(String::from),
            base: convention.base,
            has_borrowed_moves: false,
        };
        let Some(written) = answer.filter(is_given) else { return Ok(claim) };

        let (answer, steps) = match (!extracts).then(|| read(written, board, convention)) {
            None => read_free_text(written, board, convention)?,
            Some(Ok(said)) => said,
            Some(Err(_)) if is_free_text(written) => {
                return Err(Grade::missing(format!(
                    "'{}' cannot be read as an answer; if it is free text, give --extract",
                    excerpt(written.as_bytes())
                )));
            }
            Some(Err(unreadable)) => (Some(unreadable), None),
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

/// The error is the grade of a text that has no one last answer.
fn read_free_text(text: &str, board: &Board, convention: Convention) -> Result<Said, Grade> {
    let read = |text: &str| read(text, board, convention).unwrap_or_else(|flaw| (Some(flaw), None));
    let classify = |text: &str| match read(text) {
        (_, Some(_)) => Some(Content::Moves),
        (Some(Answer::Read(answer)), _) if answer == IMPOSSIBLE => Some(Content::Impossible),
        (Some(Answer::Read(_)), _) => Some(Content::Count),
        // Tiles have no count as their answer, but their pairs can be counted.
        _ => whole_number(text).map(|_| Content::Count),
    };
    let (last, earlier_moves) = extract(&spoken(text)?, &classify).map_err(Grade::missing)?;
    let Some(steps) = earlier_moves.and_then(|moves| read(&moves).1) else {
        return Ok(read(&last));
    };
    match whole_number(&last).filter(|_| !board.kind().descriptor().has_hands) {
        None => Ok((read(&last).0, Some(steps))),
        Some(pairs) if pairs == steps.len() as i64 => Ok((None, Some(steps))),
        Some(pairs) => Err(Grade::wrong(format!(
            "the count is {pairs}, but the moves make it {}; they must agree",
            steps.len()
        ))),
    }
}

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
    // `3 presses: (1,1), (1,2), (3,2)`, or `(1,1), (1,2), (3,2) (3 presses)`
    let count_after = text.rsplit_once(['(', ',', '\n']).map(|(moves, count)| (count, moves));
    let count_after = count_after.filter(|(count, _)| count.contains(char::is_alphabetic));
    for (count, moves) in text.split_once([':', '\n']).into_iter().chain(count_after) {
        if let answer @ Answer::Read(_) = board.read_answer(count.trim_end_matches([')', '.']))
            && let Some(steps) = steps_of(&without_fillers(moves))
        {
            return Ok((Some(answer), Some(steps)));
        }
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

    /// Grades a reply as `verify --with score,reward` does.
    ///
    /// ```
    /// use puzzlekey::{Board, Cause, Grading, Solver};
    ///
    /// let board: Board = "22/20".parse()?;
    /// let mut grading = Grading::default();
    /// grading.extract = true;
    /// let half_way = Solver::default().assess(&board, "Answer: (0, 0)", &grading);
    /// assert_eq!((half_way.reward, half_way.grade.cause), (0.25, Some(Cause::Unfinished)));
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn assess(&mut self, board: &Board, reply: &str, grading: &Grading) -> Assessment {
        let grading =
            Grading { answer_field: grading.extract.then(|| "answer".into()), ..grading.clone() };
        let claim = grading.claim(Reply { answer: Some(reply.into()), ..Reply::default() }, board);
        let best = self.solve(board).clone();
        Assessment::new(claim, (board, &best), self)
    }

    fn grade_reply(&mut self, board: &Board, text: &str, extracts: bool) -> Grade {
        let reply = Reply { answer: Some(text.into()), ..Reply::default() };
        let claim = reply.claim(board, Convention::default(), extracts);
        board.grade(self.solve(board), claim)
    }
}
