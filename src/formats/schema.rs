//! Which fields a job wants from a file, and how a record's own fields answer to them.

use super::board::Hints;
use super::detect::Syntax;
use super::{Dialect, ReadOptions};
use crate::puzzles::Flaw;

pub const MAX_FIELDS: usize = 1 << 16;
pub const BOARD_NAMES: [&str; 3] = ["board", "clockHands", "grid"];

/// The places of the fields that every job reads. A job's own fields follow from [`slot::EXTRA`].
pub mod slot {
    pub const ID: usize = 0;
    pub const BOARD: usize = 1;
    pub const STATES: usize = 2;
    pub const M: usize = 3;
    pub const N: usize = 4;
    pub const ROWS: usize = 5;
    pub const COLS: usize = 6;
    pub const EXTRA: usize = 7;
}

pub struct Schema {
    pub(super) syntax: Syntax,
    pub(super) hints: Hints,
    /// For each slot, the names that can fill it, the preferred one first.
    slots: Vec<Vec<String>>,
    /// The top-level keys that the job knows of, if it wants to hear of others.
    pub(super) known: Option<Vec<String>>,
}

/// For each slot, which of a record's fields fills it.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// Past the last field for a slot that nothing fills.
    pub fields: Vec<usize>,
    pub has_sizes: bool,
}

/// Field names match in any letter case, and whatever spaces stand around them.
pub fn same_name(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim(), b.trim());
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && a.to_lowercase() == b.to_lowercase()
}

impl Schema {
    pub fn new(dialect: &Dialect, options: &ReadOptions, extras: &[String]) -> Self {
        // A nested board's size is looked for beside it first.
        let parent = dialect
            .board_names
            .last()
            .and_then(|name| name.rsplit_once('.'))
            .map(|(parent, _)| parent);
        let near_board = |names: &[&str]| -> Vec<String> {
            let nested = parent
                .into_iter()
                .flat_map(|parent| names.iter().map(move |name| format!("{parent}.{name}")));
            nested.chain(names.iter().map(|&name| name.into())).collect()
        };
        let mut slots = vec![vec![dialect.id_name.clone()], dialect.board_names.clone()];
        slots.extend(
            [&["states"][..], &["m"], &["n"], &["rows"], &["cols", "columns"]].map(near_board),
        );
        slots.extend(extras.iter().map(|name| vec![name.clone()]));
        Self { syntax: dialect.syntax.clone(), hints: Hints::new(options), slots, known: None }
    }

    /// Makes records tell of a top-level key that is not among the job's own fields.
    pub fn watch_for_new_fields(&mut self) {
        self.known = Some(self.slots[slot::EXTRA..].concat());
    }

    /// Whether some wanted field lies inside the object of this name.
    pub(super) fn reaches_into(&self, object: &str) -> bool {
        let is_inside =
            |name: &String| name.match_indices('.').any(|(dot, _)| same_name(&name[..dot], object));
        self.slots.iter().flatten().any(is_inside)
    }

    /// Matches the slots to a record's field names. The error is a field that cannot be told from
    /// its twin; the slots are filled all the same.
    pub(super) fn resolve(&self, names: &[&str], slots: &mut Slots) -> Result<(), Flaw> {
        let mut twin = None;
        slots.fields.clear();
        for (slot, wanted) in self.slots.iter().enumerate() {
            let found = wanted.iter().find_map(|wanted| {
                let exact = names.iter().position(|name| name == wanted);
                exact.or_else(|| names.iter().position(|name| same_name(name, wanted)))
            });
            let is_size = (slot::STATES..slot::EXTRA).contains(&slot);
            let found = found.filter(|&field| !is_size || field != slots.fields[slot::BOARD]);
            if let Some(field) = found.filter(|_| slot < slot::EXTRA) {
                twin = twin.or(names[field + 1..].iter().find(|&&name| name == names[field]));
            }
            slots.fields.push(found.unwrap_or(usize::MAX));
        }
        slots.has_sizes =
            slots.fields[slot::M..=slot::COLS].iter().any(|&field| field != usize::MAX);
        twin.map_or(Ok(()), |name| Err(format!("the field {name} appears twice")))
    }
}
