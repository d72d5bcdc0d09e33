//! Tells titles and the header from records, among the first rows of a table.
//!
//! A row that could be a record is never passed over. Where that leaves a doubt, the functions here
//! return the row as their error, and the user settles it with `--header`.

use super::look::{Look, look};
use crate::notation::Value;
use crate::read::names::same_name;
use crate::read::options::ReadOptions;

/// What tools and people write in place of a board.
const NO_VALUE: [&str; 8] = ["nan", "null", "none", "na", "<na>", "unknown", "missing", "error"];

/// A row's cells, or none if it is too long to read.
pub struct SampleRow {
    pub cells: Vec<String>,
    pub line: u64,
}

impl SampleRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn column_named(&self, names: &[String]) -> Option<usize> {
        names.iter().find_map(|name| self.cells.iter().position(|cell| same_name(cell, name)))
    }

    pub fn look(&self, column: usize, options: &ReadOptions) -> Look {
        look(Value::of_text(self.cell(column)), options)
    }

    fn looks(&self, options: &ReadOptions) -> impl Iterator<Item = Look> {
        self.filled().map(|cell| look(Value::of_text(cell), options))
    }

    /// Whether a cell beside `column` and the other row's differ only in digits, as `p1` and `p2` do.
    fn is_numbered_like(&self, other: &Self, column: usize) -> bool {
        let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let rest = |cell: &str| cell.trim().replace(|c: char| c.is_ascii_digit(), "");
        let mut pairs = self.cells.iter().zip(&other.cells).enumerate();
        pairs.any(|(at, (a, b))| {
            at != column && has_digits(a) && has_digits(b) && rest(a) == rest(b)
        })
    }
}

/// The first row that has one of `names`, unless the word is plainly a title or a record's cell.
pub fn named(rows: &[SampleRow], names: &[String], options: &ReadOptions) -> Option<usize> {
    (0..rows.len()).find(|&at| {
        let row = &rows[at];
        let below = &rows[at + 1..];
        let Some(column) = row.column_named(names) else { return false };
        let is_alone = row.filled().count() == 1;
        let heads_boards = below.iter().any(|row| row.look(column, options) >= Look::Date);
        let is_header =
            |next: &SampleRow| next.column_named(names).is_some() && next.cells != row.cells;
        let has_board = |row: &SampleRow| row.looks(options).any(|look| look >= Look::Flat);
        let is_title = (is_alone || !heads_boards) && below.first().is_some_and(is_header);
        let others_have_boards = || rows[..at].iter().chain(below).any(has_board);
        let is_stray = !heads_boards && (is_alone || has_board(row)) && others_have_boards();
        !is_title && !is_stray
    })
}

/// The rows above a named header are titles. This is the first that holds a board all the same.
pub fn record_above<'a>(
    rows: &'a [SampleRow],
    header: usize,
    options: &ReadOptions,
) -> Option<&'a SampleRow> {
    rows[..header].iter().find(|row| {
        let is_record = |column: usize| match row.look(column, options) {
            Look::Rows => true,
            // `Anna` is a valid board.
            Look::Flat => !row.cell(column).contains(char::is_lowercase),
            Look::Other => false,
            _ => rows.get(header + 1).is_some_and(|next| {
                next.look(column, options) >= Look::Date && row.is_numbered_like(next, column)
            }),
        };
        row.cells.is_empty() || (0..row.cells.len()).any(is_record)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Title,
    Header,
    Record,
    Unclear,
}

/// Finds the header, if there is one, and the first record, when no column has a known name. The
/// boards are in `column`. The rows above the surest board must be titles, a header and damaged
/// records, in that order.
pub fn inferred<'a>(
    rows: &'a [SampleRow],
    column: usize,
    options: &ReadOptions,
) -> Result<(Option<usize>, usize), &'a SampleRow> {
    let surest = (0..rows.len()).rev().max_by_key(|&at| rows[at].look(column, options));
    let first_board = surest.unwrap_or(0);
    let role_of = |row| role(row, &rows[first_board], column, options);
    let roles = Vec::from_iter(rows[..first_board].iter().map(role_of));

    let titles = roles.iter().take_while(|&&role| role == Role::Title).count();
    let header = (roles.get(titles) == Some(&Role::Header)).then_some(titles);
    let first_record = titles + usize::from(header.is_some());
    let is_in_doubt = |&at: &usize| match roles[at] {
        // A second row could be the header.
        Role::Header => Some(at) != header,
        // A header, or a record above this row, has settled where the records start.
        _ if header.is_some() || at > first_record => false,
        // With no header below it, only a line of words is sure not to be a record.
        Role::Title => rows[at].cells.len() > 1 || !rows[at].cell(0).contains(' '),
        role => role == Role::Unclear,
    };
    (0..first_board).find(is_in_doubt).map_or(Ok((header, first_record)), |at| Err(&rows[at]))
}

