//! A card as text. It reads as well without colour: only the tiles of a step are capitals,
//! or for other names, are written out.

use std::cmp::Ordering;

use unicode_width::UnicodeWidthStr;

use super::card::{Card, Part};
use crate::base::printable;
use crate::puzzles::{Mark, Panel, Point, cells_along};

const GAP: usize = 4;
const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
/// By the sum of its ways: up 1, down 2, left 4 and right 8.
const JOINTS: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
const ROUTE_COLOURS: [&str; 5] = ["1;36", "1;33", "1;35", "1;32", "1;34"];

#[derive(Clone, Copy)]
pub struct Terminal {
    pub colour: bool,
    pub width: usize,
}

/// Lines that are all `width` columns wide, not counting colour codes.
struct TextBox {
    lines: Vec<String>,
    width: usize,
}

/// One column of one line. A wider text stands in its last column, and those before it are empty.
#[derive(Clone)]
struct Glyph {
    text: String,
    style: &'static str,
    /// Paths pass behind it.
    is_name: bool,
    /// The ways that paths leave it, as an index into [`JOINTS`].
    ways: usize,
}

impl Terminal {
    pub fn card(self, card: &Card, shows_id: bool, part: Option<Part>) -> String {
        let id = if shows_id {
            format!("{}  ", self.paint(BOLD, &printable(&card.id)))
        } else {
            String::new()
        };
        let content = match &card.content {
            Ok(content) => content,
            Err(message) => {
                return format!("{id}{}: {}\n", self.paint(RED, "invalid"), printable(message));
            }
        };
        let drawing = &content.drawing;
        if part == Some(Part::Puzzles) {
            let board = self.side_by_side(vec![self.panel(&drawing.puzzle)]).concat();
            return format!("{id}{}\n\n{board}", content.label);
        }
        let headline = self.paint(if content.is_solved { BOLD } else { RED }, &drawing.headline);
        let mut sections = vec![format!("{id}{}: {headline}\n", content.label)];

        // Steps on a board wider than the screen would wrap into noise; their list says it all.
        let fits =
            |panel: &&Panel| panel.routes.is_empty() || pitch(panel) * panel.cols <= self.width;
        let adds_to_puzzle = |panel: &&Panel| panel.marks != drawing.puzzle.marks;
        let panels = [&drawing.puzzle]
            .into_iter()
            .chain(drawing.panels.iter().filter(fits).filter(adds_to_puzzle));
        sections.extend(self.side_by_side(panels.map(|panel| self.panel(panel)).collect()));
        if !drawing.steps.is_empty() {
            let width = drawing.steps.iter().map(|step| step.width()).max().unwrap_or(0);
            let columns =
                ((self.width + GAP) / (width + GAP)).clamp(1, drawing.steps.len().div_ceil(7));
            let column = |steps: &[String]| TextBox {
                lines: steps.iter().map(|step| padded(step, width)).collect(),
                width,
            };
            sections.extend(self.side_by_side(
                drawing.steps.chunks(drawing.steps.len().div_ceil(columns)).map(column).collect(),
            ));
        }
        if !drawing.explanation.is_empty() {
            sections.push(drawing.explanation.join("\n") + "\n");
        }
        sections.join("\n")
    }

