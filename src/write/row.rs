//! What a job sees of an output: it gives a typed value for each column of a row. How the values
//! are spelled or stored is hidden behind this file.

use fearless_simd::{prelude::*, u8x32};

use super::moves::Moves;
use super::spelling::{Spelling, is_plain};
use super::typed::TypedRows;
use crate::base::{Failure, Snippet, append_front};
use crate::io::{Compression, Sink};
use crate::notation::{Extent, Form, StoredColumns, Value};
use crate::puzzles::GridView;

/// How the rows of one table are spelled.
pub struct Style {
    pub spelling: Spelling,
    /// What goes before each column's value.
    leads: Vec<Snippet>,
}

impl Style {
    pub fn new(spelling: Spelling, names: &[String]) -> Self {
        let leads = names.iter().enumerate().map(|(column, name)| spelling.lead(column, name));
        Self { spelling, leads: leads.map(Snippet::new).collect() }
    }
}

/// The values of some neighbouring columns, made ready once for many rows.
pub struct Constants {
    first_column: usize,
    values: Vec<(Vec<u8>, Form)>,
    text: Snippet,
}

impl Constants {
    pub fn new(style: &Style, first_column: usize, values: &[Value<'_>]) -> Self {
        let mut rows = Rows::default();
        let mut row = Row { column: first_column, ..Row::new(style, &mut rows) };
        for &value in values {
            row.value(value, false);
        }
        let values = values.iter().map(|value| (value.bytes.into(), value.form)).collect();
        Self { first_column, values, text: Snippet::new(rows.text) }
    }

    #[inline(never)]
    fn give_to(&self, typed: &mut dyn TypedRows) {
        for ((bytes, form), column) in self.values.iter().zip(self.first_column..) {
            typed.value(column, Value { bytes, form: *form });
        }
    }
}

/// Takes one value for each column, in order, and then [`Row::end`].
pub struct Row<'a> {
    style: &'a Style,
    out: &'a mut Vec<u8>,
    typed: Option<&'a mut (dyn TypedRows + 'static)>,
    column: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn new(style: &'a Style, rows: &'a mut Rows) -> Self {
        Self { style, out: &mut rows.text, typed: rows.typed.as_deref_mut(), column: 0 }
    }

    /// Takes the next column, if the format is typed.
    #[inline(always)]
    fn typed_column(&mut self) -> Option<(&mut dyn TypedRows, usize)> {
        let typed = self.typed.as_deref_mut()?;
        self.column += 1;
        Some((typed, self.column - 1))
    }

    /// Takes the next column of a text, and writes what comes before its value.
    #[inline(always)]
    fn lead(&mut self) {
        self.style.leads[self.column].append_to(self.out);
        self.column += 1;
    }

    /// JSON has quotes around every string.
    #[inline(always)]
    fn quote(&mut self) {
        if self.style.spelling == Spelling::Json {
            self.out.push(b'"');
        }
    }

    #[inline(always)]
    pub fn constants(&mut self, constants: &Constants) {
        debug_assert_eq!(self.column, constants.first_column);
        match self.typed.as_deref_mut() {
            Some(typed) => constants.give_to(typed),
            None => constants.text.append_to(self.out),
        }
        self.column += constants.values.len();
    }

    /// A string that is known to need no quoting, escape or guard in any format.
    #[inline(always)]
    pub fn plain_text(&mut self, text: &[u8]) {
        debug_assert!(is_plain(text));
        if let Some((typed, column)) = self.typed_column() {
            return typed.value(column, Value { bytes: text, form: Form::Text });
        }
        self.lead();
        self.quote();
        self.out.extend_from_slice(text);
        self.quote();
    }

    #[inline(always)]
    pub fn board(&mut self, grid: GridView<'_>) {
        if let Some(typed) = self.typed.as_deref_mut() {
            self.out.clear();
            grid.spell(self.out);
            typed.value(self.column, Value { bytes: self.out, form: Form::Text });
            self.column += 1;
            return;
        }
        self.lead();
        self.quote();
        grid.spell(self.out);
        self.quote();
    }

    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        if let Some((typed, column)) = self.typed_column() {
            return typed.number(column, number);
        }
        self.lead();
        self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    /// Every value has a decimal point, so that loaders give the column one type.
    pub fn float(&mut self, number: f64) {
        self.value(Value { bytes: format!("{number:?}").as_bytes(), form: Form::Json }, false);
    }

    #[inline(always)]
    pub fn moves<S: Simd>(&mut self, simd: S, moves: Moves<'_>) {
        if let Some((typed, column)) = self.typed_column() {
            return typed.moves(column, moves);
        }
        self.lead();
        let is_csv = matches!(self.style.spelling, Spelling::Cells { delimiter: b',', .. });
        let has_delimiters = is_csv && !moves.is_empty();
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
        if let Some((typed, column)) = self.typed_column() {
            typed.value(column, value);
        } else if value.form == Form::Digits && !as_text {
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
        let splits = bytes.simd_eq(b',') | bytes.simd_eq(b';');
        let special = bytes.simd_lt(b' ') | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | splits;
        let plain = (special.to_bitmask() as u32).trailing_zeros() as usize;
        // Digits, letters and all that is not ASCII start no formula.
        let starts_safely = (bytes.simd_ge(b'A') | (bytes - b'0').simd_le(9)).to_bitmask() & 1 == 1;
        let length = (value.end - value.start) as usize;
        let is_plain =
            matches!(value.form, Form::Text | Form::Digits) && length <= plain && starts_safely;
        if !is_plain || self.typed.is_some() {
            return false;
        }
        self.lead();
        if self.style.spelling == Spelling::Json && (as_text || value.form == Form::Text) {
            self.quote();
            append_front(self.out, window, length);
            self.quote();
        } else {
            append_front(self.out, window, length);
        }
        true
    }

    #[inline(never)]
    fn other_value(&mut self, value: Value<'_>, as_text: bool) {
        self.lead();
        self.style.spelling.append(value, as_text, self.out);
    }

    #[inline(always)]
    pub fn end(&mut self) {
        debug_assert_eq!(self.column, self.style.leads.len(), "each column takes one value");
        match self.style.spelling {
            _ if self.typed.is_some() => {}
            Spelling::Json => self.out.extend_from_slice(b"}\n"),
            Spelling::Cells { .. } => self.out.push(b'\n'),
        }
    }
}

