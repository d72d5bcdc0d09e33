//! A small board that is solvable by construction, in a chosen number of rounds.
//!
//! A patch starts as solid cells with no names. Each round picks pairs of them that can be joined now
//! but could not a round earlier, and takes them away. The solid cells left over become walls.

use crate::base::{bits, live_lanes};
use crate::puzzles::common::{EMPTY, Grid, Point, Random, WALL};

/// How often cells are paired anew, to finish in the round that is aimed at.
const MOST_STEALS: usize = 40;

pub struct Patch {
    pub grid: Grid,
    /// For each pair: one tile, the corner and the other tile of a path that frees it.
    pub paths: Vec<[Point; 3]>,
    pub walls: usize,
    pub work: u64,
    pairs: usize,
    /// Every cell of a dense patch, and only the solid ones of a roomy patch.
    pieces: Pieces,
    /// The pairs of the round under way.
    round: Vec<[usize; 2]>,
}

impl Patch {
    /// A patch with a little room to spare. Any board has room for 26 pairs within [`MOST_PIECES`] cells.
    pub fn dense(size: (usize, usize), pairs: usize, walls: usize) -> Self {
        Self::new(size, pairs, walls, (5 * pairs / 2).max(6), MOST_PIECES)
    }

    /// A patch with so much room that few tiles share a line: 13×13 for 26 pairs.
    pub fn roomy(size: (usize, usize), pairs: usize, walls: usize) -> Self {
        Self::new(size, pairs, walls, (13 * pairs / 2).max(6), usize::MAX)
    }

    /// The squarest shape within `size` that has about `area` cells, and its share of the `walls`.
    fn new(size: (usize, usize), pairs: usize, walls: usize, area: usize, most: usize) -> Self {
        let (mut rows, mut cols) = (1, 1);
        while rows * cols < area {
            let can_widen = cols < size.1 && rows * (cols + 1) <= most;
            let can_deepen = rows < size.0 && (rows + 1) * cols <= most;
            match (can_widen, can_deepen) {
                (true, _) if cols <= rows || !can_deepen => cols += 1,
                (_, true) => rows += 1,
                _ => break,
            }
        }
        let grid = Grid::new(rows, cols, &vec![EMPTY; rows * cols]);
        let share = (walls as u64 * grid.len() as u64).div_ceil((size.0 * size.1) as u64);
        let walls = (share as usize).min(grid.len().min(MOST_PIECES) - 2 * pairs);
        let mut pieces = Pieces::default();
        if grid.len() <= MOST_PIECES {
            pieces.set(grid.size(), (0..grid.len()).map(|cell| grid.point(cell)));
        }
        Self { grid, paths: Vec::new(), walls, work: 0, pairs, pieces, round: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.grid.len()
    }

    /// Chooses the solid cells, and returns their pieces.
    fn scatter(&mut self, random: &mut Random) -> u64 {
        let len = self.len();
        let solids = 2 * self.pairs + self.walls;
        let mut wanted = solids as u64;
        let chosen = (0..len).filter(|cell| random.takes(&mut wanted, (len - cell) as u64));
        self.work += 100 + 8 * len as u64;
        if len <= MOST_PIECES {
            return chosen.fold(0, |solid, cell| solid | 1 << cell);
        }
        self.pieces.set(self.grid.size(), chosen.map(|cell| self.grid.point(cell)));
        live_lanes(solids)
    }

    /// Makes a new patch, aiming at `depth` rounds. Fails if the walls cut the last pairs apart.
    pub fn make(&mut self, random: &mut Random, depth: usize) -> bool {
        let mut unnamed = self.scatter(random);
        self.paths.clear();
        // The cells in the way during the round before.
        let mut earlier = None;
        let mut rounds_left = depth;
        while self.paths.len() < self.pairs {
            let solid = unnamed;
            let left = self.pairs - self.paths.len();
            let is_last = rounds_left <= 1;
            let share =
                if is_last { left } else { (left + random.index(rounds_left)) / rounds_left };
            unnamed = self.take_round(random, solid, earlier, share.max(1), is_last);
            if self.round.is_empty() {
                return false;
            }
            if is_last {
                unnamed = self.complete_round(random, unnamed, solid, left);
            }
            for &[a, b] in &self.round {
                self.paths.push(self.open_path(a, b, solid));
            }
            earlier = Some(solid);
            rounds_left = rounds_left.saturating_sub(1);
        }
        self.name_pairs(random, unnamed);
        true
    }

    /// Makes `round` up to `share` pairs, and returns the cells that are left.
    fn take_round(
        &mut self,
        random: &mut Random,
        solid: u64,
        earlier: Option<u64>,
        share: usize,
        is_last: bool,
    ) -> u64 {
        let mut unnamed = solid;
        self.round.clear();
        while self.round.len() < share {
            let must_go_on = is_last || self.round.is_empty();
            let newly_free = self.pick(random, unnamed, solid, earlier);
            let any_free = || must_go_on.then(|| self.pick(random, unnamed, solid, None)).flatten();
            let Some([a, b]) = newly_free.or_else(any_free) else { break };
            unnamed &= !(1 << a | 1 << b);
            self.round.push([a, b]);
        }
        unnamed
    }

    /// Lets cells that are left over steal partners, until the round has `wanted` pairs.
    fn complete_round(
        &mut self,
        random: &mut Random,
        mut unnamed: u64,
        solid: u64,
        wanted: usize,
    ) -> u64 {
        for _ in 0..MOST_STEALS {
            if self.round.len() == wanted {
                break;
            }
            let Some(a) = any_of(unnamed, random) else { break };
            let others = solid & !(1 << a);
            let partners = bits(others).fold(0, |partners, b| {
                partners | u64::from(is_joined(self.pieces.paths_from(a)[b], solid)) << b
            });
            self.work += 40 + 2 * u64::from(others.count_ones());
            let Some(b) = any_of(partners & unnamed, random).or_else(|| any_of(partners, random))
            else {
                continue;
            };
            if let Some(robbed) = self.round.iter().position(|pair| pair.contains(&b)) {
                let [c, d] = self.round.swap_remove(robbed);
                unnamed |= 1 << c | 1 << d;
            }
            unnamed &= !(1 << a | 1 << b);
            self.round.push([a, b]);
        }
        unnamed
    }

    /// Draws the paths' ends as tiles, and the `unnamed` cells as walls.
    fn name_pairs(&mut self, random: &mut Random, unnamed: u64) {
        let mut letters: Vec<u8> = (b'A'..).take(self.pairs).collect();
        random.shuffle(&mut letters);
        let cols = self.grid.cols();
        let cells = self.grid.cells_mut();
        cells.fill(EMPTY);
        let mut put = |(row, col): Point, content: u8| cells[row * cols + col] = content;
        for piece in bits(unnamed) {
            put(self.pieces.places[piece], WALL);
        }
        for (&[a, _, b], letter) in self.paths.iter().zip(letters) {
            put(a, letter);
            put(b, letter);
        }
    }

    /// Along `a`'s row first, unless that way is blocked.
    fn open_path(&self, a: usize, b: usize, solid: u64) -> [Point; 3] {
        let [from, to] = [a, b].map(|piece| self.pieces.places[piece]);
        let is_row_open = self.pieces.paths_from(a)[b][0] & solid == 0;
        [from, if is_row_open { (from.0, to.1) } else { (to.0, from.1) }, to]
    }

    /// A random pair of `unnamed` cells that `solid` leaves joined and `earlier` did not.
    fn pick(
        &mut self,
        random: &mut Random,
        unnamed: u64,
        solid: u64,
        earlier: Option<u64>,
    ) -> Option<[usize; 2]> {
        let mut untried = unnamed;
        while untried != 0 {
            let a = any_of(untried, random)?;
            untried ^= 1 << a;

            let paths_to = self.pieces.paths_from(a);
            let fits = |b: usize| {
                let paths = paths_to[b];
                is_joined(paths, solid) & !earlier.is_some_and(|earlier| is_joined(paths, earlier))
            };
            let partners = bits(untried).fold(0, |partners, b| partners | u64::from(fits(b)) << b);
            self.work += 40 + 2 * u64::from(untried.count_ones());
            if partners != 0 {
                return Some([a, any_of(partners, random)?]);
            }
        }
        None
    }
}

fn any_of(cells: u64, random: &mut Random) -> Option<usize> {
    if cells == 0 { None } else { bits(cells).nth(random.index(cells.count_ones() as usize)) }
}

#[inline(always)]
fn is_joined([first, second]: [u64; 2], solid: u64) -> bool {
    (first & solid == 0) | (second & solid == 0)
}

pub const MOST_PIECES: usize = 64;

/// Each mask has a bit for each piece.
#[derive(Default)]
pub struct Pieces {
    pub places: Vec<Point>,
    /// By two pieces: what lies between them on each of their paths.
    between: Vec<[u64; 2]>,
}

/// The pieces before a row or a column, and those up to and with it.
#[derive(Clone, Copy, Default)]
struct LineMasks {
    before: u64,
    through: u64,
}

impl LineMasks {
    fn own(self) -> u64 {
        self.through ^ self.before
    }

