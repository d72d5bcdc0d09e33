//! What solving a board yields, and the options that steer it.

use serde::{Deserialize, Serialize};

/// The default `--max-search`, and that of the kinds whose steps are slowest.
pub const USUAL_SEARCH: u64 = 1 << 32;
pub const LOWEST_USUAL_SEARCH: u64 = 1 << 26;

/// The answer of a board that has no solution.
pub const IMPOSSIBLE: &str = "IMPOSSIBLE";

/// How the first rows of a clock board are searched. Both methods give the same solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Try only the first rows that linear algebra shows to work.
    #[default]
    Auto,
    /// Try every first row, with no algebra. Slow, and good for cross-checking.
    Exhaustive,
}

/// How, and how far, to search a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// Which first rows to try.
    pub method: Method,
    /// The most first rows to try for a clock, or steps to take for onet. A board that needs more is
    /// [`Status::Undecided`]. The default suits the board's kind, and gives up within about a minute.
    pub max_search: Option<u64>,
}

impl Search {
    /// The limit for any kind that has the usual default.
    #[inline(always)]
    pub(crate) fn limit(self) -> u64 {
        self.max_search.unwrap_or(USUAL_SEARCH)
    }
}

/// How solving a valid board ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// The best solution was found.
    Solved,
    /// The board has no solution.
    Impossible,
    /// The board needs more search than [`Search::max_search`] allows.
    #[default]
    Undecided,
}

/// One step of a solution. Places are `(row, column)`, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Move {
    /// Presses one cell of a clock board.
    Press {
        /// The cell.
        at: (usize, usize),
        /// How often it is pressed.
        times: u32,
    },
    /// Removes a pair of shisen tiles along a path.
    Remove {
        /// One tile.
        from: (usize, usize),
        /// The corner, unless the path is straight.
        bend: Option<(usize, usize)>,
        /// The other tile.
        to: (usize, usize),
    },
    /// Removes a pair of onet tiles.
    Join {
        /// One tile.
        from: (usize, usize),
        /// The path's corners, of which -1 and the board's size are just outside it. With none, a
        /// replay takes any path.
        bends: [Option<(i32, i32)>; 2],
        /// The other tile.
        to: (usize, usize),
    },
}

/// The parts of a solution that cost time, and so are made only on request.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    pub moves: bool,
    pub difficulty: bool,
    pub proof: bool,
}

impl Move {
    /// A path's ends and corners, in order. A press has none.
    pub(crate) fn corners(self) -> impl Iterator<Item = (i64, i64)> {
        let signed = |(row, col): (usize, usize)| (row as i64, col as i64);
        let widened = |(row, col): (i32, i32)| (row.into(), col.into());
        let corners = match self {
            Self::Press { .. } => [None; 4],
            Self::Remove { from, bend, to } => {
                [Some(signed(from)), bend.map(signed), None, Some(signed(to))]
            }
            Self::Join { from, bends: [first, second], to } => {
                [Some(signed(from)), first.map(widened), second.map(widened), Some(signed(to))]
            }
        };
        corners.into_iter().flatten()
    }
}

impl Status {
    /// As the `status` column spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::Undecided => "undecided",
        }
    }
}

impl Detail {
    pub const ALL: Self = Self { moves: true, difficulty: true, proof: true };
}

/// The result of solving one board.
///
/// ```
/// use puzzlekey::{Board, Status};
///
/// let solution = "AB/BA".parse::<Board>()?.solve();
/// assert_eq!(solution.status(), Status::Impossible);
/// assert_eq!(solution.answer(), "IMPOSSIBLE");
/// assert_eq!(solution.proof(), "AB");
/// # Ok::<(), puzzlekey::BoardError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    pub(crate) status: Status,
    pub(crate) answer: String,
    pub(crate) difficulty: u32,
    pub(crate) moves: Vec<Move>,
    pub(crate) proof: String,
    /// Why the board is undecided.
    pub(crate) obstacle: String,
}

impl Solution {
    /// Whether the board was solved, is impossible, or needs a longer search.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The fewest presses, the first removal order, or `IMPOSSIBLE`. Empty when undecided.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// Clock: the fewest presses. Tiles: the rounds needed when each round removes every free
    /// pair of the solution. 0 unless solved.
    pub fn difficulty(&self) -> u32 {
        self.difficulty
    }

    /// The presses in reading order, or the paths in the answer's order. Empty unless solved.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Why the board is impossible, and empty if it is not. Clock: a grid of weights whose
    /// weighted sum no press changes. Shisen: the letters that can never be removed. Onet:
    /// a board of the tiles that can never be removed, or nothing if the proof is a search.
    pub fn proof(&self) -> &str {
        &self.proof
    }

    /// What stood in the way, if the board is undecided.
    ///
    /// ```
    /// use puzzlekey::{Board, Search};
    ///
    /// let mut search = Search::default();
    /// search.max_search = Some(10);
    /// let solution = "0330/3223/0320/0333".parse::<Board>()?.solve_with(search);
    /// assert!(solution.why_undecided().unwrap().contains("trying 64 first rows"));
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn why_undecided(&self) -> Option<&str> {
        (self.status == Status::Undecided).then_some(&self.obstacle)
    }

    /// Leaves the board undecided. `obstacle` is a sentence that the limit completes.
    pub(crate) fn give_up(&mut self, obstacle: &str, limit: u64) {
        self.start(Status::Undecided);
        self.obstacle = format!("{obstacle} --max-search {limit}");
    }

    /// Makes a board that was given up name `limit`, at which it would have been given up too.
    #[inline(always)]
    pub(crate) fn restate_limit(&mut self, limit: u64) {
        if self.status == Status::Undecided
            && let Some((obstacle, _)) = self.obstacle.clone().rsplit_once(" --max-search ")
        {
            self.give_up(obstacle, limit);
        }
    }

    /// Forgets the last board's solution, and keeps its memory.
    #[inline(always)]
    pub(crate) fn start(&mut self, status: Status) {
        self.status = status;
        self.answer.clear();
        self.difficulty = 0;
        self.moves.clear();
        self.proof.clear();
        self.obstacle.clear();
        if status == Status::Impossible {
            self.answer.push_str(IMPOSSIBLE);
        }
    }
}
