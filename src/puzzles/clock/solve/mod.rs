//! Finds the fewest presses of a clock board. Start with [`ClockSolver::solve`], which chooses the
//! method.
//!
//! Linear algebra gives one solution, and the *quiet grids*: the presses that change nothing. Every
//! solution is that one plus some quiet grids, and a search then finds the cheapest.
//!
//! | step | files |
//! | --- | --- |
//! | Algebra of a plain board, by chasing its first row | `plan`, `algebra` |
//! | Algebra of a board with rules | `system`, `layout`, `echelon` |
//! | Search of all solutions | `cheapest`, `digits`, `transform`; `syndromes` for 4 states with rules |
//! | Search of a board that needs few presses | `few_presses` |
//! | Both steps for many small boards at once | `batch`, `small`, `side_by_side` |
//! | Neither step, as a cross-check | `exhaustive` |
//! | The cells that some best solution presses | `hints` |

pub mod algebra;
pub mod batch;
pub mod cache;
pub mod cheapest;
pub mod digits;
pub mod echelon;
pub mod exhaustive;
pub mod few_presses;
pub mod hints;
pub mod layout;
pub mod plan;
pub mod side_by_side;
pub mod small;
pub mod syndromes;
pub mod system;
pub mod transform;

use fearless_simd::Level;

use self::algebra::BigCount;
use self::cache::{Plans, Systems};
use self::cheapest::Scratch;
use self::exhaustive::search_first_rows;
use self::few_presses::{Solutions, least_presses};
use self::layout::Layout;
use self::plan::Chase;
use self::small::{Presses, UNSOLVABLE, small_plan};
use self::system::{Outcome, Workspace};
use super::board::{Best, Clock, MAX_SIDE, head_of};
use crate::puzzles::common::{Effort, Grid, Method, Move, Solution, Status};

pub struct ClockSolver {
    pub level: Level,
    plans: Plans,
    chase: Chase,
    presses: Vec<u8>,
    scratch: Scratch,
    pub systems: Systems,
    space: Workspace,
}

impl Default for ClockSolver {
    fn default() -> Self {
        Self {
            level: Level::new(),
            plans: Plans::default(),
            chase: Chase::default(),
            presses: Vec::new(),
            scratch: Scratch::default(),
            systems: Systems::default(),
            space: Workspace::default(),
        }
    }
}

enum SearchEnd {
    Best(Best),
    Nothing,
    TooMany(BigCount),
}

impl ClockSolver {
    #[inline(always)]
    pub fn solve(&mut self, board: Clock<'_>, effort: &mut Effort, solution: &mut Solution) {
        if !board.rules.is_plain() {
            return self.solve_ruled(board, effort, solution);
        }
        if let Some(plan) = small_plan(board.shape(), effort) {
            let mut rows = Presses::default();
            effort.charge(2 * plan.solutions());
            match small::solve(plan, [board.grid.padded()], 1, &mut rows) {
                [UNSOLVABLE] if effort.detail.proof => {}
                [UNSOLVABLE] => return solution.start(Status::Impossible),
                [total] => {
                    solved(total.into(), solution);
                    if effort.detail.moves {
                        list_small_moves(&rows[..board.grid.rows()], solution);
                    }
                    return;
                }
            }
        }
        self.solve_any(board, effort, solution);
    }

    #[inline(never)]
    pub fn solve_any(&mut self, board: Clock<'_>, effort: &mut Effort, solution: &mut Solution) {
        self.chase.load(board.shape(), board.shape().is_wide(), board.grid.cells());
        effort.charge(8 * board.grid.len() as u64);
        let found = match effort.search.method {
            Method::Auto => self.search_by_algebra(board, effort),
            Method::Exhaustive => self.search_every_row(board, effort),
        };
        match found {
            SearchEnd::Best(best) => {
                solved(best.presses, solution);
                if effort.detail.moves {
                    let has_presses =
                        effort.search.method == Method::Auto && best.head == head_of(&self.presses);
                    if !has_presses {
                        self.chase_down(board, &best.head);
                    }
                    list_moves(&self.presses, board.grid.cols(), solution);
                }
            }
            SearchEnd::Nothing => {
                solution.start(Status::Impossible);
                if effort.detail.proof {
                    solution.proof = self.proof(board);
                }
            }
            SearchEnd::TooMany(count) => give_up(&format!("{count} first rows"), effort, solution),
        }
    }

