//! The rules of onet, by walking each path over the cells. Nothing here is shared with the solver.

use std::collections::HashSet;
use std::ops::Range;

use twox_hash::XxHash3_128;
use unicode_segmentation::UnicodeSegmentation;

use super::ruleset::{Fall, OnetRules, Way};
use crate::base::Flaw;
use crate::puzzles::common::{
    Base, Grade, Grid, Played, Rules, Solution, Status, Step, read_word, take_each,
};

/// The most pairs that are tested to see whether some tiles play an order of names.
const MOST_TESTED_PAIRS: u32 = 1 << 18;

/// `(row, column)`, which may lie outside the board.
type Place = (i64, i64);

#[derive(Clone, Copy)]
pub struct Onet<'a> {
    pub grid: &'a Grid,
    pub rules: OnetRules,
}

/// A board in play.
#[derive(Clone)]
struct Tabletop<'a> {
    board: Onet<'a>,
    cells: Vec<&'a str>,
    base: Base,
}

fn is_tile(cell: &str) -> bool {
    cell != "." && cell != "*"
}

impl<'a> Tabletop<'a> {
    fn new(board: Onet<'a>, base: Base) -> Self {
        let cells = (0..board.grid.len()).map(|cell| board.grid.view().word(cell)).collect();
        Self { board, cells, base }
    }

    fn size(&self) -> Place {
        (self.board.grid.rows() as i64, self.board.grid.cols() as i64)
    }

    fn index(&self, (row, col): Place) -> Option<usize> {
        let (rows, cols) = self.size();
        ((0..rows).contains(&row) && (0..cols).contains(&col)).then(|| (row * cols + col) as usize)
    }

    fn place(&self, cell: usize) -> Place {
        (cell as i64 / self.size().1, cell as i64 % self.size().1)
    }

    /// All is empty outside the board.
    fn at(&self, place: Place) -> &'a str {
        self.index(place).map_or(".", |cell| self.cells[cell])
    }

    fn name_of(&self, place: Place) -> String {
        let what = if self.at(place) == "*" { "the wall" } else { self.at(place) };
        format!("{what} at {}", self.base.place(place))
    }

    /// The rows and the columns that a path may use.
    fn lines(&self) -> [Range<i64>; 2] {
        let margin = i64::from(!self.board.rules.is_inside);
        let (rows, cols) = self.size();
        [-margin..rows + margin, -margin..cols + margin]
    }

    /// The first thing in the way between the ends of a path of straight lines.
    fn obstacle(&self, path: &[Place]) -> Option<Place> {
        let mut cells = Vec::new();
        for &[mut at, to] in path.array_windows() {
            while at != to {
                at = (at.0 + (to.0 - at.0).signum(), at.1 + (to.1 - at.1).signum());
                cells.push(at);
            }
        }
        cells.pop();
        cells.into_iter().find(|&at| self.at(at) != ".")
    }

    fn has_path(&self, from: Place, to: Place) -> bool {
        let [rows, cols] = self.lines();
        let by_row = rows.map(|row| [from, (row, from.1), (row, to.1), to]);
        let by_col = cols.map(|col| [from, (from.0, col), (to.0, col), to]);
        by_row.chain(by_col).any(|path| self.obstacle(&path).is_none())
    }

    fn check_path(&self, path: &[Place]) -> Result<(), Flaw> {
        let name = self.at(path[0]);
        if let [from, to] = *path {
            let cause = || format!("no path joins {} and {}", self.name_of(from), self.name_of(to));
            return if self.has_path(from, to) { Ok(()) } else { Err(cause()) };
        }
        let [rows, cols] = self.lines();
        if let Some(&at) = path.iter().find(|at| !rows.contains(&at.0) || !cols.contains(&at.1)) {
            let how = if self.board.rules.is_inside {
                "outside the board"
            } else {
                "more than one cell outside the board"
            };
            return Err(format!("the path of {name} bends at {}, {how}", self.base.place(at)));
        }
        if let Some(&[a, b]) = path.array_windows().find(|[a, b]| a.0 != b.0 && a.1 != b.1) {
            return Err(format!(
                "{} to {} is not a straight line",
                self.base.place(a),
                self.base.place(b)
            ));
        }
        match self.obstacle(path) {
            Some(at) => Err(format!("the path of {name} is blocked by {}", self.name_of(at))),
            None => Ok(()),
        }
    }

    /// Returns the name of the tiles.
    fn take(&mut self, step: &Step) -> Result<&'a str, Flaw> {
        let path = Vec::from_iter(step.clone()?.corners());
        let [from, .., to] = path[..] else {
            return Err("a move is two tiles, or the path between them".into());
        };
        if let Some(at) = [from, to].into_iter().find(|&at| !is_tile(self.at(at))) {
            return Err(format!("there is no tile at {}", self.base.place(at)));
        }
        let name = self.at(from);
        if from == to || self.at(to) != name {
            return Err(format!("{} and {} are not a pair", self.name_of(from), self.name_of(to)));
        }
        self.check_path(&path)?;
        self.remove([from, to]);
        Ok(name)
    }

    fn remove(&mut self, ends: [Place; 2]) {
        for cell in ends.map(|end| self.index(end)).into_iter().flatten() {
            self.cells[cell] = ".";
        }
        if let Some(fall) = self.board.rules.fall {
            settle(
                &mut self.cells,
                self.board.grid.cols(),
                fall,
                |cell| is_tile(cell),
                |&cell| cell == ".",
            );
        }
    }
}

