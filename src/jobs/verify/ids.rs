//! The ids by which answers find their boards.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use twox_hash::XxHash3_128;

use crate::engine::context::Context;
use crate::notation::formula::unguarded;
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

/// Warns that `whose` has these ids, if there are any, and returns how many.
pub fn tell_of_ids(
    context: &Context,
    whose: &str,
    what: &str,
    ids: impl Iterator<Item: AsRef<str>> + Clone,
) -> u64 {
    let count = ids.clone().count();
    if count > 0 {
        let amount = counted(count, &format!("{what} id"), &format!("{what} ids"));
        context.log.warn(format!("{whose} {amount}: {}", listed(ids)));
    }
    count as u64
}
