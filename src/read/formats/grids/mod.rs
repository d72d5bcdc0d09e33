//! Grids in plain text, a row on each line. Each is rewritten on the fly as a JSON record, on the line of its first row.
//!
//! ```text
//! 010 ⏎ 111 ⏎   →  {"board":"010/111/"}
//! ```
//!
//! A blank line ends a board. With a size, so does its last row, and the lines between two boards
//! are *labels*. Words are known by their characters, and any other label by its place in the
//! [`Frame`]. So a damaged row shifts nothing, and where the frame does not hold, reading stops.

pub mod frame;
pub mod lines;

use std::io;
use std::sync::mpsc::Sender;

use self::frame::{Class, Frame, follows, says_size};
use self::lines::{TextLine, TextLines};
use crate::base::{counted, excerpt};
use crate::io::Stream;
use crate::read::cut::chunk::MAX_RECORD;
use crate::read::options::ReadOptions;

/// More than any puzzle has, so a board that is cut off here is still invalid.
const MOST_ROWS: usize = 1 << 14;

struct Grids {
    lines: TextLines,
    /// Without a size, only blank lines part the boards.
    frame: Option<Frame>,
    /// The line that the rewritten text has got to.
    written_line: u64,
    /// The labels that are no words: those above the latest grid, and those since.
    earlier_labels: Vec<TextLine>,
    labels: Vec<TextLine>,
    /// How many labels, words too, have stood since the latest grid, and above the two before.
    label_count: usize,
    earlier_counts: [usize; 2],
    has_had_grid: bool,
    /// Where the grids began that have had nothing between them, if a grid has just ended.
    stretch_start: Option<u64>,
    passed_over: u64,
    first_passed_over: String,
}

pub fn open(stream: Stream, options: &ReadOptions, notes: Sender<String>) -> io::Result<Stream> {
    let mut lines = TextLines::new(stream, options.notation());
    let frame = match options.size {
        Some(size) => Some(lines.view().map(|(view, is_whole)| Frame::of(view, size, is_whole))?),
        None => None,
    };
    let mut grids = Grids {
        lines,
        frame,
        written_line: 1,
        earlier_labels: Vec::new(),
        labels: Vec::new(),
        label_count: 0,
        earlier_counts: [0; 2],
        has_had_grid: false,
        stretch_start: None,
        passed_over: 0,
        first_passed_over: String::new(),
    };
    Ok(Stream::of_parts(move |out| {
        let has_more = grids.write_next(out)?;
        if !has_more && grids.passed_over > 0 {
            let count = counted(grids.passed_over, "line that is no row", "lines that are no rows");
            let _ = notes.send(format!("passing over {count}, from {}", grids.first_passed_over));
        }
        Ok(has_more)
    }))
}

