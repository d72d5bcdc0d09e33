//! What the generator knows of the boards that a request's rules and holes allow.

use fearless_simd::Level;

use super::board::{Shape, too_large_for_rules};
use super::bounds;
use super::cache::{Plans, Systems};
use super::layout::Layout;
use super::ruleset::{ClockRules, MAX_RULED_SIDE};
use super::solutions::{FewPressesSearch, Solutions};
use crate::puzzles::common::generator::SetRequest;
use crate::puzzles::common::names::WALL;
use crate::puzzles::common::random::Random;
use crate::puzzles::common::solution::USUAL_SEARCH;
use crate::report::words::Flaw;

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
        self.most_presses = bounds::most_presses(&self.layout, all.quiet);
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
