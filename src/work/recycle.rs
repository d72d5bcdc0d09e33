//! Things that are costly to make, kept for the next chunk.

use std::sync::{Arc, Mutex};

use crate::work::locked;
/// Clones share one stock. It never holds more than were in use at once.
pub struct Recycler<T>(Arc<Mutex<Vec<T>>>);

impl<T> Recycler<T> {
    pub fn take(&self) -> Option<T> {
        locked(&self.0).pop()
    }

    pub fn put(&self, item: T) {
        locked(&self.0).push(item);
    }
}

impl<T> Default for Recycler<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Recycler<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