impl Grids {
    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(&TextLine { number, .. }) = self.lines.peek(0)? else { return Ok(false) };
        if self.written_line < number {
            out.resize((number - self.written_line).min(1 << 16) as usize, b'\n');
            self.written_line += out.len() as u64;
        } else if self.is_label(number)? {
            self.pass_over()?;
        } else {
            write_record(&self.take_grid(number)?, out);
        }
        Ok(true)
    }

    /// The class of a line to come. The end of the text is blank.
    fn class(&mut self, index: usize) -> io::Result<Class> {
        let next = self.lines.peek(index + 1)?.map(|line| line.look);
        let Some(line) = self.lines.peek(index)?.filter(|line| line.look.width > 0) else {
            return Ok(Class::Blank);
        };
        let Some(frame) = &mut self.frame else { return Ok(Class::Row) };
        if let Some(next) = next.filter(|_| frame.class(line) == Class::Words) {
            frame.learn_family(line.look, next);
        }
        Ok(frame.class(line))
    }

    /// How many lines from `first` on could be rows, up to `most`.
    fn run(&mut self, first: usize, most: usize) -> io::Result<usize> {
        let mut count = 0;
        while count < most && matches!(self.class(first + count)?, Class::Doubtful | Class::Row) {
            count += 1;
        }
        Ok(count)
    }

    /// Whether the next line, which has this `number`, stands between grids.
    fn is_label(&mut self, number: u64) -> io::Result<bool> {
        let class = self.class(0)?;
        let Some(Frame { size, above, between, .. }) = self.frame else {
            return Ok(class == Class::Blank);
        };
        let rows = size.0.min(MOST_ROWS);
        // The frame says how many labels stand above a grid, and not all of those have come.
        let is_expected = self.labels.len() < if self.has_had_grid { between } else { above };
        match class {
            Class::Blank => Ok(true),
            Class::Row => Ok(is_expected && self.is_row_a_label(number, rows)?),
            Class::Doubtful => {
                Ok(is_expected || self.is_label_due() || self.stands_apart(size, rows)?)
            }
            Class::Words => {
                Ok(is_expected || between > 0 || self.is_words_a_label(number, rows)?)
            }
        }
    }

    /// Decides on a line that looks like a row, in a place where a label is expected.
    fn is_row_a_label(&mut self, number: u64, rows: usize) -> io::Result<bool> {
        if !self.has_had_grid || self.is_next_label(0, self.labels.len())? {
            return Ok(true);
        }
        // A grid that lacks its label still shows where it starts, if it stands apart.
        if self.run(0, rows + 1)? == rows {
            return Ok(false);
        }
        Err(lost(number, "a label should stand here, as it does above the first grids"))
    }

    /// Whether the next line, which could be a damaged row, belongs to no grid: it is a lone size or
    /// last line, or a whole grid of another width follows it.
    fn stands_apart(&mut self, size: (usize, usize), rows: usize) -> io::Result<bool> {
        let below = self.run(1, rows + 1)?;
        if below == 0 && rows > 1 {
            let is_size = self.lines.peek(0)?.is_some_and(|line| says_size(line, size));
            return Ok(is_size || self.lines.peek(2)?.is_none());
        }
        Ok(below == rows && self.is_whole_grid(1, rows)? && self.differs_in_width()?)
    }

    /// Words can come to look like a row, as `Level 1000` does. Their place still shows them.
    fn is_label_due(&self) -> bool {
        self.earlier_counts.iter().all(|&count| count > self.label_count)
    }

    /// A first row can be damaged past knowing, so the rows below must make whole grids.
    fn is_words_a_label(&mut self, number: u64, rows: usize) -> io::Result<bool> {
        let below = self.run(1, usize::MAX)?;
        let is_in_view = self.lines.is_in_view(1 + below);
        let is_like_a_row = self.lines.peek(0)?.map(|line| line.look.width)
            == self.frame.as_ref().map(|frame| frame.size.1);
        let follows_a_grid = self.stretch_start.is_some_and(|start| number > start + rows as u64);
        match is_in_view {
            true => {
                Ok(below == 0 || !is_like_a_row || !(below + 1).is_multiple_of(rows) || rows == 1)
            }
            false if is_like_a_row && follows_a_grid => {
                Err(lost(number, "this could be a label or a damaged row"))
            }
            false => Ok(true),
        }
    }

    fn is_whole_grid(&mut self, first: usize, rows: usize) -> io::Result<bool> {
        for index in first..first + rows {
            if self.class(index)? != Class::Row {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the next line differs in width from the one below it.
    fn differs_in_width(&mut self) -> io::Result<bool> {
        let mut width = |index| io::Result::Ok(self.lines.peek(index)?.map(|line| line.look.width));
        Ok(width(0)? != width(1)?)
    }

    /// Whether a line to come is the size, or carries on the labels at this `place` above a grid.
    fn is_next_label(&mut self, index: usize, place: usize) -> io::Result<bool> {
        let Some((line, frame)) = self.lines.peek(index)?.zip(self.frame.as_ref()) else {
            return Ok(false);
        };
        let first = self.earlier_labels.len().saturating_sub(frame.between);
        let earlier = self.earlier_labels.get(first + place);
        Ok(says_size(line, frame.size) || earlier.is_some_and(|earlier| follows(earlier, line)))
    }

    fn pass_over(&mut self) -> io::Result<()> {
        let class = self.class(0)?;
        self.stretch_start = None;
        let Some(line) = self.lines.take()?.filter(|_| class != Class::Blank) else {
            return Ok(());
        };
        if self.passed_over == 0 {
            self.first_passed_over = format!("line {}: '{}'", line.number, excerpt(&line.text));
        }
        self.passed_over += 1;
        self.label_count += 1;
        if class != Class::Words && self.labels.len() < 16 {
            self.labels.push(line);
        }
        Ok(())
    }

    /// How many lines the grid has that starts at the next one.
    fn height(&mut self, number: u64) -> io::Result<usize> {
        let Some(Frame { size: (rows, _), between, .. }) = self.frame else {
            return Ok(usize::MAX);
        };
        let rows = rows.min(MOST_ROWS);
        for index in 1..rows {
            let is_cut_short = match self.class(index)? {
                Class::Blank => true,
                Class::Words => {
                    self.stretch_start.is_none() && self.run(index + 1, rows + 1)? == rows
                }
                Class::Doubtful => between > 0 && self.is_next_label(index, 0)?,
                Class::Row => false,
            };
            match self.stretch_start {
                _ if !is_cut_short => {}
                // The missing row could be any of theirs.
                Some(start) if start < number => {
                    return Err(lost(
                        start,
                        &format!(
                            "the lines from here to {} do not make whole boards",
                            number + index as u64 - 1
                        ),
                    ));
                }
                _ => return Ok(index),
            }
        }
        // Too few lines for two boards are one with rows to spare.
        let run = if self.stretch_start.is_none() { self.run(0, 2 * rows)? } else { 0 };
        let is_tall = (rows + 1..2 * rows).contains(&run)
            && (self.class(run - 1)? == Class::Row
                || self.class(0)? != Class::Row && self.class(rows - 1)? != Class::Row);
        Ok(if is_tall && between == 0 { run } else { rows })
    }

    /// Rows past a record's limit are let go.
    fn take_grid(&mut self, number: u64) -> io::Result<Vec<TextLine>> {
        self.earlier_labels = std::mem::take(&mut self.labels);
        self.earlier_counts = [self.earlier_counts[1], std::mem::take(&mut self.label_count)];
        let height = self.height(number)?;
        let mut rows = Vec::new();
        let mut bytes = 0;
        for taken in 0..height {
            if self.class(0)? == Class::Blank {
                break;
            }
            let row = self.lines.take()?.filter(|_| bytes <= MAX_RECORD && taken < MOST_ROWS);
            bytes += row.as_ref().map_or(0, |row| row.text.len());
            rows.extend(row);
        }
        self.stretch_start.get_or_insert(number);
        self.has_had_grid = true;
        Ok(rows)
    }
}

fn lost(line: u64, cause: &str) -> io::Error {
    io::Error::other(format!(
        "line {line}: {cause}, so where the next grid starts cannot be told; mend the file, or put a \
         blank line between the grids"
    ))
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
