//! The words that a game has for an empty cell and for a wall, such as `-1` and `X`.

use crate::puzzles::common::names::{EMPTY, WALL};
use crate::report::words::{Flaw, whole_number};

const ROOM: usize = 120;

/// The words of `--empty` and `--wall`. They are held in place, so that a notation can be copied freely.
#[derive(Clone, Copy, Debug)]
pub struct Marks {
    /// For each mark: the cell that it stands for, its word, and a comma.
    text: [u8; ROOM],
    len: usize,
    /// Whether `0` is a tile's name, as it is once the empty cells have been named.
    pub has_zero_as_name: bool,
}

impl Marks {
    /// The marks of our own spelling, where only `.` is empty.
    pub const OURS: Self = Self { text: [0; ROOM], len: 0, has_zero_as_name: true };

    /// `None` if no marks are given.
    pub fn new(empty: &[String], walls: &[String]) -> Result<Option<Self>, Flaw> {
        let mut marks = Self { has_zero_as_name: !empty.is_empty(), ..Self::OURS };
        for (flag, cell, words) in [("--empty", EMPTY, empty), ("--wall", WALL, walls)] {
            for word in words.iter().map(|word| word.trim()) {
                let is_ours = matches!(word.as_bytes(), &[own @ (EMPTY | WALL)] if own != cell);
                if is_ours || marks.cell_of(word, false).is_some_and(|other| other != cell) {
                    return Err(format!("{word} cannot mean both an empty cell and a wall"));
                }
                if word.contains([',', '/', '[', ']']) {
                    return Err(format!(
                        "{flag} cannot have {word}, which sets cells or rows apart"
                    ));
                }
                let entry = [&[cell], word.as_bytes(), b","].concat();
                let room = marks.text.get_mut(marks.len..marks.len + entry.len());
                room.ok_or(
                    "--empty and --wall are too long together; the limit is about 100 bytes",
                )?
                .copy_from_slice(&entry);
                marks.len += entry.len();
            }
        }
        Ok((marks.len > 0).then_some(marks))
    }

    /// The cell that `word` stands for. Letters are tiles in either case if `ignores_case`.
    pub fn cell_of(&self, word: &str, ignores_case: bool) -> Option<u8> {
        // pandas writes numbers so once a column has a gap.
        let number = word
            .contains('.')
            .then(|| whole_number(word))
            .flatten()
            .map(|number| number.to_string());
        let word = number.as_deref().unwrap_or(word).as_bytes();
        let entries =
            self.text[..self.len].split(|&byte| byte == b',').filter_map(<[u8]>::split_first);
        let mut fitting = entries
            .filter(|&(_, mark)| mark == word || ignores_case && mark.eq_ignore_ascii_case(word));
        fitting.next().map(|(&cell, _)| cell)
    }
}
