//! Shows an onet board to people: its rules in plain English, and its steps or the tiles that can
//! never go.

use super::board::Coded;
use super::grade::{Onet, settle};
use super::ruleset::{OnetRules, Way};
use super::solve::deal::Deal;
use super::solve::relaxed::Relaxed;
use super::solve::stuck_grid;
use crate::puzzles::common::{
    Drawing, Grid, Mark, Move, PAIRS, Panel, Solution, Status, StepStyle, Wording, draw_steps,
};

/// A board with more cells also gets its whole solution in one picture, and on paper only that.
const SMALL: usize = 30;
/// Most paths run over the cells that the step before has freed. Keeping them apart on a board with
/// more cells than this would take too many panels.
const ROOMY: usize = 160;
/// A panel has so many steps, or more if it would take too many panels.
const STEPS_A_PANEL: usize = 4;
const MOST_PANELS: usize = 48;

pub fn draw(Onet { grid, rules }: Onet<'_>, solution: &Solution) -> Drawing {
    let mut drawing = Drawing::new(rules_in_words(rules), Panel::of_tiles("board", grid.view()));
    drawing.is_brief_on_paper = grid.len() > SMALL;
    match solution.status() {
        Status::Solved if let Some(fall) = rules.fall => {
            let rearrange = &|board: &mut Panel| {
                let is_tile = |mark: &Mark| matches!(mark, Mark::Tile(_));
                settle(&mut board.marks, board.cols, fall, is_tile, |&mark| mark == Mark::Empty);
            };
            draw_steps(
                &mut drawing,
                solution,
                &StepStyle { steps_a_panel: 1, keeps_apart: false, gap: " ", rearrange },
            );
        }
        Status::Solved => {
            let steps_a_panel = STEPS_A_PANEL.max(solution.moves().len().div_ceil(MOST_PANELS));
            let keeps_apart = grid.len() <= ROOMY;
            draw_steps(
                &mut drawing,
                solution,
                &StepStyle { steps_a_panel, keeps_apart, gap: " ", rearrange: &|_| () },
            );
            if grid.len() > SMALL {
                drawing.panels.insert(0, order_panel(grid, solution));
            }
        }
        Status::Impossible if solution.proof().is_empty() => {
            drawing
                .explanation
                .push("However the tiles are paired, some are left that no path joins.".into());
        }
        Status::Impossible => {
            let deal = Deal::new(&Coded::of(grid.view()).cells, rules.is_inside);
            let stuck = stuck_grid(grid, &Relaxed::played_out(&deal, &mut 0));
            drawing.panels.push(Panel::of_tiles("stuck", stuck.view()));
            drawing.explanation.push("Even if all others go, none of these tiles can reach the place of another like it.".into());
        }
        Status::Undecided => {}
    }
    drawing
}

/// The whole solution in one picture.
fn order_panel(grid: &Grid, solution: &Solution) -> Panel {
    let mut words: Vec<String> =
        (0..grid.len()).map(|cell| grid.view().word(cell).into()).collect();
    for (step, number) in solution.moves().iter().zip(1..) {
        if let Move::Join { from, to, .. } = *step {
            for (row, col) in [from, to] {
                words[row * grid.cols() + col] = format!("{number}");
            }
        }
    }
    let order = Grid::of_words(grid.cols(), words.iter().map(String::as_str));
    Panel::of_tiles("the step in which each tile goes", order.view())
}

/// The rules as a puzzle sheet states them.
pub fn rules_in_words(rules: OnetRules) -> String {
    let bounds =
        if rules.is_inside { "must stay on the board" } else { "may run around the outside" };
    format!(
        "Remove two equal tiles when a line joins them over empty squares. The line runs along rows and columns, \
         with at most two bends, and {bounds}.{} Clear the board. Write the name of each pair in the order in \
         which they go, or IMPOSSIBLE.",
        falling(rules)
    )
}

pub fn wording_of(rules: OnetRules) -> Wording {
    let bounds = match rules.is_inside {
        true => "The path must stay on the board.",
        false => "The path may also use the ring of cells just outside the board, which are empty.",
    };
    let places = if rules.fall.is_some() {
        " A move's places are those of the board at that time."
    } else {
        ""
    };
    let text = format!(
        "On this board a . is an empty cell, a * is a wall, and anything else is the name of a tile. Two tiles \
         of one name can be removed when a path of horizontal and vertical steps, with at most two bends, joins \
         them over empty cells. {bounds} Their cells are then empty.{}{places} Remove all the tiles.",
        falling(rules)
    );
    Wording::new(&text, PAIRS)
}

fn falling(rules: OnetRules) -> String {
    let Some(fall) = rules.fall else { return String::new() };
    let [first, second] = fall.0.map(Way::name);
    if !fall.is_divided() {
        return format!(
            " After each removal, every tile moves {first} until it rests on the edge, a wall or another tile."
        );
    }
    let (half, line) = if fall.0[0].is_vertical() { ("top", "row") } else { ("left", "column") };
    format!(
        " After each removal, the tiles in the {half} half of the board (with the middle {line}, if there is one) move \
         {first}, and the others move {second}, until each rests on the edge of its half, a wall or another tile."
    )
}