    #[inline(never)]
    fn solve_ruled(&mut self, board: Clock<'_>, effort: &mut Effort, solution: &mut Solution) {
        let layout = Layout::of(board);
        if layout.has_chase() {
            return self.solve_any(board, effort, solution);
        }
        if effort.search.method == Method::Exhaustive {
            solution.start(Status::Undecided);
            solution.obstacle = "--method exhaustive chases first rows, and these rules have no chase; leave the flag out".into();
            return;
        }
        let system = self.systems.get(self.level, layout);
        match system.solve(self.level, board.grid.cells(), &mut self.space, effort) {
            Outcome::Fewest(presses) => {
                solved(presses, solution);
                if effort.detail.moves {
                    list_moves(&self.space.presses, board.grid.cols(), solution);
                }
            }
            Outcome::Impossible => {
                solution.start(Status::Impossible);
                if effort.detail.proof {
                    solution.proof = system.proof(board.grid.cells());
                }
            }
            Outcome::TooMany(count) => give_up(&format!("{count} solutions"), effort, solution),
        }
    }

    /// What tells the solutions of `board` apart.
    fn all_solutions(&mut self, board: Clock<'_>) -> Solutions<'_> {
        let layout = Layout::of(board);
        if layout.has_chase() {
            self.plans.get(layout.shape).all_solutions()
        } else {
            self.systems.get(self.level, layout).all_solutions()
        }
    }

    fn search_by_algebra(&mut self, board: Clock<'_>, effort: &mut Effort) -> SearchEnd {
        let plan = self.plans.get(board.shape());
        let mut first_row = [0; MAX_SIDE];
        if plan.first_row(self.chase.run(&[0; MAX_SIDE]), &mut first_row).is_err() {
            return SearchEnd::Nothing;
        }
        self.chase.run(&first_row);
        self.chase.read_presses(&mut self.presses);
        let start = (&self.presses[..], || least_presses(board.grid.cells(), board.states, 5));
        if let Some(best) =
            plan.few_presses.cheapest(self.level, &plan.all_solutions(), start, effort)
        {
            self.presses = best;
            return SearchEnd::Best(Best::of(&self.presses));
        }
        if plan.solutions.within(effort.search.limit()).is_none() {
            return SearchEnd::TooMany(plan.solutions);
        }
        SearchEnd::Best(match &plan.pricing {
            Some(pricing) => pricing.cheapest(self.level, &self.presses, &mut self.scratch, effort),
            None => Best::of(&self.presses),
        })
    }

    fn search_every_row(&mut self, board: Clock<'_>, effort: &mut Effort) -> SearchEnd {
        let count = BigCount::product(std::iter::repeat_n(board.states, self.chase.width()));
        let Some(first_rows) = count.within(effort.search.limit()) else {
            return SearchEnd::TooMany(count);
        };
        match search_first_rows(self.level, &self.chase, board.states, first_rows, effort) {
            Best::NONE => SearchEnd::Nothing,
            best => SearchEnd::Best(best),
        }
    }

    /// Makes `presses` the solution with this top row.
    fn chase_down(&mut self, board: Clock<'_>, top_row: &[u8]) {
        self.chase.load(board.shape(), false, board.grid.cells());
        self.chase.run(top_row);
        self.chase.read_presses(&mut self.presses);
    }

    /// The proof comes from the algebra under either method, so that both write the same key.
    pub fn proof(&mut self, board: Clock<'_>) -> String {
        self.chase.load(board.shape(), board.shape().is_wide(), board.grid.cells());
        let plan = self.plans.get(board.shape());
        let Err(lane) = plan.first_row(self.chase.run(&[0; MAX_SIDE]), &mut [0; MAX_SIDE]) else {
            return String::new();
        };
        let digits: Vec<u8> = plan.proof(lane).iter().map(|weight| b'0' + weight).collect();
        Grid::new(board.grid.rows(), board.grid.cols(), &digits).to_string()
    }
}

fn give_up(tries: &str, effort: &Effort, solution: &mut Solution) {
    let obstacle = format!("finding the fewest presses means trying {tries}, more than");
    solution.give_up(&obstacle, effort.search.limit());
}

#[inline(always)]
fn solved(presses: u32, solution: &mut Solution) {
    solution.start(Status::Solved);
    solution.difficulty = presses;
    solution.answer.push_str(itoa::Buffer::new().format(presses));
}

#[inline(never)]
fn list_small_moves(rows: &[[u64; 1]], solution: &mut Solution) {
    let mut cells = [[0; 8]; 8];
    for (cells, [row]) in cells.iter_mut().zip(rows) {
        *cells = row.to_le_bytes();
    }
    list_moves(cells[..rows.len()].as_flattened(), 8, solution);
}

fn list_moves(presses: &[u8], cols: usize, solution: &mut Solution) {
    // Each cell is written and only pressed ones are kept: a branch here would be a coin toss.
    solution.moves.resize(presses.len(), Move::Press { at: (0, 0), times: 0 });
    let mut kept = 0;
    for (row, presses) in presses.chunks(cols).enumerate() {
        for (col, &times) in presses.iter().enumerate() {
            solution.moves[kept] = Move::Press { at: (row, col), times: times.into() };
            kept += usize::from(times > 0);
        }
    }
    solution.moves.truncate(kept);
}
