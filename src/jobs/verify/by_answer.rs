//! A row for each record of a file of answers. The boards are held, and the answers streamed.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::ids::{join_id, tell_of_ids};
use super::rows::{GradeRows, Graded, Join, reply_of};
use crate::engine::batches::Batches;
use crate::engine::context::Context;
use crate::engine::delivery::UnitOutput;
use crate::engine::handler::{Handler, for_each_record};
use crate::engine::input_columns::Awaited;
use crate::engine::pipeline::Event;
use crate::notation::packed::PackedBoard;
use crate::notation::value::{Form, Value};
use crate::puzzles::board::Board;
use crate::puzzles::common::grade::Grade;
use crate::puzzles::common::solution::Solution;
use crate::puzzles::list::Kind;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};
use crate::report::failure::Failure;
use crate::report::words::listed;

pub struct ByAnswer {
    /// By id.
    boards: HashMap<Box<str>, HeldBoard>,
    /// Where the answer stands among a record's extras.
    first_field: usize,
    unknown_ids: Mutex<BTreeSet<String>>,
}

struct HeldBoard {
    number: u64,
    /// The error is an invalid record's puzzle and reason.
    board: Result<PackedBoard, (Option<Kind>, String)>,
    kept: Vec<(Box<[u8]>, Form)>,
    /// A board is solved once, however many answers it has.
    best: OnceLock<Box<Solution>>,
    is_answered: AtomicBool,
}

struct Collector {
    kept: usize,
    awaited: Awaited,
}

/// Boards with their ids.
type Collected = Vec<(Box<str>, HeldBoard)>;

impl Handler for Collector {
    type Part = Collected;

    fn begin(&self) -> Collected {
        Collected::default()
    }

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, part: &mut Collected) {
        self.awaited.look_in(record.fields);
        let kept = (0..self.kept).map(|index| record.fields.extra(index));
        let held = HeldBoard {
            number: at.number,
            board: record
                .board
                .map(PackedBoard::new)
                .map_err(|error| (error.kind, format!("{at}: {error}"))),
            kept: kept.map(|value| (value.bytes.into(), value.form)).collect(),
            best: OnceLock::new(),
            is_answered: false.into(),
        };
        part.push((join_id(record, at).into(), held));
    }
}

impl ByAnswer {
    pub fn load(context: &Context, batches: Batches, awaited: Awaited) -> Result<Self, Failure> {
        let kept = batches.request.kept.len();
        let mut boards = HashMap::<_, HeldBoard>::new();
        for_each_record(context, batches, Collector { kept, awaited }, |event| {
            let Event::Done(part) = event else { return Ok(ControlFlow::Continue(())) };
            for (id, held) in part {
                match boards.get_mut(&id) {
                    None => _ = boards.insert(id, held),
                    Some(first) if first.board == held.board => {}
                    Some(first) => {
                        let reason = format!(
                            "boards {} and {} differ, but have one id",
                            first.number, held.number
                        );
                        first.board = Err((None, reason));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self { boards, first_field: kept, unknown_ids: Mutex::default() })
    }

    /// The error is the reason of a row that has no board.
    fn find(&self, record: &Record<'_>, at: Location<'_>) -> Result<&HeldBoard, String> {
        if record.fields.id().is_null() {
            return Err(match record.board {
                Err(error) if !record.is_sound => format!("{at}: {error}"),
                _ => format!("{at}: the answer has no id; name its field with --answers-id-field"),
            });
        }
        let id = join_id(record, at);
        let Some(held) = self.boards.get(id.as_str()) else {
            let reason = format!("{at}: no board has the id {}", listed([&id]));
            self.unknown_ids.lock().unwrap_or_else(PoisonError::into_inner).insert(id);
            return Err(reason);
        };
        held.is_answered.store(true, Ordering::Relaxed);
        Ok(held)
    }
}

impl HeldBoard {
    fn best(&self, board: &Board, solver: &mut Solver) -> &Solution {
        // A search may use the pool, and so must not run inside the lock's initialiser.
        self.best.get().unwrap_or_else(|| {
            let best = Box::new(solver.solve(board).clone());
            self.best.get_or_init(|| best)
        })
    }
}

impl Join for ByAnswer {
    fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) {
        let held = self.find(record, at);
        let reply = match record.board {
            Err(error) if !record.is_sound => Err(Grade::missing(format!("{at}: {error}"))),
            _ => Ok(reply_of(record, self.first_field)),
        };
        let graded = match &held {
            Ok(held @ HeldBoard { board: Ok(packed), .. }) => match packed.unpack() {
                Ok(board) => rows.grade(reply, &board, held.best(&board, solver), at, unit),
                Err(error) => Graded::invalid(error.kind, format!("{at}: {error}"), unit),
            },
            Ok(HeldBoard { board: Err((kind, reason)), .. }) => {
                Graded::invalid(*kind, reason.clone(), unit)
            }
            Err(reason) => Graded::invalid(None, reason.clone(), unit),
        };
        let kept = |index: usize| match (record.fields.extra(index), &held) {
            (Value { form: Form::Absent, .. }, Ok(held)) => {
                let (bytes, form) = &held.kept[index];
                Value { bytes, form: *form }
            }
            (value, _) => value,
        };
        rows.write(record.fields.id(), at, &graded, kept, unit);
    }

    fn report(&self, context: &Context) {
        let unknown = self.unknown_ids.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown = tell_of_ids(context, "the answers have", "unknown", unknown.iter());
        let mut unanswered: Vec<_> = self
            .boards
            .iter()
            .filter(|(_, held)| !held.is_answered.load(Ordering::Relaxed))
            .collect();
        unanswered.sort_unstable_by_key(|(_, held)| held.number);
        let ids = unanswered.iter().map(|(id, _)| id);
        let unanswered = tell_of_ids(context, "the boards have", "unanswered", ids);
        context.update(|summary| {
            summary.unknown_ids = unknown;
            summary.unanswered = unanswered;
        });
    }
}
