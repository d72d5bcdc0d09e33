//! How the names of fields compare, and which objects and lists some dotted names reach into.

use std::collections::{HashMap, HashSet};

pub const MAX_FIELDS: usize = 1 << 16;
pub const BOARD_NAMES: [&str; 3] = ["board", JUDGES_FIELD, "grid"];
/// The online judge that calls a board so always means four states.
pub const JUDGES_FIELD: &str = "clockHands";

/// Field names match in any letter case, and whatever spaces stand around them.
pub fn same_name(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim(), b.trim());
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && a.to_lowercase() == b.to_lowercase()
}

/// The one spelling of all names that are the [`same_name`].
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

#[derive(Default)]
pub struct Paths {
    /// Folded, as the keys of `indexes` are.
    parents: HashSet<String>,
    indexes: HashMap<String, Vec<i64>>,
    pub opens_every_object: bool,
}

impl Paths {
    pub fn add(&mut self, name: &str) {
        for (dot, _) in name.match_indices('.') {
            let parent = folded(&name[..dot]);
            let part = name[dot + 1..].split('.').next().unwrap_or_default();
            if let Ok(index) = part.parse() {
                let known = self.indexes.entry(parent.clone()).or_default();
                if !known.contains(&index) {
                    known.push(index);
                }
            }
            self.parents.insert(parent);
        }
    }

    /// Whether a wanted field may lie inside the value of this name.
    pub fn reaches_into(&self, name: &str) -> bool {
        self.opens_every_object || !self.parents.is_empty() && self.parents.contains(&folded(name))
    }

    /// The wanted items of the list of this name. -1 is its last.
    pub fn indexes_of(&self, name: &str) -> &[i64] {
        self.indexes.get(&folded(name)).map_or(&[], Vec::as_slice)
    }
}
