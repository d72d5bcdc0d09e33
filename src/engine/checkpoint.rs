//! Lets a key that was cut off go on where it stopped.
//!
//! A checkpoint says how many records the part file holds, with hashes of the options, of the
//! input read so far and of the part itself. Nothing in it is believed until all three match.

use std::io;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::growth::records_in_common;
use super::input_columns::Awaited;
use super::ledger::Ledger;
use super::limit::stored_limit;
use super::survey::Keep;
use super::tally::Tally;
use crate::io::digest::Digest;
use crate::io::sink::{Sink, Staged};
use crate::io::source::Source;
use crate::io::state_file;
use crate::read::request::Request;
use crate::report::failure::Failure;
use crate::work::task::start_thread;

/// A process cannot exit in the middle of a sync, so each is kept short enough for a signal.
const MOST_UNSYNCED: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    options: String,
    /// The limit in that hash.
    #[serde(default)]
    max_search: Option<u64>,
    inputs: Vec<Digest>,
    output: Digest,
    tally: Tally,
    /// The kept fields that no record has had yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    awaited: Vec<String>,
}

/// Why a checkpoint is not used.
enum Distrust {
    Because(String),
    /// It could not be checked, and so it stays for the next run.
    Failed(Failure),
}

impl<T: Into<String>> From<T> for Distrust {
    fn from(reason: T) -> Self {
        Self::Because(reason.into())
    }
}

/// What a checkpoint must have been made with.
pub struct Terms<'a> {
    /// The hash of the options, under some `--max-search`.
    pub options: Box<dyn Fn(u64) -> String + 'a>,
    pub max_search: u64,
    /// Whether the rows of a run with another limit will do.
    pub takes_any_limit: bool,
    pub request: Request,
    pub keep: &'a Keep,
}

