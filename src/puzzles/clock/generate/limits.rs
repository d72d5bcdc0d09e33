//! What the boards of a shape, its rules and its holes can be, so that a request for others is
//! refused at once.

use fearless_simd::Level;

use crate::base::Flaw;
use crate::puzzles::clock::board::{MAX_SIDE, Shape, too_large_for_rules};
use crate::puzzles::clock::ruleset::{ClockRules, MAX_RULED_SIDE};
use crate::puzzles::clock::solve::algebra::gcd;
use crate::puzzles::clock::solve::cache::{Plans, Systems};
use crate::puzzles::clock::solve::digits::QuietGrid;
use crate::puzzles::clock::solve::few_presses::{FewPressesSearch, Solutions};
use crate::puzzles::clock::solve::layout::Layout;
use crate::puzzles::clock::solve::plan::has_impossible_boards;
use crate::puzzles::common::{Random, SetRequest, USUAL_SEARCH, WALL};

pub struct RequestLimits {
    /// The layout of the latest board.
    pub layout: Layout,
    /// How many holes are drawn anew for each board.
    pub drawn_holes: usize,
    /// A bound on the fewest presses of any board.
    pub most_presses: usize,
    /// Each board has one solution, so its presses are its difficulty.
    pub is_one_to_one: bool,
    /// How many solutions a board has, if that is known and the default limit allows them.
    pub solutions: Option<u64>,
    /// If the limit does not allow them: their number in words, and the most presses that can still be measured.
    pub reach: Option<(String, u32)>,
    /// A board is solvable exactly if each of these sums its hands to 0.
    pub weights: Vec<Vec<u8>>,
}

impl RequestLimits {
    pub fn new(request: &SetRequest, shape: Shape, rules: ClockRules) -> Result<Self, Flaw> {
        if !rules.is_plain() && shape.rows.max(shape.cols) > MAX_RULED_SIDE {
            return Err(too_large_for_rules(shape));
        }
        let drawn_holes = request.wall_count()?;
        let mut limits = Self {
            layout: Layout::new(
                shape,
                rules,
                request.like.iter().flat_map(|like| memchr::memchr_iter(WALL, like.cells())),
            ),
            drawn_holes,
            most_presses: (shape.cells() - drawn_holes) * usize::from(shape.states - 1),
            is_one_to_one: false,
            solutions: None,
            reach: None,
            weights: Vec::new(),
        };
        if rules.is_plain() {
            let mut plans = Plans::default();
            let plan = plans.get(shape);
            limits.learn(request, &plan.all_solutions(), &plan.few_presses);
            // Without rules, a press turns a cell just if that cell's press turns it.
            limits.weights = plan.quiet.iter().map(|quiet| quiet.presses.clone()).collect();
        } else if drawn_holes == 0 {
            let mut systems = Systems::default();
            let system = systems.get(Level::new(), limits.layout);
            limits.learn(request, &system.all_solutions(), &system.few_presses);
            limits.weights = system.weights().to_vec();
            // A press that turns nothing is in no quiet grid, but leaves some board out of reach.
            limits.is_one_to_one = limits.weights.is_empty();
        }
        Ok(limits)
    }

    fn learn(&mut self, request: &SetRequest, all: &Solutions<'_>, few_presses: &FewPressesSearch) {
        self.most_presses = most_presses(&self.layout, all.quiet);
        self.is_one_to_one = all.quiet.is_empty();
        self.solutions = all.count.within(USUAL_SEARCH);
        if self.solutions.is_none() && request.difficulty.is_some() {
            self.reach = Some((all.count.to_string(), few_presses.reach(all).unwrap_or(0)));
        }
    }

    pub fn draw_holes(&mut self, random: &mut Random) {
        let Layout { shape, rules, .. } = self.layout;
        let mut wanted = self.drawn_holes as u64;
        let is_hole = |cell: &usize| random.takes(&mut wanted, (shape.cells() - cell) as u64);
        self.layout = Layout::new(shape, rules, (0..shape.cells()).filter(is_hole));
    }
}

/// A bound on the fewest presses of any board: the best solution is no worse than the average
/// one, and over all solutions each cell runs evenly through the multiples of some step.
pub fn most_presses(layout: &Layout, quiet: &[QuietGrid]) -> usize {
    let shape = layout.shape;
    let mut steps = vec![shape.states; shape.cells()];
    for quiet in quiet {
        for (step, presses) in steps.iter_mut().zip(quiet.presses.iter().copied()) {
            *step = gcd(*step, presses);
        }
    }
    let cells = (0..shape.cells()).filter(|&cell| !layout.is_hole(cell));
    cells.map(|cell| usize::from(shape.states + steps[cell] - 2)).sum::<usize>() / 2
}

/// The two nearest oblongs that have any, and the two nearest squares.
pub fn sizes_with_impossible_boards(shape: Shape) -> Vec<String> {
    let all = (1..=MAX_SIDE).flat_map(|rows| (1..=MAX_SIDE).map(move |cols| (rows, cols)));
    // A size and its transpose are alike, so only those that lie as the request does are named.
    let lies_alike = |&(rows, cols): &(usize, usize)| {
        if shape.rows > shape.cols { rows >= cols } else { rows <= cols }
    };
    let mut sizes: Vec<_> = all.filter(lies_alike).collect();
    sizes.sort_by_key(|&(rows, cols)| rows.abs_diff(shape.rows) + cols.abs_diff(shape.cols));

    let has_any =
        |&&(rows, cols): &&(usize, usize)| has_impossible_boards(Shape { rows, cols, ..shape });
    let squares = sizes.iter().filter(|(rows, cols)| rows == cols).filter(has_any).take(2);
    let others = sizes.iter().filter(|(rows, cols)| rows != cols).filter(has_any).take(2);
    others.chain(squares).map(|(rows, cols)| format!("{rows}x{cols}")).collect()
}
