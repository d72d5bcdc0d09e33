//! The delimiter, the columns and the board column of CSV or plain text.

use std::collections::HashSet;

use super::grids::looks_like_grids;
use super::head::{Head, Refusal, Sample};
use super::header;
use super::header::SampleRow;
use super::look::{Look, Looks, board_field};
use crate::base::{Flaw, counted, excerpt, listed};
use crate::notation::Value;
use crate::read::cut::chunk::{Framing, Lost};
use crate::read::dialect::{CsvLayout, Dialect, Syntax};
use crate::read::formats::csv::{Quotes, Splitter, needs_escape};
use crate::read::names::same_name;
use crate::read::options::{Header, InputFormat};
use crate::read::request::ReadRequest;

/// Plain text is read as CSV whose delimiter is one that nobody types.
const NO_DELIMITER: u8 = 0x1F;
const DELIMITERS: [u8; 5] = [b',', b'\t', b';', b'|', NO_DELIMITER];
const SAMPLED_ROWS: usize = 100;

/// The first rows of the file under one delimiter.
struct TableSample<'a> {
    text: &'a [u8],
    request: &'a ReadRequest,
    delimiter: u8,
    escape: Option<u8>,
    /// The last line that is not in `rows`: a `sep=` line, or the one above `--header`.
    last_skipped_line: u64,
    rows: Vec<SampleRow>,
    /// The row that names a wanted field.
    named: Option<usize>,
    lost: Option<Lost>,
}

/// `None` if the sample holds too few records to tell.
pub fn sniff(sample: Sample<'_>, head: &Head) -> Result<Option<Dialect>, Refusal> {
    let options = &sample.request.options;
    let announced = announced_delimiter(sample.text);
    let given = options.delimiter.or(match options.format {
        Some(InputFormat::Tsv) => Some(b'\t'),
        Some(InputFormat::Text) => Some(NO_DELIMITER),
        _ => announced,
    });
    let read = |delimiter| TableSample::new(sample, delimiter, announced.is_some());
    let Some(mut best) = read(given.unwrap_or(DELIMITERS[0])) else { return Ok(None) };
    for &delimiter in &DELIMITERS[1..] {
        if given.is_none() && (delimiter == NO_DELIMITER || sample.text.contains(&delimiter)) {
            let Some(table) = read(delimiter) else { return Ok(None) };
            if table.rank() > best.rank() {
                best = table;
            }
        }
    }
    let mut dialect =
        best.dialect().map_err(|cause| best.lost.map_or(cause.into(), Refusal::Because))?;
    // A single column with no header is a table only if its name says so.
    dialect.is_table |= is_named_csv(&head.name);
    Ok(Some(dialect))
}

fn is_named_csv(path: &str) -> bool {
    let name = path.rsplit(std::path::is_separator).next().unwrap_or_default().to_lowercase();
    name.split('.').skip(1).any(|ending| ending == "csv" || ending == "tsv")
}

/// Excel's `sep=;` on the first line.
fn announced_delimiter(text: &[u8]) -> Option<u8> {
    let text = text.trim_ascii_start();
    let line = text.split(|byte| b"\r\n".contains(byte)).next()?;
    let (word, rest) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
    let (delimiter, rest) = rest.split_first()?;
    let is_announced =
        word.eq_ignore_ascii_case(b"sep=") && rest.iter().all(|byte| b"\",;\t".contains(byte));
    (is_announced && b",\t;|: ^~".contains(delimiter)).then_some(*delimiter)
}

