//! Sees from their look that lines are the rows of grids, so that they are never keyed as a board
//! each.

use std::collections::HashMap;

use unicode_segmentation::UnicodeSegmentation;

use super::look::is_valid_alone;
use crate::notation::{EMOJI_SELECTOR, Marks, Notation, Value};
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

/// What most of a line's characters are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Digits,
    Capitals,
    Small,
    /// No letters or digits, as in an empty row of tiles; the symbols of `--cells`; or names.
    Marks,
    /// Not the symbols of `--cells`.
    Foreign,
}

#[derive(Clone, Copy, Debug)]
pub struct RowLook {
    /// The number of cells; 0 for a blank line.
    pub width: usize,
    pub is_spaced: bool,
    pub family: Family,
    /// Every character could be a cell of that family.
    pub is_pure: bool,
}

/// `line` without the brackets and the comma of a printed array's row.
pub fn bare_row(line: &str) -> &str {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{1A}');
    if line.starts_with(['[', ']']) { line.trim_matches(['[', ']', ',', ' ']) } else { line }
}

impl RowLook {
    pub fn of(row: &str, notation: Notation) -> Self {
        let is_gap = |c: char| matches!(c, ' ' | '\t' | ',');
        let mut counts = [0; 5];
        let mut cells = 0;
        let mut odd_marks = 0;
        for character in row.chars().filter(|&c| !is_gap(c) && c != EMOJI_SELECTOR) {
            let is_mark =
                |marks: Marks| marks.cell_of(character.encode_utf8(&mut [0; 4]), true).is_some();
            let character = if notation.marks.is_some_and(is_mark) { '.' } else { character };
            let family = match (notation.symbols, character) {
                _ if notation.has_words() => Family::Marks,
                (Some(symbols), _) if symbols.digit_of(character).is_some() => Family::Marks,
                (Some(_), _) => Family::Foreign,
                (None, '0'..='9') => Family::Digits,
                (None, 'A'..='Z') => Family::Capitals,
                (None, 'a'..='z') => Family::Small,
                (None, _) => {
                    odd_marks += usize::from(!matches!(character, '.' | '*'));
                    cells += 1;
                    continue;
                }
            };
            counts[family as usize] += 1;
            cells += 1;
        }
        // The last of equals wins.
        let families =
            [Family::Foreign, Family::Small, Family::Capitals, Family::Digits, Family::Marks];
        let family = families
            .into_iter()
            .max_by_key(|&family| counts[family as usize])
            .unwrap_or(Family::Marks);
        let is_spaced = row.contains(is_gap);
        Self {
            width: if is_spaced {
                row.split(is_gap).filter(|word| !word.is_empty()).count()
            } else if notation.has_words() {
                row.graphemes(true).count()
            } else {
                cells
            },
            is_spaced,
            family,
            is_pure: family != Family::Foreign
                && odd_marks == 0
                && counts[family as usize] == counts.iter().sum::<usize>(),
        }
    }

    /// Whether the two lines could be rows of one board, to judge by their characters.
    pub fn is_akin_to(self, other: Self) -> bool {
        use Family::{Capitals, Foreign, Marks, Small};
        match (self.family, other.family) {
            _ if self.width == 0 || other.width == 0 => false,
            (Foreign, _) | (_, Foreign) => false,
            (Marks, Capitals | Small) | (Capitals | Small, Marks) => true,
            (ours, theirs) => ours == theirs,
        }
    }
}
