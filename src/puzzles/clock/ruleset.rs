//! The rules that a clock's kind may carry.

use std::fmt;

use crate::base::Flaw;
use crate::puzzles::common::{Ruleset, set_once, transposes, unknown_rule};

/// With rules, the work on a board grows with the cube of its cells.
pub const MAX_RULED_SIDE: usize = 32;
const MAX_PATTERN_SIDE: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClockRules {
    pub has_holes: bool,
    pub wraps: bool,
    press: Option<Press>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Press {
    Pattern(Pattern),
    /// The pressed cell's whole row and column.
    Lines,
}

/// The cells that a press turns, with the pressed one in the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// By row, a bit for each column.
    lines: [u8; MAX_PATTERN_SIDE],
    rows: u8,
    cols: u8,
}

pub const CROSS: Pattern = Pattern { lines: [0b010, 0b111, 0b010, 0, 0, 0, 0], rows: 3, cols: 3 };

impl ClockRules {
    pub fn press(self) -> Press {
        self.press.unwrap_or(Press::Pattern(CROSS))
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self == Self::default()
    }
}

impl Pattern {
    fn parse(text: &str) -> Result<Self, Flaw> {
        let rows = Vec::from_iter(text.split('/'));
        let cols = rows[0].len();
        let is_side = |side: usize| side % 2 == 1 && side <= MAX_PATTERN_SIDE;
        let is_row =
            |row: &&str| row.len() == cols && row.bytes().all(|cell| b"01".contains(&cell));
        if !is_side(rows.len()) || !is_side(cols) || !rows.iter().all(is_row) || !text.contains('1')
        {
            return Err(
                "press is lines, or rows of 0 and 1 with odd sides up to 7x7 that turn some \
                        cell, such as press=010/101/010"
                    .into(),
            );
        }
        let mut pattern = Self { lines: [0; _], rows: rows.len() as u8, cols: cols as u8 };
        for (line, row) in pattern.lines.iter_mut().zip(rows) {
            *line = row.bytes().rev().fold(0, |line, cell| line << 1 | (cell - b'0'));
        }
        Ok(pattern)
    }

    fn has(self, row: u8, col: u8) -> bool {
        self.lines[usize::from(row)] >> col & 1 == 1
    }

    /// The pattern's cells, as rows down and columns right of the pressed one.
    pub fn offsets(self) -> impl Iterator<Item = (isize, isize)> + Clone {
        let from_middle = |at: u8, side: u8| isize::from(at) - isize::from(side / 2);
        (0..self.rows)
            .flat_map(move |row| (0..self.cols).map(move |col| (row, col)))
            .filter(move |&(row, col)| self.has(row, col))
            .map(move |(row, col)| (from_middle(row, self.rows), from_middle(col, self.cols)))
    }

    fn is_same_in(self, image: u8) -> bool {
        self.offsets().all(|(down, right)| {
            let (down, right) = if transposes(image) { (right, down) } else { (down, right) };
            let flipped = |offset: isize, bit: u8| if image & bit == 0 { offset } else { -offset };
            self.offsets().any(|other| other == (flipped(down, 1), flipped(right, 2)))
        })
    }
}

impl Ruleset for ClockRules {
    fn add(&mut self, rule: &str, value: Option<&str>) -> Result<(), Flaw> {
        match (rule, value) {
            ("holes", None) => self.has_holes = true,
            ("wrap", None) => self.wraps = true,
            ("holes" | "wrap", Some(_)) => return Err(format!("{rule} takes no value")),
            ("press", Some("lines")) => set_once(&mut self.press, Press::Lines, rule)?,
            ("press", text) => {
                let pattern = Pattern::parse(text.unwrap_or_default())?;
                set_once(&mut self.press, Press::Pattern(pattern), rule)?;
            }
            _ => return Err(unknown_rule(rule, "it has holes, wrap and press")),
        }
        Ok(())
    }

    fn symmetries(self, _: (usize, usize)) -> u8 {
        let Some(Press::Pattern(pattern)) = self.press else { return u8::MAX };
        (0..8).filter(|&image| pattern.is_same_in(image)).map(|image| 1 << image).sum()
    }

    fn has_holes(self) -> bool {
        self.has_holes
    }
}

impl fmt::Display for ClockRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.has_holes { "+holes" } else { "" })?;
        f.write_str(if self.wraps { "+wrap" } else { "" })?;
        match self.press {
            None => Ok(()),
            Some(Press::Lines) => f.write_str("+press=lines"),
            Some(Press::Pattern(pattern)) => write!(f, "+press={pattern}"),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.rows {
            f.write_str(if row > 0 { "/" } else { "" })?;
            for col in 0..self.cols {
                f.write_str(if self.has(row, col) { "1" } else { "0" })?;
            }
        }
        Ok(())
    }
}
