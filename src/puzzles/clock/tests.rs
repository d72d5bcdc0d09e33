//! Holds each kernel to a plain twin, at every instruction set.

use std::sync::Arc;

use fearless_simd::dispatch;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;

use super::board::{Clock, MAX_SIDE, Shape};
use super::solve::ClockSolver;
use super::solve::algebra::add_multiple;
use super::solve::batch::BatchSolver;
use super::solve::digits::Division;
use super::solve::few_presses::InformationSets;
use super::solve::plan::{Chase, Plan};
use crate::base::searches::Stop;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::{Detail, Method, Move, Search, Solution};
use crate::puzzles::common::stack::{Stack, StackAnswers};
use crate::testing::{levels, seeded};

/// Shapes with many solutions. Between them they fill the lanes, the table and the walk with each prime.
const SINGULAR: [(usize, usize, u8); 16] = [
    (4, 4, 4),
    (5, 5, 3),
    (9, 9, 4),
    (5, 11, 8),
    (19, 19, 2),
    (11, 17, 6),
    (11, 29, 3),
    (8, 8, 9),
    (14, 14, 5),
    (4, 4, 10),
    (9, 9, 10),
    (11, 14, 3),
    (23, 5, 7),
    (20, 20, 7),
    (4, 29, 5),
    (2, 63, 2),
];

fn shapes() -> impl Strategy<Value = Shape> {
    let any_shape = (1..=12usize, 1..=12usize, 2..=10u8);
    prop_oneof![any_shape, select(&SINGULAR[..])].prop_map(|(rows, cols, states)| Shape {
        rows,
        cols,
        states,
    })
}

/// Random presses, whether they are mirrored, and whether the board is then nudged. Symmetric
/// boards have many ties, and nudged ones may be impossible.
fn scrambles() -> impl Strategy<Value = (Vec<u8>, bool, bool)> {
    (vec(any::<u8>(), 1..400), any::<bool>(), prop::bool::weighted(0.2))
}

fn scrambled(
    Shape { rows, cols, states }: Shape,
    (random, is_mirrored, is_nudged): &(Vec<u8>, bool, bool),
) -> Grid {
    let presses = |row: usize, col: usize| {
        if row >= rows || col >= cols {
            return 0;
        }
        let (row, col) = if *is_mirrored {
            (row.min(rows - 1 - row), col.min(cols - 1 - col))
        } else {
            (row, col)
        };
        random[(row * cols + col) % random.len()] % states
    };
    let hand = |cell: usize| {
        let (row, col) = (cell / cols, cell % cols);
        let turns = presses(row, col)
            + presses(row + 1, col)
            + presses(row, col + 1)
            + presses(row.wrapping_sub(1), col)
            + presses(row, col.wrapping_sub(1));
        b'0' + (turns + u8::from(*is_nudged && cell == 0)) % states
    };
    Grid::new(rows, cols, &Vec::from_iter((0..rows * cols).map(hand)))
}

/// The plain twin: every solution in turn. Returns the best press grid.
fn plainly_cheapest(shape: Shape, grid: &Grid) -> Option<Vec<u8>> {
    let plan = Plan::new(shape, false);
    let mut chase = Chase::default();
    chase.load(shape, false, grid.cells());
    let mut first_row = [0; MAX_SIDE];
    plan.first_row(chase.run(&[0; MAX_SIDE]), &mut first_row).ok()?;
    chase.run(&first_row);
    let mut solutions = vec![Vec::new()];
    chase.read_presses(&mut solutions[0]);
    for quiet in &plan.quiet {
        for earlier in 0..solutions.len() * usize::from(quiet.order - 1) {
            let mut next = solutions[earlier].clone();
            add_multiple(&mut next, &quiet.presses, 1, shape.states);
            solutions.push(next);
        }
    }
    solutions.into_iter().min_by(|a, b| total(a).cmp(&total(b)).then_with(|| a.cmp(b)))
}

fn total(presses: &[u8]) -> u32 {
    presses.iter().map(|&times| u32::from(times)).sum()
}

fn is_modest(shape: Shape, most: u64) -> bool {
    Plan::new(shape, false).solutions.within(most).is_some()
}

fn effort(method: Method, moves: bool) -> Effort {
    Effort::new(
        Search { method, ..Search::default() },
        Detail { moves, ..Detail::default() },
        Stop::default(),
    )
}

fn assert_solves(shape: Shape, grid: &Grid, method: Method) {
    let expected = plainly_cheapest(shape, grid);
    let mut solver = ClockSolver::default();
    let mut solution = Solution::default();
    for level in levels() {
        solver.level = level;
        for moves in [false, true] {
            for solve in [ClockSolver::solve, ClockSolver::solve_any] {
                solve(
                    &mut solver,
                    Clock::plain(grid, shape.states),
                    &mut effort(method, moves),
                    &mut solution,
                );
                assert_eq!(
                    solution.answer().parse().ok(),
                    expected.as_deref().map(total),
                    "{grid} at {level:?}"
                );
                let mut presses = vec![0; shape.cells()];
                for step in solution.moves() {
                    let Move::Press { at: (row, col), times } = *step else { panic!("{step:?}") };
                    presses[row * shape.cols + col] = times as u8;
                }
                assert!(
                    !moves || expected.as_ref().is_none_or(|best| *best == presses),
                    "{grid} at {level:?}"
                );
            }
        }
    }
}

