//! A panel as inline SVG, in black, white and grey. A cell is 20 units high, and as wide unless its
//! names need more.

use std::f64::consts::TAU;
use std::fmt::Write;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::puzzles::{Mark, Panel, Point, Route};

const CELL: usize = 20;
/// On a larger board, tiles are drawn larger than their cells, or nobody could read them.
const READABLE_SIDE: f64 = 40.0;
/// How far from the middle of its cells each route runs, where they meet.
const LANES: [f64; 6] = [-5.5, 1.1, -3.3, 3.3, -1.1, 5.5];
const AXIS_ROOM: f64 = 10.0;
const MOST_RULED_LINES: usize = 120;

/// The shapes that panels refer to: a tile, the two lamps, and a clock face for each other number of states.
pub fn definitions(states: &[u8]) -> Markup {
    let ticks =
        |states: u8| (1..states).map(|mark| ray(mark, states, 7.0, 8.6)).collect::<String>();
    html! {
        svg.defs aria-hidden="true" { defs {
            rect #tile x="-7" y="-7" width="14" height="14" rx="2.2" {}
            @if states.contains(&2) {
                circle #hand2-0 r="6" {}
                g #hand2-1 stroke="#000" stroke-width=".8" {
                    circle r="4.8" fill="#fff" {}
                    path d=((0..12).map(|mark| ray(mark, 12, 6.2, 8.8)).collect::<String>()) {}
                }
            }
            @for &states in states.iter().filter(|&&states| states > 2) {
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

/// The width of a cell. Two characters fit a square.
pub fn pitch(panel: &Panel) -> usize {
    CELL + 5 * panel.names.iter().map(|name| name.width()).fold(2, usize::max) - 10
}

/// The panel with cells `cell_mm` high, or smaller so that it fits a square of `most_mm`.
pub fn panel(panel: &Panel, cell_mm: f64, most_mm: f64) -> Markup {
    let scene = Scene::new(panel);
    let (width, height) = scene.size();
    let margin = scene.margin();
    let before = margin + scene.axis_room();
    let unit_mm =
        (cell_mm / CELL as f64).min(most_mm / (width.max(height) + scene.axis_room()) as f64);
    let (full_width, full_height) = (before + width + margin, before + height + margin);
    html! {
        svg role="img" aria-label=(panel.caption)
            viewBox={ "-" (before) " -" (before) " " (full_width) " " (full_height) }
            style={ "width:" (format!("{:.1}", unit_mm * full_width as f64)) "mm" } {
            (scene.board())
            (scene.axes())
            @for (at, mark) in marks(panel) { (scene.under_routes(at, mark)) }
            @for route in &panel.routes { (scene.route(route)) }
            @for (at, mark) in marks(panel) {
                @if let Mark::Chosen(name) = mark { (scene.tile(at, name, "tile chosen")) }
            }
            @for route in &panel.routes { (scene.step_numbers(route)) }
        }
    }
}

fn marks(panel: &Panel) -> impl Iterator<Item = (Point, Mark)> {
    let marks = panel.marks.iter().enumerate();
    marks.map(|(cell, &mark)| ((cell / panel.cols, cell % panel.cols), mark))
}

/// A panel, and the measures that all its shapes share.
struct Scene<'a> {
    panel: &'a Panel,
    pitch: usize,
    /// How much larger than their cells tiles may be.
    zoom: f64,
    tiles: Vec<Point>,
    has_long_names: bool,
    /// Routes that meet are thinner, run in lanes of their own, and have their numbers at both ends.
    has_lanes: bool,
}

impl<'a> Scene<'a> {
    fn new(panel: &'a Panel) -> Self {
        let tiles =
            marks(panel).filter(|(_, mark)| matches!(mark, Mark::Tile(_) | Mark::Chosen(_)));
        Self {
            panel,
            pitch: pitch(panel),
            zoom: (panel.rows.max(panel.cols) as f64 / READABLE_SIDE).max(1.0),
            tiles: tiles.map(|(at, _)| at).collect(),
            has_long_names: panel.names.iter().any(|name| name.width() > 1),
            has_lanes: panel.has_meeting_routes(),
        }
    }

    fn size(&self) -> (usize, usize) {
        (self.panel.cols * self.pitch, self.panel.rows * CELL)
    }

    /// Room for a tile and its number at the very edge.
    fn margin(&self) -> usize {
        let for_numbers = if self.panel.routes.is_empty() { 0.0 } else { 3.0 };
        (1.0 + 13.0 * (self.zoom - 1.0) + for_numbers).ceil() as usize
    }

    fn axis_room(&self) -> usize {
        (AXIS_ROOM * self.zoom) as usize
    }

    /// The numbers of the columns and the rows, from 0 as in moves. A large board has only some.
    fn axes(&self) -> Markup {
        let Panel { rows, cols, .. } = *self.panel;
        let outside = self.panel.margin();
        let step = if self.zoom == 1.0 { 1 } else { 5 * (self.zoom / 4.0).ceil() as usize };
        let numbered = |lines: usize| (0..lines - 2 * outside).step_by(step);
        let before = format!("-{:.0}", (self.margin() + self.axis_room() / 2) as f64);
        html! {
            g.axis style=[(self.zoom > 1.0).then(|| format!("--zoom:{:.1}", self.zoom))] {
                @for col in numbered(cols) { text x=(self.centre((0, col + outside)).0) y=(before) { (col) } }
                @for row in numbered(rows) { text x=(before) y=(self.centre((row + outside, 0)).1) { (row) } }
            }
        }
    }

    fn centre(&self, (row, col): Point) -> (usize, usize) {
        (col * self.pitch + self.pitch / 2, row * CELL + CELL / 2)
    }

    /// The transform that puts a tile on its cell.
    fn place(&self, at: Point) -> String {
        let (x, y) = self.centre(at);
        if self.zoom == 1.0 {
            return format!("translate({x} {y})");
        }
        // A tile grows only until it would touch its nearest neighbour.
        let distance = |other: &Point| other.0.abs_diff(at.0).max(other.1.abs_diff(at.1));
        let nearest = self.tiles.iter().map(distance).filter(|&cells| cells > 0).min();
        let room = nearest.map_or(self.zoom, |cells| 1.3 * cells as f64);
        format!("translate({x} {y})scale({:.2})", self.zoom.min(room))
    }

    /// The lines, the walls and the frame, which leaves out the margin where paths go around.
    fn board(&self) -> Markup {
        let panel = self.panel;
        let (width, height) = self.size();
        let (left, top) = (panel.margin() * self.pitch, panel.margin() * CELL);
        html! {
            @if panel.rows.max(panel.cols) <= MOST_RULED_LINES { path.rule d=(ruling(panel)) {} }
            @if panel.marks.contains(&Mark::Wall) { path.wall d=(walls(panel)) {} }
            rect.frame x=(left) y=(top) width=(width - 2 * left) height=(height - 2 * top)
                stroke-width=(format!("{:.1}", 0.8 * self.zoom)) {}
        }
    }

    fn under_routes(&self, at: Point, mark: Mark) -> Markup {
        let (x, y) = self.centre(at);
        match mark {
            Mark::Tile(name) if self.panel.routes.is_empty() => self.tile(at, name, "tile"),
            Mark::Tile(name) => self.tile(at, name, "tile later"),
            Mark::Hand { value, states } => {
                html! { use href={ "#hand" (states) "-" (value) } x=(x) y=(y) {} }
            }
            Mark::Number(number) => html! { text.number x=(x) y=(y) { (number) } },
            Mark::Empty | Mark::Outside | Mark::Wall | Mark::Chosen(_) => Markup::default(),
        }
    }

    fn tile(&self, at: Point, name: u16, class: &str) -> Markup {
        let pitch = self.pitch;
        html! {
            g.(class).long[self.has_long_names] transform=(self.place(at)) {
                @if self.has_long_names {
                    rect x={ "-" (pitch / 2 - 2) } y="-7.5" width=(pitch - 4) height="15" rx="2.2" {}
                } @else {
                    use href="#tile" {}
                }
                text { (self.panel.name(name)) }
            }
        }
    }

    fn route(&self, route: &Route) -> Markup {
        let centres = route.corners.iter().map(|&at| self.centre(at));
        let points: String = centres.map(|(x, y)| format!("{x},{y} ")).collect();
        let lane = LANES[route.number % LANES.len()];
        let shift = self.has_lanes.then(|| format!("translate({lane} {lane})"));
        let stroke = if self.has_lanes { 1.4 } else { 2.6 } * self.zoom.powf(0.7);
        html! { polyline.route points=(points) transform=[shift] stroke-width=(format!("{stroke:.1}")) {} }
    }

    fn step_numbers(&self, route: &Route) -> Markup {
        let ends = [route.corners[0], route.corners[route.corners.len() - 1]];
        let numbered = if self.has_lanes { &ends[..] } else { &ends[..1] };
        let x = format!("-{}.2", self.pitch / 2 - 2);
        html! {
            @for &end in numbered {
                g.step transform=(self.place(end)) {
                    circle cx=(x) cy="-8.2" r="5.4" {}
                    text x=(x) y="-8.2" { (route.number) }
                }
            }
        }
    }
}

fn ruling(panel: &Panel) -> String {
    let pitch = pitch(panel);
    let margin = panel.margin();
    let (rows, cols) = (panel.rows - margin, panel.cols - margin);
    let across = (margin + 1..rows)
        .map(|row| format!("M{} {}H{}", margin * pitch, row * CELL, cols * pitch));
    let down =
        (margin + 1..cols).map(|col| format!("M{} {}V{}", col * pitch, margin * CELL, rows * CELL));
    across.chain(down).collect()
}

/// All walls as one path, a rectangle for each run in a row.
fn walls(panel: &Panel) -> String {
    let pitch = pitch(panel);
    let mut path = String::new();
    for (row, marks) in panel.marks.chunks(panel.cols).enumerate() {
        let mut col = 0;
        for run in marks.chunk_by(|a, b| a == b) {
            if run[0] == Mark::Wall {
                let length = run.len() * pitch;
                let _ = write!(path, "M{} {}h{length}v{CELL}h-{length}z", col * pitch, row * CELL);
            }
            col += run.len();
        }
    }
    path
}
