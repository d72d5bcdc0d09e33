//! Finds the field that holds boards when no name gives it away.

use crate::formats::board::{self, Hints};
use crate::formats::schema::same_name;
use crate::formats::{ReadOptions, Value, listed, spelling};
use crate::puzzles::{Board, Flaw, STATES};

/// Fields that can look like boards and never are.
const OTHER_FIELDS: [&str; 7] =
    ["id", "answer", "expected", "moves", "proof", "difficulty", "Unnamed: 0"];

/// How surely a value is a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Meant as a board, perhaps: a damaged one, or four digits.
    Weak,
    /// A valid board that could be something else: flat text, or a date.
    Fair,
    /// A valid board with row breaks.
    Strong,
}

pub fn has_rows(value: Value<'_>) -> bool {
    spelling::parse(value, &mut Default::default()).is_ok_and(|spelled| !spelled.flat)
}

pub fn evidence(value: Value<'_>, options: &ReadOptions) -> Evidence {
    let mut board = Board::blank();
    let Ok(spelled) = spelling::parse(value, &mut board.grid) else {
        return if looks_damaged(value.bytes) { Evidence::Weak } else { Evidence::None };
    };
    let cells = board.grid.len();
    // The record may have its own size and states, which are not known yet.
    let mut hints = Hints { size: Some((1, cells)), ..Hints::new(options) };
    if spelled.flat && cells > 8 {
        hints.size = (1..=cells.isqrt())
            .rev()
            .find(|rows| cells.is_multiple_of(*rows))
            .map(|rows| (rows, cells / rows));
    } else if cells > 8 {
        hints.states = *STATES.end();
    }
    let is_valid = board::finish_anywhere(&mut board, spelled, &hints).is_ok();
    let is_numeric = spelled.kind.is_numeric();
    let is_date = is_numeric && (board.rows(), board.cols(), value.bytes.len()) == (3, 2, 8);
    let has_given_size =
        options.size.is_some_and(|(rows, cols)| rows.checked_mul(cols) == Some(cells));
    match (spelled.flat, is_valid) {
        (false, true) if !is_date => Evidence::Strong,
        (false, true) => Evidence::Fair,
        (true, true) if has_given_size || cells >= if is_numeric { 9 } else { 4 } => Evidence::Fair,
        (false, false) if cells >= 3 => Evidence::Weak,
        (true, _) if is_numeric && cells >= 2 || is_valid && !is_numeric => Evidence::Weak,
        _ => Evidence::None,
    }
}

/// Whether text that is no board is built like one.
fn looks_damaged(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_cells = text.iter().all(|byte| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"/\r\n.*+".contains(byte)
    });
    text.len() > 2 && is_cells && !text.iter().all(u8::is_ascii_uppercase)
        || text.starts_with(b"[")
            && text.get(1).is_some_and(|byte| b"[\"'0123456789".contains(byte))
        || text.contains(&b'/') && !text.iter().any(|byte| *byte == b' ' || !byte.is_ascii())
}

/// The evidence of a field's values, blank ones left out.
#[derive(Default)]
pub struct Tally([usize; 4]);

impl Tally {
    pub fn add(&mut self, value: Value<'_>, options: &ReadOptions) {
        if !value.is_null() && !value.bytes.trim_ascii().is_empty() {
            self.0[evidence(value, options) as usize] += 1;
        }
    }

    pub fn at_least(&self, level: Evidence) -> usize {
        self.0[level as usize..].iter().sum()
    }

    fn mostly(&self, level: Evidence) -> bool {
        self.at_least(level) > 0 && 2 * self.at_least(level) >= self.at_least(Evidence::None)
    }
}

/// The index of the one field that holds boards, if there is one.
pub fn choose(fields: &[(&str, Tally)], options: &ReadOptions) -> Result<Option<usize>, Flaw> {
    let tests: [&dyn Fn(&Tally) -> bool; 4] = [
        &|tally| tally.mostly(Evidence::Strong),
        &|tally| tally.at_least(Evidence::Strong) > 0,
        &|tally| tally.mostly(Evidence::Fair),
        &|tally| fields.len() == 1 && tally.at_least(Evidence::Weak) > 0,
    ];
    let is_other = |name: &str| {
        OTHER_FIELDS
            .into_iter()
            .chain(options.id_field.as_deref())
            .any(|other| same_name(name, other))
    };
    for test in tests {
        let passed: Vec<_> = (0..fields.len())
            .filter(|&at| !is_other(fields[at].0) && test(&fields[at].1))
            .collect();
        match passed[..] {
            [] => {}
            [field] => return Ok(Some(field)),
            _ => {
                let names = listed(passed.iter().map(|&at| fields[at].0));
                return Err(format!(
                    "several fields hold boards ({names}); choose one with --board-field"
                ));
            }
        }
    }
    Ok(None)
}
