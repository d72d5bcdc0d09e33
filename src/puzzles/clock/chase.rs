//! Chasing: once the first row is pressed, only the cell below can still clear a cell.

use super::board::{LANES, Shape, lanes, reduce};

/// A board laid out for chasing, and the presses of its latest chase.
///
/// Lines are stored `stride` apart with zeros between them, so neighbours need no edge cases:
///
/// ```text
/// line 0, 1       zeros above the board
/// line 2          the first row
/// line 2 + height the spill: presses that would be needed below the board
/// ```
#[derive(Clone, Default)]
pub struct Chase {
    /// Whether lines are the board's columns.
    transposed: bool,
    width: usize,
    height: usize,
    stride: usize,
    states: u8,
    hands: Vec<u8>,
    presses: Vec<u8>,
    /// 0xFF for the lanes of a line that are cells.
    inside: Vec<u8>,
}

impl Chase {
    /// Lays out a cleared board.
    pub fn reset(&mut self, shape: Shape, transposed: bool) {
        let Shape { rows, cols, states } = shape;
        (self.width, self.height) = if transposed { (rows, cols) } else { (cols, rows) };
        self.transposed = transposed;
        self.states = states;
        self.stride = (self.width + 1).next_multiple_of(LANES);
        for lines in [&mut self.hands, &mut self.presses] {
            lines.clear();
            lines.resize((self.height + 3) * self.stride, 0);
        }
        self.inside.clear();
        self.inside.resize(self.width, 0xFF);
        self.inside.resize(self.stride, 0);
    }

    pub fn load(&mut self, shape: Shape, transposed: bool, digits: &[u8]) {
        self.reset(shape, transposed);
        for (row, digits) in digits.chunks(shape.cols).enumerate() {
            let (start, step) = self.place_of_row(row);
            let hands = self.hands[start..].iter_mut().step_by(step);
            for (hand, digit) in hands.zip(digits) {
                *hand = digit - b'0';
            }
        }
    }

    /// Where a row of the board starts, and how far apart its cells lie.
    fn place_of_row(&self, row: usize) -> (usize, usize) {
        if self.transposed {
            (2 * self.stride + row, self.stride)
        } else {
            ((2 + row) * self.stride, 1)
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The hands of each line.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.hands.chunks(self.stride).skip(2).take(self.height).map(|line| &line[..self.width])
    }

    /// Presses `first_row`, clears each line with the next, and returns the spill.
    /// The board is solved exactly when the spill is all zeros.
    pub fn run(&mut self, first_row: &[u8]) -> &[u8] {
        let stride = self.stride;
        let states = self.states;
        self.presses[2 * stride..][..self.width].copy_from_slice(&first_row[..self.width]);
        for line in 2..2 + self.height {
            for lane in (0..stride).step_by(LANES) {
                let at = line * stride + lane;
                let mut sum = lanes(&self.hands, at);
                for neighbour in [at - stride, at - 1, at, at + 1] {
                    let presses = lanes(&self.presses, neighbour);
                    sum = std::array::from_fn(|i| sum[i].wrapping_add(presses[i]));
                }
                let inside = lanes(&self.inside, lane);
                let below: [u8; LANES] = std::array::from_fn(|i| {
                    reduce(states.wrapping_mul(5).wrapping_sub(sum[i]), states) & inside[i]
                });
                self.presses[at + stride..][..LANES].copy_from_slice(&below);
            }
        }
        &self.presses[(2 + self.height) * stride..][..self.width]
    }

    /// The presses of the latest run, in the board's reading order.
    pub fn read_presses(&self, out: &mut Vec<u8>) {
        let (rows, cols) =
            if self.transposed { (self.width, self.height) } else { (self.height, self.width) };
        out.clear();
        for row in 0..rows {
            let (start, step) = self.place_of_row(row);
            out.extend(self.presses[start..].iter().step_by(step).take(cols));
        }
    }
}