impl<'a> TableSample<'a> {
    fn new(sample: Sample<'a>, delimiter: u8, has_sep_line: bool) -> Option<Self> {
        let Sample { text, request, .. } = sample;
        let given = request.options.escape.filter(|&escape| escape != b'"');
        let is_inferred = request.options.escape.is_none() && needs_escape(text, delimiter);
        let escape = if is_inferred { Some(b'\\') } else { given };
        let (mut spans, lost) =
            sample.cut(Framing::Rows { delimiter, is_one_column: false, escape });
        let last_skipped_line = match (request.options.header, spans.first()) {
            (Some(Header::Line(line)), _) => line.saturating_sub(1),
            (_, Some(first)) if has_sep_line => first.line,
            _ => 0,
        };
        spans.retain(|span| span.line > last_skipped_line);
        if lost.is_none() && sample.is_too_short(&spans) {
            return None;
        }
        let mut splitter = Splitter::new(Quotes::new(delimiter, escape));
        let mut rows = Vec::new();
        for span in spans.iter().take(SAMPLED_ROWS) {
            let text = (!span.is_too_long()).then(|| &text[span.range()]);
            let cells = text.and_then(|text| splitter.split(text).ok()).into_iter().flatten();
            let cells = cells.map(|cell| String::from_utf8_lossy(cell).into()).collect();
            rows.push(SampleRow { cells, line: span.line });
        }
        let named = header::named(&rows, &request.names(), &request.options);
        Some(Self { text, request, delimiter, escape, last_skipped_line, rows, named, lost })
    }

    /// The delimiter that sets a name apart wins, and then the one that shows the most boards.
    fn rank(&self) -> impl Ord + use<> {
        let looks = self.looks(0);
        let most = |look| looks.iter().map(|looks| looks.at_least(look)).max();
        let has_names = self.named.is_some_and(|header| self.rows[header].filled().count() > 1);
        (has_names, most(Look::Rows), most(Look::Date), self.named.is_some(), self.usual_width(0))
    }

    /// The look of each column, from row `first` on.
    fn looks(&self, first: usize) -> Vec<Looks> {
        let mut columns = Vec::new();
        for row in &self.rows[first..] {
            columns.resize_with(columns.len().max(row.cells.len()), Looks::default);
            for (looks, cell) in columns.iter_mut().zip(&row.cells) {
                looks.add(Value::of_text(cell), &self.request.options);
            }
        }
        columns
    }

    fn usual_width(&self, first: usize) -> usize {
        let mut widths: Vec<_> = self.rows[first..].iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        widths.get(widths.len() / 2).map_or(1, |&width| width.max(1))
    }

    /// The header, if there is one, and the first record: by a flag, a name, or the cells' look.
    fn start(&self) -> Result<(Option<usize>, usize), Flaw> {
        let rows = &self.rows;
        let ReadRequest { options, flags, .. } = self.request;
        let unclear = |row: &SampleRow| {
            let text = excerpt(listed(row.filled()).as_bytes());
            format!(
                "line {} ('{text}') could be a record, a title or the header; give the last line \
                 above the records as {flags}header LINE, or {flags}header none if there is no such line",
                row.line
            )
        };
        let names_id = |row: &SampleRow| row.column_named(&[options.id_name()]).is_some();
        let named = self.named.or_else(|| rows.iter().position(names_id));
        match (options.header, named) {
            (Some(Header::Line(_)), _) => Ok((Some(0), 1)),
            (Some(Header::None), _) => Ok((None, 0)),
            (None, None) if options.format == Some(InputFormat::Text) => Ok((None, 0)),
            (None, Some(header)) => match header::record_above(rows, header, options) {
                Some(row) => Err(unclear(row)),
                None => Ok((Some(header), header + 1)),
            },
            (None, None) => {
                // Until the header is known, the fullest of the first rows stands in for it.
                let fullest =
                    (0..rows.len().min(5)).rev().max_by_key(|&at| rows[at].filled().count());
                let column = self.board_column(&self.names(fullest, 0), 0)?;
                header::inferred(rows, column, options).map_err(unclear)
            }
        }
    }

