//! The delimiter, the header and the board column of CSV or plain text.

use std::collections::HashSet;

use super::evidence::{Evidence, Tally, choose, evidence};
use super::{Detected, Dialect, Field, Sample, Syntax};
use crate::formats::csv::Splitter;
use crate::formats::cut::{Framing, Lost};
use crate::formats::schema::same_name;
use crate::formats::{InputFormat, Value, excerpt, listed};
use crate::puzzles::{Flaw, counted};

/// Plain text is read as CSV whose delimiter is one that nobody types.
const NO_DELIMITER: u8 = 0x1F;
const DELIMITERS: [u8; 5] = [b',', b'\t', b';', b'|', NO_DELIMITER];
const SAMPLED_ROWS: usize = 100;

/// The first rows of the file under one delimiter.
struct Table<'a> {
    sample: &'a Sample<'a>,
    delimiter: u8,
    /// Whether a `sep=` line comes before the rows.
    has_hint: bool,
    rows: Vec<Vec<String>>,
    lines: Vec<u64>,
    lost: Option<Lost>,
    is_too_short: bool,
}

/// Where the records start and which column is the board.
struct Reading {
    header: Option<usize>,
    first_record: usize,
    /// The board column, when its name does not give it away.
    inferred: Result<Option<usize>, Flaw>,
    /// Higher is likelier.
    score: (bool, usize, usize),
}

