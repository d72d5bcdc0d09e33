//! The ids by which answers find their boards.

use crate::engine::context::Context;
use crate::notation::formula::unguarded;
use crate::read::record::{Location, Record};
use crate::report::words::{counted, listed};

/// Ids match as text, so `7` in JSON is `7` in CSV, and `007` is another. pandas writes `7.0`
/// once a column has a gap.
pub fn join_key(id: &str) -> &str {
    let id = unguarded(id).trim();
    id.strip_suffix(".0")
        .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(id)
}

/// The [`join_key`] of a record's id.
pub fn join_id(record: &Record<'_>, at: Location<'_>) -> String {
    join_key(&at.id_of(record)).into()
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