    /// Distinct names for the columns. A column without one is `column1`, `column2` and so on.
    fn names(&self, header: Option<usize>, first_record: usize) -> Vec<String> {
        let header = header.map(|header| &self.rows[header]);
        // A lone word above wider rows may be a title, so it does not limit them.
        let full_header = header.filter(|row| row.filled().count() > 1 || self.named.is_some());
        let width =
            full_header.map_or_else(|| self.usual_width(first_record), |row| row.cells.len());
        let mut names = Vec::new();
        let mut taken = HashSet::new();
        for column in 0..width {
            let mut name = header.map_or("", |header| header.cell(column)).to_owned();
            if name.is_empty() {
                name = format!("column{}", column + 1);
            }
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", column + 1);
            }
            names.push(name);
        }
        names
    }

    fn board_column(&self, names: &[String], first_record: usize) -> Result<usize, Flaw> {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let named = |wanted: &String| names.iter().position(|name| same_name(name, wanted));
        match self.request.names().iter().find_map(named) {
            Some(column) => Ok(column),
            None => board_field(&names, &self.looks(first_record), self.request),
        }
    }

    fn dialect(&self) -> Result<Dialect, Flaw> {
        let ReadRequest { options, flags, .. } = self.request;
        if let Some(Header::Line(line)) = options.header
            && self.rows.first().is_none_or(|row| row.line != line)
        {
            return Err(format!("no row starts on line {line}; see {flags}header"));
        }
        if self.rows.is_empty() && self.lost.is_none() {
            return Ok(self.with_columns(None, Vec::new()));
        }
        let is_told =
            options.header.is_some() || options.format.is_some() || options.delimiter.is_some();
        if !is_told && self.named.is_none() && looks_like_grids(self.text, options) {
            return Err(format!(
                "the lines could be the rows of one board or more, or a board each; give \
                 {flags}input-format blocks to read a row a line (with --size if no blank lines part \
                 the boards), or {flags}input-format text to read a board a line"
            ));
        }
        let (header, first_record) = self.start()?;
        let names = self.names(header, first_record);
        let board = names[self.board_column(&names, first_record)?].clone();
        let header_row = header.map(|header| &self.rows[header]);
        let mut dialect = self.with_columns(header_row, names);
        if let Some(last) = self.rows[..first_record].last() {
            dialect.last_heading_line = last.line;
        }

        dialect.is_settled = self.is_settled(header, first_record);

        let titles = &self.rows[..header.unwrap_or(first_record)];
        if let Some(first) = titles.first() {
            let count = counted(titles.len(), "title row", "title rows");
            let text = excerpt(first.cells.concat().as_bytes());
            dialect.notes.push(format!("skipping {count} at the top ('{text}')"));
        }
        if !self.request.names().iter().any(|name| same_name(name, &board)) {
            let place = header_row
                .map_or("no header".into(), |row| format!("the header on line {}", row.line));
            let note = format!("reading boards from the column {}, with {place}", listed([&board]));
            dialect.notes.extend(dialect.is_table.then_some(note));
            dialect.board_names = vec![board];
        }
        Ok(dialect)
    }

    /// Whether the boards' column is named or the only one, and has a record that cannot be a title.
    fn is_settled(&self, header: Option<usize>, first_record: usize) -> bool {
        let options = &self.request.options;
        let Some(record) = self.rows.get(first_record) else { return false };
        let is_surely_board = record.cells.len() == 1 && record.look(0, options) == Look::Rows;
        match header {
            Some(header) if self.named == Some(header) => {
                self.rows[header].filled().count() > 1 || is_surely_board
            }
            Some(_) => false,
            None => options.format == Some(InputFormat::Text) || is_surely_board,
        }
    }

    fn with_columns(&self, header: Option<&SampleRow>, names: Vec<String>) -> Dialect {
        let Self { delimiter, escape, .. } = *self;
        let cells = header.map_or(&[][..], |row| &row.cells);
        let framing = Framing::Rows { delimiter, is_one_column: names.len() == 1, escape };
        let is_spaced = cells.iter().any(|cell| cell.trim() != cell);
        let syntax = Syntax::Csv(CsvLayout {
            quotes: Quotes::new(delimiter, escape),
            names: names.clone(),
            is_spaced,
        });
        let mut dialect = self.request.dialect(framing, syntax);
        dialect.last_heading_line = self.last_skipped_line;
        dialect.is_table = delimiter != NO_DELIMITER && (header.is_some() || names.len() > 1);
        dialect.set_columns(&names, cells);
        if escape.is_some() && self.request.options.escape.is_none() {
            dialect
                .notes
                .push(format!(r#"reading \" as a quote; {}escape overrides"#, self.request.flags));
        }
        dialect
    }
}
