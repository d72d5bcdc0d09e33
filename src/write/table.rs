//! The seam between jobs and outputs. A job gives a typed value for each column of a row. How the
//! values are spelled and spliced is not seen from the other side.

use std::borrow::Cow;
use std::io;

use fearless_simd::{prelude::*, u8x32};

use super::column::TableColumn;
use super::format::Format;
use crate::io::compression::Compression;
use crate::notation::formula::{is_formula, starts_formula};
use crate::notation::json_text::append_strict_json;
use crate::notation::moves::Moves;
use crate::notation::value::{Extent, Form, Value};
use crate::puzzles::common::grid::GridView;
use crate::vector::append::{Snippet, append_front};

/// Bytes that need no thought in any format: never quoted, escaped or taken for a formula.
static IS_PLAIN: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = !matches!(byte as u8, 0..0x20 | b'"' | b'\\' | b',');
        byte += 1;
    }
    table
};

#[inline(always)]
fn is_plain(text: &[u8]) -> bool {
    let has_plain_bytes =
        text.iter().fold(true, |plain, &byte| plain & IS_PLAIN[usize::from(byte)]);
    has_plain_bytes && !starts_formula(text)
}

/// A row for Parquet is first its values as they are, each followed by `END`, with `NULL` for none.
/// Neither byte is in any UTF-8 text.
pub const END: u8 = 0xFF;
pub const NULL: u8 = 0xFE;

/// The columns of an output, and how its rows are spelled.
pub struct Table {
    /// `None` for JSONL.
    delimiter: Option<u8>,
    guards_formulas: bool,
    pub format: Format,
    pub columns: Vec<TableColumn>,
    /// What goes before each column's value.
    leads: Vec<Snippet>,
}

/// Rows of one table, as they are stored.
#[derive(Default)]
pub struct Rows(Vec<u8>);

impl Rows {
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Makes them one member of a compressed file. No row may be added afterwards.
    pub fn compress(&mut self, compression: Compression) -> io::Result<()> {
        self.0.clone_from(&compression.compress(&self.0)?);
        Ok(())
    }

    /// Forgets the rows, and returns how much memory is kept for the next ones.
    pub fn clear(&mut self) -> usize {
        self.0.clear();
        self.0.capacity()
    }
}

/// The values of some neighbouring columns, made ready once for many rows.
pub struct Constants {
    first_column: usize,
    next_column: usize,
    text: Snippet,
}

impl Table {
    pub fn new(format: Format, columns: Vec<TableColumn>, raw_cells: bool) -> Self {
        let delimiter = match format {
            Format::Csv => Some(b','),
            Format::Tsv => Some(b'\t'),
            Format::Jsonl => None,
            Format::Parquet => Some(END),
        };
        let lead = |(column, name): (usize, &String)| match delimiter {
            Some(delimiter) => Vec::from_iter((column > 0).then_some(delimiter)),
            None => format!(
                "{}{}:",
                if column == 0 { '{' } else { ',' },
                serde_json::Value::from(&**name)
            )
            .into(),
        };
        let leads = columns
            .iter()
            .map(|column| &column.name)
            .enumerate()
            .map(lead)
            .map(Snippet::new)
            .collect();
        Self {
            delimiter,
            guards_formulas: delimiter.is_some() && !raw_cells,
            format,
            columns,
            leads,
        }
    }

    pub fn header(&self) -> Rows {
        let mut rows = Rows::default();
        if matches!(self.format, Format::Csv | Format::Tsv) {
            let mut row = self.row(&mut rows);
            for column in &self.columns {
                row.text(&column.name);
            }
            row.end();
        }
        rows
    }

    /// Begins a row at the end of `rows`.
    #[inline(always)]
    pub fn row<'a>(&'a self, rows: &'a mut Rows) -> Row<'a> {
        Row { table: self, out: &mut rows.0, column: 0 }
    }

    /// What `write` gives the columns from `first_column` on.
    pub fn constants(&self, first_column: usize, write: impl FnOnce(&mut Row<'_>)) -> Constants {
        let mut out = Vec::new();
        let mut row = Row { table: self, out: &mut out, column: first_column };
        write(&mut row);
        Constants { first_column, next_column: row.column, text: Snippet::new(out) }
    }
}

/// Takes one value for each column, in order, and then [`Row::end`].
pub struct Row<'a> {
    table: &'a Table,
    out: &'a mut Vec<u8>,
    column: usize,
}

