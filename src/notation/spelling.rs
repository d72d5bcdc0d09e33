//! The general parser for boards. It finds the cells and the row breaks, and leaves the rules to
//! the puzzles.
//!
//! The lists of JSON, Python, numpy and DuckDB differ only in what a board can do without: commas,
//! quotes, and calls such as `array(...)` with their keyword arguments. The tokeniser drops those,
//! and one grammar reads what is left.

use std::borrow::Cow;

use super::cells::{BoardError, Cells, ELIDED, Notation};
use super::value::{Form, Value};
use crate::base::{Flaw, excerpt, whole_number};
use crate::puzzles::{Grid, Kind, NOT_CELLS, WALL};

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
    let name = text.iter().take_while(|&&byte| is_name_byte(byte)).count();
    if matches!(text[name..], [b'(', ..]) || matches!(text, [b'[' | b'{', ..]) {
        return read_list(text, is_bare_json, cells);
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

const MAX_BRACKETS: usize = 8;

enum ListToken<'a> {
    Open,
    Close,
    Bare(&'a [u8]),
    Quoted(Cow<'a, [u8]>),
}

/// What the outer list holds.
#[derive(Clone, Copy, PartialEq)]
enum Items {
    Lists,
    Rows,
    Cells,
}

/// Returns whether the board is flat.
fn read_list(text: &[u8], is_bare_json: bool, cells: &mut Cells) -> Result<bool, Flaw> {
    let rows_have_spaces = cells.has_words() && text.contains(&b',');
    let mut tokens =
        Tokens { rest: text, open: Vec::new(), may_have_comma: false, rows_have_spaces };
    if !matches!(tokens.next()?, Some(ListToken::Open)) {
        return Err(format!("'{}' is not a board", excerpt(text)));
    }
    let mut items = None;
    let mut has_quotes = false;
    let mut has_dots = false;
    loop {
        let item = match tokens.next()? {
            None | Some(ListToken::Close) => break,
            Some(ListToken::Open) => read_row(&mut tokens, cells).map(|()| Items::Lists)?,
            // JSON has no way to write a symbol without quotes.
            Some(ListToken::Quoted(word)) if cells.is_one_symbol(&word) => {
                cells.push_word(&word).map(|()| Items::Cells)?
            }
            Some(ListToken::Quoted(row)) => {
                has_quotes = true;
                cells.push_text(&row).map(|()| Items::Rows)?
            }
            Some(ListToken::Bare(b"...")) if items == Some(Items::Lists) || cells.are_digits() => {
                return Err(ELIDED.into());
            }
            Some(ListToken::Bare(word)) if is_no_value(word, cells) => return Err(no_value(word)),
            Some(ListToken::Bare(word)) if is_one_cell(word, cells) => {
                cells.push_word(word).map(|()| Items::Cells)?
            }
            Some(ListToken::Bare(row)) => {
                has_dots |= row == b"...";
                cells.push_text(row).map(|()| Items::Rows)?
            }
        };
        // numpy quotes every row, so its bare dots are no row. DuckDB quotes none, so its are one.
        if has_quotes && has_dots {
            return Err(ELIDED.into());
        }
        if *items.get_or_insert(item) != item {
            return Err("the list mixes single cells, rows and lists".into());
        }
        if item != Items::Cells {
            cells.end_row()?;
        }
    }
    if tokens.next()?.is_some() {
        return Err("text follows the board's closing bracket".into());
    }
    // Numbers cannot keep leading zeros, and only a square shows that none were lost.
    if is_bare_json && items == Some(Items::Rows) && !has_quotes && cells.rows != cells.cols {
        return Err("the rows are numbers, which lose leading zeros; write them as strings".into());
    }
    Ok(items == Some(Items::Cells))
}

fn read_row(tokens: &mut Tokens<'_>, cells: &mut Cells) -> Result<(), Flaw> {
    loop {
        match tokens.next()? {
            None | Some(ListToken::Close) => return Ok(()),
            Some(ListToken::Open) => return Err(too_deep()),
            Some(ListToken::Bare(word)) if is_no_value(word, cells) => return Err(no_value(word)),
            Some(ListToken::Bare(word)) => cells.push_word(word)?,
            Some(ListToken::Quoted(word)) => cells.push_word(&word)?,
        }
    }
}

fn too_deep() -> Flaw {
    "the lists are nested too deeply; the limit for a board is 2 levels".into()
}

fn is_no_value(word: &[u8], cells: &Cells) -> bool {
    NOT_CELLS.iter().any(|other| other.as_bytes() == word) && !cells.is_spelled_cell(word)
}

fn no_value(word: &[u8]) -> Flaw {
    format!("the board holds {} in place of a cell or a row", excerpt(word))
}

fn is_one_cell(word: &[u8], cells: &Cells) -> bool {
    if cells.is_spelled_cell(word) {
        return true;
    }
    if cells.has_words() {
        return str::from_utf8(word).ok().and_then(whole_number).is_some();
    }
    is_one_number(word) && cells.could_be_number() || cells.is_one_symbol(word)
}

/// `3` or `3.0`, as opposed to the row `0330`, or `03*0` with a hole.
fn is_one_number(word: &[u8]) -> bool {
    match word {
        [b'0'..=b'9'] => true,
        [b'0'..=b'9' | b'-', ..] => !word.iter().all(|&c| c.is_ascii_digit() || c == WALL),
        _ => false,
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

struct Tokens<'a> {
    rest: &'a [u8],
    /// For each open bracket, the byte that closes it and whether it is a list and not a call.
    open: Vec<(u8, bool)>,
    may_have_comma: bool,
    /// Only commas part the outer list's items, as in DuckDB's `[1 2, 2 1]`.
    rows_have_spaces: bool,
}

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Result<Option<ListToken<'a>>, Flaw> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let Some(&first) = self.rest.first() else {
                return if self.open.is_empty() {
                    Ok(None)
                } else {
                    Err("a bracket never closes".into())
                };
            };
            let after_item = std::mem::replace(&mut self.may_have_comma, first != b',');
            match first {
                b',' if after_item => self.rest = &self.rest[1..],
                b',' => return Err("a cell is missing beside a comma".into()),
                b'[' | b'(' | b'{' => return self.enter(true).map(|()| Some(ListToken::Open)),
                b']' | b')' | b'}' => {
                    self.rest = &self.rest[1..];
                    match self.open.pop() {
                        Some((closer, true)) if closer == first => {
                            return Ok(Some(ListToken::Close));
                        }
                        Some((closer, false)) if closer == first => {}
                        _ => return Err("the brackets do not match".into()),
                    }
                }
                b'"' | b'\'' => return self.quoted(first).map(Some),
                _ => {
                    if let Some(word) = self.word()? {
                        return Ok(Some(ListToken::Bare(word)));
                    }
                }
            }
        }
    }

    fn enter(&mut self, is_list: bool) -> Result<(), Flaw> {
        let closer = match self.rest[0] {
            b'[' => b']',
            b'(' => b')',
            _ => b'}',
        };
        self.open.push((closer, is_list));
        self.rest = &self.rest[1..];
        self.may_have_comma = false;
        if self.open.len() > MAX_BRACKETS { Err(too_deep()) } else { Ok(()) }
    }

    fn quoted(&mut self, quote: u8) -> Result<ListToken<'a>, Flaw> {
        let length = memchr::memchr(quote, &self.rest[1..]).ok_or("a quote never closes")?;
        let (raw, rest) = self.rest.split_at(length + 2);
        self.rest = rest;
        Ok(ListToken::Quoted(if quote == b'"' && raw.contains(&b'\\') {
            Value { bytes: raw, form: Form::Json }.text().into_owned().into_bytes().into()
        } else {
            raw[1..=length].into()
        }))
    }

    /// The next word, or `None` after a call's name, a string's prefix or a keyword argument.
    fn word(&mut self) -> Result<Option<&'a [u8]>, Flaw> {
        let spans_spaces = self.rows_have_spaces && self.open.len() == 1 && self.open[0].1;
        let ends_word = |byte: &u8| {
            byte.is_ascii_whitespace() && !spans_spaces || b",[](){}\"'=".contains(byte)
        };
        let (word, rest) =
            self.rest.split_at(self.rest.iter().position(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest;
        let word = word.trim_ascii_end();
        let is_name = || {
            word.iter().any(u8::is_ascii_lowercase) && word.iter().all(|&byte| is_name_byte(byte))
        };
        match rest.first() {
            Some(b'(') if is_name() => self.enter(false)?,
            Some(b'=') if is_name() && self.open.last() == Some(&(b')', false)) => {
                self.skip_argument()
            }
            Some(b'"' | b'\'') if matches!(word, b"b" | b"u") => {}
            Some(b'=') => return Err("'=' is not a cell".into()),
            _ => return Ok(Some(word)),
        }
        Ok(None)
    }

    fn skip_argument(&mut self) {
        let mut depth = 0usize;
        let end = self.rest.iter().position(|byte| {
            let ends = depth == 0 && matches!(byte, b',' | b')');
            depth = (depth + usize::from(*byte == b'(')).saturating_sub(usize::from(*byte == b')'));
            ends
        });
        self.rest = &self.rest[end.unwrap_or(self.rest.len())..];
    }
}
