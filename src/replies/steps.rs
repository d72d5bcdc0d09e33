//! Reads moves as people write them: as lists of numbers, as a grid of presses, or in prose.

use crate::base::{Flaw, excerpt, whole_number};
use crate::notation::{Notation, Value, read_lists, spelling};
use crate::puzzles::{Base, Board, Grid, Move, Step};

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
#[derive(Clone, Copy, Debug, Default)]
pub struct Convention {
    pub base: Base,
    pub moves_as: MovesAs,
}

/// The error says that they cannot be read. Moves that are read but do not fit have a failing step.
pub fn read_moves(text: &str, board: &Board, convention: Convention) -> Result<Vec<Step>, Flaw> {
    let compact =
        (convention.moves_as == MovesAs::List).then(|| read_compact(text, board, convention.base));
    compact.flatten().map_or_else(|| read_any_moves(text, board, convention), Ok)
}

/// Reads moves that are spelled as a key spells them. Bare places and bad steps are left to the
/// general reader.
fn read_compact(text: &str, board: &Board, base: Base) -> Option<Vec<Step>> {
    let mut steps = Vec::with_capacity((text.len() / 8).min(1024));
    let mut is_plain = true;
    let length = read_lists(
        text.as_bytes(),
        #[inline(always)]
        |numbers| match board.read_move(numbers, base) {
            Ok(step) if numbers.len() > 2 => steps.push(Ok(step)),
            _ => is_plain = false,
        },
    )?;
    (is_plain && length == text.len()).then_some(steps)
}

fn read_any_moves(text: &str, board: &Board, convention: Convention) -> Result<Vec<Step>, Flaw> {
    let text = text.trim();
    let bare = text.strip_suffix('.').unwrap_or(text).trim_end();
    let descriptor = board.kind().descriptor();
    let is_grid = descriptor.has_hands
        && bare != "[]"
        && (convention.moves_as == MovesAs::Grid || is_spelled_as_board(bare));
    let (steps, form) = if is_grid {
        (read_press_grid(bare, board), "a grid of presses")
    } else {
        (read_list(bare, board, convention.base), "lists of whole numbers")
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

/// The steps of each item in turn, if all are lists of them.
pub fn read_items(items: &[&str], board: &Board, base: Base) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for item in items {
        let mut item = item.trim().trim_end_matches('.');
        // `show` names the tile before its path.
        if let Some((name, _)) = item.split_once([' ', ':'])
            && !board.kind().descriptor().has_hands
            && name.len() <= 2
            && !name.contains(|c: char| !c.is_ascii_uppercase() && !c.is_ascii_digit())
            && name != "OR"
        {
            item = &item[name.len() + 1..];
        }
        let more = read_list(item, board, base)?;
        if !has_failed(&steps) {
            steps.extend(more);
        }
    }
    Some(steps)
}

/// A replay ends at the first bad step, so none after it is kept.
fn has_failed(steps: &[Step]) -> bool {
    steps.last().is_some_and(Result::is_err)
}

#[derive(Clone, Copy, PartialEq)]
enum MoveToken {
    Open,
    Close,
    /// Joins two places of one path.
    Arrow,
    Number(i64),
    Other,
}

/// ```text
/// [[0,1], [2,3]]     (0,1), (2,3)        two presses, or the two tiles of one move
/// [[[0,1], [2,3]]]   (0,1)→(2,3)         one path
/// ```
fn read_list(text: &str, board: &Board, base: Base) -> Option<Vec<Step>> {
    use MoveToken::{Arrow, Close, Number, Open};
    let descriptor = board.kind().descriptor();
    let has_paths = !descriptor.has_hands;
    let read = |numbers: &[i64]| board.read_move(numbers, base);
    // Between presses, an arrow only says what comes next.
    let tokens = tokens_of(without_outer_list(text.trim())?, has_paths)
        .filter(|&token| has_paths || token != Arrow);
    match Vec::from_iter(tokens.clone().take(9))[..] {
        // A lone number in brackets is no step.
        [Open, Number(_), Close]
            if !text.trim_start()[1..].trim_start().starts_with(['[', '(']) =>
        {
            return None;
        }
        [Open, Number(a), Number(b), Close, Open, Number(c), Number(d), Close] if has_paths => {
            return Some(vec![read(&[a, b, c, d])]);
        }
        _ => {}
    }

    let mut steps = Vec::new();
    let mut numbers = Vec::new();
    // 1 inside a step, and 2 inside one of its places.
    let mut depth = 0;
    let mut tokens = tokens.peekable();
    while let Some(token) = tokens.next() {
        match (token, depth) {
            (Open, 0 | 1) => depth += 1,
            (Close, 1..) => depth -= 1,
            (Number(number), 1..) => numbers.push(number),
            (Arrow, 1) => {}
            _ => return None,
        }
        if depth > 0 {
            continue;
        }
        if tokens.next_if_eq(&Arrow).is_some() {
            tokens.peek()?;
            continue;
        }
        if !has_failed(&steps) {
            steps.push(read(&numbers));
        }
        numbers.clear();
    }
    (depth == 0).then_some(steps)
}

/// What a list of lists holds, or else all of `text`. `None` if that is empty.
fn without_outer_list(text: &str) -> Option<&str> {
    let mut depth = 0i64;
    let first_end = text.bytes().position(|byte| {
        depth += i64::from(b"[(".contains(&byte)) - i64::from(b"])".contains(&byte));
        depth == 0
    })?;
    let is_one_list = first_end > 0 && tokens_of(&text[first_end + 1..], false).next().is_none();
    let inside = is_one_list.then(|| &text[1..first_end]);
    let holds_lists = |inside: &&str| {
        tokens_of(inside, false).next().is_none_or(|token| token == MoveToken::Open)
    };
    Some(inside.filter(holds_lists).unwrap_or(text))
}

/// Between presses a dash could as well mean all the cells in between, so only paths have it as
/// an arrow.
fn tokens_of(mut text: &str, has_paths: bool) -> impl Iterator<Item = MoveToken> + Clone {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| matches!(c, ',' | ';') || c.is_whitespace());
        let first = text.chars().next()?;
        let is_before_place = |length: usize| text[length..].trim_start().starts_with(['(', '[']);
        let (token, length) = match first {
            '[' | '(' => (MoveToken::Open, 1),
            ']' | ')' => (MoveToken::Close, 1),
            '→' => (MoveToken::Arrow, first.len_utf8()),
            '-' if text.starts_with("->") => (MoveToken::Arrow, 2),
            '-' | '–' | '—' | '↔' if has_paths && is_before_place(first.len_utf8()) => {
                (MoveToken::Arrow, first.len_utf8())
            }
            't' if has_paths && text.starts_with("to") && is_before_place(2) => {
                (MoveToken::Arrow, 2)
            }
            '0'..='9' | '-' | '–' => {
                let sign = first.len_utf8();
                let rest = text[sign..]
                    .bytes()
                    .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'));
                let length = sign + rest.count();
                let number = match first {
                    '–' => whole_number(&text[sign..length]).and_then(i64::checked_neg),
                    _ => whole_number(&text[..length]),
                };
                (number.map_or(MoveToken::Other, MoveToken::Number), length)
            }
            _ => (MoveToken::Other, first.len_utf8()),
        };
        text = &text[length..];
        Some(token)
    })
}

