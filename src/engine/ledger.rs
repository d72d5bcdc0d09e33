//! What has been read of each input, and whether it still holds that.

use std::sync::{Arc, Mutex, MutexGuard};

use super::context::Context;
use crate::io::change::{Change, Stamp};
use crate::io::digest::{Digest, Meter};
use crate::io::source::Source;
use crate::report::failure::Failure;
use crate::work::locked;

/// A source that has been begun: how it was when the run began, and what has been read of it.
pub struct InputRead {
    pub source: Source,
    pub stamp: Option<Stamp>,
    pub meter: Meter,
}

/// The sources that have been begun, in order.
#[derive(Clone, Default)]
pub struct InputsRead(Arc<Mutex<Vec<InputRead>>>);

impl InputsRead {
    pub fn digests(&self) -> Vec<Digest> {
        self.entries().iter().map(|begun| begun.meter.digest()).collect()
    }

    /// Fails if what was read of some file is no longer what it holds.
    pub fn check_unchanged(&self, context: &Context) -> Result<(), Failure> {
        let interrupt = context.interrupt();
        for InputRead { source, stamp, meter } in self.entries().iter() {
            let Some(stamp) = stamp else { continue };
            let name = source.name();
            let change = stamp.compare(source, meter, interrupt);
            if interrupt.is_set() {
                return Err(Failure::Interrupted);
            }
            let failure = |how| {
                Failure::input(
                    &name,
                    format!("the file {how} during the run; run again once it is whole"),
                )
            };
            let warn = |how| {
                context.log.warn(format!(
                    "{name}: the file {how} during the run; its new records may be missing"
                ))
            };
            match change.map_err(|cause| Failure::input(&name, cause))? {
                Change::None => {}
                Change::Grown => warn("grew"),
                Change::Replaced => warn("was replaced or removed"),
                Change::Shrunk => return Err(failure("shrank")),
                Change::Rewritten => return Err(failure("was rewritten")),
            }
        }
        Ok(())
    }

    pub fn entries(&self) -> MutexGuard<'_, Vec<InputRead>> {
        locked(&self.0)
    }
}
