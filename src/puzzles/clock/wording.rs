//! A clock's rules in plain English.

use super::ruleset::{CROSS, ClockRules, Press};
use crate::report::words::joined;

/// What one press does. `cell` is what the reader calls one, such as "clock".
pub fn reach_of_press(rules: ClockRules, cell: &str) -> String {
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
pub fn holes_in_words(rules: ClockRules, look: &str) -> String {
    if !rules.has_holes {
        return String::new();
    }
    format!(" {look} is a missing cell: it cannot be pressed, and it does not block a press.")
}
