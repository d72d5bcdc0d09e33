//! What the first grids of a given size show of all the others: which lines can be rows, and how many
//! lines that look like rows stand between two grids.

use super::lines::TextLine;
use crate::read::sniff::row_look::{Family, RowLook};

const MOST_ABOVE: usize = 6;
const MOST_BETWEEN: usize = 3;
const FIRST_GRIDS: usize = 4;

/// What a line is, seen alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Blank,
    /// Of other characters than the rows.
    Words,
    /// A number, a size, or a damaged row.
    Doubtful,
    Row,
}

pub struct Frame {
    pub size: (usize, usize),
    /// A row of each family that the grids have.
    models: Vec<RowLook>,
    /// The labels above the first grid, and above each other one. Words are not counted.
    pub above: usize,
    pub between: usize,
}

impl Frame {
    /// `is_whole` says that `lines` are all that there are.
    pub fn of(lines: &[TextLine], size: (usize, usize), is_whole: bool) -> Self {
        let mut frame = Self { size, models: Vec::new(), above: 0, between: 0 };
        for [line, next] in lines.array_windows() {
            frame.learn_family(line.look, next.look);
        }
        if frame.models.is_empty() {
            let full = lines.iter().map(|line| line.look).filter(|&look| frame.is_full(look));
            frame.models.extend(full.min_by_key(|look| look.family == Family::Small));
        }
        let is_alike = |line: &&TextLine| matches!(frame.class(line), Class::Doubtful | Class::Row);
        let alike: Vec<_> = lines.iter().filter(is_alike).collect();
        let choices = (0..=MOST_BETWEEN)
            .flat_map(|between| (0..=MOST_ABOVE).map(move |above| (above, between)));
        let scored =
            choices.filter_map(|choice| Some((frame.misfit(&alike, choice, is_whole)?, choice)));
        (frame.above, frame.between) =
            scored.min_by_key(|&(misfit, _)| misfit).map_or((0, 0), |(_, choice)| choice);
        frame
    }

    /// Two full lines of one family, one below the other, are rows.
    pub fn learn_family(&mut self, line: RowLook, next: RowLook) {
        let is_known = self.models.iter().any(|model| model.family == line.family);
        if !is_known && line.family == next.family && self.is_full(line) && self.is_full(next) {
            self.models.push(line);
        }
    }

    fn is_full(&self, look: RowLook) -> bool {
        look.is_pure && look.width == self.size.1
    }

    pub fn class(&self, line: &TextLine) -> Class {
        // An empty row of tiles is akin to any word, so it is no model for small letters.
        let is_model = |model: &RowLook| {
            model.is_akin_to(line.look)
                && (line.look.family != Family::Small || model.family == Family::Small)
        };
        match line.look {
            look if look.width == 0 => Class::Blank,
            _ if !self.models.is_empty() && !self.models.iter().any(is_model) => Class::Words,
            look if self.is_full(look) => Class::Row,
            _ => Class::Doubtful,
        }
    }

    /// How badly so many labels fit the first grids, in half lines. `None` if a row would be lost.
    fn misfit(
        &self,
        lines: &[&TextLine],
        (above, between): (usize, usize),
        is_whole: bool,
    ) -> Option<i32> {
        let rows = self.size.0;
        let period = rows.checked_add(between)?;
        let (top, rest) = lines.split_at_checked(above)?;
        let is_row = |line: &&TextLine| self.class(line) == Class::Row;
        let grids = (rest.len() + between) / period;
        let mut misfit = 0;

        let (headings, first_labels) = top.split_at(above.saturating_sub(between));
        for line in headings {
            let count = label_number(line).filter(|_| line.text.iter().all(u8::is_ascii_digit));
            misfit += match count {
                _ if says_size(line, self.size) => -1,
                Some(count) if is_whole && count == grids as u64 => -1,
                _ if is_row(line) => return None,
                Some(count) if !is_whole && count >= grids as u64 => 0,
                _ => 2,
            };
        }
        let is_borne_out = rest.len() >= period;
        if !is_borne_out
            && first_labels.iter().any(|line| is_row(line) && !says_size(line, self.size))
        {
            return None;
        }
        let mut earlier = first_labels;
        for grid in rest.chunks(period).take(FIRST_GRIDS) {
            let (grid, labels) = grid.split_at(rows.min(grid.len()));
            if grid.iter().any(is_row) {
                misfit += 2 * grid.iter().filter(|line| !is_row(line)).count() as i32;
                misfit += 2 * grid.array_windows().filter(|[a, b]| b.number > a.number + 1).count()
                    as i32;
            }
            let is_explained = |(place, label): (usize, &&TextLine)| {
                let before = earlier.get(place);
                let is_sure = says_size(label, self.size)
                    || before.is_some_and(|before| follows(before, label));
                is_sure || !is_row(label) && before.is_none_or(|before| !is_row(before))
            };
            if !labels.iter().enumerate().all(is_explained) {
                return None;
            }
            earlier = labels;
        }
        let left_over = &rest[(grids * period).min(rest.len())..];
        Some(misfit + 3 * i32::from(is_whole && left_over.iter().any(is_row)))
    }
}

/// The number in a label such as `7`, `#7` or `Level 7`.
fn label_number(line: &TextLine) -> Option<u64> {
    let digits: String = line
        .text
        .iter()
        .filter(|byte| byte.is_ascii_digit())
        .map(|&byte| char::from(byte))
        .collect();
    digits.parse().ok()
}

/// Whether `label` is `earlier` with the next number.
pub fn follows(earlier: &TextLine, label: &TextLine) -> bool {
    let words = |line: &TextLine| {
        Vec::from_iter(line.text.iter().copied().filter(|byte| !byte.is_ascii_digit()))
    };
    let next = label_number(earlier).and_then(|number| number.checked_add(1));
    next.is_some() && next == label_number(label) && words(earlier) == words(label)
}

/// `3 4`, `3x4`, or `3` for a square.
pub fn says_size(line: &TextLine, (rows, cols): (usize, usize)) -> bool {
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
