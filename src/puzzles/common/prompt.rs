//! A board as a question in plain English. Nothing in it comes from the solution.

use unicode_width::UnicodeWidthStr;

use super::grid::GridView;

/// How moves of tiles are asked for. Letters stand in for numbers, so that it gives no move away.
pub const PAIRS: &str = "List every removal in order, each as the places of its two tiles: \
    [[row, column, row, column], ...].";

/// `moves` says how to write them.
pub fn prompt(rules: &str, grid: GridView<'_>, moves: &str) -> String {
    format!(
        "{rules}\n\nThe board has its columns numbered above it and its rows on its left, both from 0:\n\n{}\n\
         {moves} End your reply with that list between <answer> and </answer>. If no move is needed, the \
         list is []. If the board cannot be solved, put the word IMPOSSIBLE there instead.",
        numbered(grid)
    )
}

fn numbered(grid: GridView<'_>) -> String {
    let digits = |lines: usize| (lines - 1).to_string().len();
    let margin = digits(grid.rows());
    let words = Vec::from_iter((0..grid.cells.len()).map(|cell| grid.word(cell)));
    let width = words.iter().map(|word| word.width()).fold(digits(grid.cols), usize::max);
    let cell = |word: &str| " ".repeat(1 + width - word.width()) + word;

    let mut text = " ".repeat(margin + 2);
    text.extend((0..grid.cols).map(|col| cell(&col.to_string())));
    for (row, words) in words.chunks(grid.cols).enumerate() {
        text += &format!("\n{row:>margin$} |");
        text.extend(words.iter().map(|word| cell(word)));
    }
    text + "\n"
}
