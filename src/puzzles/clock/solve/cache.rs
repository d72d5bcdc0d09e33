//! What has been worked out for each shape or layout, within a memory bound.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, Mutex};

use fearless_simd::Level;

use super::layout::Layout;
use super::plan::Plan;
use super::system::System;
use crate::base::locked;
use crate::puzzles::clock::board::Shape;

const SHARED_BYTES: usize = 48 << 20;
const LOCAL_BYTES: usize = 8 << 20;
/// A smaller layout is worked out again sooner than threads could take turns at a lock.
const SHARED_FROM_CELLS: usize = 200;

type SharedShelf<K, V> = LazyLock<Mutex<Shelf<K, V>>>;

static PLANS: SharedShelf<Shape, Plan> = LazyLock::new(Mutex::default);
static SYSTEMS: SharedShelf<Layout, System> = LazyLock::new(Mutex::default);

pub type Plans = Shelf<Shape, Plan>;
pub type Systems = Shelf<Layout, System>;

pub struct Shelf<K, V> {
    items: HashMap<K, Arc<V>>,
    bytes: usize,
    /// Boards mostly come in runs of one shape, which then need no hashing.
    latest: Option<(K, Arc<V>)>,
}

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self { items: HashMap::new(), bytes: 0, latest: None }
    }
}

impl<K: Copy + Eq + Hash, V> Shelf<K, V> {
    /// Starts afresh when full: a file with that many shapes seldom comes back to one.
    fn insert(&mut self, key: K, item: Arc<V>, bytes: usize, limit: usize) {
        if self.bytes + bytes > limit {
            *self = Self::default();
        }
        self.bytes += bytes;
        self.items.insert(key, item);
    }

    /// Looks on this thread's shelf before the `shared` one, so that a known key takes no lock.
    fn find(
        &mut self,
        key: K,
        shared: Option<&SharedShelf<K, V>>,
        make: impl FnOnce() -> V,
        bytes_of: fn(&V) -> usize,
    ) -> &V {
        let latest = self.latest.take().filter(|(latest, _)| *latest == key).map(|(_, item)| item);
        let item = latest.or_else(|| self.items.get(&key).cloned()).unwrap_or_else(|| {
            let locked = || shared.map(|shared| locked(shared));
            let known = locked().and_then(|shelf| shelf.items.get(&key).cloned());
            let item = known.unwrap_or_else(|| {
                let item = Arc::new(make());
                if let Some(mut shelf) = locked() {
                    shelf.insert(key, item.clone(), bytes_of(&item), SHARED_BYTES);
                }
                item
            });
            self.insert(key, item.clone(), bytes_of(&item), LOCAL_BYTES);
            item
        });
        &self.latest.insert((key, item)).1
    }
}

impl Plans {
    /// The plan whose first row is the shorter side.
    pub fn get(&mut self, shape: Shape) -> &Plan {
        self.find(shape, Some(&PLANS), || Plan::new(shape, shape.is_wide()), Plan::bytes)
    }
}

impl Systems {
    pub fn get(&mut self, level: Level, layout: Layout) -> &System {
        let is_shared = !layout.has_holes() || layout.shape.cells() >= SHARED_FROM_CELLS;
        let shared = is_shared.then_some(&SYSTEMS);
        self.find(layout, shared, || System::new(level, layout), System::bytes)
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn many_shapes_stay_within_the_bound_and_a_known_one_is_not_rebuilt() {
        let mut plans = Plans::default();
        let shapes = (40..=64).flat_map(|rows| (54..=64).map(move |cols| (rows, cols)));
        for (rows, cols) in shapes.clone() {
            let shape = Shape { rows, cols, states: 3 };
            let first: *const Plan = plans.get(shape);
            assert!(std::ptr::eq(first, plans.get(shape)));
            assert!(plans.items.values().map(|plan| plan.bytes()).sum::<usize>() <= LOCAL_BYTES);
        }
        assert!(plans.items.len() < shapes.count());
    }
}
