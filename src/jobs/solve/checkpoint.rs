//! Lets a key that was cut off go on where it stopped.
//!
//! A checkpoint says how many records the part file holds, with hashes of the options, of the
//! input read so far and of the part itself. Nothing in it is believed until all three match.

use std::io;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::jobs::Runner;
use crate::jobs::feed::Ledger;
use crate::jobs::summary::Tally;
use crate::pipeline::start_thread;
use crate::stream::{Digest, Sink, Source, Staged, state_file};

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    options: String,
    inputs: Vec<Digest>,
    output: Digest,
    tally: Tally,
}

pub struct Checkpoints<'a> {
    runner: &'a Runner,
    options: String,
    ledger: Ledger,
    /// `None` for a run that cannot be resumed.
    interval: Option<Duration>,
    last_saved: Instant,
    tally: Tally,
    has_unsaved: bool,
    /// The save that is under way in the background.
    saving: Option<Receiver<io::Result<()>>>,
    /// Once true, a background save that is still syncing must write nothing.
    closed: Arc<Mutex<bool>>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(
        runner: &'a Runner,
        options: String,
        ledger: Ledger,
        interval: Option<Duration>,
    ) -> Self {
        let (tally, saving, closed) = Default::default();
        Self {
            runner,
            options,
            ledger,
            interval,
            last_saved: Instant::now(),
            tally,
            has_unsaved: false,
            saving,
            closed,
        }
    }

    /// Takes over an earlier run's rows or starts afresh, and returns how many records it took.
    pub fn resume(
        &mut self,
        sources: &[Source],
        sink: &mut Sink,
        hashes: bool,
    ) -> Result<u64, Error> {
        let name = sink.name().to_owned();
        let Some(staged) = sink.staged() else { return Ok(0) };
        let trusted = self.trusted(sources, staged);
        if self.runner.pipeline.interrupt.is_set() {
            return Err(Error::Interrupted);
        }
        if let Err(reason) = &trusted {
            self.runner.note(format!("{name}: starting again, because {reason}"));
        }
        let Ok(Some(tally)) = trusted else {
            return staged
                .start_afresh(hashes)
                .map(|()| 0)
                .map_err(|cause| Error::output(name, cause));
        };
        let records = tally.all().total();
        self.tally = tally;
        self.runner.note(format!("{name}: resuming after record {records}"));
        self.runner.update(|summary| {
            summary.add(tally);
            summary.resumed_records += records;
        });
        Ok(records)
    }

    fn trusted(&self, sources: &[Source], staged: &mut Staged) -> Result<Option<Tally>, String> {
        let loaded = state_file::load::<Checkpoint>(&staged.checkpoint);
        let Some(checkpoint) = loaded.map_err(|cause| format!("the checkpoint {cause}"))? else {
            return Ok(None);
        };
        if self.interval.is_none() {
            return Err("only regular files can be read again to resume".into());
        }
        if checkpoint.options != self.options {
            return Err(
                "the options, the inputs' names or their fields have changed since the checkpoint"
                    .into(),
            );
        }
        let interrupt = &self.runner.pipeline.interrupt;
        for (source, digest) in sources.iter().zip(&checkpoint.inputs) {
            if source.open().ok().and_then(|stream| digest.verify(stream, interrupt)).is_none() {
                return Err(format!(
                    "the input {} has changed since the checkpoint",
                    source.name()
                ));
            }
        }
        match staged.resume(&checkpoint.output, interrupt) {
            Ok(true) => Ok(Some(checkpoint.tally)),
            _ => Err("the unfinished key is damaged, and does not match its checkpoint".into()),
        }
    }

    /// Counts rows that have been written.
    pub fn advance(&mut self, tally: Tally) {
        self.tally += tally;
        self.has_unsaved = true;
    }

    fn current(&self, staged: &Staged) -> Checkpoint {
        Checkpoint {
            options: self.options.clone(),
            inputs: self.ledger.digests(),
            output: staged.digest(),
            tally: self.tally,
        }
    }

    /// Saves in the background, so that the sync stalls neither the workers nor an interrupt.
    pub fn save_if_due(&mut self, sink: &mut Sink) -> Result<(), Error> {
        if !self.has_unsaved
            || self.interval.is_none_or(|interval| self.last_saved.elapsed() < interval)
        {
            return Ok(());
        }
        let name = sink.name().to_owned();
        match self.saving.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return Ok(()),
            Some(Ok(Err(cause))) => return Err(Error::output(name, cause)),
            _ => {}
        }
        let Some(staged) = sink.staged() else { return Ok(()) };
        let part = staged.handle().map_err(|cause| Error::output(name, cause))?;
        let (checkpoint, path, closed) =
            (self.current(staged), staged.checkpoint.clone(), self.closed.clone());
        let (sender, receiver) = sync_channel(1);
        start_thread(move || {
            let saved = part.sync_data().and_then(|()| {
                let closed = closed.lock().unwrap_or_else(PoisonError::into_inner);
                if *closed { Ok(()) } else { state_file::save(&path, &checkpoint, true) }
            });
            drop(part);
            let _ = sender.send(saved);
        })?;
        (self.saving, self.has_unsaved, self.last_saved) = (Some(receiver), false, Instant::now());
        Ok(())
    }

    /// Waits for the background save. The system reports a failed sync only once, and it may have
    /// been to that thread.
    pub fn settle(&mut self, sink: &Sink) -> Result<(), Error> {
        match self.saving.take().map(|saving| saving.recv()) {
            Some(Ok(Err(cause))) => Err(Error::output(sink.name(), cause)),
            _ => Ok(()),
        }
    }

    /// Ends the run. After an interrupt or a failed write, what was done is left for the next one.
    pub fn close(self, outcome: Result<(), Error>, sink: &mut Sink) -> Result<Tally, Error> {
        *self.closed.lock().unwrap_or_else(PoisonError::into_inner) = true;
        match (&outcome, sink.staged().filter(|staged| !staged.is_committed)) {
            (Err(Error::Interrupted | Error::Output(_)), Some(staged)) => {
                if (self.has_unsaved || self.saving.is_some()) && self.interval.is_some() {
                    // On a full disk this may fail too; then the last checkpoint stands.
                    let _ = state_file::save(&staged.checkpoint, &self.current(staged), false);
                }
                staged.keep_for_resume();
            }
            // The same input would fail the same way.
            (Err(_), Some(staged)) => staged.abandon(),
            _ => {}
        }
        outcome.map(|()| self.tally)
    }
}
