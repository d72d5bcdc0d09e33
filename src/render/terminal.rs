//! A card as text. It reads as well without colour: only the tiles of a step are capitals.

use super::card::Card;
use crate::puzzles::common::drawing::{Mark, Panel};
use crate::puzzles::common::grid::{Point, cells_along};
use crate::words::printable;

const GAP: usize = 4;
const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const ROUTE_COLOURS: [&str; 5] = ["1;36", "1;33", "1;35", "1;32", "1;34"];

#[derive(Clone, Copy)]
pub struct Terminal {
    pub colour: bool,
    pub width: usize,
}

/// Lines that are all `width` columns wide, not counting colour codes.
struct Block {
    lines: Vec<String>,
    width: usize,
}

impl Terminal {
    pub fn card(self, card: &Card, shows_id: bool) -> String {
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
        let headline =
            self.paint(if content.difficulty.is_some() { BOLD } else { RED }, &drawing.headline);
        let mut sections = vec![format!("{id}{}: {headline}\n", content.label)];

        // Steps on a board wider than the screen would wrap into noise; their list says it all.
        let fits = |panel: &&Panel| panel.routes.is_empty() || 2 * panel.cols <= self.width;
        let adds_to_puzzle = |panel: &&Panel| panel.marks != drawing.puzzle.marks;
        let panels = [&drawing.puzzle]
            .into_iter()
            .chain(drawing.panels.iter().filter(fits).filter(adds_to_puzzle));
        sections.extend(self.side_by_side(panels.map(|panel| self.panel(panel)).collect()));
        if !drawing.steps.is_empty() {
            let width = drawing.steps.iter().map(|step| step.chars().count()).max().unwrap_or(0);
            let columns =
                ((self.width + GAP) / (width + GAP)).clamp(1, drawing.steps.len().div_ceil(7));
            let column = |steps: &[String]| Block {
                lines: steps.iter().map(|step| format!("{step:width$}")).collect(),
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
        if self.colour && !style.is_empty() && text != " " {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    /// A cell is one character, and the gap after it is another.
    fn panel(self, panel: &Panel) -> Block {
        let width = (2 * panel.cols - 1).max(panel.caption.chars().count());
        let mut canvas = vec![vec![(' ', ""); width]; panel.rows];
        for (cell, &mark) in panel.marks.iter().enumerate() {
            canvas[cell / panel.cols][2 * (cell % panel.cols)] =
                glyph(mark, !panel.routes.is_empty());
        }
        for route in &panel.routes {
            let style = ROUTE_COLOURS[(route.number - 1) % ROUTE_COLOURS.len()];
            let corners: Vec<Point> =
                route.corners.iter().map(|&(row, col)| (row, 2 * col)).collect();
            let mut path: Vec<Point> = cells_along(&corners).collect();
            path.dedup();
            for &[before, at, after] in path.array_windows() {
                if !canvas[at.0][at.1].0.is_ascii_uppercase() {
                    canvas[at.0][at.1] = (joint(before, at, after), style);
                }
            }
            for &(row, col) in [path.first(), path.last()].into_iter().flatten() {
                canvas[row][col].1 = style;
            }
        }
        let caption = self.paint(DIM, &format!("{:width$}", panel.caption));
        let line = |line: Vec<(char, &str)>| {
            line.into_iter().map(|(c, style)| self.paint(style, &c.to_string())).collect()
        };
        Block { lines: [caption].into_iter().chain(canvas.into_iter().map(line)).collect(), width }
    }

    /// As many blocks to a band as fit the width.
    fn side_by_side(self, blocks: Vec<Block>) -> Vec<String> {
        let widest = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        let band = |blocks: &[Block]| {
            let line = |row: usize| {
                let padded = |block: &Block| {
                    Some(format!("{}{:2$}", block.lines.get(row)?, "", widest - block.width + GAP))
                };
                blocks.iter().filter_map(padded).collect::<String>().trim_end().to_owned() + "\n"
            };
            (0..blocks[0].lines.len()).map(line).collect()
        };
        blocks.chunks(((self.width + GAP) / (widest + GAP)).max(1)).map(band).collect()
    }
}

fn glyph(mark: Mark, is_step: bool) -> (char, &'static str) {
    match mark {
        Mark::Empty => ('·', DIM),
        Mark::Wall => ('*', ""),
        Mark::Tile(letter) if is_step => (letter.to_ascii_lowercase().into(), DIM),
        Mark::Tile(letter) | Mark::Chosen(letter) => (letter.into(), ""),
        Mark::Hand { value, states } => {
            let hand = if states == 4 {
                ['↑', '→', '↓', '←'][usize::from(value)]
            } else {
                (b'0' + value).into()
            };
            (hand, if value == 0 { DIM } else { BOLD })
        }
        Mark::Number(number) => ((b'0' + number).into(), ROUTE_COLOURS[0]),
    }
}

/// The line through `at` that joins its two neighbours on a path.
fn joint(before: Point, at: Point, after: Point) -> char {
    let reaches = |is_there: fn(Point, Point) -> bool| is_there(before, at) || is_there(after, at);
    match (reaches(|p, at| p.0 < at.0), reaches(|p, at| p.0 > at.0), reaches(|p, at| p.1 < at.1)) {
        (true, true, _) => '│',
        (true, false, true) => '┘',
        (true, false, false) => '└',
        (false, true, true) => '┐',
        (false, true, false) => '┌',
        (false, false, _) => '─',
    }
}
