//! Onet's rules in plain English.

use super::ruleset::OnetRules;

pub fn rules_in_words(rules: OnetRules) -> String {
    let bounds =
        if rules.is_inside { "must stay on the board" } else { "may run around the outside" };
    let mut text = format!(
        "Remove two equal tiles when a line with at most two bends joins them over empty squares; it \
         {bounds}."
    );
    if let Some(fall) = rules.fall {
        text += &format!(
            " After each removal, every tile moves {} until it rests on the edge, a wall or another tile.",
            fall.name()
        );
    }
    text
}
