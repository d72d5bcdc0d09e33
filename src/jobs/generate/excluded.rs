//! The boards that `--exclude` keeps out of a set. One that is missed could leak into the set, so
//! whatever might hide boards fails the run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::Generate;
use super::plan::class_of;
use crate::base::{Failure, listed_files};
use crate::engine::{Batches, Context, Handler, Inputs, gather, is_key};
use crate::io::{CONVERTED, READABLE, Selection, Source, list_sources};
use crate::jobs::boards::Boards;
use crate::puzzles::Solver;
use crate::read::{Flags, InputFormat, ReadOptions, ReadRequest, Record};

/// How many records of a file that would be passed over are searched for a board.
const SAMPLED_RECORDS: usize = 100;

pub struct Excluded {
    pub sources: Vec<Source>,
    request: ReadRequest,
}

impl Excluded {
    /// `states` are those of the set, which the excluded boards have unless they say otherwise.
    pub fn list(context: &Context, job: &Generate, states: Option<u8>) -> Result<Self, Failure> {
        let variant = job.recipe.variant;
        // The cells alone tell neither rules nor a puzzle of words.
        let needs_name = !variant.is_plain() || variant.kind().descriptor().cells.are_words;
        let options = ReadOptions {
            states,
            size: Some(job.recipe.real_size()),
            puzzle: needs_name.then_some(variant),
            ..ReadOptions::default()
        };
        for folder in job.exclude.iter().filter(|path| path.is_dir()) {
            check_nothing_is_missed(folder, &options)?;
        }
        let mut request = ReadRequest::new(&options);
        request.flags = Flags::Excluded;
        let inputs = Inputs { paths: job.exclude.clone(), options, ..Inputs::default() };
        let sources =
            if job.exclude.is_empty() { Vec::new() } else { inputs.board_sources(context)? };
        Ok(Self { sources, request })
    }

    /// Reads the boards, and returns their classes.
    pub fn classes(self, context: &Context) -> Result<HashSet<u64>, Failure> {
        let mut classes = HashSet::new();
        for source in self.sources {
            let name = source.name();
            let (mut valid, mut invalid) = (0, 0);
            let batches = Batches::new(context, self.request.clone(), vec![source]);
            gather(context, batches, Classes, |found| {
                valid += found.classes.len();
                invalid += found.problems.len();
                classes.extend(found.classes);
                found.problems.iter().for_each(|problem| context.log.bad_record(problem));
            })?;
            if invalid > valid {
                let records = valid + invalid;
                let cause = format!(
                    "{invalid} of its {records} records are invalid, so --exclude cannot keep its boards out"
                );
                return Err(Failure::input(name, cause));
            }
        }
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
struct FoundClasses {
    classes: Vec<u64>,
    problems: Vec<String>,
}

impl Handler for Classes {
    type Part = FoundClasses;

    /// The readers' doubts name flags that `generate` lacks.
    fn uses_board(&self, _: &Record<'_>) -> bool {
        false
    }

    fn handle(&self, record: &Record<'_>, _: &mut Solver, found: &mut FoundClasses) {
        let at = record.at;
        match record.board {
            Ok(board) => {
                found.classes.push(class_of(board.variant(), board.grid(), board.states()))
            }
            Err(error) => {
                let cause = Flags::Excluded.advise(error.to_string());
                found.problems.push(format!("{at}: not excluded, because {cause}"));
            }
        }
    }
}

/// Refuses a folder that has boards which would not be read, or none that would.
fn check_nothing_is_missed(folder: &Path, options: &ReadOptions) -> Result<(), Failure> {
    let listing = list_sources(&[folder.into()], Selection::FLAT)?;
    let files = listing.sources.iter().filter_map(Source::path).map(PathBuf::from);
    let (mut missed, read): (Vec<_>, Vec<_>) = files.partition(|file| is_key(file));
    let others = listing.passed_over.into_iter().filter(|other| other.reason != CONVERTED);
    missed.extend(others.map(|other| other.path));
    missed.retain(|path| read.is_empty() || path.is_dir() || holds_boards(path, options));
    if missed.is_empty() {
        return Ok(());
    }
    let names = listed_files(&missed);
    let cause =
        format!("--exclude would not read {names}; give it the files themselves, as {READABLE}");
    Err(Failure::input(folder.display(), cause))
}

/// Whether a fair share of its first records are boards. A README may have a line that is one.
fn holds_boards(file: &Path, options: &ReadOptions) -> bool {
    // A file that is refused as it stands may be grids, or a board a line.
    let formats = [None, Some(InputFormat::Blocks), Some(InputFormat::Text)];
    let open = |format| Boards::open(file, &ReadOptions { format, ..options.clone() }).ok();
    file.is_file()
        && formats.into_iter().filter_map(open).any(|records| {
            let records = Vec::from_iter(records.take(SAMPLED_RECORDS).flatten());
            let boards = records.iter().filter(|record| record.board.is_ok()).count();
            boards > 0 && 2 * boards >= records.len()
        })
}
