//! The general parser for boards, however a person or a tool has spelled them.
//!
//! The parser finds the cells and the row breaks. Whether they make a legal board is for the puzzles.

use super::cells::{Cells, Notation};
use super::error::BoardError;
use super::list;
use super::value::{Form, Value};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::list::Kind;
use crate::report::words::{Flaw, excerpt};

/// What the spelling says of a board, beside its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelled {
    pub kind: Kind,
    /// The text has no row breaks, so the grid is one row that is still to be cut.
    pub flat: bool,
    /// The hands are written as `true` and `false`.
    pub is_boolean: bool,
    /// How many of its empty cells are written `0`.
    pub zeros: u32,
}

pub fn parse(value: Value<'_>, notation: Notation, grid: &mut Grid) -> Result<Spelled, BoardError> {
    let is_bare_json = value.form == Form::Json && !value.is_string();
    let mut cells = Cells::new(notation);
    let flat = match value.bytes {
        _ if value.is_null() => Err("the record has no board".into()),
        [b'{', ..] if is_bare_json => {
            Err("the board is a JSON object; name the key inside it with \
            --board-field (from pandas, write with orient=\"records\")"
                .into())
        }
        [b'a'..=b'z' | b'I', ..] if is_bare_json => Err(format!("{} is not a board", value.text())),
        _ => read(unwrapped(&value.text()).as_bytes(), is_bare_json, &mut cells),
    };
    match (flat, cells.kind) {
        (Ok(flat), Some(kind)) if !cells.is_empty() => {
            let spelled =
                Spelled { kind, flat, is_boolean: cells.booleans > 0, zeros: cells.zeros as u32 };
            cells.store(flat, grid);
            Ok(spelled)
        }
        (Ok(_), kind) => Err(BoardError::new(kind, "the board is empty")),
        (Err(cause), kind) => Err(BoardError::new(kind, cause)),
    }
}

/// Strips spaces, and the quotes and guards that keep a board text in a spreadsheet.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let inside = |open: &str, close: char| text.strip_prefix(open)?.strip_suffix(close);
    let inside = inside("\"", '"').or(inside("=\"", '"')).or(inside("'", '\''));
    inside.or(text.strip_prefix('\'')).unwrap_or(text).trim()
}

/// Returns whether the board is flat.
fn read(text: &[u8], is_bare_json: bool, cells: &mut Cells) -> Result<bool, Flaw> {
    let name = text.iter().take_while(|&&byte| list::is_name_byte(byte)).count();
    if matches!(text[name..], [b'(', ..]) || matches!(text, [b'[' | b'{', ..]) {
        return list::read(text, is_bare_json, cells);
    }
    if text.iter().any(|byte| matches!(byte, b'/' | b'\n' | b'\r' | b'\\')) {
        return read_rows(text, cells).map(|()| false);
    }
    read_flat(text, cells).map(|()| true)
}

fn read_rows(mut text: &[u8], cells: &mut Cells) -> Result<(), Flaw> {
    while !text.is_empty() {
        let end = text.iter().position(|byte| matches!(byte, b'/' | b'\n' | b'\r' | b'\\'));
        let (row, rest) = text.split_at(end.unwrap_or(text.len()));
        cells.push_text(row)?;
        cells.end_row()?;
        text = match rest {
            [b'\\', b'r', b'\\', b'n', rest @ ..] | [b'\\', b'/' | b'n', rest @ ..] => rest,
            [b'\\', ..] => return Err(cells.not_a_cell(rest)),
            [_, rest @ ..] => rest.trim_ascii_start(),
            [] => &[],
        };
    }
    Ok(())
}

fn read_flat(text: &[u8], cells: &mut Cells) -> Result<(), Flaw> {
    if !cells.could_be_number() || cells.has_words() {
        return cells.push_text(text);
    }
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    // A double holds 15 digits exactly.
    if (1..=15).contains(&digits) && text[digits..] == *b".0" {
        return cells.push_text(&text[..digits]);
    }
    let has_point_or_power = text.iter().any(|byte| b".eE".contains(byte));
    // Some locales write the point as a comma.
    let number = String::from_utf8_lossy(&text[..text.len().min(400)]).replacen(',', ".", 1);
    if digits > 0 && has_point_or_power && number.parse::<f64>().is_ok() {
        cells.kind = Kind::of_cell(text[0]);
        return Err(format!(
            "the board became the floating-point number {} and lost digits; \
             save the column as text, or join the rows with /",
            excerpt(text)
        ));
    }
    cells.push_text(text)
}
