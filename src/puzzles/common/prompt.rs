//! A board as a question in plain English. Nothing in it comes from the solution.

use unicode_width::UnicodeWidthStr;

use super::grid::GridView;

/// How moves of tiles are asked for. Letters stand in for numbers, so that it gives no move away.
pub const PAIRS: &str = "List every removal in order, each as the places of its two tiles: \
    [[row, column, row, column], ...].";

/// Words the prompts of one kind.
#[derive(Default)]
pub struct Wording {
    /// The text before the board, and the text after it.
    prose: [String; 2],
    /// The latest prompt. A board of its size, whose cells are one byte each, differs only at these places.
    text: Vec<u8>,
    places: Vec<usize>,
    cols: usize,
}

impl Wording {
    /// `moves` says how to write them.
    pub fn new(rules: &str, moves: &str) -> Self {
        let prose = [
            format!(
                "{rules}\n\nThe board has its columns numbered above it and its rows on its left, both from 0:\n\n"
            ),
            format!(
                "\n\n{moves} End your reply with that list between <answer> and </answer>. If no move is needed, the \
                 list is []. If the board cannot be solved, put the word IMPOSSIBLE there instead."
            ),
        ];
        Self { prose, ..Self::default() }
    }

    pub fn around(&mut self, grid: GridView<'_>) -> String {
        if grid.words.is_none() && (self.places.len(), self.cols) == (grid.cells.len(), grid.cols) {
            self.places.iter().zip(grid.cells).for_each(|(&at, &cell)| self.text[at] = cell);
        } else {
            self.lay_out(grid);
        }
        simdutf8::basic::from_utf8(&self.text).unwrap_or_default().into()
    }

    /// Writes a whole prompt, in which the board has its rows and columns numbered.
    fn lay_out(&mut self, grid: GridView<'_>) {
        let digits = |lines: usize| (lines - 1).checked_ilog10().unwrap_or(0) as usize + 1;
        let margin = digits(grid.rows());
        let names = (0..grid.cells.len()).filter_map(|cell| Some(grid.words?.get(cell)));
        let pitch = 1 + names.map(str::width).fold(digits(grid.cols), usize::max);
        let append = |text: &mut Vec<u8>, word: &str, width: usize| {
            let taken = if word.is_ascii() { word.len() } else { word.width() };
            text.extend(std::iter::repeat_n(b' ', width - taken).chain(word.bytes()));
        };

        let Self { prose: [before, after], text, places, cols } = self;
        before.as_bytes().clone_into(text);
        (*places, *cols) = (Vec::with_capacity(grid.cells.len()), grid.cols);
        append(text, "", margin + 2);
        (0..grid.cols).for_each(|col| append(text, itoa::Buffer::new().format(col), pitch));
        for row in 0..grid.rows() {
            text.push(b'\n');
            append(text, itoa::Buffer::new().format(row), margin);
            text.extend_from_slice(b" |");
            for col in 0..grid.cols {
                append(text, grid.word(row * grid.cols + col), pitch);
                places.push(text.len() - 1);
            }
        }
        text.extend_from_slice(after.as_bytes());
    }
}
