//! Shows a clock board to people: its rules in plain English, and its hands beside its presses or
//! its proof.

use super::board::Clock;
use super::grade::weights_of;
use super::ruleset::{CROSS, ClockRules, Press};
use crate::base::{counted, joined};
use crate::puzzles::common::{Drawing, Mark, Move, Panel, Solution, Status, WALL, Wording};

pub fn draw(board: Clock<'_>, solution: &Solution) -> Drawing {
    let cols = board.grid.cols();
    let states = board.states;
    let mark = |&cell: &u8| {
        if cell == WALL { Mark::Wall } else { Mark::Hand { value: cell - b'0', states } }
    };
    let hands = board.grid.cells().iter().map(mark);
    let mut drawing =
        Drawing::new(rules_in_words(board), Panel::new("board", cols, hands.collect()));
    let numbers = |caption, numbers: &[u8]| {
        let mark = |(&number, &cell): (&u8, &u8)| match number {
            _ if cell == WALL => Mark::Wall,
            0 => Mark::Empty,
            _ => Mark::Number(number),
        };
        Panel::new(caption, cols, numbers.iter().zip(board.grid.cells()).map(mark).collect())
    };
    match solution.status() {
        Status::Solved => {
            let mut presses = vec![0; board.grid.len()];
            for step in solution.moves() {
                if let Move::Press { at: (row, col), times } = *step {
                    presses[row * cols + col] = times as u8;
                }
            }
            drawing.headline = counted(solution.difficulty(), "press", "presses");
            drawing.panels.push(numbers("presses", &presses));
        }
        Status::Impossible => {
            let weights = weights_of(solution.proof());
            let count = if states == 2 {
                "Count each lit lamp as 1"
            } else {
                "Count each hand's marks past twelve"
            };
            drawing.explanation = vec![
                format!(
                    "{count}, multiply by its weight, and add: the total leaves {} when divided by {states}.",
                    board.weighted_sum(&weights)
                ),
                "No press changes that remainder, and a solved board leaves 0.".into(),
            ];
            drawing.panels.push(numbers("weights", &weights));
        }
        Status::Undecided => {}
    }
    drawing
}

pub fn wording_of(states: u8, rules: ClockRules) -> Wording {
    let text = format!(
        "Each cell of this board holds a number from 0 to {}. Pressing a cell adds 1, modulo {states}, to {}{} \
         Bring every cell to 0 in the fewest presses. A cell may be pressed more than once, and each time counts.",
        states - 1,
        reach_of_press(rules, "cell"),
        holes_in_words(rules, "A *"),
    );
    let moves = "List the cells that you press, each with how often you press it: [[row, column, times], ...].";
    Wording::new(&text, moves)
}

/// For a sheet, on which two states are lamps and more are clocks.
pub fn rules_in_words(Clock { states, rules, .. }: Clock<'_>) -> String {
    let (cell, action, goal) = match states {
        2 => (
            "lamp",
            "A lamp is lit (white, with rays) or dark (black). Pressing one switches",
            "Make every lamp dark",
        ),
        _ => (
            "clock",
            "Pressing a clock turns hands one mark clockwise, on",
            "Bring every hand to twelve o'clock",
        ),
    };
    let reach = reach_of_press(rules, cell);
    let holes = holes_in_words(rules, "A grey square");
    format!(
        "{action} {reach}{holes} {goal} in the fewest presses. Write how many that is, or IMPOSSIBLE."
    )
}

/// What one press does. `cell` is what the reader calls one, such as "clock".
fn reach_of_press(rules: ClockRules, cell: &str) -> String {
    let mut text = match rules.press() {
        Press::Pattern(CROSS) => {
            format!("that {cell} and the ones directly above, below, left and right of it")
        }
        Press::Lines => {
            format!("every {cell} in its row and in its column, itself included, each once")
        }
        Press::Pattern(pattern) => {
            let places = Vec::from_iter(pattern.offsets().map(place_in_words));
            let places = Vec::from_iter(places.iter().map(String::as_str));
            format!("exactly these, counted from the pressed {cell}: {}", joined(&places, "and"))
        }
    };
    if rules.wraps {
        text += &format!(
            ". Opposite edges of the board meet, and a {cell} that one press reaches twice changes once"
        );
    }
    text + "."
}

fn place_in_words((down, right): (isize, isize)) -> String {
    let part = |offset: isize, [back, on]: [&str; 2]| {
        (offset != 0).then(|| format!("{} {}", offset.abs(), if offset < 0 { back } else { on }))
    };
    let parts = [part(down, ["up", "down"]), part(right, ["left", "right"])];
    match Vec::from_iter(parts.into_iter().flatten()) {
        parts if parts.is_empty() => "itself".into(),
        parts => parts.join(" "),
    }
}

/// `look` is how the reader sees a hole.
fn holes_in_words(rules: ClockRules, look: &str) -> String {
    if !rules.has_holes {
        return String::new();
    }
    format!(" {look} is a missing cell: it cannot be pressed, and it does not block a press.")
}
