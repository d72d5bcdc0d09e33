//! Which fields a job wants from a file, and how a record's own fields answer to them.

use std::collections::{HashMap, HashSet};

use super::dialect::{CsvLayout, Dialect, Field, Syntax};
use super::names::{Paths, folded, same_name};
use super::options::ReadOptions;
use super::request::{Flags, ReadRequest};
use crate::base::Flaw;
use crate::notation::{BoardContext, Notation, Value};

/// Stands in [`Slots`] for a field that the record lacks.
pub const ABSENT: usize = usize::MAX;

/// A *slot* is a field that a job wants, whatever a record calls it and wherever it has it. These are
/// the slots of every job. A job's own fields follow from [`slot::EXTRA`].
pub mod slot {
    pub const ID: usize = 0;
    pub const BOARD: usize = 1;
    pub const KIND: usize = 2;
    pub const STATES: usize = 3;
    pub const M: usize = 4;
    pub const N: usize = 5;
    pub const ROWS: usize = 6;
    pub const COLS: usize = 7;
    pub const HEIGHT: usize = 8;
    pub const WIDTH: usize = 9;
    pub const EXTRA: usize = 10;

    /// The slots that may give a board's size.
    pub const SIZES: std::ops::Range<usize> = M..EXTRA;
    /// `height` and `width` may be pixels, so nothing about them is an error.
    pub const PIXELS: [usize; 2] = [HEIGHT, WIDTH];
}

/// The names of the slots in [`slot::SIZES`].
const SIZE_NAMES: [&[&str]; 6] =
    [&["m"], &["n"], &["rows"], &["cols", "columns"], &["height"], &["width"]];

/// A name that can fill a slot.
#[derive(Default)]
struct Candidate {
    slot: usize,
    name: String,
    /// Among the slot's candidates, the lowest wins.
    rank: usize,
    /// No other letter case will do, because that is another field.
    is_exact: bool,
    /// The name's dots are part of a key, and do not reach into an object.
    is_top_level: bool,
}

/// How far a field is from what a slot would like best. The first member counts most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Distance {
    rank: usize,
    is_respelled: bool,
    is_nested: bool,
}

pub struct Schema {
    pub(crate) dialect: Dialect,
    /// The job's options, with what the input says of all its records.
    pub(super) options: ReadOptions,
    pub(crate) flags: Flags,
    /// The input has ids, and a way for a record to have none. A cell of CSV is never null.
    pub(crate) may_lack_ids: bool,
    pub(crate) context: BoardContext,
    pub(crate) notation: Notation,
    slot_count: usize,
    /// By folded name.
    candidates: HashMap<String, Vec<Candidate>>,
    pub(crate) paths: Paths,
    /// The slots of every record, in a format whose records all have the same fields.
    pub(crate) slots: Slots,
    /// With `--keep-all`, the keys that are kept, so that a record can tell of any other.
    pub(crate) known: Option<HashSet<String>>,
}

/// For each slot, which of a record's fields fills it.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// An index among the record's fields, or [`ABSENT`].
    pub fields: Vec<usize>,
    pub has_sizes: bool,
    /// For each slot, what the input's folders give a record that lacks it. Empty if they give none.
    pub defaults: Vec<Option<String>>,
}

impl Schema {
    /// The error is a column that the job reads, and that the header has twice.
    pub fn new(
        dialect: Dialect,
        options: ReadOptions,
        request: &ReadRequest,
    ) -> Result<Self, Flaw> {
        let mut schema = Self {
            dialect: Dialect::default(),
            options: options.clone(),
            flags: request.flags,
            may_lack_ids: !dialect.is_csv() && dialect.field(&dialect.id_name).is_some(),
            context: options.context(),
            notation: options.notation(),
            slot_count: 0,
            candidates: HashMap::new(),
            paths: Paths::default(),
            slots: Slots::default(),
            known: request.keeps_all.then(HashSet::new),
        };
        let own_id = request.id_names.is_empty().then(|| dialect.id_name.clone());
        schema.add_slot(request.id_names.iter().cloned().chain(own_id));
        schema.add_slot(dialect.board_names.clone());
        // What describes a nested board is looked for beside it first.
        let parent = dialect.board_names.last().and_then(|name| name.rsplit_once('.'));
        let states = options.states_name();
        for names in [&["kind"][..], &[states]].into_iter().chain(SIZE_NAMES) {
            let nested = names.iter().filter_map(|name| Some(format!("{}.{name}", parent?.0)));
            schema.add_slot(nested.chain(names.iter().map(|&name| name.into())));
        }
        schema.add_kept(&dialect, request);
        for name in &request.read {
            schema.add_slot([name.clone()]);
        }
        let mut slots = Slots { defaults: schema.defaults(&dialect), ..Slots::default() };
        // The names of columns have been made distinct.
        let _ = schema.resolve(dialect.field_names().map(|name| (name, false)), &mut slots);
        schema.slots = slots;
        schema.refuse_repeated_columns(&dialect, request)?;
        Ok(Self { dialect, ..schema })
    }

    fn defaults(&self, dialect: &Dialect) -> Vec<Option<String>> {
        let mut defaults = vec![None; self.slot_count];
        for (name, value) in dialect.folder_fields.iter().filter(|(_, value)| !value.is_empty()) {
            let candidates = self.candidates.get(&folded(name)).into_iter().flatten();
            for candidate in candidates.filter(|candidate| candidate.slot != slot::BOARD) {
                defaults[candidate.slot].get_or_insert_with(|| value.clone());
            }
        }
        if defaults.iter().all(Option::is_none) { Vec::new() } else { defaults }
    }