    /// The pieces from the one line to the other, with both.
    fn span(self, other: Self) -> u64 {
        (self.through | other.through) & !(self.before & other.before)
    }
}

impl Pieces {
    pub fn set(&mut self, (rows, cols): (usize, usize), places: impl Iterator<Item = Point>) {
        self.places.clear();
        self.places.extend(places);
        let mut lines = [vec![LineMasks::default(); rows], vec![LineMasks::default(); cols]];
        for (piece, &(row, col)) in self.places.iter().enumerate() {
            lines[0][row].through |= 1 << piece;
            lines[1][col].through |= 1 << piece;
        }
        for lines in &mut lines {
            let mut before = 0;
            for line in lines {
                *line = LineMasks { before, through: before | line.through };
                before = line.through;
            }
        }
        let lines_of = |&(row, col): &Point| [lines[0][row], lines[1][col]];
        let lines: Vec<_> = self.places.iter().map(lines_of).collect();
        self.between.clear();
        for (a, &of_a) in lines.iter().enumerate() {
            let to_each = lines.iter().enumerate();
            self.between.extend(to_each.map(|(b, &of_b)| paths(of_a, of_b, 1 << a | 1 << b)));
        }
    }

    /// By each other piece, what lies on the two paths to it.
    #[inline(always)]
    pub fn paths_from(&self, piece: usize) -> &[[u64; 2]] {
        let count = self.places.len();
        &self.between[piece * count..][..count]
    }
}

/// What lies between two pieces, which are given as their rows and columns.
///
/// ```text
/// a 0 0 0      path 0 runs along a's row and b's column,
/// 1     0      and path 1 along a's column and b's row
/// 1 1 1 b
/// ```
#[inline(always)]
fn paths([row_a, col_a]: [LineMasks; 2], [row_b, col_b]: [LineMasks; 2], ends: u64) -> [u64; 2] {
    let rectangle = row_a.span(row_b) & col_a.span(col_b) & !ends;
    [rectangle & (row_a.own() | col_b.own()), rectangle & (col_a.own() | row_b.own())]
}
