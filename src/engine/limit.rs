//! The `--max-search` that some rows stand for.
//!
//! A decided row is the same under any limit. So rows of several runs can share a key, whose limit is
//! the lowest under which one was left undecided.

use crate::puzzles::common::solution::Search;

/// The limit for which `hash_under` gives the stored hash of options, if there is one. Releases 1 and 2
/// stored only the hash; it may have been made under the job's `own` limit, or under the default.
pub fn stored_limit(
    (hash, stored): (&str, Option<u64>),
    own: u64,
    hash_under: impl Fn(u64) -> String,
) -> Option<u64> {
    let likely = stored.map_or([own, Search::default().max_search], |stored| [stored; 2]);
    likely.into_iter().find(|&limit| hash_under(limit) == hash)
}
