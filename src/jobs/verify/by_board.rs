//! A row for each board. Its answer is in its own record, or in a file of answers that is held in
//! memory.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use twox_hash::XxHash3_128;

use super::join::{Held, IdIndex, Repeats, before_mark, join_key, tell_of_ids};
use super::options::Verify;
use super::rows::{GradeRows, Graded, GradedBatch};
use super::samples::{ReplyFields, Sample};
use crate::base::{Failure, counted, listed};
use crate::engine::{Batches, Context, Handler, gather};
use crate::notation::Value;
use crate::puzzles::{Cause, Grade, Solver};
use crate::read::{Dialect, Location, ReadRequest, Record, same_name};
use crate::replies::Reply;

pub struct ByBoard {
    pub answers: Option<Answers>,
    /// With a file of answers: the boards that cannot be told from an earlier one.
    pub repeats: Arc<Repeats>,
}

impl ByBoard {
    pub fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        solver: &mut Solver,
        batch: &mut GradedBatch,
    ) {
        let (at, output) = (record.at, &mut batch.output);
        let reply = match &self.answers {
            Some(answers) => {
                let id = record.id_text();
                if let Err(failure) = answers.check_join(&id, at) {
                    return output.failure = Some(failure);
                }
                answers.find(&id)
            }
            None => rows.replies.one(record),
        };
        let best;
        let graded = match record.board {
            Ok(board) if self.repeats.contains(at.number) => {
                let id = listed([record.id_text()]);
                let reason = format!("{at}: an earlier board has the id {id} too");
                Graded::invalid(Some(board.variant()), reason, output)
            }
            Ok(board) => {
                best = solver.solve(board).clone();
                rows.grade(reply, (board, &best), at, solver, output)
            }
            Err(error) => Graded::invalid(error.variant, format!("{at}: {error}"), output),
        };
        rows.write(record.fields.id(), at, &graded, |kept| record.fields.extra(kept), batch);
    }
}

/// The values of each are its id, answer, moves and proof; or its id and why it has no reply.
type Replies = Held<ReplyFacts>;

#[derive(Default)]
struct ReplyFacts {
    line: u64,
    /// The reply's record had no id, and goes by its number.
    is_by_position: bool,
    is_damaged: bool,
    failure: Option<Cause>,
    /// A later reply has its id, or an earlier one.
    is_repeated: bool,
    is_repeat: bool,
    is_used: AtomicBool,
}

impl Replies {
    fn reply(&self, index: usize) -> Sample<'_> {
        let text = |place| {
            Some(self.value(index, place)).filter(|value| !value.is_null()).map(Value::text)
        };
        if let Some(cause) = self.facts[index].failure {
            return Err(Grade::failed(cause, self.value(index, 1).text()));
        }
        Ok(Reply { answer: text(1), moves: text(2), proof: text(3) })
    }
}

pub struct Answers {
    list: Replies,
    index: IdIndex,
    /// By entry: the line of a repeat that says something else.
    conflicts: HashMap<usize, u64>,
    has_ids: bool,
    pub has_positions: bool,
    /// The fields of the file, for a message.
    pub fields: String,
}

struct ReplyCollector {
    replies: ReplyFields,
    sample_mark: Option<String>,
    /// Where the fields that might hold ids under another name stand among a record's extras.
    suspects: Range<usize>,
}

/// Whether a field holds the numbers of the records, but in another order. Boards that are joined
/// by position have those numbers as their ids.
#[derive(Clone, Default)]
struct Shuffled {
    /// The hashes of the values less those of the numbers. It ends as 0 if they are the same set.
    balance: u128,
    has_moved: bool,
}

impl Shuffled {
    fn of(value: &str, number: u64) -> Self {
        let [value, number] = [join_key(value), &number.to_string()]
            .map(|text| XxHash3_128::oneshot(text.as_bytes()));
        Self { balance: value.wrapping_sub(number), has_moved: value != number }
    }

    fn add(&mut self, more: Self) {
        self.balance = self.balance.wrapping_add(more.balance);
        self.has_moved |= more.has_moved;
    }
}

impl Handler for ReplyCollector {
    type Part = (Replies, Vec<Shuffled>);

    fn begin(&self) -> Self::Part {
        (Replies::default(), vec![Shuffled::default(); self.suspects.len()])
    }

    fn handle(&self, record: &Record<'_>, _: &mut Solver, part: &mut Self::Part) {
        let at = record.at;
        let (list, shuffled) = part;
        for (sum, field) in shuffled.iter_mut().zip(self.suspects.clone()) {
            let value = record.fields.extra(field).text();
            sum.add(Shuffled::of(before_mark(&value, self.sample_mark.as_deref()), at.number));
        }
        let is_by_position = record.fields.id().is_null();
        let is_damaged = !record.is_sound;
        // A damaged record's number is not its id, and would claim some other record's board.
        let id = if is_damaged && is_by_position {
            format!("(none, at {at})").into()
        } else {
            record.id_text()
        };
        let id = Some(join_key(before_mark(&id, self.sample_mark.as_deref())));
        let reply = self.replies.one(record);
        let texts = match &reply {
            Ok(Reply { answer, moves, proof }) => {
                [id, answer.as_deref(), moves.as_deref(), proof.as_deref()]
            }
            Err(grade) => [id, Some(&*grade.reason), None, None],
        };
        let facts = ReplyFacts {
            line: at.line,
            is_by_position,
            is_damaged,
            failure: reply.as_ref().err().and_then(|grade| grade.cause),
            ..ReplyFacts::default()
        };
        list.push(facts, texts.map(|text| text.map_or_else(Value::default, Value::of_text)));
    }
}

