//! Sees that lines are the rows of grids, so that they are never keyed a board each.

use std::collections::HashMap;

use super::look::is_valid_alone;
use super::row_look::{Family, RowLook};
use crate::notation::value::Value;
use crate::read::options::ReadOptions;

const SAMPLED_LINES: usize = 200;
/// A flat board of fewer digits is 2×2, and far rarer than a row of four.
const FEWEST_FLAT_DIGITS: usize = 9;

struct SampleLine<'a> {
    text: &'a str,
    look: RowLook,
}

/// Whether most of the first lines stand in runs that look like grids.
pub fn looks_like_grids(head: &[u8], options: &ReadOptions) -> bool {
    let text = String::from_utf8_lossy(head).replace("\r\n", "\n");
    let line = |text| SampleLine { text, look: RowLook::of(text, options.notation()) };
    let lines: Vec<_> =
        text.split(['\n', '\r']).take(SAMPLED_LINES).map(str::trim).map(line).collect();
    let has_words = options.notation().has_words();
    let are_alike = |a: &SampleLine<'_>, b: &SampleLine<'_>| {
        a.could_be_row(has_words)
            && b.could_be_row(has_words)
            && a.look.width == b.look.width
            && a.look.is_akin_to(b.look)
    };
    let runs: Vec<_> = lines.chunk_by(are_alike).collect();
    let has_several = runs.iter().filter(|run| run[0].look.width > 0).count() > 1;
    let grids = runs.iter().filter(|run| run.len() > 1 && is_grid(run, has_several, options));
    let in_grids: usize = grids.map(|run| run.len()).sum();
    in_grids > 0 && 2 * in_grids >= lines.iter().filter(|line| line.look.width > 0).count()
}

impl SampleLine<'_> {
    fn could_be_row(&self, has_words: bool) -> bool {
        let has_cells =
            if has_words { self.has_one_kind_of_gap() } else { self.has_single_cells() };
        self.look.width > 1 && has_cells && !self.text.contains(['/', '[', '(', '"', ';', '|'])
    }

    /// With both kinds, as in `p1,1 1 2 2`, it is a table's row.
    fn has_one_kind_of_gap(&self) -> bool {
        let fields: Vec<_> = self.text.split([',', '\t']).collect();
        fields.len() == 1 || !fields.iter().any(|field| field.trim().contains(' '))
    }

    fn has_single_cells(&self) -> bool {
        let mut words = self.text.split([' ', '\t', ',']);
        let could_be_csv = self.text.contains([',', '\t']) && !self.look.is_pure;
        !could_be_csv && (!self.look.is_spaced || words.all(|word| word.chars().count() <= 1))
    }
}

fn is_grid(run: &[SampleLine<'_>], is_one_of_several: bool, options: &ReadOptions) -> bool {
    let RowLook { width, is_spaced, family, .. } = run[0].look;
    if let Some((rows, cols)) = options.size {
        return rows > 1 && width == cols;
    }
    // A row of names is often a valid board by itself, so that shows nothing.
    if options.notation().has_words() {
        return true;
    }
    let is_board = |line: &&SampleLine<'_>| is_valid_alone(Value::of_text(line.text), options);
    let are_hands = family == Family::Digits || options.cells.is_some();
    if 2 * run.iter().filter(is_board).count() <= run.len() {
        return are_hands || is_spaced || could_be_one_board(run, |copies| copies % 2 == 0);
    }
    let is_narrow = width < FEWEST_FLAT_DIGITS;
    let are_squares = run.len() == width || is_narrow && run.len().is_multiple_of(width);
    are_squares
        || is_narrow && (is_spaced || is_one_of_several)
        || !are_hands && could_be_one_board(run, |copies| copies == 2)
}

/// Whether the lines are made of two symbols, or between them have a fitting number of each letter.
fn could_be_one_board(run: &[SampleLine<'_>], fits: fn(usize) -> bool) -> bool {
    let mut counts = HashMap::<char, usize>::new();
    for character in run.iter().flat_map(|line| line.text.chars()) {
        *counts.entry(character).or_default() += 1;
    }
    counts.len() <= 2 || counts.iter().all(|(cell, &count)| !cell.is_alphabetic() || fits(count))
}
