//! What both joins of boards and answers need: records held in memory, and the ids that find them.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use twox_hash::XxHash3_128;

use crate::base::{counted, listed, locked};
use crate::engine::{Batch, Context};
use crate::notation::{Extent, Form, Value};
use crate::read::Record;
use crate::read::formats::typed;
use crate::write::unguarded;

/// Records in the order of their files. Each has some values, of which the first is its id, and
/// its `Facts`.
pub struct Held<Facts> {
    values: Vec<u8>,
    /// Where each record's values start.
    starts: Vec<usize>,
    pub facts: Vec<Facts>,
}

impl<Facts> Default for Held<Facts> {
    fn default() -> Self {
        Self { values: Vec::new(), starts: Vec::new(), facts: Vec::new() }
    }
}

impl<Facts> Held<Facts> {
    pub fn push<'a>(&mut self, facts: Facts, values: impl IntoIterator<Item = Value<'a>>) {
        self.starts.push(self.values.len());
        self.facts.push(facts);
        for value in values {
            typed::push_value(&mut self.values, |out| {
                out.extend_from_slice(value.bytes);
                value.form
            });
        }
    }

    pub fn append(&mut self, later: Self) {
        self.starts.extend(later.starts.iter().map(|start| start + self.values.len()));
        self.facts.extend(later.facts);
        self.values.extend(later.values);
    }

    pub fn value(&self, index: usize, place: usize) -> Value<'_> {
        let end = self.starts.get(index + 1).copied().unwrap_or(self.values.len());
        let record = &self.values[self.starts[index]..end];
        let absent = Extent::new(0..0, Form::Absent);
        typed::values(record, 0..record.len()).nth(place).unwrap_or(absent).value(record)
    }

    pub fn id(&self, index: usize) -> &[u8] {
        self.value(index, 0).bytes
    }

    /// The ids of the records whose facts pass.
    pub fn ids_where(&self, pass: impl Fn(&Facts) -> bool) -> Vec<&str> {
        let such = (0..self.facts.len()).filter(|&index| pass(&self.facts[index]));
        such.filter_map(|index| str::from_utf8(self.id(index)).ok()).collect()
    }
}

/// Ids match as text, so `7` in JSON is `7` in CSV, and `007` is another. pandas writes `7.0`
/// once a column has a gap.
pub fn join_key(id: &str) -> &str {
    let id = unguarded(id).trim();
    id.strip_suffix(".0")
        .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(id)
}

/// Finds the first held record that has an id.
pub struct IdIndex {
    places: HashTable<usize>,
    hasher: RandomState,
}

impl IdIndex {
    /// Also returns each pair of a first and a later record that have one id.
    pub fn new<Facts>(held: &Held<Facts>) -> (Self, Vec<[usize; 2]>) {
        let (mut places, hasher) = (HashTable::with_capacity(held.facts.len()), RandomState::new());
        let hash = |&place: &usize| hasher.hash_one(held.id(place));
        let mut repeats = Vec::new();
        for place in 0..held.facts.len() {
            match places.entry(hash(&place), |&other| held.id(other) == held.id(place), hash) {
                Entry::Occupied(first) => repeats.push([*first.get(), place]),
                Entry::Vacant(free) => _ = free.insert(place),
            }
        }
        (Self { places, hasher }, repeats)
    }

    pub fn find<Facts>(&self, id: &str, held: &Held<Facts>) -> Option<usize> {
        let id = id.as_bytes();
        self.places.find(self.hasher.hash_one(id), |&place| held.id(place) == id).copied()
    }
}

/// The numbers of the records whose id an earlier record has, in order.
#[derive(Default)]
pub struct Repeats {
    numbers: Mutex<Vec<u64>>,
    /// Spares the workers the lock in the usual case.
    has_any: AtomicBool,
}

impl Repeats {
    /// Returns what must be shown each batch in order, before a worker asks about its records.
    pub fn finder(self: Arc<Self>) -> impl FnMut(&Batch) + Send {
        let mut seen = HashTable::new();
        move |batch| batch.for_each(|record| self.add(record, &mut seen))
    }

    /// `seen` has the hashes of the ids so far.
    fn add(&self, record: &Record<'_>, seen: &mut HashTable<u128>) {
        // A damaged record's number is not its id.
        if !record.is_sound && record.fields.id().is_null() {
            return;
        }
        let hash = XxHash3_128::oneshot(join_key(&record.id_text()).as_bytes());
        match seen.entry(hash as u64, |&other| other == hash, |&other| other as u64) {
            Entry::Vacant(free) => _ = free.insert(hash),
            Entry::Occupied(_) => {
                locked(&self.numbers).push(record.at.number);
                self.has_any.store(true, Ordering::Relaxed);
            }
        }
    }

    #[inline(always)]
    pub fn contains(&self, number: u64) -> bool {
        self.has_any.load(Ordering::Relaxed) && locked(&self.numbers).binary_search(&number).is_ok()
    }
}

/// Warns that `whose` has these ids, if there are any, and returns how many.
pub fn tell_of_ids(context: &Context, whose: &str, what: &str, ids: &[&str], advice: &str) -> u64 {
    let count = ids.len();
    if count > 0 {
        let amount = counted(count, &format!("{what} id"), &format!("{what} ids"));
        context.log.warn(format!("{whose} {amount}: {}{advice}", listed(ids)));
    }
    count as u64
}

/// The id of the board that the answer called `id` is for.
pub fn before_mark<'a>(id: &'a str, mark: Option<&str>) -> &'a str {
    mark.and_then(|mark| id.rsplit_once(mark)).map_or(id, |(board, _)| board)
}
