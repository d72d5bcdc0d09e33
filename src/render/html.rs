//! A page to print: the puzzle sheets, and then the answers from a new page on.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Card, Content, printable, svg};
use crate::puzzles::drawing::Mark;

/// What both A4 and Letter leave between the margins, less room for a heading.
const PAGE_MM: f64 = 172.0;
const HALF_PAGE_MM: f64 = 84.0;

/// `note` says what the page leaves out.
pub fn page(title: &str, cards: &[Card], note: Option<&str>) -> String {
    let contents = || cards.iter().filter_map(|card| card.content.as_ref().ok());
    let mut rules: Vec<_> = contents()
        .map(|content| (content.label.split(' ').next(), &content.drawing.rules))
        .collect();
    rules.sort_unstable();
    rules.dedup();
    let hands = contents().filter_map(|content| match content.drawing.puzzle.marks[0] {
        Mark::Hand { states, .. } => Some(states),
        _ => None,
    });
    let states = Vec::from_iter(std::collections::BTreeSet::from_iter(hands));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (svg::definitions(&states))
                section.puzzles {
                    h1 { span.name { "Name" } (printable(title)) }
                    @for (kind, rules) in rules { p.rules { b { (kind.unwrap_or_default()) "." } " " (rules) } }
                    @if let Some(note) = note { p.note { "Note: " (note) "." } }
                    div.cards { @for (card, number) in cards.iter().zip(1..) { (puzzle(card, number)) } }
                }
                section.answers {
                    h1 { (printable(title)) " — answers" }
                    div.cards { @for (card, number) in cards.iter().zip(1..) { (answer(card, number)) } }
                }
            }
        }
    };
    page.into_string()
}

/// The card's number, and its id where that is something else.
fn heading(card: &Card, number: usize, rest: Markup) -> Markup {
    html! { h2 { span.count { (number) } (rest) @if card.id != number.to_string() { " " span.id { (printable(&card.id)) } } } }
}

fn invalid(card: &Card, number: usize, message: &str) -> Markup {
    html! { article.invalid { (heading(card, number, html! { "Invalid record" })) p { (printable(message)) } } }
}

fn puzzle(card: &Card, number: usize) -> Markup {
    match &card.content {
        Err(message) => invalid(card, number, message),
        Ok(Content { label, difficulty, drawing }) => html! {
            article {
                (heading(card, number, html! { (label) }))
                p.difficulty { "Difficulty " (difficulty.map_or_else(|| "?".into(), |difficulty| difficulty.to_string())) }
                (svg::panel(&drawing.puzzle, if drawing.puzzle.cols <= 10 { 8.0 } else { 7.0 }, PAGE_MM))
                p.blank { "Answer" }
            }
        },
    }
}

fn answer(card: &Card, number: usize) -> Markup {
    let drawing = match &card.content {
        Ok(content) => &content.drawing,
        Err(message) => return invalid(card, number, message),
    };
    // A step's panel shows the board itself; presses and weights need it beside them.
    let shows_board =
        |marks: &[Mark]| marks.iter().any(|mark| matches!(mark, Mark::Tile(_) | Mark::Chosen(_)));
    let puzzle = drawing
        .panels
        .first()
        .is_none_or(|panel| !shows_board(&panel.marks))
        .then_some(&drawing.puzzle);
    let panels: Vec<_> = puzzle.into_iter().chain(&drawing.panels).collect();
    let side = drawing.puzzle.rows.max(drawing.puzzle.cols);
    let is_large = side > 20;
    let is_wide = panels.len() * drawing.puzzle.cols > 16 || !drawing.explanation.is_empty();
    html! {
        article.wide[is_wide].large[is_large] {
            (heading(card, number, html! { strong { (drawing.headline) } }))
            div.panels {
                @for panel in panels {
                    figure { (svg::panel(panel, 5.0, if side <= 40 { HALF_PAGE_MM } else { PAGE_MM })) figcaption { (panel.caption) } }
                }
                @if !drawing.explanation.is_empty() {
                    p.why { @for line in &drawing.explanation { (line.replace(", ", ",\u{a0}")) " " } }
                }
            }
            @if is_large && !drawing.steps.is_empty() {
                ul.steps { @for step in &drawing.steps { li { (step) } } }
            }
        }
    }
}