/// Looks for tiles that play an order of names. Names do not say which of their tiles go, so every
/// free pair is tried.
#[derive(Default)]
struct OrderSearch {
    /// Hashes of the boards from which the rest of the order cannot be played.
    dead: HashSet<u128>,
    tested_pairs: u32,
    /// The fewest names that were left when no pair was free.
    fewest_left: usize,
}

impl OrderSearch {
    /// `None` if that takes too much search.
    fn can_play(&mut self, table: &Tabletop<'_>, names: &[&str]) -> Option<bool> {
        let [name, rest @ ..] = names else { return Some(true) };
        self.fewest_left = self.fewest_left.min(names.len());
        if !self.dead.insert(XxHash3_128::oneshot(table.cells.join(" ").as_bytes())) {
            return Some(false);
        }
        let cells = (0..table.cells.len()).filter(|&cell| table.cells[cell] == *name);
        let tiles = Vec::from_iter(cells.map(|cell| table.place(cell)));
        for (index, &from) in tiles.iter().enumerate() {
            for &to in &tiles[index + 1..] {
                self.tested_pairs += 1;
                if self.tested_pairs > MOST_TESTED_PAIRS {
                    return None;
                }
                if table.has_path(from, to) {
                    let mut after = table.clone();
                    after.remove([from, to]);
                    if self.can_play(&after, rest)? {
                        return Some(true);
                    }
                }
            }
        }
        Some(false)
    }
}

/// Moves each tile one cell at a time, until none has an empty cell before it.
pub fn settle<T>(
    cells: &mut [T],
    cols: usize,
    fall: Fall,
    is_tile: impl Fn(&T) -> bool,
    is_empty: impl Fn(&T) -> bool,
) {
    let count = cells.len();
    let way_at = |cell: usize| fall.way_at(cell, (count / cols, cols));
    let next = |cell: usize| {
        let next = match way_at(cell) {
            Way::Down => Some(cell + cols).filter(|&below| below < count),
            Way::Up => cell.checked_sub(cols),
            Way::Left => (!cell.is_multiple_of(cols)).then(|| cell - 1),
            Way::Right => Some(cell + 1).filter(|right| !right.is_multiple_of(cols)),
        };
        next.filter(|&next| way_at(next) == way_at(cell))
    };
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for cell in 0..count {
            if let Some(next) =
                next(cell).filter(|&next| is_tile(&cells[cell]) && is_empty(&cells[next]))
            {
                cells.swap(cell, next);
                has_moved = true;
            }
        }
    }
}

/// The words of `text`, which may be set apart as in `1, 2`, `1 -> 2` or `["1", "2"]`.
/// An arrow that is in some name sets nothing apart.
fn words_of(text: &str, board: Onet<'_>) -> Option<Vec<String>> {
    let text = text.replace("->", " ").replace('\u{FE0F}', "");
    let is_arrow_a_name =
        (0..board.grid.len()).any(|cell| board.grid.view().word(cell).contains('→'));
    let has_zero_as_name = (0..board.grid.len()).any(|cell| board.grid.view().word(cell) == "0");
    let is_gap =
        |c: char| c.is_whitespace() || ",/[]'\"".contains(c) || c == '→' && !is_arrow_a_name;
    let words = text.split(is_gap);
    words
        .filter(|word| !word.is_empty())
        .map(|word| read_word(word, has_zero_as_name).ok().map(String::from))
        .collect()
}

