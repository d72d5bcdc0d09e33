//! A page to print: the puzzle sheets, and then the answers from a new page on.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::card::{Card, Content, Part};
use super::svg;
use crate::base::printable;
use crate::puzzles::Mark;

/// What both A4 and Letter leave between the margins, less room for a heading.
const PAGE_MM: f64 = 172.0;
const HALF_PAGE_MM: f64 = 84.0;
/// A wider board of long names, in the units of its picture, could not be read at half a page.
const WIDEST_IN_HALF_PAGE: usize = 360;

/// What stands around the cards of a page. It depends on all of them, so it is made last.
#[derive(Default)]
pub struct PageFrame {
    /// Each puzzle's name and rules.
    rules: BTreeSet<(String, String)>,
    /// The states of the clock faces.
    states: BTreeSet<u8>,
    /// Whether any board of tiles has a wall.
    has_walls: bool,
}

impl PageFrame {
    pub fn make_room_for(&mut self, card: &Card) {
        let Ok(Content { kind, drawing, .. }) = &card.content else { return };
        self.rules.insert((kind.clone(), drawing.rules.clone()));
        if let Some(&Mark::Hand { states, .. }) =
            drawing.puzzle.marks.iter().find(|&&mark| mark != Mark::Wall)
        {
            self.states.insert(states);
        } else {
            self.has_walls |=
                !drawing.puzzle.names.is_empty() && drawing.puzzle.marks.contains(&Mark::Wall);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.states.extend(other.states);
        self.has_walls |= other.has_walls;
    }

    /// The text before the puzzles, between them and the answers, and after those. `note` says
    /// what the page leaves out.
    pub fn pieces(&self, title: &str, note: Option<&str>, part: Option<Part>) -> [String; 3] {
        // No text of the user's has this, since control characters are spelled out.
        const CARDS: &str = "\0";
        let states = Vec::from_iter(self.states.iter().copied());
        let note = html! { @if let Some(note) = note { p.note { "Note: " (note) "." } } };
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
                    @if part == Some(Part::Answers) { (CARDS) } @else {
                        section.puzzles {
                            h1 { span.name { "Name" } (printable(title)) }
                            @for (kind, rules) in &self.rules { p.rules { b { (kind) "." } " " (rules) } }
                            @if self.has_walls { p { "Among tiles, a grey square is a wall: it never moves, and no line may cross it." } }
                            (note)
                            div.cards { (CARDS) }
                        }
                    }
                    @if part == Some(Part::Puzzles) { (CARDS) } @else {
                        section.answers {
                            h1 { (printable(title)) " — answers" }
                            @if part.is_some() { (note) }
                            div.cards { (CARDS) }
                        }
                    }
                }
            }
        };
        let mut pieces = page.0.split(CARDS).map(String::from);
        std::array::from_fn(|_| pieces.next().unwrap_or_default())
    }
}

/// A card on the puzzle sheets, and among the answers, as far as `part` has those.
pub fn articles(card: &Card, part: Option<Part>) -> [String; 2] {
    let has = |wanted| part.is_none_or(|part| part == wanted);
    [
        html! { @if has(Part::Puzzles) { (puzzle(card)) } }.0,
        html! { @if has(Part::Answers) { (answer(card)) } }.0,
    ]
}

/// A card goes by its id alone, so that a sheet, its answers and a key agree.
fn heading(card: &Card, rest: Markup) -> Markup {
    html! { h2 { span.count { (printable(&card.id)) } (rest) } }
}

fn invalid(card: &Card, message: &str) -> Markup {
    html! { article.invalid { (heading(card, html! { "Invalid record" })) p { (printable(message)) } } }
}

/// A puzzle sheet is handed out, so nothing on it may come from the solution.
fn puzzle(card: &Card) -> Markup {
    match &card.content {
        Err(message) => invalid(card, message),
        Ok(Content { label, drawing, .. }) => html! {
            article {
                (heading(card, html! { (label) }))
                (svg::panel(&drawing.puzzle, if drawing.puzzle.cols <= 10 { 8.0 } else { 7.0 }, PAGE_MM))
                p.blank { "Answer" }
            }
        },
    }
}

fn answer(card: &Card) -> Markup {
    let Content { drawing, .. } = match &card.content {
        Ok(content) => content,
        Err(message) => return invalid(card, message),
    };
    // A step's panel shows the board itself; presses and weights need it beside them.
    let shows_board =
        |marks: &[Mark]| marks.iter().any(|mark| matches!(mark, Mark::Tile(_) | Mark::Chosen(_)));
    let mut panels = Vec::from_iter(&drawing.panels);
    panels.retain(|panel| !drawing.is_brief_on_paper || panel.routes.is_empty());
    let lists_places = panels.is_empty() && !drawing.steps.is_empty();
    if panels.first().is_none_or(|panel| !shows_board(&panel.marks)) {
        panels.insert(0, &drawing.puzzle);
    }
    let side = drawing.puzzle.rows.max(drawing.puzzle.cols);
    let lists_paths = side > 20 && !drawing.is_brief_on_paper && !drawing.steps.is_empty();
    // An answer with many panels may go on over the page.
    let is_long =
        lists_paths || lists_places && side > 20 || panels.len() * drawing.puzzle.rows > 80;
    let has_long_names = drawing.puzzle.names.iter().any(|name| name.len() > 1);
    let fits_half_page = if has_long_names {
        drawing.puzzle.cols * svg::pitch(&drawing.puzzle) <= WIDEST_IN_HALF_PAGE
    } else {
        side <= 40
    };
    let most_mm = if fits_half_page && !drawing.is_brief_on_paper { HALF_PAGE_MM } else { PAGE_MM };
    let is_wide = panels.len() * (drawing.puzzle.cols + 1) > 16
        || !drawing.explanation.is_empty()
        || lists_places;
    let headline = html! { strong { (drawing.headline) } };
    let body = html! {
        @if let Some(difficulty) = drawing.difficulty { p.difficulty { "Difficulty " (difficulty) } }
        div.panels {
            @for panel in panels {
                figure { (svg::panel(panel, 5.0, most_mm)) figcaption { (panel.caption) } }
            }
            @if !drawing.explanation.is_empty() {
                p.why { @for line in &drawing.explanation { (line.replace(", ", ",\u{a0}")) " " } }
            }
        }
        @if lists_paths { ul.steps { @for step in &drawing.steps { li { (step) } } } }
        @if lists_places { ul.steps.places { @for step in &drawing.steps { li { (without_bends(step)) } } } }
    };
    html! {
        article.wide[is_wide].large[is_long] {
            // A browser repeats the head of a table on each page that the table goes on to.
            @if is_long {
                table { thead { tr { td { (heading(card, html! {})) } } } tr { td { p { (headline) } (body) } } }
            } @else { (heading(card, headline)) (body) }
        }
    }
}

/// `1. A (0,0)→(0,2)→(1,2)` as `1. A (0,0) (1,2)`.
fn without_bends(step: &str) -> String {
    let places = Vec::from_iter(step.split(")→("));
    format!("{}) ({}", places[0], places[places.len() - 1])
}
