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

struct Shelf<K, V> {
    items: HashMap<K, Arc<V>>,
    bytes: usize,
}

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self { items: HashMap::new(), bytes: 0 }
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
    fn get(
        &mut self,
        key: K,
        shared: Option<&SharedShelf<K, V>>,
        make: impl FnOnce() -> V,
        bytes_of: fn(&V) -> usize,
    ) -> &Arc<V> {
        if !self.items.contains_key(&key) {
            let locked = || shared.map(|shared| locked(&shared));
            let known = locked().and_then(|shelf| shelf.items.get(&key).cloned());
            let item = known.unwrap_or_else(|| {
                let item = Arc::new(make());
                if let Some(mut shelf) = locked() {
                    shelf.insert(key, item.clone(), bytes_of(&item), SHARED_BYTES);
                }
                item
            });
            self.insert(key, item.clone(), bytes_of(&item), LOCAL_BYTES);
        }
        &self.items[&key]
    }
}

#[derive(Default)]
pub struct Plans(Shelf<Shape, Plan>);

impl Plans {
    /// The plan whose first row is the shorter side.
    pub fn get(&mut self, shape: Shape) -> &Plan {
        self.0.get(shape, Some(&PLANS), || Plan::new(shape, shape.is_wide()), Plan::bytes)
    }
}

#[derive(Default)]
pub struct Systems {
    shelf: Shelf<Layout, System>,
    latest: Option<Arc<System>>,
}

impl Systems {
    pub fn get(&mut self, level: Level, layout: Layout) -> &System {
        let latest = self.latest.take().filter(|system| system.layout == layout);
        self.latest.insert(latest.unwrap_or_else(|| {
            let is_shared = !layout.has_holes() || layout.shape.cells() >= SHARED_FROM_CELLS;
            let make = || System::new(level, layout);
            self.shelf.get(layout, is_shared.then_some(&SYSTEMS), make, System::bytes).clone()
        }))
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
            assert!(plans.0.items.values().map(|plan| plan.bytes()).sum::<usize>() <= LOCAL_BYTES);
        }
        assert!(plans.0.items.len() < shapes.count());
    }
}
