//! A record's fields, found by slot.

use super::board::Hints;
use super::schema::{Slots, slot};
use super::spelling::Spelled;
use super::value::{Place, Value};
use crate::puzzles::{Flaw, check_states};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub(super) buffer: &'a [u8],
    pub(super) places: &'a [Place],
    pub(super) slots: &'a Slots,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn id(self) -> Value<'a> {
        self.get(slot::ID)
    }

    /// 32 bytes that start with the id, where the buffer has that many.
    #[inline(always)]
    pub fn id_window(self) -> Option<&'a [u8; 32]> {
        self.buffer.get(self.place(slot::ID)?.start as usize..)?.first_chunk()
    }

    /// One of the fields that the job named to [`Schema::new`](super::Schema::new).
    pub fn extra(self, index: usize) -> Value<'a> {
        self.get(slot::EXTRA + index)
    }

    #[inline(always)]
    pub(super) fn get(self, slot: usize) -> Value<'a> {
        self.place(slot).map_or_else(Value::default, |place| place.value(self.buffer))
    }

    #[inline(always)]
    fn place(self, slot: usize) -> Option<&'a Place> {
        self.places.get(*self.slots.fields.get(slot)?)
    }

    /// Adds the record's own size and states to the run's.
    #[inline(always)]
    pub(super) fn add_hints(self, hints: &mut Hints, spelled: Spelled) -> Result<(), Flaw> {
        if spelled.kind.is_numeric()
            && let Some(states) = self.count(slot::STATES, "states")?
        {
            hints.states = check_states(states)?;
        }
        if self.slots.has_sizes {
            (hints.rows, hints.cols) = self.sizes()?;
        }
        Ok(())
    }

    fn sizes(self) -> Result<(Option<usize>, Option<usize>), Flaw> {
        let named = (self.count(slot::ROWS, "rows")?, self.count(slot::COLS, "cols")?);
        // One of `m` and `n` alone is too common a name to be taken for a size.
        if self.get(slot::M).is_null() || self.get(slot::N).is_null() {
            return Ok(named);
        }
        let (m, n) = (self.count(slot::M, "m")?, self.count(slot::N, "n")?);
        if [m.zip(named.0), n.zip(named.1)].into_iter().flatten().any(|(a, b)| a != b) {
            return Err("the size fields m and n disagree with rows and cols".into());
        }
        Ok((m.or(named.0), n.or(named.1)))
    }

    #[inline(always)]
    fn count(self, slot: usize, name: &str) -> Result<Option<usize>, Flaw> {
        self.get(slot)
            .count()
            .map_err(|text| format!("{name} is '{text}', which is not a whole number"))
    }
}
