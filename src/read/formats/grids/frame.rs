//! What the first grids of a given size show of all the others: which lines can be rows, and how many
//! lines that look like rows stand between two grids.

use super::lines::TextLine;
use crate::read::sniff::grids::{Family, RowLook};

const MOST_ABOVE: usize = 6;
const MOST_BETWEEN: usize = 3;
const FIRST_GRIDS: usize = 4;

// Each guess of how many labels there are gets a score, and the lowest wins. Only the order of these
// weights matters: a sign in favour breaks a tie, but never outweighs a line that does not fit.
/// A heading says the size, or the number of grids.
const CONFIRMED: i32 = -1;
/// A heading has no meaning, or a grid has a damaged row or a gap.
const UNEXPLAINED_LINE: i32 = 2;
/// Rows are left over after the last grid, which is worse than one odd line and better than two.
const LEFT_OVER_ROWS: i32 = 3;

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

    /// How badly so many labels fit the first grids. `None` if a row would be lost.
    fn misfit(
        &self,
        lines: &[&TextLine],
        (above, between): (usize, usize),
        is_whole: bool,
    ) -> Option<i32> {
        let rows = self.size.0;
        let period = rows.checked_add(between)?;
        let (top, rest) = lines.split_at_checked(above)?;
        let (headings, first_labels) = top.split_at(above.saturating_sub(between));
        let grids = (rest.len() + between) / period;
        let of_heading = |line: &&TextLine| self.misfit_of_heading(line, grids as u64, is_whole);
        let mut misfit = headings.iter().map(of_heading).sum::<Option<i32>>()?;

        // Only a second grid's labels could show that a label which looks like a row is none.
        let is_row = |line: &&TextLine| self.class(line) == Class::Row;
        let is_risky = |line: &&TextLine| is_row(line) && !says_size(line, self.size);
        if rest.len() < period && first_labels.iter().any(is_risky) {
            return None;
        }
        let mut earlier = first_labels;
        for grid in rest.chunks(period).take(FIRST_GRIDS) {
            let (grid, labels) = grid.split_at(rows.min(grid.len()));
            if grid.iter().any(is_row) {
                let damaged = grid.iter().filter(|line| !is_row(line)).count();
                let gaps = grid.array_windows().filter(|[a, b]| b.number > a.number + 1).count();
                misfit += UNEXPLAINED_LINE * (damaged + gaps) as i32;
            }
            let is_label = |(place, line): (usize, &&TextLine)| {
                self.could_be_label(line, earlier.get(place).copied())
            };
            labels.iter().enumerate().all(is_label).then_some(())?;
            earlier = labels;
        }
        let left_over = &rest[(grids * period).min(rest.len())..];
        Some(misfit + LEFT_OVER_ROWS * i32::from(is_whole && left_over.iter().any(is_row)))
    }

    /// The misfit of a line above all grids and their labels. `None` if it is a row.
    fn misfit_of_heading(&self, line: &TextLine, grids: u64, is_whole: bool) -> Option<i32> {
        match label_number(line).filter(|_| line.text.iter().all(u8::is_ascii_digit)) {
            _ if says_size(line, self.size) => Some(CONFIRMED),
            Some(count) if is_whole && count == grids => Some(CONFIRMED),
            _ if self.class(line) == Class::Row => None,
            // The number may count grids that are not in sight yet.
            Some(count) if !is_whole && count >= grids => Some(0),
            _ => Some(UNEXPLAINED_LINE),
        }
    }

    /// `before` is the label in the same place above the grid before.
    fn could_be_label(&self, line: &TextLine, before: Option<&TextLine>) -> bool {
        let is_sure =
            says_size(line, self.size) || before.is_some_and(|before| follows(before, line));
        is_sure || before.into_iter().chain([line]).all(|line| self.class(line) != Class::Row)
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
