//! The rules of shisen, by walking each path over the grid.

use super::board::Shisen;
use crate::base::{Flaw, bits};
use crate::puzzles::common::{
    Base, EMPTY, Grade, Grid, Move, Played, Point, Rules, Solution, Step, WALL, take_each,
};

/// A board in play.
pub struct Position {
    pub grid: Grid,
    /// By letter: its two cells, in reading order.
    cells: [[usize; 2]; 26],
    /// A bit for each letter that is still on the board.
    letters: u32,
    base: Base,
}

impl Position {
    pub fn new(grid: &Grid, base: Base) -> Self {
        // The last place takes all that is no tile.
        let mut cells = [[usize::MAX; 2]; 27];
        for (cell, content) in grid.cells().iter().enumerate() {
            let pair = &mut cells[usize::from(content.wrapping_sub(b'A')).min(26)];
            pair[0] = pair[1];
            pair[1] = cell;
        }
        let letters =
            (0..26).map(|letter| u32::from(cells[letter][0] != usize::MAX) << letter).sum();
        Self {
            grid: grid.clone(),
            cells: std::array::from_fn(|letter| cells[letter]),
            letters,
            base,
        }
    }

    fn has(&self, letter: u8) -> bool {
        self.letters >> (letter - b'A') & 1 == 1
    }

    pub fn letters(&self) -> String {
        bits(self.letters.into()).map(|letter| char::from(b'A' + letter as u8)).collect()
    }

    /// Takes off a pair that is on the board.
    pub fn remove(&mut self, letter: u8) {
        self.letters &= !(1 << (letter - b'A'));
        for &cell in &self.cells[usize::from(letter - b'A')] {
            self.grid.cells_mut()[cell] = EMPTY;
        }
    }

    /// The first thing in the way between the ends of a path.
    fn obstacle(&self, [from, corner, to]: [Point; 3]) -> Option<Point> {
        let cols = self.grid.cols() as isize;
        let index = |(row, col): Point| row as isize * cols + col as isize;
        let step = |a: Point, b: Point| b.0.cmp(&a.0) as isize * cols + b.1.cmp(&a.1) as isize;
        let (turn, end, after_turn) = (index(corner), index(to), step(corner, to));
        let (mut at, mut stride) = (index(from), step(from, corner));
        loop {
            stride = if at == turn { after_turn } else { stride };
            at += stride;
            // A clear path stops only at the other tile.
            if self.grid.cells()[at as usize] != EMPTY {
                return (at != end).then(|| self.grid.point(at as usize));
            }
        }
    }

    fn name_of(&self, at: Point) -> String {
        let place = self.base.place(at);
        match self.grid.at(at) {
            WALL => format!("the wall at {place}"),
            tile => format!("{} at {place}", char::from(tile)),
        }
    }

    /// What stands in the way of each of the letter's paths, or `None` if one is open.
    pub fn blockers(&self, letter: u8) -> Option<String> {
        let cells = self.has(letter).then(|| self.cells[usize::from(letter - b'A')])?;
        let [from, to] = cells.map(|cell| self.grid.point(cell));
        let first = self.obstacle([from, (from.0, to.1), to])?;
        let second = self.obstacle([from, (to.0, from.1), to])?;
        Some(if first == second {
            self.name_of(first)
        } else {
            format!("{} one way, and {} the other", self.name_of(first), self.name_of(second))
        })
    }

    /// The move that removes a letter that is on the board, if it is free. It starts along its row if it can.
    pub fn move_of(&self, letter: u8) -> Option<Move> {
        let [from, to] = self.cells[usize::from(letter - b'A')].map(|cell| self.grid.point(cell));
        let mut corners = [(from.0, to.1), (to.0, from.1)].into_iter();
        let corner = corners.find(|&corner| self.obstacle([from, corner, to]).is_none())?;
        Some(Move::Remove { from, bend: (corner != from && corner != to).then_some(corner), to })
    }

    /// Removes free pairs until none is.
    pub fn play_out(&mut self) {
        while let Some(letter) =
            self.letters().bytes().find(|&letter| self.blockers(letter).is_none())
        {
            self.remove(letter);
        }
    }

    fn take_letter(&mut self, letter: u8) -> Result<(), Flaw> {
        let name = char::from(letter);
        if !self.has(letter) {
            return Err(format!("{name} is not on the board, or was already removed"));
        }
        if let Some(blockers) = self.blockers(letter) {
            return Err(format!("{name} is blocked by {blockers}"));
        }
        self.remove(letter);
        Ok(())
    }