pub struct Checkpoints<'a> {
    context: &'a Context,
    terms: Terms<'a>,
    /// The lowest limit under which a row so far was left undecided.
    undecided_under: Option<u64>,
    ledger: Ledger,
    awaited: Awaited,
    /// `None` for a run that cannot be resumed.
    interval: Option<Duration>,
    last_saved: Instant,
    saved_bytes: u64,
    tally: Tally,
    has_unsaved: bool,
    /// The latest save, which may still be under way in the background.
    saving: Option<Receiver<io::Result<()>>>,
    /// Set when the run ends or a sync fails. A background save then writes nothing.
    closed: Arc<Mutex<bool>>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(
        context: &'a Context,
        terms: Terms<'a>,
        ledger: Ledger,
        awaited: Awaited,
        interval: Option<Duration>,
    ) -> Self {
        Self {
            context,
            terms,
            undecided_under: None,
            ledger,
            awaited,
            interval,
            last_saved: Instant::now(),
            saved_bytes: 0,
            tally: Tally::default(),
            has_unsaved: false,
            saving: None,
            closed: Arc::default(),
        }
    }

    /// Takes over an earlier run's rows or starts afresh, and returns how many records it took.
    pub fn resume(
        &mut self,
        sources: &[Source],
        sink: &mut Sink,
        hashes: bool,
    ) -> Result<u64, Failure> {
        let name = sink.name().to_owned();
        let Some(staged) = sink.staged() else { return Ok(0) };
        let trusted = self.trusted(sources, staged);
        if self.context.interrupt().is_set() {
            return Err(Failure::Interrupted);
        }
        let tally = match trusted {
            Err(Distrust::Failed(failure)) => return Err(failure),
            Err(Distrust::Because(reason)) => {
                self.context.log.warn(format!("{name}: starting again, because {reason}"));
                None
            }
            Ok(tally) => tally,
        };
        let Some((tally, limit)) = tally else {
            staged.start_afresh(hashes).map_err(|cause| Failure::output(name, cause))?;
            return Ok(0);
        };
        let records = tally.all().total();
        self.count(tally, limit);
        self.context.log.inform(format!("{name}: resuming after record {records}"));
        self.context.update(|summary| {
            summary.add(tally);
            summary.resumed_records += records;
        });
        Ok(records)
    }

    fn trusted(
        &self,
        sources: &[Source],
        staged: &mut Staged,
    ) -> Result<Option<(Tally, u64)>, Distrust> {
        let loaded = state_file::load::<Checkpoint>(&staged.checkpoint);
        let Some(checkpoint) = loaded.map_err(|cause| format!("the checkpoint {cause}"))? else {
            return Ok(None);
        };
        if self.interval.is_none() {
            return Err(
                "only a key that is text, of inputs that are regular files, can be resumed".into(),
            );
        }
        let Terms { options, max_search, takes_any_limit, .. } = &self.terms;
        let limit =
            stored_limit((&checkpoint.options, checkpoint.max_search), *max_search, options);
        let limit = limit.filter(|limit| *takes_any_limit || limit == max_search).ok_or(
            "the options, the inputs' names or their fields have changed since the checkpoint",
        )?;
        self.check_inputs(sources, &checkpoint)?;
        match staged.resume(&checkpoint.output, self.context.interrupt()) {
            Ok(true) => {
                self.awaited.resume(&checkpoint.awaited);
                Ok(Some((checkpoint.tally, limit)))
            }
            _ => Err("the unfinished key is damaged, and does not match its checkpoint".into()),
        }
    }

    /// Those that had ended may have grown, if they still start with the checkpoint's records.
    fn check_inputs(&self, sources: &[Source], checkpoint: &Checkpoint) -> Result<(), Distrust> {
        let changed = |source: &Source| {
            format!("the input {} has changed since the checkpoint", source.name())
        };
        let mut before = sources.to_vec();
        let mut grown = None;
        for ((source, digest), before) in sources.iter().zip(&checkpoint.inputs).zip(&mut before) {
            let start = digest.as_start();
            let verified =
                source.open().and_then(|stream| start.verify(stream, self.context.interrupt()));
            if verified
                .map_err(|cause| Distrust::Failed(Failure::input(source.name(), cause)))?
                .is_none()
            {
                return Err(changed(source).into());
            }
            if digest.ended && source.size() != Some(digest.bytes) {
                *before = Source::Start(source.clone().into(), digest.bytes);
                grown = grown.or(Some(source));
            }
        }
        let Some(grown) = grown else { return Ok(()) };
        let reading = (&self.terms.request, self.terms.keep);
        let records = checkpoint.tally.all().total();
        let common = records_in_common(self.context, reading, (before, sources.into()), records);
        if common.map_err(Distrust::Failed)? < records {
            Err(changed(grown).into())
        } else {
            Ok(())
        }
    }

    /// The rows in the key so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The `--max-search` that those rows stand for.
    pub fn limit(&self) -> u64 {
        self.undecided_under.unwrap_or(self.terms.max_search)
    }

    /// Counts rows that have been written, and that were searched under `limit`.
    pub fn advance(&mut self, tally: Tally, limit: u64) {
        self.count(tally, limit);
        self.has_unsaved = true;
    }

    fn count(&mut self, tally: Tally, limit: u64) {
        self.tally += tally;
        if tally.all().undecided > 0 {
            self.undecided_under = Some(limit.min(self.undecided_under.unwrap_or(limit)));
        }
    }

    fn current(&self, staged: &Staged) -> Checkpoint {
        Checkpoint {
            options: (self.terms.options)(self.limit()),
            max_search: Some(self.limit()),
            inputs: self.ledger.digests(),
            output: staged.digest(),
            tally: self.tally,
            awaited: self.awaited.names(),
        }
    }

    /// Saves in the background, so that the sync stalls neither the workers nor an interrupt.
    pub fn save_if_due(&mut self, sink: &mut Sink) -> Result<(), Failure> {
        let name = sink.name().to_owned();
        let Some((staged, interval)) = sink.staged().zip(self.interval) else { return Ok(()) };
        let is_far_ahead = staged.len() - self.saved_bytes >= MOST_UNSYNCED;
        let is_due = is_far_ahead || self.last_saved.elapsed() >= interval;
        if !is_due || !self.has_unsaved {
            return Ok(());
        }
        self.wait_for_save(&name)?;
        let part = staged.handle().map_err(|cause| Failure::output(name, cause))?;
        let checkpoint = self.current(staged);
        let path = staged.checkpoint.clone();
        let closed = self.closed.clone();
        self.saved_bytes = checkpoint.output.bytes;
        let syncer = staged.syncer();
        let (sender, receiver) = sync_channel(1);
        start_thread(move || {
            let synced = syncer.content(&part);
            drop(part);
            let mut closed = closed.lock().unwrap_or_else(PoisonError::into_inner);
            *closed |= synced.is_err();
            let saved =
                if *closed { synced } else { state_file::save(&path, &checkpoint, Some(&syncer)) };
            let _ = sender.send(saved);
        })?;
        self.saving = Some(receiver);
        self.has_unsaved = false;
        self.last_saved = Instant::now();
        Ok(())
    }

    /// The system reports a failed sync only once, so the background save must always be heard.
    pub fn wait_for_save(&self, name: &str) -> Result<(), Failure> {
        let Some(saving) = &self.saving else { return Ok(()) };
        let saved = self.context.pipeline.receive(saving, || Ok(()))?;
        saved.unwrap_or(Ok(())).map_err(|cause| Failure::output(name, cause))
    }

    /// Ends the run. If it has failed, what was done is left for the next one.
    pub fn close(self, outcome: Result<(), Failure>, sink: &mut Sink) -> Result<Tally, Failure> {
        let sync_failed = std::mem::replace(
            &mut *self.closed.lock().unwrap_or_else(PoisonError::into_inner),
            true,
        );
        let unfinished = sink.staged().filter(|staged| outcome.is_err() && !staged.is_committed);
        match unfinished {
            // After a failed sync, the part may read back right from memory and yet be wrong on disk.
            Some(staged) if sync_failed || staged.sync_failed => staged.abandon(),
            Some(staged) => {
                // A new checkpoint would hash the bad input too, and not outlive its repair.
                let is_input_sound =
                    matches!(outcome, Err(Failure::Interrupted | Failure::Unwritable { .. }));
                let is_behind = self.has_unsaved || self.saving.is_some();
                if is_input_sound && is_behind && self.interval.is_some() {
                    // On a full disk this may fail too; then the last checkpoint stands.
                    let _ = state_file::save(&staged.checkpoint, &self.current(staged), None);
                }
                staged.keep_for_resume();
            }
            None => {}
        }
        outcome.map(|()| self.tally)
    }
}
