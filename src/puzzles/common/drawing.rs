//! A board and its solution as a picture, in terms that any renderer can draw. Tiles are removed a
//! few to a panel.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::grid::{EMPTY, GridView, Point, WALL, cells_along};
use super::solution::Solution;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    /// In the margin around the board.
    Outside,
    Wall,
    /// By its index among the panel's names.
    Tile(u16),
    /// A tile that the panel is about.
    Chosen(u16),
    /// A clock hand, `value` turns of `states` past twelve.
    Hand {
        value: u8,
        states: u8,
    },
    /// A count or a weight above 0.
    Number(u8),
}

/// A numbered path between two chosen tiles.
#[derive(Clone)]
pub struct Route {
    pub number: usize,
    pub corners: Vec<Point>,
}

#[derive(Clone)]
pub struct Panel {
    pub caption: String,
    pub rows: usize,
    pub cols: usize,
    /// In reading order.
    pub marks: Vec<Mark>,
    pub names: Arc<[String]>,
    pub routes: Vec<Route>,
}

pub struct Drawing {
    /// The puzzle's rules, and what to write as the answer.
    pub rules: String,
    pub puzzle: Panel,
    /// The answer in a few words.
    pub headline: String,
    pub panels: Vec<Panel>,
    /// Why the board is impossible or undecided.
    pub explanation: Vec<String>,
    /// The moves in words, one each.
    pub steps: Vec<String>,
    /// The panels with routes would fill pages, so paper gets the others, or else the steps.
    pub is_brief_on_paper: bool,
    /// Only where it tells a reader something that the headline does not.
    pub difficulty: Option<u32>,
}

impl Panel {
    pub fn new(caption: impl Into<String>, cols: usize, marks: Vec<Mark>) -> Self {
        Self {
            caption: caption.into(),
            rows: marks.len() / cols,
            cols,
            marks,
            names: Arc::default(),
            routes: Vec::new(),
        }
    }

    /// A board of tiles, empty cells and walls.
    pub fn of_tiles(caption: &str, grid: GridView<'_>) -> Self {
        let mut names = Vec::<String>::new();
        let mut mark = |(cell, &content): (usize, &u8)| match content {
            EMPTY => Mark::Empty,
            WALL => Mark::Wall,
            _ => {
                let name = grid.word(cell);
                let known = names.iter().position(|known| known == name);
                Mark::Tile(known.unwrap_or_else(|| {
                    names.push(name.into());
                    names.len() - 1
                }) as u16)
            }
        };
        let marks = grid.cells.iter().enumerate().map(&mut mark).collect();
        Self { names: names.into(), ..Self::new(caption, grid.cols, marks) }
    }

    /// The panel inside a margin of one cell, for paths that leave the board.
    pub fn with_margin(&self) -> Self {
        let cols = self.cols + 2;
        let mut marks = vec![Mark::Outside; (self.rows + 2) * cols];
        for (row, inner) in marks.chunks_mut(cols).skip(1).zip(self.marks.chunks(self.cols)) {
            row[1..=self.cols].copy_from_slice(inner);
        }
        Self { names: self.names.clone(), ..Self::new(&self.caption, cols, marks) }
    }

    /// 1 if it has a margin, and else 0.
    pub fn margin(&self) -> usize {
        usize::from(self.marks[0] == Mark::Outside)
    }

    /// Whether any two of its routes have a cell in common.
    pub fn has_meeting_routes(&self) -> bool {
        let mut owners = HashMap::new();
        let mut cells = self
            .routes
            .iter()
            .flat_map(|route| cells_along(&route.corners).map(|at| (at, route.number)));
        cells.any(|(at, number)| *owners.entry(at).or_insert(number) != number)
    }

    pub fn name(&self, index: u16) -> &str {
        &self.names[usize::from(index)]
    }
}

impl Drawing {
    /// A puzzle with no answer drawn yet.
    pub fn new(rules: String, puzzle: Panel) -> Self {
        Self {
            rules,
            puzzle,
            headline: String::new(),
            panels: Vec::new(),
            explanation: Vec::new(),
            steps: Vec::new(),
            is_brief_on_paper: false,
            difficulty: None,
        }
    }
}

/// A caption with more names than fit in so many characters has only the steps' numbers.
const LONGEST_CAPTION: usize = 44;

pub struct StepStyle<'a> {
    pub steps_a_panel: usize,
    /// Whether a path that meets another starts a new panel.
    pub keeps_apart: bool,
    /// What stands between the names in a caption.
    pub gap: &'static str,
    /// What becomes of the board after each step.
    pub rearrange: &'a dyn Fn(&mut Panel),
}

/// Adds the headline, the panels and the steps of a solution to the drawing of its board.
pub fn draw_steps(drawing: &mut Drawing, solution: &Solution, style: &StepStyle<'_>) {
    let moves = solution.moves();
    drawing.headline =
        if moves.is_empty() { "nothing to remove" } else { solution.answer() }.into();
    let Panel { rows, cols, .. } = drawing.puzzle;
    let is_outside = |(row, col): (i64, i64)| {
        !(0..rows as i64).contains(&row) || !(0..cols as i64).contains(&col)
    };
    let leaves_board = moves.iter().flat_map(|step| step.corners()).any(is_outside);
    let mut board =
        if leaves_board { drawing.puzzle.with_margin() } else { drawing.puzzle.clone() };
    let shifted = |line: i64| (line + i64::from(leaves_board)) as usize;

    let mut used = HashSet::new();
    let mut names = Vec::new();
    for (step, number) in moves.iter().zip(1..) {
        let places = Vec::from_iter(step.corners());
        let corners: Vec<Point> =
            places.iter().map(|&(row, col)| (shifted(row), shifted(col))).collect();
        let is_crowded = style.keeps_apart && cells_along(&corners).any(|at| used.contains(&at));
        if is_crowded
            || drawing.panels.last().is_none_or(|panel| panel.routes.len() == style.steps_a_panel)
        {
            drawing.panels.push(board.clone());
            used.clear();
            names.clear();
        }
        used.extend(cells_along(&corners));

        let ends =
            [corners[0], corners[corners.len() - 1]].map(|(row, col)| row * board.cols + col);
        let (Mark::Tile(name), Some(panel)) = (board.marks[ends[0]], drawing.panels.last_mut())
        else {
            continue;
        };
        for end in ends {
            board.marks[end] = Mark::Empty;
            panel.marks[end] = Mark::Chosen(name);
        }
        (style.rearrange)(&mut board);
        panel.routes.push(Route { number, corners });
        names.push(board.name(name).to_owned());
        panel.caption = caption(panel.routes[0].number, number, &names.join(style.gap));

        let places: Vec<_> = places.iter().map(|(row, col)| format!("({row},{col})")).collect();
        drawing.steps.push(format!("{number:>2}. {} {}", board.name(name), places.join("→")));
    }
}

fn caption(first: usize, last: usize, names: &str) -> String {
    let numbers = if first == last { last.to_string() } else { format!("{first}–{last}") };
    if names.len() > LONGEST_CAPTION { numbers } else { format!("{numbers}: {names}") }
}