impl Row<'_> {
    /// Writes what comes before the next column's value.
    #[inline(always)]
    fn lead(&mut self) {
        self.table.leads[self.column].append_to(self.out);
        self.column += 1;
    }

    /// JSONL has quotes around every string.
    #[inline(always)]
    fn quote(&mut self) {
        if self.table.delimiter.is_none() {
            self.out.push(b'"');
        }
    }

    #[inline(always)]
    pub fn constants(&mut self, constants: &Constants) {
        debug_assert_eq!(self.column, constants.first_column);
        constants.text.append_to(self.out);
        self.column = constants.next_column;
    }

    /// A string that is known to need no quoting, escape or guard in any format.
    #[inline(always)]
    pub fn plain_text(&mut self, text: &[u8]) {
        debug_assert!(is_plain(text));
        self.lead();
        self.quote();
        self.out.extend_from_slice(text);
        self.quote();
    }

    #[inline(always)]
    pub fn board(&mut self, grid: GridView<'_>) {
        self.lead();
        self.quote();
        grid.spell(self.out);
        self.quote();
    }

    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        self.lead();
        self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    #[inline(always)]
    pub fn moves<S: Simd>(&mut self, simd: S, moves: Moves<'_>) {
        self.lead();
        let has_delimiters = self.table.delimiter == Some(b',') && !moves.is_empty();
        if has_delimiters {
            self.out.push(b'"');
        }
        moves.spell(simd, self.out);
        if has_delimiters {
            self.out.push(b'"');
        }
    }

    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        self.value(Value::of_text(text), true);
    }

    /// A value from the input. JSON keeps its type in JSONL, unless `as_text`.
    #[inline(always)]
    pub fn value(&mut self, value: Value<'_>, as_text: bool) {
        if value.form == Form::Digits && !as_text {
            self.lead();
            self.out.extend_from_slice(value.bytes);
        } else if matches!(value.form, Form::Text | Form::Digits) && is_plain(value.bytes) {
            self.plain_text(value.bytes);
        } else {
            self.other_value(value, as_text);
        }
    }

    /// A kept value, as it was written. One that is absent is `""` among strings, and else null.
    #[inline(always)]
    pub fn kept(&mut self, value: Value<'_>, is_among_strings: bool) {
        self.value(value, is_among_strings && value.form == Form::Absent);
    }

    /// [`Row::value`] in a few vector steps, if the value is short and plain.
    /// `window` must start with its bytes.
    #[inline(always)]
    pub fn try_short_value<S: Simd>(
        &mut self,
        simd: S,
        value: Extent,
        window: &[u8; 32],
        as_text: bool,
    ) -> bool {
        let bytes = u8x32::load_array_ref(simd, window);
        let special =
            bytes.simd_lt(b' ') | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_eq(b',');
        let plain = (special.to_bitmask() as u32).trailing_zeros() as usize;
        // Digits, letters and all that is not ASCII start no formula.
        let starts_safely = (bytes.simd_ge(b'A') | (bytes - b'0').simd_le(9)).to_bitmask() & 1 == 1;
        let length = (value.end - value.start) as usize;
        if !matches!(value.form, Form::Text | Form::Digits) || length > plain || !starts_safely {
            return false;
        }
        self.lead();
        if self.table.delimiter.is_none() && (as_text || value.form == Form::Text) {
            self.quote();
            append_front(self.out, window, length);
            self.quote();
        } else {
            append_front(self.out, window, length);
        }
        true
    }

    /// Python writes every id that is not ASCII with escapes, so those must not be slow.
    #[inline(never)]
    fn other_value(&mut self, value: Value<'_>, as_text: bool) {
        let mut buffer = [0; 64];
        match value.unescaped(&mut buffer) {
            Some(bytes) => self.value(Value { bytes, form: Form::Text }, as_text),
            None => self.any_value(value, as_text),
        }
    }

    fn any_value(&mut self, value: Value<'_>, as_text: bool) {
        self.lead();
        match (self.table.delimiter, value.form) {
            (Some(END), _) if value.is_null() => self.out.push(NULL),
            (Some(END), _) => self.out.extend_from_slice(value.text().as_bytes()),
            (Some(delimiter), _) => self.cell(&value.text(), delimiter),
            (None, Form::Absent) if !as_text => self.out.extend_from_slice(b"null"),
            (None, Form::Json) if !as_text && !value.is_text() => {
                append_strict_json(self.out, value.bytes)
            }
            (None, _) => {
                let text = if value.is_null() { Cow::Borrowed("") } else { value.text() };
                // Writing a string to memory cannot fail.
                let _ = serde_json::to_writer(&mut *self.out, &text);
            }
        }
    }

    fn cell(&mut self, text: &str, delimiter: u8) {
        let quote = text
            .bytes()
            .any(|byte| matches!(byte, b'"' | b'\n' | b'\r') || byte == delimiter)
            .then_some(b'"');
        self.out.extend(quote);
        self.out.extend((self.table.guards_formulas && is_formula(text)).then_some(b'\''));
        let start = self.out.len();
        self.out.resize(start + 2 * text.len(), 0);
        let (.., written) =
            csv_core::quote(text.as_bytes(), &mut self.out[start..], b'"', b'\\', true);
        self.out.truncate(start + written);
        self.out.extend(quote);
    }

    #[inline(always)]
    pub fn end(&mut self) {
        debug_assert_eq!(self.column, self.table.leads.len(), "each column takes one value");
        match self.table.delimiter {
            Some(END) => self.out.push(END),
            Some(_) => self.out.push(b'\n'),
            None => self.out.extend_from_slice(b"}\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn the_short_cuts_write_what_the_general_path_writes(
            text in "[0-9]{1,34}|[a-z0-9é]{0,34}|[-=+@ a1.,\"\\\\\t\n]{0,4}",
            format in select(vec![Format::Csv, Format::Tsv, Format::Jsonl, Format::Parquet]), as_text: bool,
        ) {
            let table = Table::new(format, vec![("id", crate::notation::column_type::PlainType::Text).into()], false);
            let (value, padded) = (Value::of_text(&text), format!("{text}{}", "1\"".repeat(16)));
            let mut general = Rows::default();
            let mut plain = Rows::default();
            table.row(&mut general).any_value(value, as_text);
            table.row(&mut plain).value(value, as_text);
            prop_assert_eq!(plain.bytes(), general.bytes());
            for level in levels() {
                let (mut short, window) = (Rows::default(), padded.as_bytes().first_chunk().unwrap());
                let wrote = dispatch!(level, simd => table.row(&mut short).try_short_value(simd, Extent::new(0..text.len(), Form::Text), window, as_text));
                let is_usual = (1..=32).contains(&text.len()) && text.chars().all(char::is_alphanumeric);
                prop_assert!(wrote || !is_usual, "declined {text}");
                prop_assert_eq!(short.bytes(), if wrote { general.bytes() } else { &[] });
            }
        }
    }
}