#[test]
fn the_singular_shapes_reach_every_part_of_the_search() {
    let mut primes_in_tables = Vec::new();
    for (rows, cols, states) in SINGULAR {
        let shape = Shape { rows, cols, states };
        assert!(is_modest(shape, 1 << 18), "{shape}");
        let division = Division::cheapest(shape, &Plan::new(shape, false).quiet);
        if division.table.len() > 1 && !division.walk.is_empty() {
            primes_in_tables.push(division.prime);
        }
    }
    primes_in_tables.sort_unstable();
    primes_in_tables.dedup();
    assert_eq!(primes_in_tables, [2, 3, 5, 7]);
}

#[test]
#[ignore = "looks at all 18,720 shapes and states; CI runs it"]
fn every_board_within_100_presses_is_in_reach() {
    let sizes = (1..=MAX_SIDE).flat_map(|rows| (1..=rows).map(move |cols| (rows, cols)));
    let shapes =
        sizes.flat_map(|(rows, cols)| (2..=10).map(move |states| Shape { rows, cols, states }));
    let plans = shapes.collect::<Vec<_>>().into_par_iter().map(|shape| Plan::new(shape, false));
    let hard = plans.filter(|plan| {
        plan.solutions.within(crate::puzzles::common::solution::USUAL_SEARCH).is_none()
    });
    let reaches: Vec<_> = hard
        .map(|plan| (plan.few_presses.reach(&plan.all_solutions()), plan.shape.to_string()))
        .collect();
    assert_eq!(reaches.len(), 149);
    let short = Vec::from_iter(reaches.iter().filter(|(reach, _)| *reach < Some(100)));
    assert!(short.is_empty(), "{short:?}");
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_transform_finds_the_solution_that_a_plain_walk_does(shape in shapes(), scramble in scrambles()) {
        prop_assume!(is_modest(shape, 1 << 18));
        assert_solves(shape, &scrambled(shape, &scramble), Method::Auto);
    }

    #[test]
    fn information_sets_find_it_too_as_far_as_they_reach(
        (rows, cols, states) in select(&SINGULAR[..]), (mut random, is_mirrored, _) in scrambles(),
        sparseness in 1..30u8, limit in 12..24u32,
    ) {
        let shape = Shape { rows, cols, states };
        random.iter_mut().filter(|byte| !(**byte / 8).is_multiple_of(sparseness)).for_each(|byte| *byte = 0);
        let best = plainly_cheapest(shape, &scrambled(shape, &(random, is_mirrored, false))).unwrap();
        let quiet = Plan::new(shape, false).quiet;
        let mut other = best.clone();
        quiet.iter().for_each(|grid| add_multiple(&mut other, &grid.presses, 1, states));
        for level in levels() {
            let sets = Arc::new(InformationSets::new(level, &quiet, states));
            let is_in_reach = Some(total(&best)) <= sets.reach(1 << limit);
            let found = sets.cheapest(level, &other, 1 << limit, &mut effort(Method::Auto, true));
            prop_assert_eq!(found.as_ref(), is_in_reach.then_some(&best));
        }
    }

    #[test]
    fn trying_every_first_row_finds_it_too(rows in 1..=12usize, cols in 1..=12usize, states in 2..=10u8, scramble in scrambles()) {
        let widest = 8192u32.ilog(states.into()) as usize;
        let cols = if rows > widest { cols.min(widest) } else { cols };
        let shape = Shape { rows, cols, states };
        assert_solves(shape, &scrambled(shape, &scramble), Method::Exhaustive);
    }

    #[test]
    fn a_stack_gets_the_solutions_of_its_boards_up_to_an_invalid_one(
        shapes in prop_oneof![vec(shapes(), 1), vec((1..=8usize, 1..=8usize), 2..5).prop_flat_map(small_shapes)],
        scrambles in vec(scrambles(), 1..=Stack::CAPACITY), invalid in 0..2 * Stack::CAPACITY, moves: bool,
    ) {
        prop_assume!(is_modest(shapes[0], 1 << 12));
        let states = shapes[0].states;
        let mut stack = Stack::default();
        let mut expected = Vec::new();
        let slots = stack.refill((shapes.len() == 1).then_some((shapes[0].rows, shapes[0].cols)));
        for (index, ((cells, size), scramble)) in slots.zip(&scrambles).enumerate() {
            let shape = shapes[index % shapes.len()];
            let grid = scrambled(shape, scramble);
            *size = grid.size();
            cells.fill(0xFF);
            cells[..grid.len()].copy_from_slice(grid.cells());
            cells[grid.len() - 1] += if index == invalid { states } else { 0 };
            expected.push(plainly_cheapest(shape, &grid));
        }
        stack.len = expected.len();
        expected.truncate(invalid);
        let mut solver = BatchSolver::default();
        let mut answers = StackAnswers::default();
        for level in levels() {
            let effort = &mut effort(Method::Auto, moves);
            prop_assert!(solver.takes(shapes[0], stack.is_mixed, effort));
            dispatch!(level, simd => solver.solve(simd, &stack, states, effort, &mut answers));
            prop_assert_eq!(answers.len, expected.len());
            for (board, best) in expected.iter().enumerate() {
                let number = best.as_deref().map_or(StackAnswers::IMPOSSIBLE, |best| total(best) as u16);
                prop_assert_eq!(answers.numbers[board], number);
                prop_assert!(!moves || best.as_ref().is_none_or(|best| answers.bytes(board).starts_with(best)));
            }
        }
    }
}

fn small_shapes(sizes: Vec<(usize, usize)>) -> impl Strategy<Value = Vec<Shape>> {
    select(vec![2, 4]).prop_map(move |states| {
        sizes.iter().map(|&(rows, cols)| Shape { rows, cols, states }).collect()
    })
}
