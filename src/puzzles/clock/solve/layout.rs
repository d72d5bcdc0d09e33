//! What each press turns under any rules, as the solver and the generator know it.

use crate::puzzles::clock::board::{Clock, Shape};
use crate::puzzles::clock::ruleset::{CROSS, ClockRules, MAX_RULED_SIDE, Press};
use crate::puzzles::common::WALL;

/// All that the effect of a press depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub shape: Shape,
    pub rules: ClockRules,
    /// A bit for each cell that is missing.
    holes: [u64; MAX_RULED_SIDE * MAX_RULED_SIDE / 64],
}

impl Layout {
    pub fn new(shape: Shape, rules: ClockRules, holes: impl IntoIterator<Item = usize>) -> Self {
        let mut layout = Self { shape, rules, holes: [0; _] };
        for cell in holes {
            layout.holes[cell / 64] |= 1 << (cell % 64);
        }
        layout
    }

    pub fn of(board: Clock<'_>) -> Self {
        Self::new(board.shape(), board.rules, memchr::memchr_iter(WALL, board.grid.cells()))
    }

    #[inline(always)]
    pub fn is_hole(&self, cell: usize) -> bool {
        self.holes.get(cell / 64).is_some_and(|holes| holes >> (cell % 64) & 1 == 1)
    }

    pub fn has_holes(&self) -> bool {
        self.holes != [0; _]
    }

    /// Whether it plays as a plain clock does, whatever its kind says.
    pub fn has_chase(&self) -> bool {
        self.rules.press() == Press::Pattern(CROSS) && !self.rules.wraps && !self.has_holes()
    }

    /// Calls `visit` with each cell that can be pressed, last first, and the cells that it turns.
    /// One of those may come twice, and still turns once.
    #[inline(always)]
    pub fn for_each_press(&self, mut visit: impl FnMut(usize, &[usize])) {
        let (rows, cols) = (self.shape.rows as isize, self.shape.cols as isize);
        let (offsets, wraps) = match self.rules.press() {
            Press::Pattern(pattern) => (Vec::from_iter(pattern.offsets()), self.rules.wraps),
            Press::Lines => {
                let along_col = (0..rows).map(|down| (down, 0));
                (along_col.chain((1..cols).map(|right| (0, right))).collect(), true)
            }
        };
        let on_board = |line: isize, lines: isize| match line {
            _ if (0..lines).contains(&line) => Some(line),
            _ => wraps.then(|| line.rem_euclid(lines)),
        };
        let mut turned = Vec::with_capacity(offsets.len());
        for (row, col) in (0..rows).rev().flat_map(|row| (0..cols).rev().map(move |col| (row, col)))
        {
            let reached = |&(down, right): &(isize, isize)| {
                Some((on_board(row + down, rows)? * cols + on_board(col + right, cols)?) as usize)
            };
            let pressed = (row * cols + col) as usize;
            if !self.is_hole(pressed) {
                turned.clear();
                turned
                    .extend(offsets.iter().filter_map(reached).filter(|&cell| !self.is_hole(cell)));
                visit(pressed, &turned);
            }
        }
    }

    /// Writes the cells of the board that `presses` would clear.
    pub fn scramble(&self, presses: &[u8], cells: &mut [u8]) {
        let states = self.shape.states;
        let mut last_press = vec![usize::MAX; cells.len()];
        cells.fill(0);
        self.for_each_press(|pressed, turned| {
            for &cell in turned {
                if std::mem::replace(&mut last_press[cell], pressed) != pressed {
                    cells[cell] = (cells[cell] + states - presses[pressed]) % states;
                }
            }
        });
        for (cell, hand) in cells.iter_mut().enumerate() {
            *hand = if self.is_hole(cell) { WALL } else { b'0' + *hand };
        }
    }

    /// The most cells that one press can turn.
    pub fn most_turned(&self) -> usize {
        match self.rules.press() {
            Press::Pattern(pattern) => pattern.offsets().count(),
            Press::Lines => self.shape.rows + self.shape.cols - 1,
        }
    }
}
