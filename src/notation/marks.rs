//! A game's own spellings of cells: words for a gap or a wall, such as `-1` and `X`, and symbols
//! for hands, such as `.O`.

use crate::base::{Flaw, whole_number};
use crate::puzzles::{EMPTY, WALL, check_states};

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

/// Asks for an emoji's coloured form, and is no character of its own.
pub const EMOJI_SELECTOR: char = '\u{FE0F}';

/// The symbol of each hand, from 0 up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbols {
    hands: [char; 10],
    states: u8,
}

impl Symbols {
    pub fn new(text: &str) -> Result<Self, Flaw> {
        let given: Vec<char> = text.chars().filter(|&symbol| symbol != EMOJI_SELECTOR).collect();
        let Ok(states) = check_states(given.len()) else {
            return Err("--cells takes 2 to 10 symbols, one for each hand from 0 up".into());
        };
        let mut hands = ['\0'; 10];
        for (hand, &symbol) in given.iter().enumerate() {
            if is_punctuation(symbol) {
                return Err(format!(
                    "--cells cannot have {symbol:?}, which sets cells or rows apart"
                ));
            }
            if hands.contains(&symbol) {
                return Err(format!("--cells has {symbol:?} twice"));
            }
            hands[hand] = symbol;
        }
        Ok(Self { hands, states })
    }

    pub fn states(&self) -> u8 {
        self.states
    }

    #[inline(always)]
    pub fn all(&self) -> &[char] {
        &self.hands[..self.states.into()]
    }

    /// The digit that `symbol` stands for.
    pub fn digit_of(&self, symbol: char) -> Option<u8> {
        self.all().iter().position(|&known| known == symbol).map(|hand| b'0' + hand as u8)
    }

    /// The two symbols that `text` is made of, unless they are digits. The likelier "off" is first.
    pub fn two_in(text: &str) -> Option<Self> {
        const LIKELY_OFF: &str = ".0-_·○□⬛#";
        let mut found = Vec::new();
        for symbol in text.chars().filter(|&c| !is_punctuation(c) && c != EMOJI_SELECTOR) {
            if !found.contains(&symbol) {
                found.push(symbol);
            }
            if found.len() > 2 {
                return None;
            }
        }
        if found.iter().all(char::is_ascii_digit) {
            return None;
        }
        found.sort_by_key(|&symbol| (LIKELY_OFF.find(symbol).unwrap_or(usize::MAX), symbol));
        Self::new(&String::from_iter(found)).ok()
    }
}

impl std::fmt::Display for Symbols {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&String::from_iter(self.all()))
    }
}

/// Whether some spelling puts `character` around cells.
pub fn is_punctuation(character: char) -> bool {
    character.is_whitespace() || character.is_control() || "/\\,[](){}\"'=".contains(character)
}
