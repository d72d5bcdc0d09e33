//! Writes one key, with what its memory file knows.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::columns::Column;
use super::memory::{Limits, Memory, Origin, PutOff};
use super::options::Solve;
use super::rows::KeyRows;
use crate::base::{Failure, Log, Stop};
use crate::engine::{Batches, Context, Event, InputColumns, Survey, Tally, for_each_record};
use crate::io::{Digest, MemoryFile, Sink, Source, data_stem, hidden_beside, user};
use crate::puzzles::{Effort, Solver};
use crate::read::{Location, ReadRequest};

/// The memory of one key: its file, and what the workers use of it.
pub struct KeyMemory {
    pub file: MemoryFile,
    pub boards: Arc<Memory>,
    path: PathBuf,
}

/// What the rows of a key were made from.
#[derive(Default)]
pub struct WrittenRows {
    pub inputs: Vec<Digest>,
    pub tally: Tally,
}

impl KeyMemory {
    pub fn open(
        path: PathBuf,
        key: &Path,
        job: &Solve,
        limits: Limits,
        log: &Log,
    ) -> Result<Self, Failure> {
        let file = MemoryFile::open(&path, key, log);
        let file = file.map_err(|cause| Failure::output(path.display(), cause))?;
        let boards = Arc::new(Memory::new(file.entries.clone(), job, limits));
        Ok(Self { file, boards, path })
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|cause| self.unwritable(cause))
    }

    fn unwritable(&self, cause: io::Error) -> Failure {
        Failure::output(self.path.display(), cause)
    }
}

/// Writes the key of `-o` or of standard output. A file has a memory until it is whole.
pub fn write_one_key(
    context: &Context,
    job: &Solve,
    sources: Vec<Source>,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let mut memory =
        sink.file_path().map(|key| memory_beside(key, job, &context.log)).transpose()?;
    context.update(|summary| summary.can_resume = memory.is_some() && !job.force);
    write_rows(context, job, sources, memory.as_mut(), sink)?;
    sink.commit(context.interrupt())?;
    if let Some(memory) = memory {
        memory.file.remove();
    }
    Ok(())
}

/// The memory is named after the key's stem, so that it serves any format. Another run or another user may
/// hold that name, and then this key and this user get one of their own.
fn memory_beside(key: &Path, job: &Solve, log: &Log) -> Result<KeyMemory, Failure> {
    let open = |path: PathBuf| {
        if job.force {
            let _ = std::fs::remove_file(&path);
        }
        KeyMemory::open(path, key, job, Limits::default(), log)
    };
    let stem =
        key.file_name().and_then(data_stem).map_or(key.into(), |stem| key.with_file_name(stem));
    open(hidden_beside(&stem, "memory"))
        .or_else(|_| open(hidden_beside(key, &format!("memory-{}", user()))))
}

/// Writes all of a key to `sink`, which is then still to be committed.
pub fn write_rows(
    context: &Context,
    job: &Solve,
    sources: Vec<Source>,
    mut memory: Option<&mut KeyMemory>,
    sink: &mut Sink,
) -> Result<WrittenRows, Failure> {
    let request = ReadRequest::new(&job.inputs.options).answered_on(sink);
    let batches = Batches::new(context, request, sources);
    let (mut batches, survey) = Survey::of(batches, &job.keep)?;
    let columns = InputColumns::of(&survey, &job.keep, &mut batches.request)?;
    batches.request.needs_digest = job.out_dir.is_some();
    let format = job.key_format(columns.first_format);
    let (inputs_read, unseen) = (batches.inputs_read.clone(), columns.unseen.clone());
    let boards = memory.as_ref().map(|memory| memory.boards.clone());
    let handler = KeyRows::new(context, job, format, columns, boards)?;
    let delivery = handler.delivery.clone();
    delivery.write_header(context, sink)?;

    let mut save_memory = || {
        let Some(memory) = &mut memory else { return Ok(()) };
        memory.flush()?;
        context.update(|summary| summary.has_kept_work |= memory.file.has_grown());
        Ok(())
    };
    let mut written = WrittenRows::default();
    let outcome = for_each_record(context, batches, handler, |event| {
        save_memory()?;
        if let Event::Done(output) = event {
            written.tally += output.tally;
            delivery.deliver(context, output, sink)?;
        }
        Ok(ControlFlow::Continue(()))
    });
    outcome.and(save_memory())?;
    unseen.check(written.tally.all().total())?;
    delivery.table.write_footer(sink)?;
    Ok(WrittenRows { inputs: inputs_read.digests(), ..written })
}

/// Searches `boards` of the input called `name` to their end, for `memory` to remember.
pub fn search_put_off(
    context: &Context,
    job: &Solve,
    mut memory: KeyMemory,
    name: &str,
    boards: Vec<PutOff>,
) -> Result<(), Failure> {
    let (shared, remembered, name) =
        (context.clone(), memory.boards.clone(), Arc::<str>::from(name));
    let (search, detail) = (job.search, Column::detail(&job.with));
    let work = move |PutOff { board, line, number, .. }, stop: &Stop| {
        let mut effort = Effort::new(search, detail, stop.clone());
        (effort.host, effort.input, effort.line) =
            (Some(shared.pipeline.host.clone()), name.clone(), line);
        remembered.count_try(&board);
        let at = Location { name: &name, line, number };
        let (_, origin) = remembered.solve(&board, at, &mut Solver::with_effort(effort));
        shared.update(|summary| summary.has_kept_work |= origin == Origin::Searched);
        ((), Vec::new())
    };
    let save_memory = |_| memory.flush().map(ControlFlow::Continue);
    context.pipeline.run(boards.into_iter().map(Ok), work, save_memory).and(memory.flush())
}

/// Warns if the time limit has ended a run on `inputs` that the next one would only repeat.
pub fn warn_of_no_progress(context: &Context, inputs: &[String]) {
    let summary = context.summary();
    if context.interrupt().is_overdue() && !summary.has_kept_work && !inputs.is_empty() {
        let advice = match summary.stopped_at {
            Some(place) => format!("a lower --max-search for {place}"),
            None => format!("split {}", inputs.join(" and ")),
        };
        context.log.warn(format!(
            "this run has finished no key and learned nothing; give a longer --time-limit, or {advice}"
        ));
    }
}
