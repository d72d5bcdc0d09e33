//! A panel as inline SVG, in black, white and grey. A cell is 20 units wide.

use std::f64::consts::TAU;
use std::fmt::Write;

use maud::{Markup, html};

use crate::puzzles::common::drawing::{Mark, Panel};
use crate::puzzles::common::grid::Point;

const CELL: usize = 20;
/// On a larger board, tiles are drawn larger than their cells, or nobody could read them.
const READABLE_SIDE: f64 = 40.0;
const MOST_RULED_LINES: usize = 120;

/// The shapes that panels refer to: a tile, and a clock face for each number of states.
pub fn definitions(states: &[u8]) -> Markup {
    let ticks =
        |states: u8| (1..states).map(|mark| ray(mark, states, 7.0, 8.6)).collect::<String>();
    html! {
        svg.defs aria-hidden="true" { defs {
            rect #tile x="-7" y="-7" width="14" height="14" rx="2.2" {}
            @for &states in states {
                @for value in 0..states {
                    g id={ "hand" (states) "-" (value) } {
                        circle r="8.6" fill="#fff" stroke="#000" stroke-width=".6" {}
                        path d={ "M0 -7V-8.6" (ticks(states)) } stroke="#000" stroke-width=".6" {}
                        path d="M-1.1 0V-3H-2.6L0 -7L2.6 -3H1.1V0A1.1 1.1 0 0 1 -1.1 0Z"
                            transform={ "rotate(" (format!("{:.1}", 360.0 * f64::from(value) / f64::from(states))) ")" } {}
                    }
                }
            }
        } }
    }
}

fn ray(mark: u8, states: u8, inner: f64, outer: f64) -> String {
    let (sin, cos) = (TAU * f64::from(mark) / f64::from(states)).sin_cos();
    format!("M{:.1} {:.1}L{:.1} {:.1}", inner * sin, -inner * cos, outer * sin, -outer * cos)
}

fn centre((row, col): Point) -> (usize, usize) {
    (col * CELL + CELL / 2, row * CELL + CELL / 2)
}

/// The panel with cells `cell_mm` wide, or narrower so that it fits a square of `most_mm`.
pub fn panel(panel: &Panel, cell_mm: f64, most_mm: f64) -> Markup {
    let width = panel.cols * CELL;
    let height = panel.rows * CELL;
    let side = panel.rows.max(panel.cols);
    let unit_mm = cell_mm.min(most_mm / side as f64) / CELL as f64;
    let zoom = (side as f64 / READABLE_SIDE).max(1.0);
    let marks = || {
        panel
            .marks
            .iter()
            .enumerate()
            .map(|(cell, &mark)| ((cell / panel.cols, cell % panel.cols), mark))
    };
    let tiles: Vec<Point> = marks()
        .filter(|(_, mark)| matches!(mark, Mark::Tile(_) | Mark::Chosen(_)))
        .map(|(at, _)| at)
        .collect();
    let place = |at: Point| {
        // A tile grows only until it would touch its nearest neighbour.
        let distances =
            tiles.iter().map(|other| other.0.abs_diff(at.0).max(other.1.abs_diff(at.1)));
        let room =
            distances.filter(|&cells| cells > 0).min().map_or(zoom, |cells| 1.3 * cells as f64);
        let (x, y) = centre(at);
        if zoom > 1.0 {
            format!("translate({x} {y})scale({:.2})", zoom.min(room))
        } else {
            format!("translate({x} {y})")
        }
    };
    // Room for a tile and its number at the very edge.
    let margin = (1.0 + 13.0 * (zoom - 1.0) + if panel.routes.is_empty() { 0.0 } else { 3.0 })
        .ceil() as usize;
    let tile = |at: Point, letter: u8, class: &str| html! { g.(class) transform=(place(at)) { use href="#tile" {} text { (char::from(letter)) } } };
    html! {
        svg role="img" aria-label=(panel.caption)
            viewBox={ "-" (margin) " -" (margin) " " (width + 2 * margin) " " (height + 2 * margin) }
            style={ "width:" (format!("{:.1}", unit_mm * (width + 2 * margin) as f64)) "mm" } {
            @if side <= MOST_RULED_LINES { path.rule d=(ruling(panel)) {} }
            @if panel.marks.contains(&Mark::Wall) { path.wall d=(walls(panel)) {} }
            rect.frame width=(width) height=(height) stroke-width=(format!("{:.1}", 0.8 * zoom)) {}
            @for (at, mark) in marks() {
                @let (x, y) = centre(at);
                @match mark {
                    Mark::Tile(letter) => (tile(at, letter, if panel.routes.is_empty() { "tile" } else { "tile later" })),
                    Mark::Hand { value, states } => use href={ "#hand" (states) "-" (value) } x=(x) y=(y) {},
                    Mark::Number(number) => text.number x=(x) y=(y) { (number) },
                    Mark::Empty | Mark::Wall | Mark::Chosen(_) => {}
                }
            }
            @for route in &panel.routes {
                @let points = route.corners.iter().map(|&at| centre(at)).map(|(x, y)| format!("{x},{y} ")).collect::<String>();
                polyline.route points=(points) stroke-width=(format!("{:.1}", 2.6 * zoom.powf(0.7))) {}
            }
            @for (at, mark) in marks() {
                @if let Mark::Chosen(letter) = mark { (tile(at, letter, "tile chosen")) }
            }
            @for route in &panel.routes {
                g.step transform=(place(route.corners[0])) { circle cx="-8.2" cy="-8.2" r="5.4" {} text x="-8.2" y="-8.2" { (route.number) } }
            }
        }
    }
}

fn ruling(panel: &Panel) -> String {
    let across = (1..panel.rows).map(|row| format!("M0 {}H{}", row * CELL, panel.cols * CELL));
    across
        .chain((1..panel.cols).map(|col| format!("M{} 0V{}", col * CELL, panel.rows * CELL)))
        .collect()
}

/// All walls as one path, a rectangle for each run in a row.
fn walls(panel: &Panel) -> String {
    let mut path = String::new();
    for (row, marks) in panel.marks.chunks(panel.cols).enumerate() {
        let mut col = 0;
        for run in marks.chunk_by(|a, b| a == b) {
            if run[0] == Mark::Wall {
                let length = run.len() * CELL;
                let _ = write!(path, "M{} {}h{length}v{CELL}h-{length}z", col * CELL, row * CELL);
            }
            col += run.len();
        }
    }
    path
}
