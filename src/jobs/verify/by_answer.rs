//! A row for each record of a file of answers. The boards are held, and the answers streamed.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::join::{Held, IdIndex, before_mark, join_key, tell_of_ids};
use super::options::Verify;
use super::rows::{GradeRows, Graded, GradedBatch};
use super::samples::{MODEL_FIELD, no_batch_output};
use crate::base::{Failure, listed, locked};
use crate::engine::{Batches, Context, Handler, UnseenKeptFields, gather};
use crate::notation::{BoardContext, BoardError, Form, Marks, Notation, Value, parse_board};
use crate::puzzles::{Board, Solution, Solver, Variant, WORTH_KEEPING};
use crate::read::{Record, same_name};

/// The rows of one record are made at once, and each repeats the id, the answer and the kept fields.
/// So a record's samples are limited to about this much output.
const MOST_ROW_BYTES: usize = 32 << 20;

/// The values of each are its id, its text, and its kept fields.
type BoardList = Held<BoardFacts>;
const TEXT: usize = 1;

struct BoardFacts {
    number: u64,
    variant: Option<Variant>,
    /// `None` if its text is not a board, but why there is none.
    states: Option<u8>,
    is_answered: AtomicBool,
}

impl BoardList {
    fn board(&self, index: usize) -> Result<Board, BoardError> {
        let BoardFacts { variant, states, .. } = self.facts[index];
        let text = self.value(index, TEXT);
        states.ok_or_else(|| BoardError { variant, cause: text.text().into() })?;
        let notation = Notation { marks: Some(Marks::OURS), ..Notation::default() };
        parse_board(
            text,
            notation.of_record(variant),
            &BoardContext { states, variant, ..BoardContext::default() },
        )
    }

    /// All that makes a board the same as another.
    fn identity(&self, index: usize) -> impl PartialEq {
        (self.facts[index].variant, self.facts[index].states, self.value(index, TEXT).bytes)
    }
}

pub struct ByAnswer {
    boards: BoardList,
    index: IdIndex,
    /// By board: the number of a later one that has its id, but differs.
    rivals: HashMap<usize, u64>,
    costly: Mutex<HashMap<usize, Arc<Solution>>>,
    /// Where the model stands among the kept fields.
    model_field: Option<usize>,
    unknown_ids: Mutex<BTreeSet<String>>,
    sample_mark: Option<String>,
}

struct BoardCollector {
    kept: usize,
    unseen: UnseenKeptFields,
}

impl Handler for BoardCollector {
    type Part = BoardList;

    fn handle(&self, record: &Record<'_>, _: &mut Solver, list: &mut BoardList) {
        self.unseen.look_in(record.fields);
        let text = record.board_or_error().map_or_else(|error| error, Board::to_string);
        let (variant, states) = (record.variant(), record.board.ok().map(Board::states));
        let facts =
            BoardFacts { number: record.at.number, variant, states, is_answered: false.into() };
        let id = record.id_text();
        let kept = (0..self.kept).map(|index| record.fields.extra(index));
        list.push(facts, [join_key(&id), &text].map(Value::of_text).into_iter().chain(kept));
    }
}

impl ByAnswer {
    pub fn load(
        context: &Context,
        job: &Verify,
        batches: Batches,
        unseen: UnseenKeptFields,
    ) -> Result<Self, Failure> {
        let kept = batches.request.kept.len();
        let model_field = batches.request.kept.iter().position(|name| same_name(name, MODEL_FIELD));
        let mut boards = BoardList::default();
        gather(context, batches, BoardCollector { kept, unseen }, |later| boards.append(later))?;
        let mut rivals = HashMap::new();
        let (index, repeats) = IdIndex::new(&boards);
        for [first, later] in repeats {
            // Only the first is told of as unanswered.
            boards.facts[later].is_answered.store(true, Ordering::Relaxed);
            if boards.identity(first) != boards.identity(later) {
                rivals.insert(first, boards.facts[later].number);
            }
        }
        Ok(Self {
            boards,
            index,
            rivals,
            costly: Mutex::default(),
            model_field,
            unknown_ids: Mutex::default(),
            sample_mark: job.sample_mark.clone(),
        })
    }

    fn board(&self, index: usize) -> Result<Board, BoardError> {
        let Some(rival) = self.rivals.get(&index) else { return self.boards.board(index) };
        let first = self.boards.facts[index].number;
        Err(BoardError::new(None, format!("boards {first} and {rival} differ, but have one id")))
    }

