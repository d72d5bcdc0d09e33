//! A record's fields, found by slot, and the warnings that a valid record can give reason for.
//!
//! Each such doubt is raised once in a batch, so that the fast path can take the records after it.

use super::schema::{Slots, slot};
use crate::base::{Flaw, excerpt, joined};
use crate::notation::{BoardContext, Extent, Spelled, Value};
use crate::puzzles::{Kind, Variant, check_states};

/// The rows and the columns, as far as they are given.
type Size = (Option<usize>, Option<usize>);

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub(crate) buffer: &'a [u8],
    pub(crate) extents: &'a [Extent],
    pub(crate) slots: &'a Slots,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn id(self) -> Value<'a> {
        self.get(slot::ID)
    }

    /// The id's extent and 32 bytes that start with it, where the buffer has that many.
    #[inline(always)]
    pub fn id_window(self) -> Option<(Extent, &'a [u8; 32])> {
        let extent = *self.extent(slot::ID)?;
        Some((extent, self.buffer.get(extent.start as usize..)?.first_chunk()?))
    }

    /// One of the fields that the job keeps or reads beside the board.
    #[inline(always)]
    pub fn extra(self, index: usize) -> Value<'a> {
        self.get(slot::EXTRA + index)
    }

    #[inline(always)]
    pub(crate) fn get(self, slot: usize) -> Value<'a> {
        let own = self.extent(slot).map_or_else(Value::default, |extent| extent.value(self.buffer));
        match self.slots.defaults.get(slot) {
            Some(Some(default)) if own.is_null() || own.bytes.is_empty() => Value::of_text(default),
            _ => own,
        }
    }

    #[inline(always)]
    fn extent(self, slot: usize) -> Option<&'a Extent> {
        self.extents.get(*self.slots.fields.get(slot)?)
    }

    pub(crate) fn all(self) -> impl Iterator<Item = Value<'a>> {
        self.extents.iter().map(|extent| extent.value(self.buffer))
    }

    /// The puzzle that the record's `kind` names, if it names one.
    pub(crate) fn stated_kind(self) -> Option<Kind> {
        Kind::mentioned_in(&self.get(slot::KIND).text())
    }

    /// The record's puzzle and rules. A kind without rules takes those that are `given` for its puzzle.
    pub(crate) fn variant(self, given: &BoardContext) -> Result<Option<Variant>, Flaw> {
        let text = self.get(slot::KIND).text();
        if Kind::mentioned_in(&text).is_none() {
            return Ok(given.variant);
        }
        let stated = Variant::parse(&text)?;
        let applies = |given: &Variant| stated.is_plain() && given.kind() == stated.kind();
        Ok(given.variant.filter(applies).or(Some(stated.under_inside_flag(given.is_inside))))
    }

    /// Holds the cells to the record's own kind, and adds its size and states to the run's.
    #[inline(always)]
    pub(crate) fn add_context(
        self,
        context: &mut BoardContext,
        spelled: Spelled,
    ) -> Result<(), Flaw> {
        let kind = self.get(slot::KIND).bytes;
        let is_plainly_right = match kind {
            [] => context.variant.is_none_or(|given| given.kind() == spelled.kind),
            _ => kind == spelled.kind.name().as_bytes() && !context.is_inside,
        };
        if !is_plainly_right {
            context.variant = self.variant(context)?;
            self.check_kind(spelled.kind, context.variant)?;
        }
        if spelled.kind.descriptor().has_hands
            && let Some(states) = self.count(slot::STATES, "states")?
        {
            let states = check_states(states)?;
            if context.has_symbols && context.states != Some(states) {
                return Err(format!("states is {states}, which is not the number of --cells"));
            }
            context.states = Some(states);
        }
        if self.slots.has_sizes {
            (context.rows, context.cols) = self.sizes(spelled)?;
            let side = |slot| self.get(slot).count().ok().flatten();
            context.height_and_width =
                if spelled.flat { side(slot::HEIGHT).zip(side(slot::WIDTH)) } else { None };
        }
        Ok(())
    }

    #[inline(never)]
    fn check_kind(self, of_cells: Kind, variant: Option<Variant>) -> Result<(), Flaw> {
        let Some(variant) = variant.filter(|variant| variant.kind() != of_cells) else {
            return Ok(());
        };
        let source =
            if self.stated_kind().is_some() { "kind is" } else { "the puzzle is given as" };
        Err(format!("{source} {variant}, but the cells are those of a {of_cells} board"))
    }

    fn sizes(self, spelled: Spelled) -> Result<Size, Flaw> {
        let named = self.size_in([(slot::ROWS, "rows"), (slot::COLS, "cols")], spelled)?;
        // One of `m` and `n` alone is too common a name to be taken for a size.
        if self.get(slot::M).is_null() || self.get(slot::N).is_null() {
            return Ok(named);
        }
        let (m, n) = self.size_in([(slot::M, "m"), (slot::N, "n")], spelled)?;
        if [m.zip(named.0), n.zip(named.1)].into_iter().flatten().any(|(a, b)| a != b) {
            return Err("the size fields m and n disagree with rows and cols".into());
        }
        Ok((m.or(named.0), n.or(named.1)))
    }

    fn size_in(self, fields: [(usize, &str); 2], spelled: Spelled) -> Result<Size, Flaw> {
        match fields.map(|(slot, name)| self.count(slot, name)) {
            // With no number in them they mean something else, and a board with rows needs no size.
            [Err(_) | Ok(None), Err(_) | Ok(None)] if !spelled.flat => Ok((None, None)),
            [rows, cols] => Ok((rows?, cols?)),
        }
    }

    #[inline(always)]
    fn count(self, slot: usize, name: &str) -> Result<Option<usize>, Flaw> {
        self.get(slot)
            .count()
            .map_err(|text| format!("{name} is '{text}', which is not a whole number"))
    }
}