fn sorted_words(text: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(text.split_whitespace());
    words.sort_unstable();
    words
}

impl Rules for Onet<'_> {
    fn read_answer(&self, text: &str) -> Option<String> {
        // Lists of lists are moves.
        if text.matches('[').count() > 1 {
            return None;
        }
        let names: HashSet<_> = Tabletop::new(*self, Base::default())
            .cells
            .into_iter()
            .filter(|cell| is_tile(cell))
            .collect();
        let mut words = words_of(text, *self).filter(|words| !words.is_empty() || text == "[]")?;
        if let [run] = &words[..]
            && names.iter().all(|name| name.graphemes(true).count() == 1)
        {
            words = run.graphemes(true).map(String::from).collect();
        }
        // Other words are a remark, and not an order.
        let is_name = |word: &String| {
            names.contains(word.as_str()) || word.bytes().all(|byte| byte.is_ascii_digit())
        };
        words.iter().all(is_name).then(|| words.join(" "))
    }

    fn play(&self, steps: &[Step], base: Base) -> Played {
        let mut table = Tabletop::new(*self, base);
        let mut names = Vec::new();
        let illegal = take_each(steps, |step| table.take(step).map(|name| names.push(name)));
        let tiles = table.cells.iter().filter(|cell| is_tile(cell)).count() as u32;
        let answer = match tiles {
            0 => Ok(names.join(" ")),
            left => Err(format!("{left} tiles are left on the board")),
        };
        let after = Grid::of_words(self.grid.cols(), table.cells.into_iter());
        Played { steps: names.len() as u64, after, left: Some(tiles / 2), illegal, answer }
    }

    fn check_answer(&self, answer: &str, best: &Solution, base: Base) -> Result<(), Grade> {
        if best.status() != Status::Solved {
            return Err(Grade::wrong("no moves can clear this board"));
        }
        if answer == best.answer() {
            return Ok(());
        }
        let names = Vec::from_iter(answer.split_whitespace());
        if sorted_words(answer) != sorted_words(best.answer()) {
            return Err(Grade::wrong(
                "the order must have each name once for each pair of its tiles",
            ));
        }
        let mut search = OrderSearch { fewest_left: names.len(), ..OrderSearch::default() };
        match search.can_play(&Tabletop::new(*self, base), &names) {
            Some(true) => Ok(()),
            Some(false) => {
                let step = names.len() - search.fewest_left;
                let (number, name) = (step + 1, names[step]);
                Err(Grade::wrong(format!(
                    "step {number}: no pair of {name} is free, whichever tiles went before"
                )))
            }
            None => Err(Grade::undecided(
                "too many choices of tiles fit these names; give the order as moves",
            )),
        }
    }

    /// None of the proof's tiles can be the first of them to go, even if all others have gone.
    fn check_proof(&self, proof: &str, base: Base) -> Result<(), Flaw> {
        if self.rules.fall.is_some() {
            return Err("tiles that fall have no short proof".into());
        }
        let whole = Tabletop::new(*self, base);
        let mut stuck = Tabletop::new(*self, base);
        let words = words_of(proof, *self).filter(|words| words.len() == whole.cells.len());
        for (cell, word) in
            stuck.cells.iter_mut().zip(words.ok_or("it is not a board of the same size")?)
        {
            match &*word {
                "." if is_tile(cell) => *cell = ".",
                word if word == *cell => {}
                _ => return Err("it is not the board with some tiles taken off".into()),
            }
        }
        let cells = || 0..whole.cells.len();
        let tiles: Vec<_> = cells().filter(|&cell| is_tile(stuck.cells[cell])).collect();
        for &tile in &tiles {
            let mut partners =
                cells().filter(|&other| other != tile && whole.cells[other] == whole.cells[tile]);
            if let Some(other) =
                partners.find(|&other| stuck.has_path(stuck.place(tile), stuck.place(other)))
            {
                let [from, to] = [tile, other].map(|cell| whole.name_of(whole.place(cell)));
                return Err(format!("a path joins {from} and {to}"));
            }
        }
        if tiles.is_empty() { Err("it has no tiles".into()) } else { Ok(()) }
    }

    fn shortfall(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn ranks_all_alike(&self) -> bool {
        true
    }
}
