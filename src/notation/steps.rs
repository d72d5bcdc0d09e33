//! Reads moves as people write them.

use super::cells::Notation;
use super::spelling;
use super::value::Value;
use crate::puzzles::board::Board;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::grade::Step;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Move;
use crate::report::words::{Flaw, excerpt, whole_number};

/// How the moves of answers are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MovesAs {
    /// A list of steps, unless they are spelled as a board is.
    #[default]
    List,
    /// For a clock: how often each cell is pressed.
    Grid,
}

/// What is agreed about the answers, since it can never be guessed.
#[derive(Clone, Copy, Default)]
pub struct Convention {
    pub base: Base,
    pub moves_as: MovesAs,
}

/// The error says that they cannot be read. Moves that are read but do not fit have a failing step.
pub fn read_moves(text: &str, board: &Board, convention: Convention) -> Result<Vec<Step>, Flaw> {
    let text = text.trim();
    let bare = text.strip_suffix('.').unwrap_or(text).trim_end();
    let descriptor = board.kind().descriptor();
    let is_grid = descriptor.has_press_grid
        && bare != "[]"
        && (convention.moves_as == MovesAs::Grid || is_spelled_as_board(bare));
    let (steps, form) = if is_grid {
        (read_press_grid(bare, board), "a grid of presses")
    } else {
        let read = |numbers: &Vec<i64>| (descriptor.read_move)(numbers, convention.base);
        (
            read_lists(bare, !descriptor.has_press_grid)
                .map(|lists| lists.iter().map(read).collect()),
            "lists of whole numbers",
        )
    };
    steps
        .ok_or_else(|| format!("the moves '{}' cannot be read as {form}", excerpt(text.as_bytes())))
}

/// With commas or brackets, lines could as well be places.
fn is_spelled_as_board(text: &str) -> bool {
    text.contains(['/', '\n', '·']) && !text.contains([',', '[', '('])
}

fn read_press_grid(text: &str, board: &Board) -> Option<Vec<Step>> {
    // `show` prints a caption, and a dot for each cell that is not pressed.
    let counts = text.strip_prefix("presses").unwrap_or(text).replace('·', "0");
    let mut grid = Grid::default();
    let spelled = spelling::parse(Value::of_text(&counts), Notation::default(), &mut grid).ok()?;
    if spelled.kind != board.kind() {
        return None;
    }
    let fits = if spelled.flat {
        grid.len() == board.grid().len()
    } else {
        grid.size() == board.grid().size()
    };
    if !fits {
        let (rows, cols) = grid.size();
        let cause = format!(
            "the grid of presses is {rows}x{cols}, but the board is {}x{}",
            board.rows(),
            board.cols()
        );
        return Some(vec![Err(cause)]);
    }
    let pressed = grid.cells().iter().enumerate().filter(|&(_, &count)| count != b'0');
    let press = |(cell, count): (usize, &u8)| Move::Press {
        at: board.grid().point(cell),
        times: (count - b'0').into(),
    };
    Some(pressed.map(press).map(Ok).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Open,
    Close,
    /// Joins two places of one path.
    Arrow,
    Number(i64),
}

/// The numbers of each step.
///
/// ```text
/// [[0,1], [2,3]]     (0,1), (2,3)        two steps
/// [[[0,1], [2,3]]]   (0,1)→(2,3)         one
/// ```
fn read_lists(text: &str, has_paths: bool) -> Option<Vec<Vec<i64>>> {
    // Between presses, a dash could as well mean all the cells in between.
    let mut tokens = if has_paths { tokens_of(&with_arrows(text))? } else { tokens_of(text)? };
    // Between presses, an arrow only says what comes next.
    tokens.retain(|&token| has_paths || token != Token::Arrow);
    let mut depth = 0i64;
    let first_end = tokens.iter().position(|&token| {
        depth += i64::from(token == Token::Open) - i64::from(token == Token::Close);
        depth == 0
    })?;
    match tokens[..] {
        // A lone number in brackets is no step.
        [Token::Open, Token::Number(_), Token::Close] => None,
        [Token::Open, Token::Open | Token::Close, ..] if first_end + 1 == tokens.len() => {
            read_steps(&tokens[1..first_end])
        }
        _ => read_steps(&tokens),
    }
}

/// Turns `(0,1)-(2,3)` into `(0,1)→(2,3)`.
fn with_arrows(text: &str) -> String {
    let mut text = text.replace(['–', '—'], "-").replace('↔', "→");
    for dash in [")-(", ") - ("] {
        text = text.replace(dash, ")→(");
    }
    text
}

fn read_steps(tokens: &[Token]) -> Option<Vec<Vec<i64>>> {
    let mut steps: Vec<Vec<i64>> = Vec::new();
    // 1 inside a step, and 2 inside one of its places.
    let mut depth = 0;
    let mut goes_on = false;
    for &token in tokens {
        match (token, depth) {
            (Token::Open, 0 | 1) => {
                if depth == 0 && !std::mem::take(&mut goes_on) {
                    steps.push(Vec::new());
                }
                depth += 1;
            }
            (Token::Close, 1..) => depth -= 1,
            (Token::Arrow, 0) if !steps.is_empty() => goes_on = true,
            (Token::Number(number), 1..) => steps.last_mut()?.push(number),
            _ => return None,
        }
    }
    (depth == 0 && !goes_on).then_some(steps)
}

fn tokens_of(mut text: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '[' | '(' => tokens.push(Token::Open),
            ']' | ')' => tokens.push(Token::Close),
            '→' => tokens.push(Token::Arrow),
            '-' if text.starts_with("->") => {
                length = 2;
                tokens.push(Token::Arrow);
            }
            '0'..='9' | '-' => {
                length = text
                    .bytes()
                    .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
                    .count();
                tokens.push(Token::Number(whole_number(&text[..length])?));
            }
            ',' | ';' => {}
            _ if first.is_whitespace() => {}
            _ => return None,
        }
        text = &text[length..];
    }
    Some(tokens)
}
