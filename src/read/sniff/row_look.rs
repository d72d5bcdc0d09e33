//! How a line of plain text looks, as the row of a grid.

use unicode_segmentation::UnicodeSegmentation;

use crate::notation::cells::Notation;
use crate::notation::marks::Marks;
use crate::notation::symbols::EMOJI_SELECTOR;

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