pub fn detect(sample: &Sample<'_>) -> Detected {
    let hint = match sample.text().trim_ascii_start() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, rest @ ..]
        | [b'"', b's', b'e', b'p', b'=', delimiter, b'"', rest @ ..] => {
            matches!(rest, [] | [b'\r' | b'\n' | b',' | b';' | b'\t', ..]).then_some(*delimiter)
        }
        _ => None,
    };
    let hint = hint.filter(|delimiter| b",\t;|: ^~".contains(delimiter));
    let given = match sample.options.format {
        Some(InputFormat::Tsv) => Some(b'\t'),
        Some(InputFormat::Text) => Some(NO_DELIMITER),
        _ => hint,
    };
    let occurs = |&delimiter: &u8| {
        matches!(delimiter, b',' | NO_DELIMITER) || sample.text().contains(&delimiter)
    };
    let delimiters: Vec<u8> = match sample.options.delimiter.or(given) {
        Some(delimiter) => vec![delimiter],
        None => DELIMITERS.into_iter().filter(occurs).collect(),
    };

    let mut best: Option<(Table<'_>, Reading)> = None;
    let mut first = None;
    for delimiter in delimiters {
        let table = Table::new(sample, delimiter, hint.is_some());
        if table.is_too_short {
            return Detected::NeedsMore;
        }
        match table.named_reading().or_else(|| table.inferred_reading()) {
            // A named header with several cells leaves no doubt about the delimiter.
            Some(reading) if reading.score.0 && table.rows[reading.first_record - 1].len() > 1 => {
                return table.dialect(reading);
            }
            Some(reading) if best.as_ref().is_none_or(|(_, best)| reading.score > best.score) => {
                best = Some((table, reading));
            }
            _ if first.as_ref().is_none_or(|first: &Table<'_>| table.width() > first.width()) => {
                first = Some(table)
            }
            _ => {}
        }
    }
    match (best, first) {
        (Some((table, reading)), _) => table.dialect(reading),
        (None, Some(Table { lost: Some(lost), .. })) => Detected::Lost(lost),
        (None, Some(table)) if table.rows.iter().any(|row| !row.is_empty()) => {
            let widest = table.rows.iter().take(5).rev().max_by_key(|row| filled(row));
            Detected::Refused(
                sample.nothing_found(&listed(widest.into_iter().flatten().map(|name| name.trim()))),
            )
        }
        _ => {
            let syntax = Syntax::Csv { delimiter: b',', names: Vec::new(), is_spaced: false };
            let dialect = Dialect::new(Framing::Rows { delimiter: b',' }, syntax, sample);
            Detected::Dialect(Box::new(Dialect {
                preamble: usize::from(hint.is_some()),
                ..dialect
            }))
        }
    }
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

impl<'a> Table<'a> {
    fn new(sample: &'a Sample<'a>, delimiter: u8, has_hint: bool) -> Self {
        let (spans, lost) = sample.cut(Framing::Rows { delimiter });
        let is_too_short = lost.is_none() && sample.is_too_short(&spans);
        let mut splitter = Splitter::new(delimiter);
        let spans = spans.iter().skip(usize::from(has_hint)).take(SAMPLED_ROWS);
        let (rows, lines) = spans
            .map(|span| {
                let cells = Some(span).filter(|span| !span.is_too_long());
                let cells =
                    cells.and_then(|span| splitter.split(&sample.text()[span.range()]).ok());
                let cells = cells
                    .into_iter()
                    .flatten()
                    .map(|cell| String::from_utf8_lossy(cell).into_owned());
                (cells.collect(), span.line)
            })
            .unzip();
        Self { sample, delimiter, has_hint, rows, lines, lost, is_too_short }
    }

    fn width(&self) -> usize {
        self.rows.iter().take(5).map(Vec::len).max().unwrap_or(0)
    }

    fn evidence(&self, cell: &str) -> Evidence {
        evidence(Value::of_text(cell), self.sample.options)
    }

    fn tally(&self, column: usize, rows: std::ops::Range<usize>) -> Tally {
        let mut tally = Tally::default();
        let cells = self.rows[rows].iter().filter_map(|row| row.get(column));
        cells.for_each(|cell| tally.add(Value::of_text(cell), self.sample.options));
        tally
    }

    /// The header is the row that names the wanted field. A title may name it too, so a row with
    /// other names beside it, and with boards beneath it, goes first.
    fn named_reading(&self) -> Option<Reading> {
        let wanted = self.sample.wanted_names();
        let is_record =
            |row: &Vec<String>| row.iter().any(|cell| self.evidence(cell) == Evidence::Strong);
        let candidates = self.rows.iter().take_while(|row| !is_record(row)).enumerate().filter_map(
            |(at, row)| {
                let column = wanted
                    .iter()
                    .find_map(|name| row.iter().position(|cell| same_name(cell, name)))?;
                let below = self.tally(column, at + 1..self.rows.len().min(at + 9));
                let boards = below.at_least(Evidence::Fair);
                let is_title = filled(row) == 1
                    && boards == 0
                    && self.rows.get(at + 1).is_some_and(|next| {
                        filled(next) > 1 && self.rows[at + 1..].iter().any(is_record)
                    });
                (!is_title).then_some((boards > 0, filled(row) > 1, std::cmp::Reverse(at), boards))
            },
        );
        let (.., std::cmp::Reverse(header), boards) = candidates.max()?;
        Some(Reading {
            header: Some(header),
            first_record: header + 1,
            inferred: Ok(None),
            score: (true, boards, 0),
        })
    }

    /// With no name to go by, the records start at the first board, or at the rows like it above.
    fn inferred_reading(&self) -> Option<Reading> {
        let is_generated_name = |name: &String| name.to_lowercase().starts_with("column");
        let given_column = self.sample.options.board_field.as_ref().is_some_and(is_generated_name);
        if !self.sample.may_infer() && !given_column {
            return None;
        }
        let (mut first_record, column) =
            [Evidence::Strong, Evidence::Fair, Evidence::Weak].into_iter().find_map(|level| {
                let in_row =
                    |row: &Vec<String>| row.iter().position(|cell| self.evidence(cell) >= level);
                self.rows.iter().enumerate().find_map(|(at, row)| Some((at, in_row(row)?)))
            })?;
        let model = &self.rows[first_record];
        // Rows between an earlier record and this one are records too, however damaged.
        let above = &self.rows[..first_record];
        first_record =
            above.iter().position(|row| self.is_like(row, model, column)).unwrap_or(first_record);
        let names_column =
            |&at: &usize| self.rows[at].get(column).is_some_and(|name| !name.trim().is_empty());
        let is_title =
            |&at: &usize| column == 0 && filled(&self.rows[at]) == 1 && filled(model) > 1;
        let header = first_record.checked_sub(1).filter(names_column).filter(|at| !is_title(at));

        let names = self.names(header, first_record);
        let records = first_record..self.rows.len();
        let tallies: Vec<_> = names
            .iter()
            .enumerate()
            .map(|(at, name)| (&**name, self.tally(at, records.clone())))
            .collect();
        let inferred = match &self.sample.options.board_field {
            Some(given) => Ok(Some(names.iter().position(|name| same_name(name, given))?)),
            None => choose(&tallies, self.sample.options),
        };
        let tally = &tallies.get(inferred.clone().unwrap_or(Some(column))?)?.1;
        let score = (false, tally.at_least(Evidence::Strong), tally.at_least(Evidence::Fair));
        Some(Reading { header, first_record, inferred, score })
    }

    /// Whether `row` is a record like `model`, though its board may be damaged.
    fn is_like(&self, row: &[String], model: &[String], column: usize) -> bool {
        let numbered = row.iter().skip_while(|cell| cell.is_empty());
        let is_pandas_header =
            filled(row) > 0 && numbered.zip(0..).all(|(cell, n)| *cell == n.to_string());
        let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let letters = |cell: &str| cell.replace(|c: char| c.is_ascii_digit(), "");
        let has_like_id = row
            .iter()
            .zip(model)
            .any(|(a, b)| has_digits(a) && has_digits(b) && letters(a) == letters(b));
        let has_board = row.get(column).is_some_and(|cell| self.evidence(cell) > Evidence::None);
        // A row with no cells was too long to read.
        row.is_empty() || !is_pandas_header && (has_like_id || has_board)
    }

    /// Distinct names for the columns. A column without one is `column1`, `column2` and so on.
    fn names(&self, header: Option<usize>, first_record: usize) -> Vec<String> {
        let header = header.map(|header| &self.rows[header]);
        let usual_width = || {
            let mut widths: Vec<_> =
                self.rows[first_record..].iter().map(Vec::len).filter(|&w| w > 0).collect();
            widths.sort_unstable();
            widths.get(widths.len() / 2).copied().unwrap_or(1)
        };
        let mut taken = HashSet::new();
        let name = |column: usize| {
            let given = header.map(|header| header[column].trim()).filter(|name| !name.is_empty());
            let mut name = given.map_or_else(|| format!("column{}", column + 1), String::from);
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", column + 1);
            }
            name
        };
        (0..header.map_or_else(usual_width, Vec::len)).map(name).collect()
    }

    /// Whether the lines are as likely the rows of one square board as boards of their own.
    fn could_be_one_board(&self) -> bool {
        let is_row = |row: &Vec<String>, side: usize| matches!(&row[..], [cell] if cell.trim().len() == side && cell.trim().bytes().all(|b| b.is_ascii_digit()));
        let side = 1 + self.lines.windows(2).take_while(|pair| pair[1] == pair[0] + 1).count();
        let options = self.sample.options;
        side > 1
            && options.size.is_none()
            && options.format.is_none()
            && self.rows[..side].iter().all(|row| is_row(row, side))
    }

    fn dialect(&self, reading: Reading) -> Detected {
        let Reading { header, first_record, inferred, .. } = reading;
        let names = self.names(header, first_record);
        let cells = header.map_or(&[][..], |header| &self.rows[header]);
        let is_spaced = cells.iter().any(|cell| cell.trim() != cell);
        let syntax = Syntax::Csv { delimiter: self.delimiter, names: names.clone(), is_spaced };
        let mut dialect =
            Dialect::new(Framing::Rows { delimiter: self.delimiter }, syntax, self.sample);
        let is_repeated =
            |name: &&String| cells.iter().filter(|cell| same_name(cell, name)).count() > 1;
        if let Some(name) = self.sample.wanted_names().iter().find(is_repeated) {
            return Detected::Refused(format!(
                "several columns are named {name}; rename all but one"
            ));
        }
        if header.is_none() && self.could_be_one_board() {
            return Detected::Refused(
                "the lines could be the rows of one board, or a board each; join a board's rows \
                 with /, or give --input-format text to read a board a line"
                    .into(),
            );
        }
        let titles = header.unwrap_or(first_record);
        if titles > 0 {
            let text = excerpt(self.rows[0].concat().as_bytes());
            dialect.notes.push(format!(
                "skipping {} at the top ('{text}')",
                counted(titles, "title row", "title rows")
            ));
        }
        match inferred {
            Err(cause) => return Detected::Refused(cause),
            Ok(None) => {}
            Ok(Some(column)) => {
                dialect.board_names = vec![names[column].clone()];
                dialect.notes.extend(header.map(|header| {
                    let name = excerpt(names[column].as_bytes());
                    format!(
                        "taking line {} as the header, and reading boards from its column {name}",
                        self.lines[header]
                    )
                }));
            }
        }
        dialect.is_table = self.delimiter != NO_DELIMITER && (header.is_some() || names.len() > 1);
        dialect.preamble = first_record + usize::from(self.has_hint);
        let field = |name| Field { name, is_nested: false, has_strings: true, has_others: false };
        (dialect.fields, dialect.fields_are_complete) =
            (names.into_iter().map(field).collect(), true);
        dialect.has_text_ids = dialect.field(&dialect.id_name).is_some();
        Detected::Dialect(Box::new(dialect))
    }
}
