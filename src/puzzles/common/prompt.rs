//! A board as a question in plain English. Nothing in it comes from the solution.

use unicode_width::UnicodeWidthStr;

use super::grid::GridView;

/// How moves of tiles are asked for. Letters stand in for numbers, so that it gives no move away.
pub const PAIRS: &str = "List every removal in order, each as the places of its two tiles: \
    [[row, column, row, column], ...].";

/// The text that stands before the board in every prompt of one kind, and the text after it.
#[derive(Default)]
pub struct Wording([String; 2]);

impl Wording {
    /// `moves` says how to write them.
    pub fn new(rules: &str, moves: &str) -> Self {
        Self([
            format!(
                "{rules}\n\nThe board has its columns numbered above it and its rows on its left, both from 0:\n\n"
            ),
            format!(
                "\n\n{moves} End your reply with that list between <answer> and </answer>. If no move is needed, the \
                 list is []. If the board cannot be solved, put the word IMPOSSIBLE there instead."
            ),
        ])
    }

    pub fn around(&self, grid: GridView<'_>) -> String {
        let [before, after] = &self.0;
        let mut text = Vec::with_capacity(before.len() + 8 * grid.cells.len() + after.len());
        text.extend_from_slice(before.as_bytes());
        append_numbered(grid, &mut text);
        text.extend_from_slice(after.as_bytes());
        String::from_utf8(text).unwrap_or_default()
    }
}

fn append_numbered(grid: GridView<'_>, text: &mut Vec<u8>) {
    let digits = |lines: usize| (lines - 1).checked_ilog10().unwrap_or(0) as usize + 1;
    let margin = digits(grid.rows());
    let names =
        (0..grid.cells.len()).take_while(|_| grid.words.is_some()).map(|cell| grid.word(cell));
    let pitch = 1 + names.map(str::width).fold(digits(grid.cols), usize::max);
    let append = |text: &mut Vec<u8>, word: &str, width: usize| {
        let taken = if word.is_ascii() { word.len() } else { word.width() };
        text.extend(std::iter::repeat_n(b' ', width - taken).chain(word.bytes()));
    };

    append(text, "", margin + 2);
    (0..grid.cols).for_each(|col| append(text, itoa::Buffer::new().format(col), pitch));
    for (row, cells) in grid.cells.chunks(grid.cols).enumerate() {
        text.push(b'\n');
        append(text, itoa::Buffer::new().format(row), margin);
        text.extend_from_slice(b" |");
        if grid.words.is_some() {
            (0..grid.cols).for_each(|col| append(text, grid.word(row * grid.cols + col), pitch));
            continue;
        }
        let start = text.len();
        text.resize(start + pitch * cells.len(), b' ');
        text[start..]
            .chunks_exact_mut(pitch)
            .zip(cells)
            .for_each(|(place, &cell)| place[pitch - 1] = cell);
    }
}
