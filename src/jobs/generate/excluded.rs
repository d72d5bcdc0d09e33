//! The boards that `--exclude` keeps out of a set.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use super::distinct::class_of;
use super::options::Generate;
use crate::engine::batches::Batches;
use crate::engine::context::Context;
use crate::engine::handler::{Handler, for_each_record};
use crate::engine::inputs::{Inputs, is_key};
use crate::engine::pipeline::Event;
use crate::io::endings::{READABLE, foreign_ending};
use crate::io::listing::{Listing, Selection, list_sources};
use crate::io::source::Source;
use crate::puzzles::solver::Solver;
use crate::read::options::ReadOptions;
use crate::read::record::{Location, Record};
use crate::read::request::Request;
use crate::report::failure::Failure;
use crate::report::words::listed_files;

pub struct Excluded {
    pub sources: Vec<Source>,
    options: ReadOptions,
}

impl Excluded {
    pub fn list(context: &Context, job: &Generate) -> Result<Self, Failure> {
        for path in &job.exclude {
            check_nothing_is_missed(path)?;
        }
        let options = ReadOptions {
            states: job.recipe.states,
            size: Some(job.recipe.real_size()),
            // The cells alone tell neither rules nor a puzzle of words.
            puzzle: Some(job.recipe.variant).filter(|variant| {
                !variant.is_plain() || variant.kind().descriptor().cells.are_words
            }),
            ..ReadOptions::default()
        };
        let inputs = Inputs { paths: job.exclude.clone(), options, ..Inputs::default() };
        let sources =
            if job.exclude.is_empty() { Vec::new() } else { inputs.board_sources(context)? };
        Ok(Self { sources, options: inputs.options })
    }

    /// Reads the boards, and returns their classes.
    pub fn classes(self, context: &Context) -> Result<HashSet<u64>, Failure> {
        let mut classes = HashSet::new();
        let batches = Batches::new(context, Request::new(&self.options), self.sources);
        for_each_record(context, batches, Classes, |event| {
            if let Event::Done(found) = event {
                classes.extend(found.classes);
                for problem in &found.problems {
                    context.log.bad_record(problem);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        // From here on, progress is counted in boards.
        context.update(|summary| {
            summary.bytes_done = 0;
            summary.bytes_total = None;
        });
        Ok(classes)
    }
}

struct Classes;

#[derive(Default)]
struct Found {
    classes: Vec<u64>,
    problems: Vec<String>,
}

impl Handler for Classes {
    type Part = Found;

    fn begin(&self) -> Found {
        Found::default()
    }

    /// Their states are the set's.
    fn uses_board(&self, _: &Record<'_>, _: Location<'_>) -> bool {
        false
    }

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, found: &mut Found) {
        match record.board {
            Ok(board) => {
                found.classes.push(class_of(board.variant(), board.grid(), board.states()))
            }
            Err(error) => found.problems.push(format!("{at}: not excluded, because {error}")),
        }
    }
}

/// Refuses a folder whose boards would not all be read: they could then turn up in the set.
fn check_nothing_is_missed(path: &Path) -> Result<(), Failure> {
    let Listing { sources, passed_over } = list_sources(&[path.into()], Selection::FLAT)?;
    let mut passed_over: Vec<_> = passed_over.into_iter().map(|other| other.path).collect();
    if !path.is_dir() {
        return Ok(());
    }
    let files = sources.into_iter().filter_map(|source| match source {
        Source::File(file, _) => Some(file),
        _ => None,
    });
    let (keys, boards): (Vec<_>, Vec<_>) = files.partition(|file| is_key(file));
    if boards.is_empty() {
        passed_over.extend(keys);
    } else {
        passed_over.retain(|other| other.is_dir() || foreign_ending(other).is_some());
    }
    if passed_over.is_empty() {
        return Ok(());
    }
    let names = listed_files(&passed_over);
    let cause =
        format!("--exclude would not read {names}; give it the files themselves, as {READABLE}");
    Err(Failure::input(path.display(), cause))
}
