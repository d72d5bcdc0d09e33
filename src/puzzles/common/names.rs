//! Cells that are words: names of tiles, beside empty cells and walls.

use std::borrow::Cow;

use super::solution::IMPOSSIBLE;
use crate::report::words::{Flaw, excerpt, printable, whole_number};

pub const EMPTY: u8 = b'.';
pub const WALL: u8 = b'*';
/// The byte of a cell whose name is a word.
pub const NAMED: u8 = b'#';
const LONGEST_NAME: usize = 64;

/// Words that mean "no value" or a truth value, though their letters could be tiles.
pub const NOT_CELLS: [&str; 12] = [
    "null",
    "NULL",
    "None",
    "nan",
    "NaN",
    "inf",
    "Infinity",
    "true",
    "True",
    "false",
    "False",
    "undefined",
];

/// Each cell's word, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words {
    text: String,
    ends: Vec<u32>,
}

impl Words {
    /// Returns the cell's byte.
    pub fn push(&mut self, word: &str) -> u8 {
        self.text += word;
        self.ends.push(self.text.len() as u32);
        match word.as_bytes() {
            &[cell @ (EMPTY | WALL)] => cell,
            _ => NAMED,
        }
    }

    pub fn get(&self, cell: usize) -> &str {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[cell] as usize]
    }

    /// Appends them with spaces between, and rows joined by `/`.
    pub fn spell(&self, cols: usize, out: &mut Vec<u8>) {
        let words = (0..self.ends.len()).map(|cell| self.get(cell));
        // A row with no spaces would be read as a cell for each character.
        if cols == 1 && words.clone().any(|word| word.chars().count() > 1) {
            let rows = Vec::from_iter(words).join("] [");
            return out.extend_from_slice(format!("[[{rows}]]").as_bytes());
        }
        for (word, count) in words.zip(1usize..) {
            out.extend_from_slice(word.as_bytes());
            out.push(if count.is_multiple_of(cols) { b'/' } else { b' ' });
        }
        if self.ends.len() > cols {
            out.pop();
        }
    }
}

/// The cell that `word` spells. A name needs no quotes or guard in any output.
pub fn read_word(word: &str, has_zero_as_name: bool) -> Result<Cow<'_, str>, Flaw> {
    // pandas writes numbers so once a column has a gap.
    let number =
        if word.contains('.') { whole_number(word).filter(|&number| number >= 0) } else { None };
    let word = number.map_or(Cow::Borrowed(word), |number| number.to_string().into());
    let is_name_part = |c: char| {
        !c.is_ascii_punctuation() && !c.is_whitespace() && c != '\u{FFFD}' || c == '_' || c == '-'
    };
    let cause = match &*word {
        "." | "*" => return Ok(word),
        "" => "a cell is missing".into(),
        "0" if !has_zero_as_name => return Ok(".".into()),
        name if name.len() > LONGEST_NAME => {
            format!("a name is longer than the limit of {LONGEST_NAME} bytes")
        }
        name if NOT_CELLS.contains(&name) || name.eq_ignore_ascii_case(IMPOSSIBLE) => {
            format!("the board holds {name} in place of a cell")
        }
        name if name.chars().all(is_name_part) && !name.starts_with('-') && is_printable(name) => {
            return Ok(word);
        }
        other => format!(
            "'{}' is not a cell; a cell is a number or a word, '.' or '*'",
            excerpt(other.as_bytes())
        ),
    };
    Err(cause)
}

fn is_printable(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_graphic()) || printable(name) == name
}