    fn take_path(&mut self, step: &Step) -> Result<char, Flaw> {
        let &Move::Remove { from, bend, to } = step.as_ref()? else {
            return Err("a path is [r,c, r,c], or [r,c, r,c, r,c] with a bend".into());
        };
        let mut path = [from, bend.unwrap_or(from), to];
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        for at in path {
            if at.0 >= rows || at.1 >= cols {
                return Err(self.base.outside(at, (rows, cols)));
            }
        }
        for at in [from, to] {
            if !self.grid.at(at).is_ascii_uppercase() {
                return Err(format!("there is no tile at {}", self.base.place(at)));
            }
        }
        let letter = self.grid.at(from);
        if from == to || self.grid.at(to) != letter {
            return Err(format!("{} and {} are not a pair", self.name_of(from), self.name_of(to)));
        }
        let in_line = (from.0 == to.0) | (from.1 == to.1);
        if bend.is_none() & !in_line {
            // A move that is given by its two tiles takes whichever corner is free.
            let paths = [(from.0, to.1), (to.0, from.1)].map(|corner| [from, corner, to]);
            path =
                paths.into_iter().find(|&path| self.obstacle(path).is_none()).unwrap_or(paths[0]);
        }
        if let Some([a, b]) = path.array_windows().find(|[a, b]| (a.0 != b.0) & (a.1 != b.1)) {
            let [a, b] = [a, b].map(|&at| self.base.place(at));
            return Err(format!("{a} to {b} is not a straight line"));
        }
        let is_between = |line: usize, a: usize, b: usize| (a.min(b)..=a.max(b)).contains(&line);
        if !(is_between(path[1].0, from.0, to.0) && is_between(path[1].1, from.1, to.1)) {
            return Err(format!("the path of {} turns back on itself", char::from(letter)));
        }
        if let Some(at) = self.obstacle(path) {
            return Err(format!(
                "the path of {} is blocked by {}",
                char::from(letter),
                self.name_of(at)
            ));
        }
        self.remove(letter);
        Ok(letter.into())
    }

    fn check_cleared(&self) -> Result<(), Flaw> {
        let left = self.letters();
        if left.is_empty() { Ok(()) } else { Err(format!("pairs are left on the board: {left}")) }
    }
}

/// The letters of `text`, which may be set apart as in `A, B`, `A -> B` or `['A', 'B']`.
fn letters_of(text: &str) -> Option<String> {
    if text.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return Some(text.into());
    }
    let letters = text.chars().filter(|c| !c.is_whitespace() && !",->→[]'\"".contains(*c));
    letters.map(|c| c.is_ascii_alphabetic().then(|| c.to_ascii_uppercase())).collect()
}

impl Rules for Shisen<'_> {
    fn read_answer(&self, text: &str) -> Option<String> {
        // Words are a remark, such as "no idea", and not an order.
        let is_prose = text.bytes().any(|byte| byte.is_ascii_lowercase())
            && text.contains(char::is_whitespace)
            && text
                .split_whitespace()
                .any(|word| word.chars().filter(char::is_ascii_lowercase).count() > 1);
        let letters = letters_of(text).filter(|letters| !letters.is_empty() || text == "[]")?;
        // So is one word, such as "unknown", unless the board has all its letters.
        let is_word = text.contains(|c: char| c.is_ascii_lowercase())
            && !letters.bytes().all(|letter| self.grid.cells().contains(&letter));
        (!is_prose && !is_word).then_some(letters)
    }

    fn play(&self, steps: &[Step], base: Base) -> Played {
        let mut game = Position::new(self.grid, base);
        let mut order = String::with_capacity(26);
        let illegal = take_each(steps, |step| game.take_path(step).map(|tile| order.push(tile)));
        let (steps, left) = (order.len() as u64, Some(game.letters.count_ones()));
        Played {
            steps,
            left,
            illegal,
            answer: game.check_cleared().and(Ok(order)),
            after: game.grid,
        }
    }

    fn check_answer(&self, answer: &str, _best: &Solution, base: Base) -> Result<(), Grade> {
        let mut game = Position::new(self.grid, base);
        for (letter, number) in answer.bytes().zip(1..) {
            let blocked = |cause| Grade::wrong(format!("step {number}: {cause}"));
            game.take_letter(letter).map_err(blocked)?;
        }
        game.check_cleared().map_err(Grade::wrong)
    }

    fn check_proof(&self, proof: &str, base: Base) -> Result<(), Flaw> {
        let mut game = Position::new(self.grid, base);
        game.play_out();
        let mut given: Vec<u8> = letters_of(proof).ok_or("it is not a list of letters")?.into();
        given.sort_unstable();
        match game.letters() {
            stuck if stuck.as_bytes() == given => Ok(()),
            stuck => Err(format!("the pairs that can never be removed are {stuck}")),
        }
    }

    fn shortfall(&self, answer: &str, best: &str) -> Option<String> {
        let ((given, first), number) =
            answer.chars().zip(best.chars()).zip(1..).find(|((a, b), _)| a != b)?;
        (first < given).then(|| {
            format!(
                "the order clears the board, but step {number} takes {given} when {first} is free"
            )
        })
    }
}