#[derive(Default)]
pub struct Rows {
    pub(super) text: Vec<u8>,
    /// If the format is typed, this takes the values, and the text is only room to work in.
    pub(super) typed: Option<Box<dyn TypedRows>>,
}

impl Rows {
    /// The rows' length as text.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.typed.as_ref().map_or(self.text.len(), |typed| typed.len())
    }

    /// The last step on a worker. No row may be added afterwards.
    pub fn pack(
        &mut self,
        compression: Option<Compression>,
        stored: StoredColumns<'_>,
    ) -> Result<(), Failure> {
        if let Some(typed) = &mut self.typed {
            return typed.pack(stored);
        }
        if let Some(compression) = compression {
            let member = compression.compress(&self.text);
            self.text.clone_from(
                &member.map_err(|cause| Failure::output("the compressed output", cause))?,
            );
        }
        Ok(())
    }

    /// Writes the packed rows, and forgets them.
    pub fn write_to(&mut self, sink: &mut Sink) -> Result<(), Failure> {
        match &mut self.typed {
            Some(typed) => typed.write_to(sink)?,
            None => sink.write(&self.text)?,
        }
        self.text.clear();
        Ok(())
    }

    /// How much memory is kept for the next rows.
    pub fn capacity(&self) -> usize {
        self.text.capacity()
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
            text in "[0-9]{1,34}|[a-z0-9é]{0,34}|[-=+@ a1.;,\"\\\\\t\n]{0,4}",
            delimiter in select(vec![Some(b','), Some(b'\t'), None]), as_text: bool,
        ) {
            let spelling = delimiter.map_or(Spelling::Json, |delimiter| Spelling::Cells { delimiter, guards_formulas: true });
            let style = Style::new(spelling, &["id".into()]);
            let (value, padded) = (Value::of_text(&text), format!("{text}{}", "1\"".repeat(16)));
            let mut general = Rows::default();
            let mut plain = Rows::default();
            Row::new(&style, &mut general).other_value(value, as_text);
            Row::new(&style, &mut plain).value(value, as_text);
            prop_assert_eq!(&plain.text, &general.text);
            for level in levels() {
                let (mut short, window) = (Rows::default(), padded.as_bytes().first_chunk().unwrap());
                let wrote = dispatch!(level, simd => Row::new(&style, &mut short).try_short_value(simd, Extent::new(0..text.len(), Form::Text), window, as_text));
                let is_usual = (1..=32).contains(&text.len()) && text.chars().all(char::is_alphanumeric);
                prop_assert!(wrote || !is_usual, "declined {text}");
                prop_assert_eq!(&short.text[..], if wrote { &general.text[..] } else { &[] });
            }
        }
    }
}
