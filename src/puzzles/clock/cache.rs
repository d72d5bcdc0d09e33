//! Plans by shape, within a memory bound.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::board::Shape;
use super::plan::Plan;

const SHARED_BYTES: usize = 48 << 20;
const LOCAL_BYTES: usize = 8 << 20;

static SHARED: LazyLock<Mutex<Shelf>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Shelf {
    plans: HashMap<Shape, Arc<Plan>>,
    bytes: usize,
}

impl Shelf {
    /// Starts afresh when full: files with that many shapes are rare, and a plan is cheap.
    fn insert(&mut self, shape: Shape, plan: Arc<Plan>, limit: usize) {
        if self.bytes + plan.bytes() > limit {
            *self = Self::default();
        }
        self.bytes += plan.bytes();
        self.plans.insert(shape, plan);
    }
}

/// One solver's plans, in front of the process's, so that a known shape takes no lock.
#[derive(Default)]
pub struct Plans(Shelf);

impl Plans {
    /// The plan whose first row is the shorter side.
    pub fn get(&mut self, shape: Shape) -> &Plan {
        if !self.0.plans.contains_key(&shape) {
            let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            let known = shared().plans.get(&shape).cloned();
            let plan = known.unwrap_or_else(|| {
                let plan = Arc::new(Plan::new(shape, shape.is_wide()));
                shared().insert(shape, plan.clone(), SHARED_BYTES);
                plan
            });
            self.0.insert(shape, plan, LOCAL_BYTES);
        }
        &self.0.plans[&shape]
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
            assert!(plans.0.plans.values().map(|plan| plan.bytes()).sum::<usize>() <= LOCAL_BYTES);
        }
        assert!(plans.0.plans.len() < shapes.count());
    }
}
