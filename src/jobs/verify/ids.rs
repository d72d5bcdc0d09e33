//! The ids by which answers find their boards.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use twox_hash::XxHash3_128;

use crate::engine::batches::Batch;
use crate::engine::context::Context;
use crate::notation::formula::unguarded;
use crate::read::fields::Fields;
use crate::read::record::{Location, Record, Visitor};
use crate::report::words::{counted, listed};

/// Ids match as text, so `7` in JSON is `7` in CSV, and `007` is another. pandas writes `7.0`
/// once a column has a gap.
pub fn join_key(id: &str) -> &str {
    let id = unguarded(id).trim();
    id.strip_suffix(".0")
        .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(id)
}

/// Finds the first of some things by its id.
pub struct IdIndex {
    places: HashTable<usize>,
    seed: u64,
}

impl IdIndex {
    /// `on_repeat` is given the places of the first and of a later thing that have one id.
    pub fn new<'a>(
        count: usize,
        id_at: impl Fn(usize) -> &'a [u8],
        mut on_repeat: impl FnMut(usize, usize),
    ) -> Self {
        let seed = RandomState::new().hash_one(());
        let mut places = HashTable::with_capacity(count);
        for place in 0..count {
            let id = id_at(place);
            match places.entry(
                hash(seed, id),
                |&other| id_at(other) == id,
                |&other| hash(seed, id_at(other)),
            ) {
                Entry::Occupied(first) => on_repeat(*first.get(), place),
                Entry::Vacant(free) => _ = free.insert(place),
            }
        }
        Self { places, seed }
    }

    pub fn find<'a>(&self, id: &str, id_at: impl Fn(usize) -> &'a [u8]) -> Option<usize> {
        self.places
            .find(hash(self.seed, id.as_bytes()), |&place| id_at(place) == id.as_bytes())
            .copied()
    }
}

fn hash(seed: u64, id: &[u8]) -> u64 {
    XxHash3_128::oneshot_with_seed(seed, id) as u64
}

/// The numbers of the records whose id an earlier record has, in order.
#[derive(Default)]
pub struct Repeats {
    numbers: RwLock<Vec<u64>>,
    /// Spares the workers the lock in the usual case.
    has_any: AtomicBool,
}

impl Repeats {
    /// Returns what must be shown each batch in order, before a worker asks about its records.
    pub fn finder(self: Arc<Self>) -> impl FnMut(&Batch) + Send {
        let mut finder = RepeatFinder { seen: HashTable::new(), repeats: self };
        move |batch| _ = batch.group.visit(batch.records.clone(), batch.first_number, &mut finder)
    }

    #[inline(always)]
    pub fn contains(&self, number: u64) -> bool {
        let numbers = || self.numbers.read().unwrap_or_else(PoisonError::into_inner);
        self.has_any.load(Ordering::Relaxed) && numbers().binary_search(&number).is_ok()
    }
}

struct RepeatFinder {
    /// The hashes of the ids so far.
    seen: HashTable<u128>,
    repeats: Arc<Repeats>,
}

impl RepeatFinder {
    fn add(&mut self, fields: Fields<'_>, at: Location<'_>) {
        let hash = XxHash3_128::oneshot(join_key(&at.id_of(fields)).as_bytes());
        match self.seen.entry(hash as u64, |&other| other == hash, |&other| other as u64) {
            Entry::Vacant(free) => _ = free.insert(hash),
            Entry::Occupied(_) => {
                self.repeats
                    .numbers
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push(at.number);
                self.repeats.has_any.store(true, Ordering::Relaxed);
            }
        }
    }
}

impl Visitor for RepeatFinder {
    fn record(&mut self, record: &Record<'_>, at: Location<'_>) -> ControlFlow<()> {
        // A damaged record's number is not its id.
        if record.is_sound || !record.fields.id().is_null() {
            self.add(record.fields, at);
        }
        ControlFlow::Continue(())
    }
}

/// Warns that `whose` has these ids, if there are any, and returns how many.
pub fn tell_of_ids(
    context: &Context,
    whose: &str,
    what: &str,
    ids: impl Iterator<Item: AsRef<str>> + Clone,
    advice: &str,
) -> u64 {
    let count = ids.clone().count();
    if count > 0 {
        let amount = counted(count, &format!("{what} id"), &format!("{what} ids"));
        context.log.warn(format!("{whose} {amount}: {}{advice}", listed(ids)));
    }
    count as u64
}
