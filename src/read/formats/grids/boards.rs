//! Grids in plain text, a row on each line.
//!
//! A blank line ends a board. With a size, so does its last row, and a line between boards that is
//! no row is a *label*. A damaged first row looks like one too, so the lines below decide:
//!
//! ```text
//! 11    a label,          11    a damaged row,
//! 010   since three       111   since two
//! 111   rows follow       010   rows follow
//! 010
//! ```

use std::io;
use std::sync::mpsc::Sender;

use super::lines::{TextLine, TextLines};
use crate::io::stream::Stream;
use crate::read::cut::span::MAX_RECORD;
use crate::read::options::ReadOptions;
use crate::read::sniff::row_look::{Family, RowLook};
use crate::report::words::{counted, excerpt};

/// More than any puzzle has, so a board that is cut off here is still invalid.
const MOST_ROWS: usize = 1 << 14;

struct Grids {
    lines: TextLines,
    size: Option<(usize, usize)>,
    notes: Sender<String>,
    /// The line that the rewritten text has got to.
    written_line: u64,
    /// The first row of the latest board.
    latest: Option<RowLook>,
    /// Where the boards began that have had nothing between them, if a board has just ended.
    stretch_start: Option<u64>,
    /// The line after the lines that are akin, as last counted. `None` if that was out of view.
    kin_end: (u64, Option<u64>),
    /// What the next label would be, if they number the boards.
    next_number: u64,
    labels: u64,
    first_label: String,
    has_warned: bool,
}

pub fn open(stream: Stream, options: &ReadOptions, notes: Sender<String>) -> Stream {
    let mut grids = Grids {
        lines: TextLines::new(stream, options.notation()),
        size: options.size,
        notes,
        written_line: 1,
        latest: None,
        stretch_start: None,
        kin_end: (0, None),
        next_number: 1,
        labels: 0,
        first_label: String::new(),
        has_warned: false,
    };
    Stream::of_pieces(move |out| grids.write_next(out))
}

impl Grids {
    /// Whether whole boards follow the next line.
    fn boards_follow(&mut self, (rows, cols): (usize, usize)) -> io::Result<bool> {
        let Some(model) = self.lines.peek(1)?.map(|line| line.look) else { return Ok(false) };
        let whole_rows = self.lines.count_while(1, |line| is_whole_row(line.look, model, cols))?;
        Ok(whole_rows.is_some_and(|count| count > 0 && count.is_multiple_of(rows)))
    }

    /// How many lines follow the one called `number` that are rows, whole or damaged.
    fn rows_below(
        &mut self,
        number: u64,
        look: RowLook,
        size: (usize, usize),
    ) -> io::Result<Option<usize>> {
        // Counting anew for each line would take quadratic time.
        if number >= self.kin_end.0 {
            let is_row = |line: &TextLine| {
                line.look.is_akin_to(look) && (line.look.width == size.1 || !says_size(line, size))
            };
            let count = self.lines.count_while(1, is_row)?;
            let end = count.map(|count| number + 1 + count as u64);
            self.kin_end = (end.unwrap_or(number + size.0 as u64), end);
        }
        Ok(self.kin_end.1.map(|end| (end - number - 1) as usize))
    }

    /// How many lines the board that starts at the next one should have; 0 if that is a label.
    fn height_of_next(&mut self, size: (usize, usize)) -> io::Result<usize> {
        let (rows, cols) = size;
        let Some(line) = self.lines.peek(0)? else { return Ok(0) };
        let TextLine { number, look, .. } = *line;
        let value = number_in(line);
        let is_size = says_size(line, size);
        let below = self.looks_below(rows)?;
        if self.is_stranger(look, &below) {
            return Ok(0);
        }
        let is_spaced_alike = below.first().is_none_or(|next| next.is_spaced == look.is_spaced);
        let is_whole = is_whole_row(look, look, cols) && is_spaced_alike;
        if is_whole && self.stretch_start.is_some() {
            return Ok(rows);
        }

        let rows_below = self.rows_below(number, look, size)?;
        let is_count = rows_below.is_some_and(|lines| value == Some(lines.div_ceil(rows) as u64));
        if is_whole {
            return self.height_from_whole_row(rows_below, is_size || is_count, size);
        }
        let is_numbering = value == Some(self.next_number) && self.boards_are_numbered();
        if is_size || is_count || is_numbering || self.boards_follow(size)? {
            return Ok(0);
        }
        self.height_from_odd_row(look, rows_below, size)
    }