/// A warning, and the topic under which it is given once.
pub type Doubt = (&'static str, String);

#[derive(Default)]
pub struct Doubts {
    /// Whether the input has a field of ids.
    expects_ids: bool,
    has_raised_kind: bool,
    has_raised_id: bool,
}

impl Doubts {
    pub fn new(expects_ids: bool) -> Self {
        Self { expects_ids, ..Self::default() }
    }

    /// Whether the general path must read the record, to raise a doubt.
    #[inline(always)]
    pub fn are_due(&self, fields: Fields<'_>, kind: Kind) -> bool {
        self.is_id_due(fields) || self.is_kind_due(fields, kind)
    }

    #[inline(always)]
    pub fn watches_ids(&self) -> bool {
        self.expects_ids && !self.has_raised_id
    }

    #[inline(always)]
    pub fn is_id_due(&self, fields: Fields<'_>) -> bool {
        self.watches_ids() && fields.id().is_null()
    }

    #[inline(always)]
    fn is_kind_due(&self, fields: Fields<'_>, kind: Kind) -> bool {
        let stated = fields.get(slot::KIND);
        let is_plain = stated.bytes.is_empty() || stated.bytes == kind.name().as_bytes();
        !is_plain
            && !self.has_raised_kind
            && !stated.is_null()
            && !stated.text().trim().is_empty()
            && fields.stated_kind().is_none()
    }

    pub fn raise(&mut self, fields: Fields<'_>, kind: Kind, raised: &mut Vec<Doubt>) {
        if self.is_kind_due(fields, kind) {
            self.has_raised_kind = true;
            let stated = excerpt(fields.get(slot::KIND).text().as_bytes());
            let ours = joined(&Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())), "or");
            let doubt = format!(
                "the kind {stated} is not {ours}, so the board is read as {kind}; --puzzle names another"
            );
            raised.push(("unknown kind", doubt));
        }
        if self.is_id_due(fields) {
            self.has_raised_id = true;
            let doubt =
                "warning: a record with no id goes by its number, which may be another record's id";
            raised.push(("no id", doubt.into()));
        }
    }
}
