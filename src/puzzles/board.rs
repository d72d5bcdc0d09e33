//! A valid board of any puzzle.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::list::{Facts, Kind, with_puzzle, with_ruleset};
use super::variant::Variant;
use crate::base::Flaw;
use crate::puzzles::common::{
    Answer, Base, Claim, DEFAULT_STATES, Drawing, Grade, Grid, GridView, Move, Puzzle, ReplayError,
    Rules, Solution, Status, Step, grade,
};

/// A valid board of any puzzle. It prints as its rows joined by `/`. Boards are equal if their
/// puzzle, cells and rules are.
///
/// ```
/// use puzzlekey::{Board, Kind};
///
/// let board: Board = r#"["NRYN", "ARYA"]"#.parse()?;
/// assert_eq!((board.kind(), board.rows(), board.cols()), (Kind::Shisen, 2, 4));
/// assert_eq!(board.to_string(), "NRYN/ARYA");
/// assert_eq!(board.solve().answer(), "RYAN");
/// # Ok::<(), puzzlekey::BoardError>(())
/// ```
#[derive(Clone)]
pub struct Board {
    /// Readers fill this in place. The board must then pass [`Board::check`] before any other use.
    grid: Grid,
    variant: Variant,
    facts: Facts,
}

impl Board {
    /// Storage for a reader to fill.
    pub(crate) fn blank() -> Self {
        Self { grid: Grid::default(), variant: Kind::ALL[0].into(), facts: Facts::default() }
    }

    #[inline(always)]
    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid, for a reader to overwrite and then to check.
    #[inline(always)]
    pub(crate) fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// Holds the grid to the rules of `variant`, and notes what the solver needs to know of it.
    #[inline(always)]
    pub(crate) fn check(&mut self, variant: Variant, states: Option<u8>) -> Result<(), Flaw> {
        self.variant = variant;
        let Self { grid, facts, .. } = self;
        with_ruleset!(variant.0, facts, |rules, puzzle| puzzle.check(grid, rules, states))
    }

    #[inline(always)]
    pub(super) fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Which puzzle this is.
    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.variant.kind()
    }

    /// The puzzle with its rules, as the `kind` column has it.
    #[inline(always)]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.grid.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.grid.cols()
    }

    /// The cells in reading order, each as the ASCII character that spells it.
    /// [`Board::from_cells`] has an example. An onet tile is `#`, and [`Board::cell`] has its name.
    pub fn cells(&self) -> &[u8] {
        self.grid.cells()
    }

    /// The text of the cell at `(row, column)`, or `None` outside the board.
    pub fn cell(&self, (row, col): (usize, usize)) -> Option<&str> {
        (row < self.rows() && col < self.cols())
            .then(|| self.grid.view().word(row * self.cols() + col))
    }

    /// The states of a clock hand; 0 for other puzzles.
    #[inline(always)]
    pub fn states(&self) -> u8 {
        with_puzzle!(self.kind(), self.facts(), |puzzle| puzzle.states())
    }

    /// A value that boards share if they are one puzzle: up to rotation and reflection, and for tiles
    /// up to their names. Shisen's empty rows and columns do not count. Rules do, and allow only the
    /// turns that keep them. It never changes, and
    /// the `fingerprint` column has it as 32 hexadecimal digits.
    ///
    /// ```
    /// let fingerprint = |text: &str| text.parse::<puzzlekey::Board>().map(|board| board.fingerprint());
    /// assert_eq!(fingerprint("AAB/..B")?, fingerprint("XX/../Y./Y.")?);
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn fingerprint(&self) -> u128 {
        self.variant.fingerprint(self.grid.view(), self.states())
    }

    /// Plays `moves` by the rules, with code that shares nothing with the solvers. If they clear
    /// the board, returns the answer that they amount to, which need not be the best one.
    ///
    /// ```
    /// use puzzlekey::{Board, Move};
    ///
    /// let board: Board = "ABBA/".parse()?;
    /// assert_eq!(board.replay(board.solve().moves())?, "BA");
    ///
    /// let too_early = Move::Remove { from: (0, 0), bend: None, to: (0, 3) };
    /// let error = board.replay(&[too_early]).unwrap_err();
    /// assert_eq!(error.to_string(), "step 1: the path of A is blocked by B at (0, 1)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replay(&self, moves: &[Move]) -> Result<String, ReplayError> {
        let steps: Vec<_> = moves.iter().copied().map(Ok).collect();
        let played = self.with_rules(|rules| rules.play(&steps, Base::default()));
        played.outcome().map_err(|grade| ReplayError(grade.reason))
    }

    /// `best` must be this board's solution.
    pub(crate) fn grade(&self, best: &Solution, claim: Result<Claim, Grade>) -> Grade {
        self.with_rules(|rules| grade(rules, best, claim))
    }

    /// One move of its puzzle, from its numbers.
    #[inline(always)]
    pub(crate) fn read_move(&self, numbers: &[i64], base: Base) -> Step {
        with_puzzle!(self.kind(), self.facts(), |puzzle| puzzle.read_move(numbers, base))
    }

    pub(crate) fn read_answer(&self, text: &str) -> Answer {
        self.with_rules(|rules| Answer::of(text, rules))
    }

    pub(super) fn with_rules<T>(&self, apply: impl FnOnce(&dyn Rules) -> T) -> T {
        with_puzzle!(self.kind(), self.facts(), |puzzle| apply(&puzzle.rules(&self.grid)))
    }

    /// `solution` must be this board's, with every detail.
    pub(crate) fn draw(&self, solution: &Solution) -> Drawing {
        let mut drawing =
            with_puzzle!(self.kind(), self.facts(), |puzzle| puzzle.draw(&self.grid, solution));
        match solution.status() {
            Status::Solved => {}
            Status::Impossible => drawing.headline = solution.answer().into(),
            Status::Undecided => {
                drawing.headline = "undecided".into();
                drawing.explanation.push(format!("Not solved: {}.", solution.obstacle));
            }
        }
        drawing
    }

    /// The puzzle and its shape, such as `clock 4×4, 2 states`.
    pub(crate) fn label(&self) -> String {
        let shape = format!("{} {}×{}", self.variant, self.rows(), self.cols());
        match self.states() {
            0 | DEFAULT_STATES => shape,
            states => format!("{shape}, {states} states"),
        }
    }

    /// All that makes it this board and no other.
    fn identity(&self) -> (Variant, u8, GridView<'_>) {
        (self.variant, self.states(), self.grid.view())
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.fmt(f)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({}: {self})", self.label())
    }
}