    fn add_slot(&mut self, preferred_first: impl IntoIterator<Item = String>) {
        for (rank, name) in preferred_first.into_iter().enumerate() {
            self.add(Candidate { slot: self.slot_count, name, rank, ..Candidate::default() });
        }
        self.slot_count += 1;
    }

    /// Ties each kept name to this file's own spelling, so that no value lands in another's column.
    fn add_kept(&mut self, dialect: &Dialect, request: &ReadRequest) {
        let kept: HashSet<&str> = request.kept.iter().map(String::as_str).collect();
        let mut spellings = HashMap::<_, Vec<&str>>::new();
        for name in dialect.field_names() {
            spellings.entry(folded(name)).or_default().push(name);
        }
        for wanted in &request.kept {
            let spellings = spellings.get(&folded(wanted)).map_or(&[][..], Vec::as_slice);
            let is_ours = |name: &&str| {
                name == wanted || !kept.contains(name) && dialect.place_of(wanted).is_none()
            };
            let name = spellings.iter().copied().find(is_ours).unwrap_or(wanted);
            let is_exact = request.keeps_all || spellings.iter().any(|&other| other != name);
            let is_top_level =
                dialect.place_of(name).is_some_and(|at| dialect.fields[at].is_top_level);
            if let Some(known) = &mut self.known {
                known.insert(name.into());
            }
            let (slot, name) = (self.slot_count, name.into());
            self.add(Candidate { slot, name, rank: 0, is_exact, is_top_level });
            self.slot_count += 1;
        }
    }

    fn add(&mut self, candidate: Candidate) {
        if !candidate.is_top_level {
            self.paths.add(&candidate.name);
        }
        self.candidates.entry(folded(&candidate.name)).or_default().push(candidate);
    }

    fn refuse_repeated_columns(
        &self,
        dialect: &Dialect,
        request: &ReadRequest,
    ) -> Result<(), Flaw> {
        let fields = &self.slots.fields;
        // Columns that are only copied have been given distinct names.
        let copied = slot::EXTRA..slot::EXTRA + request.kept.len();
        let has_m_and_n = fields[slot::M] != ABSENT && fields[slot::N] != ABSENT;
        let is_read = |slot: &usize| match *slot {
            slot::M | slot::N => has_m_and_n,
            _ => !slot::PIXELS.contains(slot) && !copied.contains(slot),
        };
        let mut read =
            (0..fields.len()).filter(is_read).filter_map(|slot| dialect.fields.get(fields[slot]));
        match read.find(|field| field.is_repeated) {
            Some(field) => {
                Err(format!("several columns are named {}; rename all but one", field.name))
            }
            None => Ok(()),
        }
    }

    /// Whether a row of these cells names the board's column.
    pub(crate) fn is_header<'a>(&self, cells: impl Iterator<Item = Value<'a>>) -> bool {
        let Syntax::Csv(CsvLayout { names, .. }) = &self.dialect.syntax else { return false };
        let is_among =
            |names: &[String], text: &str| names.iter().any(|name| same_name(name, text));
        let mut texts = cells.map(Value::text);
        texts.any(|text| is_among(&self.dialect.board_names, &text) && is_among(names, &text))
    }

    /// Whether a row of these cells repeats the header, so that the rows below it can be read alike.
    pub(crate) fn is_first_header<'a>(&self, cells: impl Iterator<Item = Value<'a>>) -> bool {
        let repeats = |(cell, field): (Value<'_>, &Field)| {
            cell.bytes.is_empty() || field.is_repeated || same_name(&cell.text(), &field.name)
        };
        cells.zip(&self.dialect.fields).all(repeats)
    }

    /// Matches the slots to a record's fields, each given as its name and whether it is nested. The
    /// error is a field that cannot be told from its twin; the slots are filled all the same.
    pub(crate) fn resolve<'a>(
        &self,
        names: impl Iterator<Item = (&'a str, bool)>,
        slots: &mut Slots,
    ) -> Result<(), Flaw> {
        slots.fields.clear();
        slots.fields.resize(self.slot_count, ABSENT);
        // For each slot: how far its field is from the ideal, and another that is just as near.
        let farthest = Distance { rank: usize::MAX, is_respelled: true, is_nested: true };
        let mut distances = vec![farthest; self.slot_count];
        let mut twins = vec![None; self.slot_count];
        for (field, (name, is_nested)) in names.enumerate() {
            for candidate in self.candidates.get(&folded(name)).into_iter().flatten() {
                let slot = candidate.slot;
                let is_respelled = name != candidate.name;
                if candidate.is_exact && is_respelled || candidate.is_top_level && is_nested {
                    continue;
                }
                let distance = Distance { rank: candidate.rank, is_respelled, is_nested };
                if distance == distances[slot] {
                    twins[slot] = Some(name);
                } else if distance < distances[slot] {
                    slots.fields[slot] = field;
                    distances[slot] = distance;
                    twins[slot] = None;
                }
            }
        }
        slots.settle_sizes();
        let mut doubled = twins.iter().zip(0..).filter(|(_, slot)| !slot::PIXELS.contains(slot));
        match doubled.find_map(|(twin, _)| *twin) {
            Some(name) => Err(format!("the field {name} appears twice")),
            None => Ok(()),
        }
    }
}

impl Slots {
    /// A board may be called `rows`, and the states `n`. Such a field says nothing else of the board.
    fn settle_sizes(&mut self) {
        for named in [slot::BOARD, slot::STATES] {
            let taken = self.fields[named];
            let others = self.fields[named + 1..slot::EXTRA].iter_mut();
            others.filter(|field| **field == taken).for_each(|field| *field = ABSENT);
        }
        let is_given =
            |slot| self.fields[slot] != ABSENT || matches!(self.defaults.get(slot), Some(Some(_)));
        self.has_sizes = { slot::SIZES }.any(is_given);
    }
}
