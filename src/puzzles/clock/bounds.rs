//! How many boards of a shape exist, so that an order for more is refused at once.

use std::ops::RangeInclusive;

use super::algebra::{diagonalise, gcd};
use super::board::{MAX_SIDE, Shape};
use super::digits::QuietGrid;
use super::layout::Layout;
use super::plan::{Plan, has_impossible_boards};
use crate::puzzles::common::symmetry::count_classes;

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

/// The solvable and the impossible boards, up to symmetry; infinite where there are too many to matter.
pub fn distinct_boards(shape: Shape, plan: &Plan) -> (f64, f64) {
    let Shape { rows, cols, states } = shape;
    let power = |exponent: usize| (0..exponent).fold(1.0, |power, _| power * f64::from(states));
    if power(shape.cells()) > 1e15 {
        return (f64::INFINITY, f64::INFINITY);
    }
    // A board is solvable when each quiet grid, taken as weights, sums it to 0.
    let weights: Vec<Vec<u8>> = plan.quiet.iter().map(|quiet| quiet.presses.clone()).collect();
    let solvable = count_classes(rows, cols, |cycles| {
        let size = cycles.len().max(weights.len());
        let mut matrix = vec![vec![0; size]; size];
        for (row, weights) in matrix.iter_mut().zip(&weights) {
            for (entry, cycle) in row.iter_mut().zip(cycles) {
                *entry = cycle.iter().map(|&cell| weights[cell]).sum::<u8>() % states;
            }
        }
        let solutions: f64 =
            diagonalise(matrix, states).divisors.into_iter().map(f64::from).product();
        solutions / power(size - cycles.len())
    });
    (solvable, count_classes(rows, cols, |cycles| power(cycles.len())) - solvable)
}

/// The press grids whose total lies in `band`, up to symmetry. Each board of such a difficulty
/// needs one of its own.
pub fn distinct_press_grids(shape: Shape, band: &RangeInclusive<usize>) -> f64 {
    if shape.cells() * band.end() > 1 << 20 {
        return f64::INFINITY;
    }
    count_classes(shape.rows, shape.cols, |cycles| {
        let mut by_total = vec![0.0; band.end() + 1];
        by_total[0] = 1.0;
        for cycle in cycles {
            for total in (1..by_total.len()).rev() {
                let before = (1..usize::from(shape.states))
                    .filter_map(|times| total.checked_sub(times * cycle.len()));
                by_total[total] += before.map(|before| by_total[before]).sum::<f64>();
            }
        }
        by_total[band.clone()].iter().sum()
    })
}

/// The two nearest oblongs that have any, and the two nearest squares.
pub fn sizes_with_impossible_boards(shape: Shape) -> Vec<String> {
    let all = (1..=MAX_SIDE).flat_map(|rows| (1..=MAX_SIDE).map(move |cols| (rows, cols)));
    // A size and its transpose are alike, so only those that lie as the order does are named.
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
