//! Draws the removals of tiles, a few to a panel.

use std::collections::HashSet;

use super::drawing::{Drawing, Mark, Panel, Route};
use super::grid::{Point, cells_along};
use super::solution::Solution;

/// A caption with more names than fit in so many characters has only the steps' numbers.
const LONGEST_CAPTION: usize = 44;

pub struct StepStyle<'a> {
    pub steps_a_panel: usize,
    /// Whether a path that meets another starts a new panel.
    pub keeps_apart: bool,
    /// What stands between the names in a caption.
    pub gap: &'static str,
    /// What becomes of the board after each step.
    pub rearrange: &'a dyn Fn(&mut Panel),
}

/// Adds the headline, the panels and the steps of a solution to the drawing of its board.
pub fn draw_steps(drawing: &mut Drawing, solution: &Solution, style: &StepStyle<'_>) {
    let moves = solution.moves();
    drawing.headline =
        if moves.is_empty() { "nothing to remove" } else { solution.answer() }.into();
    let Panel { rows, cols, .. } = drawing.puzzle;
    let is_outside = |(row, col): (i64, i64)| {
        !(0..rows as i64).contains(&row) || !(0..cols as i64).contains(&col)
    };
    let leaves_board = moves.iter().flat_map(|step| step.corners()).any(is_outside);
    let mut board =
        if leaves_board { drawing.puzzle.with_margin() } else { drawing.puzzle.clone() };
    let shifted = |line: i64| (line + i64::from(leaves_board)) as usize;

    let mut used = HashSet::new();
    let mut names = Vec::new();
    for (step, number) in moves.iter().zip(1..) {
        let places = Vec::from_iter(step.corners());
        let corners: Vec<Point> =
            places.iter().map(|&(row, col)| (shifted(row), shifted(col))).collect();
        let is_crowded = style.keeps_apart && cells_along(&corners).any(|at| used.contains(&at));
        if is_crowded
            || drawing.panels.last().is_none_or(|panel| panel.routes.len() == style.steps_a_panel)
        {
            drawing.panels.push(board.clone());
            used.clear();
            names.clear();
        }
        used.extend(cells_along(&corners));

        let ends =
            [corners[0], corners[corners.len() - 1]].map(|(row, col)| row * board.cols + col);
        let (Mark::Tile(name), Some(panel)) = (board.marks[ends[0]], drawing.panels.last_mut())
        else {
            continue;
        };
        for end in ends {
            board.marks[end] = Mark::Empty;
            panel.marks[end] = Mark::Chosen(name);
        }
        (style.rearrange)(&mut board);
        panel.routes.push(Route { number, corners });
        names.push(board.name(name).to_owned());
        panel.caption = caption(panel.routes[0].number, number, &names.join(style.gap));

        let places: Vec<_> = places.iter().map(|(row, col)| format!("({row},{col})")).collect();
        drawing.steps.push(format!("{number:>2}. {} {}", board.name(name), places.join("→")));
    }
}

fn caption(first: usize, last: usize, names: &str) -> String {
    let numbers = if first == last { last.to_string() } else { format!("{first}–{last}") };
    if names.len() > LONGEST_CAPTION { numbers } else { format!("{numbers}: {names}") }
}
