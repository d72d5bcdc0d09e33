//! The ids by which answers find their boards.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use twox_hash::XxHash3_128;

use super::held::Held;
use crate::engine::batches::Batch;
use crate::engine::context::Context;
use crate::notation::formula::unguarded;
use crate::read::record::{Location, Record};
use crate::report::words::{counted, listed};
use crate::work::locked;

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
        move |batch| batch.for_each(|record, at| self.add(record, at, &mut seen))
    }

    /// `seen` has the hashes of the ids so far.
    fn add(&self, record: &Record<'_>, at: Location<'_>, seen: &mut HashTable<u128>) {
        // A damaged record's number is not its id.
        if !record.is_sound && record.fields.id().is_null() {
            return;
        }
        let hash = XxHash3_128::oneshot(join_key(&at.id_of(record.fields)).as_bytes());
        match seen.entry(hash as u64, |&other| other == hash, |&other| other as u64) {
            Entry::Vacant(free) => _ = free.insert(hash),
            Entry::Occupied(_) => {
                locked(&self.numbers).push(at.number);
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
