//! What every puzzle is made of.
//!
//! `descriptor` has the trait that a puzzle implements, and is the place to start. The other files
//! have the types in its methods: a `grid` and a `ruleset` go in, and a `solution`, a `grade`, a
//! `drawing`, a `prompt` or a `generator` comes out.

mod descriptor;
mod drawing;
pub mod effort;
pub mod fingerprint;
mod generator;
pub mod grade;
pub mod grid;
pub mod prompt;
pub mod random;
pub mod ruleset;
pub mod solution;
pub mod stack;

pub use self::descriptor::{Alphabet, Descriptor, Puzzle};
pub use self::drawing::{Drawing, Mark, Panel, Route, StepStyle, draw_steps};
pub use self::effort::{Effort, WORTH_KEEPING, least};
pub use self::fingerprint::{CellCodes, FIRST_NAME, transposes};
pub use self::generator::{
    Difficulties, Generator, PATIENCE, SetRequest, equal_around, found_none, numbers_of,
    out_of_patience, swap_counting,
};
pub use self::grade::{
    Answer, Base, Cause, Claim, Grade, Played, ReplayError, Rules, Step, Verdict, grade, take_each,
};
pub use self::grid::{
    EMPTY, Grid, GridView, NAMED, NOT_CELLS, Point, SLACK, WALL, Words, cells_along, read_word,
};
pub use self::prompt::{PAIRS, Wording};
pub use self::random::Random;
pub use self::ruleset::{
    DEFAULT_STATES, NoRules, Ruleset, STATES, check_states, set_once, unknown_rule,
};
pub use self::solution::{
    Detail, IMPOSSIBLE, LOWEST_USUAL_SEARCH, Method, Move, Search, Solution, Status, USUAL_SEARCH,
};
pub use self::stack::{Stack, StackAnswers};