    /// The first few lines after the next that would be in one board with it.
    fn looks_below(&mut self, rows: usize) -> io::Result<Vec<RowLook>> {
        let mut below = Vec::new();
        for index in 1..rows.min(4) {
            match self.lines.peek(index)? {
                Some(line) if line.look.width > 0 => below.push(line.look),
                _ => break,
            }
        }
        Ok(below)
    }

    /// Whether a line's characters are those of neither the latest board nor the lines below it.
    fn is_stranger(&self, look: RowLook, below: &[RowLook]) -> bool {
        let is_word = matches!(look.family, Family::Small | Family::Foreign);
        let mut neighbours = Vec::from_iter(below.iter().copied().chain(self.latest));
        // An empty row of tiles is akin to any word, so other rows tell more.
        if is_word && neighbours.iter().any(|other| other.family != Family::Marks) {
            neighbours.retain(|other| other.family != Family::Marks);
        }
        !neighbours.iter().any(|other| other.is_akin_to(look)) && (is_word || !below.is_empty())
    }

    /// For the first line of a stretch, which has a row's width.
    fn height_from_whole_row(
        &mut self,
        rows_below: Option<usize>,
        reads_as_label: bool,
        (rows, cols): (usize, usize),
    ) -> io::Result<usize> {
        let Some(lines @ 1..) = rows_below else { return Ok(rows) };
        if reads_as_label && rows > 1 && lines.is_multiple_of(rows) {
            return Ok(0);
        }
        // Too few lines for two boards are one with rows to spare.
        let is_tall = (rows..rows + rows / 2).contains(&lines)
            && self.lines.peek(lines)?.is_some_and(|last| last.look.width == cols);
        Ok(if is_tall { lines + 1 } else { rows })
    }

    /// For a line that is akin to rows, but is no whole one.
    fn height_from_odd_row(
        &mut self,
        look: RowLook,
        rows_below: Option<usize>,
        (rows, cols): (usize, usize),
    ) -> io::Result<usize> {
        if look.width > 1 && look.width != cols {
            // A whole board of another size is one invalid row too.
            let is_alike = |line: &TextLine| line.look.width == look.width;
            let alike = self.lines.count_while(0, is_alike)?.unwrap_or(rows);
            if alike > 1 && (rows_below == Some(alike - 1) || alike >= rows) {
                return Ok(if alike.is_multiple_of(rows) { rows } else { alike });
            }
        }
        let completes_board = match rows_below {
            Some(lines) => (lines + 1).is_multiple_of(rows),
            None => self.stretch_start.is_some(),
        };
        Ok(if completes_board { rows } else { 0 })
    }

    /// Whether the labels so far, if any, have been 1, 2, 3 and so on.
    fn boards_are_numbered(&self) -> bool {
        self.next_number > 1 || self.latest.is_none()
    }

    /// Whether the next line is a label, though the board that starts like `first` lacks rows.
    fn is_cut_short(&mut self, first: RowLook) -> io::Result<bool> {
        let Some(line) = self.lines.peek(0)?.filter(|line| line.look.width > 0) else {
            return Ok(true);
        };
        let Some(size) = self.size.filter(|&(_, cols)| !is_whole_row(line.look, first, cols))
        else {
            return Ok(false);
        };
        let is_label = !line.look.is_akin_to(first)
            || says_size(line, size)
            || self.next_number > 1 && number_in(line) == Some(self.next_number);
        Ok(is_label && self.boards_follow(size)?)
    }

