//! Hands that are written as other characters than digits, such as `.O` or `○●`.

use crate::puzzles::common::states::check_states;
use crate::report::words::Flaw;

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