/// What a row is that stands above `record`, the first with a board in `column`. The signs are
/// tried from the surest on.
fn role(row: &SampleRow, record: &SampleRow, column: usize, options: &ReadOptions) -> Role {
    let (cell, board) = (row.cell(column), record.cell(column));
    let is_too_long = row.cells.is_empty();
    if counts_columns(row) && !cell.is_empty() {
        // A board of digits can shrink to `0` too.
        let could_be_board = is_number(board) && !row.cell(0).is_empty();
        return if could_be_board { Role::Unclear } else { Role::Header };
    }
    if is_too_long || column < row.cells.len() && row.is_numbered_like(record, column) {
        return Role::Record;
    }

    // A word above a number, as `level` above `3`, is a name.
    let heads_number = |other| is_words(row.cell(other), options) && is_number(record.cell(other));
    let heads_numbers = (0..row.cells.len()).filter(|&other| other != column).any(heads_number);
    let is_title = |only: &str| {
        is_words(only, options)
            && (only.contains(' ') || row.cells.len() < record.cells.len() || heads_numbers)
    };
    let could_be_dated_title = row.cells.len() > 1 && row.look(column, options) == Look::Date;
    match (&Vec::from_iter(row.filled())[..], is_words(cell, options)) {
        ([only], _) if is_title(only) => Role::Title,
        (_, true) if heads_numbers || !could_be_tiles(cell, board) => Role::Header,
        (_, false) if !cell.is_empty() && !heads_numbers && !could_be_dated_title => Role::Record,
        _ => Role::Unclear,
    }
}

/// pandas calls unnamed columns 0, 1, 2 and so on.
fn counts_columns(row: &SampleRow) -> bool {
    row.filled().zip(0..).all(|(cell, number)| cell == number.to_string())
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn is_words(cell: &str, options: &ReadOptions) -> bool {
    let has_word = cell.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    (has_word || cell.starts_with(char::is_alphabetic))
        && look(Value::of_text(cell), options) == Look::Other
        && !NO_VALUE.iter().any(|word| cell.eq_ignore_ascii_case(word))
        && !is_spreadsheet_error(cell)
}

/// `#REF!`, `#NAME?`, `#N/A` or `Err:502`, in any language.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_shouted =
        cell.starts_with('#') && !cell.contains(|c: char| c.is_lowercase() || c == ' ');
    is_shouted || cell.strip_prefix("Err:").is_some_and(is_number)
}

/// Whether `cell` could be a damaged board of letters, in a file that also has `board`.
fn could_be_tiles(cell: &str, board: &str) -> bool {
    let has_lower_case = |text: &str| text.contains(|c: char| c.is_ascii_lowercase());
    let has_lower_case_tiles = has_lower_case(board) && !board.contains(['[', '(']);
    cell.bytes().all(|byte| byte.is_ascii_alphabetic() || b".*".contains(&byte))
        && (has_lower_case_tiles || !has_lower_case(cell))
}
