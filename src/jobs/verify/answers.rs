//! A file of answers, joined to the boards by id.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use super::ids::{join_id, join_key, tell_of_ids};
use super::options::Verify;
use super::rows::reply_of;
use super::store::{Replies, Store, StoredReply};
use crate::engine::batches::Batches;
use crate::engine::context::Context;
use crate::engine::handler::{Handler, for_each_record};
use crate::engine::pipeline::Event;
use crate::io::source::Source;
use crate::notation::claim::Reply;
use crate::puzzles::common::grade::Grade;
use crate::puzzles::solver::Solver;
use crate::read::dialect::Dialect;
use crate::read::record::{Location, Record};
use crate::read::request::{Flags, Request};
use crate::report::failure::Failure;
use crate::report::words::listed;

#[derive(Default)]
pub struct Answers {
    store: Store,
    /// By entry: the line of a repeat that says something else.
    conflicts: HashMap<usize, u64>,
    has_ids: bool,
    has_positions: bool,
    /// The fields of the file, for a message.
    pub fields: String,
}

struct Collector;

impl Handler for Collector {
    type Part = Replies;

    fn begin(&self) -> Replies {
        Replies::default()
    }

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, list: &mut Replies) {
        let lacks_id = record.fields.id().is_null();
        match record.board {
            Err(error) if !record.is_sound => {
                // A damaged record's number is not its id, and would claim some other record's board.
                let id = if lacks_id { format!("(none, at {at})") } else { at.id_of(record) };
                list.push(join_key(&id), Err(&format!("{at}: {error}")), at.line, lacks_id);
            }
            _ => list.push(&join_id(record, at), Ok(&reply_of(record, 0)), at.line, lacks_id),
        }
    }
}

/// The records of the answers, and the dialect of each source.
pub fn open_answers(
    context: &Context,
    job: &Verify,
    sources: Vec<Source>,
    mut request: Request,
) -> Result<(Batches, Vec<Dialect>), Failure> {
    request.flags = Flags::Answers;
    request.options = job.answers_options.clone();
    request.options.id_field = job.answers_id_field.clone().or(request.options.id_field);
    request.in_place_of_board = job.fields()[..2].to_vec();
    if job.each_answer {
        request.kept.clone_from(&job.keep.fields);
        request.keeps_all = job.keep.all;
    }
    let keep_dialect =
        |dialects: &mut Vec<Dialect>, dialect: &Dialect| dialects.push(dialect.clone());
    let (mut batches, dialects) =
        Batches::new(context, request, sources).survey(Vec::new(), keep_dialect)?;
    batches.request.read = job.fields();
    // A key calls its ids `id` whatever the boards call theirs, so --id-field may not apply.
    let is_there = |name: &String| dialects.iter().any(|dialect| dialect.field(name).is_some());
    if batches.request.options.id_field.is_none() {
        batches.request.id = job.inputs.options.id_field.clone().filter(is_there);
    }
    Ok((batches, dialects))
}

impl Answers {
    pub fn load(context: &Context, job: &Verify, sources: Vec<Source>) -> Result<Self, Failure> {
        let (batches, dialects) = open_answers(context, job, sources, Request::default())?;
        let fields = listed(dialects.iter().flat_map(Dialect::field_names));
        let mut answers = Self { fields, ..Self::default() };
        for_each_record(context, batches, Collector, |event| {
            if let Event::Done(list) = event {
                for entry in &list.entries {
                    answers.add(&list, entry);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if answers.has_positions {
            let which = if answers.has_ids { "some answers have" } else { "the answers have" };
            context.log.warn(format!("{which} no id, and so are joined to the boards by position"));
        }
        Ok(answers)
    }

    fn add(&mut self, list: &Replies, entry: &StoredReply) {
        self.has_ids |= !entry.is_by_position;
        self.has_positions |= entry.is_by_position && list.reply(entry).is_ok();
        let Some(index) = self.store.find(list.id(entry)) else {
            return self.store.insert(list, entry);
        };
        let known = &mut self.store.list;
        known.entries[index].is_repeated = true;
        if known.reply(&known.entries[index]) != list.reply(entry) {
            self.conflicts.entry(index).or_insert(entry.line);
        }
    }

    /// Fails if the board called `id` could get an answer that was meant for its position.
    pub fn check_join(&self, id: &str, at: Location<'_>) -> Result<(), Failure> {
        if !self.has_positions || join_key(id) == itoa::Buffer::new().format(at.number) {
            return Ok(());
        }
        let is_by_position = |index: usize| self.store.list.entries[index].is_by_position;
        if self.has_ids && !self.store.find(join_key(id)).is_some_and(is_by_position) {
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
        let Some(index) = self.store.find(join_key(id)) else {
            return Err(Grade::missing("no answer has this id"));
        };
        let entry = &self.store.list.entries[index];
        entry.is_used.store(true, Ordering::Relaxed);
        if let Some(other) = self.conflicts.get(&index) {
            let reason = format!(
                "the id is repeated, with different answers on lines {} and {other}",
                entry.line
            );
            return Err(Grade::wrong(reason));
        }
        self.store.list.reply(entry).map_err(Grade::missing)
    }

    /// Tells of the ids that were repeated or that no board had.
    pub fn report(&self, context: &Context) {
        let list = &self.store.list;
        let tell = |what: &str, is_such: fn(&&StoredReply) -> bool| {
            let ids = list.entries.iter().filter(is_such).map(|entry| list.id(entry));
            tell_of_ids(context, "the answers have", what, ids)
        };
        let unknown = tell("unknown", |entry| !entry.is_used.load(Ordering::Relaxed));
        let repeated = tell("repeated", |entry| entry.is_repeated);
        context.update(|summary| (summary.unknown_ids, summary.repeated_ids) = (unknown, repeated));
    }
}
