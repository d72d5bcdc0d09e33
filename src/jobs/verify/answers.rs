//! Answers as they were written, and a file of them joined by id.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Verify;
use crate::Error;
use crate::formats::writer::unguarded;
use crate::formats::{ReadOptions, Record, Target, listed, moves};
use crate::jobs::Runner;
use crate::jobs::feed::Feed;
use crate::jobs::opened::Opener;
use crate::jobs::scan::{Handler, Location, scan};
use crate::puzzles::grade::{Claim, Verdict};
use crate::puzzles::{Solver, counted};
use crate::stream::Source;

/// The text of a record's answer, moves and proof.
#[derive(Clone, PartialEq)]
pub struct Written([Option<Box<str>>; 3]);

impl Written {
    pub fn of(record: &Record<'_>, first_field: usize) -> Self {
        Self([0, 1, 2].map(|field| {
            Some(record.fields.extra(first_field + field))
                .filter(|value| !value.is_null())
                .map(|value| value.text().into())
        }))
    }

    pub fn is_absent(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn claim(&self) -> Claim {
        let [answer, moves, proof] = self.0.each_ref().map(Option::as_deref);
        let moves = moves.filter(|moves| !moves.trim().is_empty()).map(moves::parse);
        Claim { answer: answer.map(String::from), moves, proof: proof.map(String::from) }
    }
}

struct Answer {
    /// The error is why the record cannot be read.
    written: Result<Written, String>,
    line: u64,
    repeats: bool,
    /// The line of a repeat that says something else.
    conflict: Option<u64>,
    is_used: AtomicBool,
}

pub struct Answers(HashMap<Box<str>, Answer>);

/// Ids match as text, so `7` in JSON is `7` in CSV, and `007` is another. pandas writes `7.0`
/// once a column has a gap.
fn join_key(id: &str) -> &str {
    let id = unguarded(id).trim();
    id.strip_suffix(".0")
        .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(id)
}

struct Collector;

impl Handler for Collector {
    type Part = Vec<(Box<str>, Answer)>;

    fn begin(&self) -> Self::Part {
        Vec::new()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        _: &mut Solver,
        part: &mut Self::Part,
    ) -> ControlFlow<()> {
        let written = match record.board {
            Err(error) if !record.is_sound => Err(format!("{at}: {error}")),
            _ => Ok(Written::of(record, 0)),
        };
        // A damaged record's number is not its id, and would claim some other record's board.
        let id = if written.is_err() && record.fields.id().is_null() {
            format!("(none, at {at})")
        } else {
            at.id_of(record)
        };
        part.push((
            join_key(&id).into(),
            Answer {
                written,
                line: at.line,
                repeats: false,
                conflict: None,
                is_used: false.into(),
            },
        ));
        ControlFlow::Continue(())
    }
}

impl Answers {
    pub fn load(runner: &Runner, job: &Verify, sources: Vec<Source>) -> Result<Self, Error> {
        let target = Target::Fields(job.fields()[..2].to_vec());
        let opener = Opener { target, ..Opener::new(&ReadOptions::default()) };
        // A key calls its ids `id` whatever the boards call theirs, so --id-field may not apply.
        let id_field = job.inputs.options.id_field.clone();
        let (mut feed, (id_field, has_it)) = Feed::new(runner, opener, sources).survey(
            (id_field, false),
            |(name, has_it), dialect| {
                *has_it |= name.as_ref().is_some_and(|name| dialect.field(name).is_some());
            },
        )?;
        feed.extras.read = job.fields();
        feed.id_field = id_field.filter(|_| has_it);

        let mut answers = HashMap::<_, Answer>::new();
        scan(runner, feed, Collector, |part| {
            for (id, answer) in part.into_iter().flatten() {
                match answers.entry(id) {
                    Entry::Vacant(place) => _ = place.insert(answer),
                    Entry::Occupied(mut first) => {
                        let first = first.get_mut();
                        first.repeats = true;
                        first.conflict = first
                            .conflict
                            .or((first.written != answer.written).then_some(answer.line));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self(answers))
    }

    /// The error is the verdict, when there is no one answer to grade.
    pub fn find(&self, id: &str) -> Result<Written, (Verdict, String)> {
        let answer = self
            .0
            .get(join_key(id))
            .ok_or_else(|| (Verdict::Missing, "no answer has this id".to_owned()))?;
        answer.is_used.store(true, Ordering::Relaxed);
        if let Some(other) = answer.conflict {
            return Err((
                Verdict::Wrong,
                format!(
                    "the id is repeated, with different answers on lines {} and {other}",
                    answer.line
                ),
            ));
        }
        answer.written.clone().map_err(|cause| (Verdict::Missing, cause))
    }

    /// Tells of the ids that were repeated or that no board had.
    pub fn report(&self, runner: &Runner) {
        let tell = |what: &str, is_such: fn(&Answer) -> bool| {
            let mut ids: Vec<_> = self
                .0
                .iter()
                .filter(|(_, answer)| is_such(answer))
                .map(|(id, answer)| (answer.line, id))
                .collect();
            ids.sort_unstable();
            if !ids.is_empty() {
                let count = counted(ids.len(), &format!("{what} id"), &format!("{what} ids"));
                runner.note(format!(
                    "the answers have {count}: {}",
                    listed(ids.iter().map(|(_, id)| id))
                ));
            }
            ids.len() as u64
        };
        let unknown = tell("unknown", |answer| !answer.is_used.load(Ordering::Relaxed));
        let repeated = tell("repeated", |answer| answer.repeats);
        runner.update(|summary| (summary.unknown_ids, summary.repeated_ids) = (unknown, repeated));
    }
}
