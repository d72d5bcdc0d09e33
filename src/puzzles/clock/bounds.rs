//! What the boards of a shape can be, so that a request for others is refused at once.

use super::algebra::gcd;
use super::board::{MAX_SIDE, Shape};
use super::digits::QuietGrid;
use super::layout::Layout;
use super::plan::has_impossible_boards;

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
