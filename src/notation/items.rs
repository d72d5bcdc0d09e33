//! Lists as people write them in prose: numbered, bulleted, or joined by "and".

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