    fn paint(self, style: &str, text: &str) -> String {
        if self.colour && !style.is_empty() && !text.trim().is_empty() {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    fn panel(self, panel: &Panel) -> TextBox {
        let pitch = pitch(panel);
        let width = (pitch * panel.cols - 1).max(panel.caption.width());
        let mut canvas =
            vec![
                vec![Glyph { text: " ".into(), style: "", is_name: false, ways: 0 }; width];
                panel.rows
            ];
        // A cell's text ends in the column that its paths run along.
        let column_of = |col: usize| pitch * (col + 1) - 2;
        for (cell, &mark) in panel.marks.iter().enumerate() {
            let (text, style) = glyph(mark, panel);
            let end = column_of(cell % panel.cols);
            let columns = &mut canvas[cell / panel.cols][end + 1 - text.width().max(1)..=end];
            columns.fill(Glyph {
                text: String::new(),
                style,
                is_name: matches!(mark, Mark::Chosen(_)),
                ways: 0,
            });
            columns[columns.len() - 1].text = text;
        }
        for route in &panel.routes {
            let style = ROUTE_COLOURS[(route.number - 1) % ROUTE_COLOURS.len()];
            let corners: Vec<Point> =
                route.corners.iter().map(|&(row, col)| (row, column_of(col))).collect();
            let mut path: Vec<Point> = cells_along(&corners).collect();
            path.dedup();
            for &[before, at, after] in path.array_windows() {
                let patch = &mut canvas[at.0][at.1];
                if !patch.is_name {
                    patch.ways |= way(at, before) | way(at, after);
                    patch.text = JOINTS[patch.ways].into();
                    patch.style = style;
                }
            }
            for &(row, col) in [path.first(), path.last()].into_iter().flatten() {
                canvas[row][col].style = style;
            }
        }
        let caption = self.paint(DIM, &padded(&panel.caption, width));
        let line = |line: Vec<Glyph>| {
            line.iter().map(|patch| self.paint(patch.style, &patch.text)).collect()
        };
        TextBox {
            lines: [caption].into_iter().chain(canvas.into_iter().map(line)).collect(),
            width,
        }
    }

    /// As many blocks to a band as fit the width.
    fn side_by_side(self, blocks: Vec<TextBox>) -> Vec<String> {
        let widest = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        let band = |blocks: &[TextBox]| {
            let line = |row: usize| {
                let spaced = |block: &TextBox| match block.lines.get(row) {
                    Some(line) => line.clone() + &" ".repeat(widest - block.width + GAP),
                    None => " ".repeat(widest + GAP),
                };
                blocks.iter().map(spaced).collect::<String>().trim_end().to_owned() + "\n"
            };
            let height = blocks.iter().map(|block| block.lines.len()).max().unwrap_or(0);
            (0..height).map(line).collect()
        };
        blocks.chunks(((self.width + GAP) / (widest + GAP)).max(1)).map(band).collect()
    }
}

/// The columns from one cell to the next: the widest name, and a gap.
fn pitch(panel: &Panel) -> usize {
    panel.names.iter().map(|name| name.width()).fold(1, usize::max) + 1
}

fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width - text.width())
}

fn glyph(mark: Mark, panel: &Panel) -> (String, &'static str) {
    let is_capital = |name: &String| matches!(name.as_bytes(), [b'A'..=b'Z']);
    match mark {
        Mark::Empty => ("·".into(), DIM),
        Mark::Outside => (" ".into(), ""),
        Mark::Wall => ("*".into(), ""),
        Mark::Tile(name) if panel.routes.is_empty() => (panel.name(name).into(), ""),
        Mark::Chosen(name) => (panel.name(name).into(), ""),
        Mark::Tile(name) if panel.names.iter().all(is_capital) => {
            (panel.name(name).to_lowercase(), DIM)
        }
        Mark::Tile(_) => ("□".into(), DIM),
        Mark::Hand { value, states } => {
            let hand = if states == 4 {
                ['↑', '→', '↓', '←'][usize::from(value)]
            } else {
                (b'0' + value).into()
            };
            (hand.into(), if value == 0 { DIM } else { BOLD })
        }
        Mark::Number(number) => (number.to_string(), ROUTE_COLOURS[0]),
    }
}

/// The bit for the way from `at` to its neighbour on a path.
fn way(at: Point, neighbour: Point) -> usize {
    match (neighbour.0.cmp(&at.0), neighbour.1.cmp(&at.1)) {
        (Ordering::Less, _) => 1,
        (Ordering::Greater, _) => 2,
        (_, Ordering::Less) => 4,
        _ => 8,
    }
}