    fn pass_over(&mut self, line: &TextLine) {
        self.stretch_start = None;
        if line.look.width == 0 {
            return;
        }
        if self.labels == 0 {
            self.first_label = format!("line {}: '{}'", line.number, excerpt(&line.text));
        }
        self.labels += 1;
        if number_in(line) == Some(self.next_number) {
            self.next_number += 1;
        }
    }

    /// Takes up to `height` rows. Those past a record's limit are let go.
    fn take_rows(&mut self, height: usize) -> io::Result<Vec<TextLine>> {
        let mut rows = Vec::from_iter(self.lines.take()?);
        let Some(&TextLine { number, look, .. }) = rows.first() else { return Ok(rows) };
        let mut bytes = rows[0].text.len();
        let mut taken = 1;
        while taken < height && !self.is_cut_short(look)? {
            let row = self.lines.take()?.filter(|_| bytes <= MAX_RECORD && taken < MOST_ROWS);
            bytes += row.as_ref().map_or(0, |row| row.text.len());
            rows.extend(row);
            taken += 1;
        }
        if let Some(start) = self.stretch_start
            && taken < height
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let _ = self.notes.send(format!(
                "the lines from {start} on do not make whole boards; the last is invalid, but if a \
                 row is missing from an earlier one, those after it are misread"
            ));
        }
        self.stretch_start.get_or_insert(number);
        self.latest = Some(look);
        Ok(rows)
    }

    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(&TextLine { number, look, .. }) = self.lines.peek(0)? else {
            if self.labels > 0 {
                let count = counted(self.labels, "line that is no row", "lines that are no rows");
                let _ = self.notes.send(format!("passing over {count}, from {}", self.first_label));
            }
            return Ok(false);
        };
        if self.written_line < number {
            out.resize((number - self.written_line).min(1 << 16) as usize, b'\n');
            self.written_line += out.len() as u64;
            return Ok(true);
        }
        let height = match self.size {
            _ if look.width == 0 => 0,
            Some(size) => self.height_of_next(size)?,
            None => usize::MAX,
        };
        if height > 0 {
            write_record(&self.take_rows(height)?, out);
        } else if let Some(line) = self.lines.take()? {
            self.pass_over(&line);
        }
        Ok(true)
    }
}

fn write_record(rows: &[TextLine], out: &mut Vec<u8>) {
    let is_plain =
        |row: &TextLine| row.text.iter().all(|byte| *byte >= b' ' && !b"/\\\"'=[{(".contains(byte));
    out.extend_from_slice(br#"{"board":"#);
    if rows.iter().all(is_plain) {
        out.push(b'"');
        for row in rows {
            out.extend_from_slice(&row.text);
            out.push(b'/');
        }
        out.push(b'"');
    } else {
        // In a list, nothing that a row holds is taken for a row break or a bracket.
        let rows = Vec::from_iter(rows.iter().map(|row| String::from_utf8_lossy(&row.text)));
        out.extend_from_slice(serde_json::json!(rows).to_string().as_bytes());
    }
    out.push(b'}');
}

fn is_whole_row(look: RowLook, model: RowLook, cols: usize) -> bool {
    look.is_pure && look.width == cols && look.is_akin_to(model)
}

fn number_in(line: &TextLine) -> Option<u64> {
    let text = str::from_utf8(&line.text).ok()?;
    text.parse().ok().filter(|_| !text.starts_with('0'))
}

/// `3 4`, `3x4`, or `3` for a square.
fn says_size(line: &TextLine, (rows, cols): (usize, usize)) -> bool {
    let text = String::from_utf8_lossy(&line.text);
    let words = text.split([' ', '\t', ',', 'x', 'X']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<usize>> = words.take(3).map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        _ if text.starts_with('0') => false,
        Some(&[side]) => (side, side) == (rows, cols),
        Some(&[a, b]) => (a, b) == (rows, cols) || (b, a) == (rows, cols),
        _ => false,
    }
}