    fn best(&self, index: usize, board: &Board, solver: &mut Solver) -> Arc<Solution> {
        // A search may use the pool, and so must not run under the lock.
        let costly = || locked(&self.costly);
        if let Some(known) = costly().get(&index) {
            return known.clone();
        }
        let before = solver.effort().work();
        let best = Arc::new(solver.solve(board).clone());
        if solver.effort().work() - before >= WORTH_KEEPING {
            costly().insert(index, best.clone());
        }
        best
    }

    /// The error is the reason of a row that has no board.
    fn find(&self, record: &Record<'_>, is_batch: bool) -> Result<usize, String> {
        let at = record.at;
        if record.fields.id().is_null() {
            let no_id =
                format!("{at}: the answer has no id; name its field with --answers-id-field");
            return Err(record
                .damage()
                .or(is_batch.then(|| no_batch_output(record)))
                .unwrap_or(no_id));
        }
        let id = record.id_text();
        let id = join_key(before_mark(&id, self.sample_mark.as_deref()));
        let Some(index) = self.index.find(id, &self.boards) else {
            let reason = format!("{at}: no board has the id {}", listed([&id]));
            locked(&self.unknown_ids).insert(id.into());
            return Err(reason);
        };
        self.boards.facts[index].is_answered.store(true, Ordering::Relaxed);
        Ok(index)
    }

    pub fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        solver: &mut Solver,
        batch: &mut GradedBatch,
    ) {
        let at = record.at;
        let held = self.find(record, rows.replies.is_batch);
        let no_board = |reason: &String| BoardError::new(None, reason);
        let solved = held.as_ref().map_err(no_board).and_then(|&index| {
            let board = self.board(index)?;
            Ok((self.best(index, &board, solver), board))
        });
        let model = self.model_field.and_then(|_| rows.replies.response(record)?.ok()?.model());
        let kept = |field: usize| match (record.fields.extra(field), &held) {
            (own, _)
                if own.is_null()
                    && self.model_field == Some(field)
                    && let Some(model) = model =>
            {
                model
            }
            (Value { form: Form::Absent, .. }, &Ok(index)) => {
                self.boards.value(index, TEXT + 1 + field)
            }
            (value, _) => value,
        };
        let whole_id =
            self.sample_mark.as_ref().map(|_| record.fields.id().text()).unwrap_or_default();
        let id = match before_mark(&whole_id, self.sample_mark.as_deref()) {
            id if id.len() < whole_id.len() => Value::of_text(id),
            _ => record.fields.id(),
        };
        let mut write = |reply, sample| {
            let output = &mut batch.output;
            let graded = match &solved {
                Ok((best, board)) => rows.grade(reply, (board, best), at, solver, output),
                Err(error) => Graded::invalid(error.variant, error.cause.clone(), output),
            };
            let board = held.as_ref().map_or(0, |&index| index as u64);
            rows.write(id, at, &Graded { sample, board, ..graded }, kept, batch);
        };
        if !rows.replies.has_samples() {
            return write(rows.replies.one(record), 0);
        }

        let repeated = (0..rows.replies.first).map(kept).chain([id]).map(|value| value.bytes.len());
        let board_bytes =
            held.as_ref().map_or(0, |&index| self.boards.value(index, TEXT).bytes.len());
        let most = (MOST_ROW_BYTES / (256 + 2 * board_bytes + repeated.sum::<usize>())).max(1);
        let samples = rows.replies.all(record, most);
        if samples.len() <= most {
            return samples.into_iter().zip(0..).for_each(|(reply, sample)| write(reply, sample));
        }
        let limit = MOST_ROW_BYTES >> 20;
        let reason = format!(
            "{at}: the rows of its samples would pass the limit of {limit} MiB; split the record, or keep smaller fields"
        );
        rows.write(id, at, &Graded::invalid(None, reason, &mut batch.output), kept, batch);
    }

    /// Tells of the answers and the boards that found no partner.
    pub fn report(&self, context: &Context) {
        let unknown = locked(&self.unknown_ids);
        let unknown = Vec::from_iter(unknown.iter().map(String::as_str));
        let unknown = tell_of_ids(context, "the answers have", "unknown", &unknown, "");
        let ids = self.boards.ids_where(|board| !board.is_answered.load(Ordering::Relaxed));
        let unanswered = tell_of_ids(context, "the boards have", "unanswered", &ids, "");
        context.update(|summary| (summary.unknown_ids, summary.unanswered) = (unknown, unanswered));
    }
}
