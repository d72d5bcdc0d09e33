//! Which records of inputs that have grown are still read as they were.
//!
//! Equal bytes are not enough. A last record may have been half written, and a short file's head may
//! have told of another header or encoding. So both lengths are read, and their records compared.

use super::batches::{Batch, Batches};
use super::context::Context;
use super::input_columns::InputColumns;
use super::survey::Keep;
use crate::io::source::Source;
use crate::read::request::Request;
use crate::report::failure::Failure;

/// How many of the first records, up to `most`, give the same rows `now` as they did `before`.
pub fn records_in_common(
    context: &Context,
    (request, keep): (&Request, &Keep),
    (before, now): (Vec<Source>, Vec<Source>),
    most: u64,
) -> Result<u64, Failure> {
    let context = &context.aside();
    let open = |sources| InputColumns::plan(Batches::new(context, request.clone(), sources), keep);
    let (now, columns) = open(now)?;
    let before = match open(before) {
        Ok((before, earlier)) if earlier.are_like(&columns) => before,
        Err(Failure::Interrupted) => return Err(Failure::Interrupted),
        _ => return Ok(0),
    };
    let kept = now.request.kept.clone();
    let is_as_strict = before.request.keeps_all == now.request.keeps_all;

    let (mut before, mut now) = (Cursor::new(before), Cursor::new(now));
    let mut common = 0;
    while is_as_strict
        && common < most
        && let Some((old, new)) = before.peek()?.zip(now.peek()?)
    {
        if !old.group.reads_like(&new.group, &kept) {
            break;
        }
        let count = old.records.len().min(new.records.len());
        let (old, new) = (old.split_front(count), new.split_front(count));
        let pairs = old
            .group
            .raw_records(old.records.clone())
            .zip(new.group.raw_records(new.records.clone()));
        let equal = pairs.take_while(|(old, new)| old == new).count();
        common += equal as u64;
        if equal < count {
            break;
        }
    }
    Ok(common.min(most))
}

struct Cursor {
    batches: Batches,
    current: Option<Batch>,
}

impl Cursor {
    fn new(batches: Batches) -> Self {
        Self { batches, current: None }
    }

    /// A batch that still has records.
    fn peek(&mut self) -> Result<Option<&mut Batch>, Failure> {
        if self.current.as_ref().is_none_or(|batch| batch.records.is_empty()) {
            // A reader may wait for its last chunk to be let go.
            self.current = None;
            self.current = self.batches.next().transpose()?;
        }
        Ok(self.current.as_mut())
    }
}
