//! The names of fields.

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