/// Words that add nothing to a list of moves.
const FILLERS: [&str; 8] = ["and", "then", "finally", "press", "click", "remove", "match", "at"];

/// The number of a line that starts as `2.`, `2)` or `Step 2:` (or none after a bullet), and the
/// rest of it. `None` for a line that is no item.
pub fn item_of(line: &str) -> Option<(Option<usize>, &str)> {
    let line = line.trim();
    if let Some(rest) = line.strip_prefix(['-', '+', '•', '–']) {
        return rest.starts_with(' ').then(|| (None, rest.trim()));
    }
    let is_step =
        |word: &&str| ["step ", "move "].iter().any(|step| word.eq_ignore_ascii_case(step));
    let line = line.get(..5).filter(is_step).map_or(line, |_| &line[5..]);
    let (number, rest) = line.split_once(['.', ')', ':'])?;
    rest.starts_with(' ').then_some((Some(number.parse().ok()?), rest.trim()))
}

/// The items of a text whose every line is one, with the numbers in order.
pub fn marked_items(text: &str) -> Option<Vec<&str>> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let item = |(line, place)| {
        let (number, item) = item_of(line)?;
        number.is_none_or(|number| number == place).then_some(item)
    };
    lines.zip(1..).map(item).collect::<Option<Vec<_>>>().filter(|items| !items.is_empty())
}

pub fn without_fillers(text: &str) -> String {
    let is_filler =
        |word: &str| FILLERS.iter().any(|filler| word.trim().eq_ignore_ascii_case(filler));
    let words = text.split_inclusive(char::is_whitespace);
    words.filter(|word| !is_filler(word)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::notation::board::{BoardContext, parse_board};
    use crate::puzzles::list::Kind;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn the_short_cut_reads_the_steps_that_the_general_path_does(
            text in r"\[(\[((-1|[1-9]?[0-9]), ?){0,7}[0-9]\], ?){0,2}\[([0-9],){1,3}[0-9]\]\]",
            (kind, cells) in prop::sample::select(vec![(Kind::Clock, "33/30"), (Kind::Shisen, "AA/"), (Kind::Onet, "1 1/")]),
            base in 0..2u8,
        ) {
            let board = parse_board(Value::of_text(cells), Notation::new(Some(kind), None), &BoardContext::default()).unwrap();
            let convention = Convention { base: Base(base), ..Convention::default() };
            prop_assert_eq!(read_moves(&text, &board, convention), read_any_moves(&text, &board, convention));
        }
    }
}