/// The fields of the answers without an id, other than those that are graded.
fn fields_that_may_be_ids(dialects: &[Dialect], request: &ReadRequest) -> Vec<String> {
    let lacks_id = |dialect: &&Dialect| {
        request.id_names.is_empty() && dialect.field(&dialect.id_name).is_none()
    };
    let fields = dialects.iter().filter(lacks_id).flat_map(|dialect| &dialect.fields);
    let is_graded = |name: &str| request.read.iter().any(|graded| same_name(graded, name));
    let others = fields.filter(|field| !field.is_repeated && !is_graded(&field.name));
    Vec::from_iter(BTreeSet::from_iter(others.map(|field| field.name.clone())))
}

impl Answers {
    pub fn load(
        context: &Context,
        job: &Verify,
        (mut batches, dialects): (Batches, Vec<Dialect>),
        replies: ReplyFields,
    ) -> Result<Self, Failure> {
        batches.request.kept.clear();
        batches.request.keeps_all = false;
        let fields = listed(dialects.iter().flat_map(Dialect::field_names));
        let suspects = fields_that_may_be_ids(&dialects, &batches.request);
        let first_suspect = batches.request.read.len();
        batches.request.read.extend(suspects.clone());
        let collector = ReplyCollector {
            replies,
            sample_mark: job.sample_mark.clone(),
            suspects: first_suspect..batches.request.read.len(),
        };
        let (mut list, mut shuffled) = collector.begin();
        gather(context, batches, collector, |(later, more)| {
            list.append(later);
            shuffled.iter_mut().zip(more).for_each(|(sum, more)| sum.add(more));
        })?;
        if let Some(field) = shuffled.iter().position(|sum| sum.balance == 0 && sum.has_moved) {
            let name = listed([&suspects[field]]);
            return Err(Failure::Data(format!(
                "the answers have no id, but {name} seems to hold the boards' ids; give --answers-id-field {name}"
            )));
        }
        let answers = Self::new(list, fields);
        if answers.has_positions {
            let which = if answers.has_ids { "some answers have" } else { "the answers have" };
            context.log.warn(format!("{which} no id, and so are joined to the boards by position"));
        }
        Ok(answers)
    }

    fn new(mut list: Replies, fields: String) -> Self {
        let (index, repeats) = IdIndex::new(&list);
        let mut conflicts = HashMap::new();
        for [first, later] in repeats {
            list.facts[first].is_repeated = true;
            list.facts[later].is_repeat = true;
            if list.reply(first) != list.reply(later) {
                conflicts.entry(first).or_insert(list.facts[later].line);
            }
        }
        let has_ids = list.facts.iter().any(|entry| !entry.is_by_position);
        let has_positions =
            list.facts.iter().any(|entry| entry.is_by_position && !entry.is_damaged);
        Self { list, index, conflicts, has_ids, has_positions, fields }
    }

    fn entry_of(&self, id: &str) -> Option<usize> {
        self.index.find(join_key(id), &self.list)
    }

    /// Fails if the board called `id` could get an answer that was meant for its position.
    pub fn check_join(&self, id: &str, at: Location<'_>) -> Result<(), Failure> {
        if !self.has_positions || join_key(id) == itoa::Buffer::new().format(at.number) {
            return Ok(());
        }
        let is_by_position = |index: usize| self.list.facts[index].is_by_position;
        if self.has_ids && !self.entry_of(id).is_some_and(is_by_position) {
            return Ok(());
        }
        Err(Failure::Record(format!(
            "{at}: answers with no id cannot be joined by position, because board {} has the id {}; \
             name the answers' id with --answers-id-field (their fields are: {})",
            at.number,
            listed([id]),
            self.fields
        )))
    }

    /// The error is the verdict, when there is no one answer to grade.
    pub fn find(&self, id: &str) -> Result<Reply<'_>, Grade> {
        let Some(index) = self.entry_of(id) else {
            return Err(Grade::missing("no answer has this id"));
        };
        let entry = &self.list.facts[index];
        entry.is_used.store(true, Ordering::Relaxed);
        if entry.is_repeated
            && let Some(other) = self.conflicts.get(&index)
        {
            let reason = format!(
                "the id is repeated, with different answers on lines {} and {other}",
                entry.line
            );
            return Err(Grade::wrong(reason));
        }
        self.list.reply(index)
    }

    /// Tells of the ids that were repeated or that no board had.
    /// Fails if answers were joined by position, and one may be missing or extra.
    pub fn report(&self, context: &Context) -> Result<(), Failure> {
        let list = &self.list;
        let boards = context.summary().records;
        if self.has_positions && list.facts.len() as u64 != boards {
            return Err(Failure::Data(format!(
                "{} with no id cannot be joined by position to {}, and a blank line is no answer; \
                 give them ids, and name that field with --answers-id-field",
                counted(list.facts.len(), "answer", "answers"),
                counted(boards, "board", "boards"),
            )));
        }
        let tell = |what: &str, advice, is_such: fn(&ReplyFacts) -> bool| {
            tell_of_ids(context, "the answers have", what, &list.ids_where(is_such), advice)
        };
        let unknown =
            tell("unknown", "", |entry| !entry.is_repeat && !entry.is_used.load(Ordering::Relaxed));
        let advice = "; --each-answer grades every one";
        let repeated = tell("repeated", advice, |entry| entry.is_repeated);
        context.update(|summary| (summary.unknown_ids, summary.repeated_ids) = (unknown, repeated));
        Ok(())
    }
}
