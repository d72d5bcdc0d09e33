//! How cells look: the last resort, when no flag and no name says where the boards are.

use std::cmp::Ordering;

use crate::base::{Flaw, listed};
use crate::notation::{BoardContext, Value, parse_board};
use crate::notation::{board, spelling};
use crate::puzzles::{Board, STATES};
use crate::read::dialect::{Dialect, no_field};
use crate::read::names::same_name;
use crate::read::options::{InputFormat, ReadOptions};
use crate::read::request::ReadRequest;

/// Fields that can look like boards and never are.
const OTHER_FIELDS: [&str; 7] =
    ["id", "answer", "expected", "moves", "proof", "difficulty", "Unnamed: 0"];

pub fn is_never_board(name: &str) -> bool {
    OTHER_FIELDS.iter().any(|other| same_name(name, other))
}

/// How surely a value is a board, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Other,
    /// A damaged board, or one so short that it could be anything.
    Maybe,
    /// A valid board that also reads as a date, such as `10/12`.
    Date,
    /// A valid board with no row breaks.
    Flat,
    /// A valid board with row breaks.
    Rows,
}

pub fn look(value: Value<'_>, options: &ReadOptions) -> Look {
    let mut board = Board::blank();
    let Ok(spelled) = spelling::parse(value, options.notation(), board.grid_mut()) else {
        return if is_built_like_a_board(value.bytes) { Look::Maybe } else { Look::Other };
    };
    // The record's own size and states are not known yet, so any will do.
    let cells = board.grid().len();
    let rows = (1..=cells.isqrt()).rfind(|rows| cells.is_multiple_of(*rows)).unwrap_or(1);
    let mut context = BoardContext { size: Some((rows, cells / rows)), ..options.context() };
    if !spelled.flat && cells > 8 {
        context.states = Some(*STATES.end());
    }
    let is_valid = board::finish(&mut board, spelled, &context).is_ok();
    let are_digits = spelled.kind.descriptor().has_hands;
    let is_long = cells >= if are_digits { 9 } else { 4 };
    match (spelled.flat, is_valid) {
        (false, true) if is_date(&value.text()) => Look::Date,
        (false, true) => Look::Rows,
        (true, true) if is_long || options.flat_cells() == Some(cells) => Look::Flat,
        (true, false) if !are_digits => Look::Other,
        _ => Look::Maybe,
    }
}

/// Whether `value` is a board with nothing but the options to go by.
pub fn is_valid_alone(value: Value<'_>, options: &ReadOptions) -> bool {
    parse_board(value, options.notation(), &options.context()).is_ok()
}

/// `10/12`, `1/2`, `01/02/23` or `2022/2023`.
fn is_date(text: &str) -> bool {
    let numbers: Option<Vec<u16>> = text.trim().split('/').map(|part| part.parse().ok()).collect();
    match numbers.as_deref() {
        Some([1..=31, 1..=31]) => text.trim().len() <= 5,
        Some([_, _, _]) => text.trim().len() <= 8,
        Some([2000..2100, 2000..2100]) => true,
        _ => false,
    }
}

fn is_built_like_a_board(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let opens_list = |pair: &[u8]| pair[0] == b'[' && b"[\"'0123456789".contains(&pair[1]);
    let has_row_break = text.contains(&b'/') && text.is_ascii() && !text.contains(&b' ');
    let is_float = text.starts_with(b"0") || text.windows(2).any(|pair| pair == b"E+");
    has_row_break || is_float || text.windows(2).any(opens_list)
}

/// How many of a field's values have each look, blank ones left out.
#[derive(Clone, Default)]
pub struct Looks {
    by_look: [usize; 5],
    /// The valid boards that are neither a date nor a word such as `Anna`.
    sure_boards: usize,
}

impl Looks {
    pub fn add(&mut self, value: Value<'_>, options: &ReadOptions) {
        if !value.is_null() && !value.bytes.trim_ascii().is_empty() {
            let look = look(value, options);
            let is_word = value.bytes.iter().all(u8::is_ascii_alphabetic)
                && value.bytes.iter().any(u8::is_ascii_lowercase);
            self.by_look[look as usize] += 1;
            self.sure_boards += usize::from(look >= Look::Flat && !is_word);
        }
    }

    pub fn at_least(&self, look: Look) -> usize {
        self.by_look[look as usize..].iter().sum()
    }

    /// A quarter will do, because a spreadsheet damages each flat board that starts with a zero.
    fn could_hold_boards(&self) -> bool {
        4 * self.sure_boards >= self.at_least(Look::Other).max(1)
    }

    /// How the values with this look compare in number with the rest.
    fn against_rest(&self, look: Look) -> Ordering {
        (2 * self.at_least(look)).cmp(&self.at_least(Look::Other).max(1))
    }
}

/// The index of the one field that holds boards, when none has a name that `request` looks for.
pub fn board_field(names: &[&str], looks: &[Looks], request: &ReadRequest) -> Result<usize, Flaw> {
    if !request.may_infer() {
        return Err(no_field(&request.names().join(" or "), names.iter().copied()));
    }
    let options = &request.options;
    let looks = &looks[..looks.len().min(names.len())];
    let may_be_list = looks.len() == 1;
    let is_list = options.format == Some(InputFormat::Text);
    let has_rows = looks.iter().any(|looks| looks.at_least(Look::Rows) > 0);
    let surest_first: [&dyn Fn(&Looks) -> bool; 3] = [
        &|looks| looks.against_rest(Look::Rows).is_gt(),
        &|looks| {
            has_rows && looks.at_least(Look::Flat) > 0 || looks.against_rest(Look::Date).is_ge()
        },
        &|looks| may_be_list && (is_list || looks.at_least(Look::Maybe) > 0),
    ];
    let is_id = |name| options.id_field.as_ref().is_some_and(|id| same_name(name, id));
    let may_hold_boards = |&at: &usize| !is_never_board(names[at]) && !is_id(names[at]);
    let several = |found: &[usize]| {
        let names = listed(found.iter().map(|&at| names[at]));
        format!("several fields hold boards ({names}); choose one with --board-field")
    };
    let fields_that = |passes: &dyn Fn(&Looks) -> bool| {
        Vec::from_iter((0..looks.len()).filter(may_hold_boards).filter(|&at| passes(&looks[at])))
    };
    if let found @ [_, _, ..] = &fields_that(&Looks::could_hold_boards)[..] {
        return Err(several(found));
    }
    for holds_boards in surest_first {
        match &fields_that(holds_boards)[..] {
            [] => {}
            &[field] => return Ok(field),
            found => return Err(several(found)),
        }
    }
    Err(format!(
        "no field holds boards; name it with --board-field, or their symbols with --cells \
         (the fields are: {})",
        listed(names)
    ))
}

/// Takes the boards from the field that looks like them. `looks` are those of the dialect's fields.
pub fn infer_board(
    dialect: &mut Dialect,
    looks: &[Looks],
    request: &ReadRequest,
) -> Result<(), Flaw> {
    let names: Vec<_> = dialect.field_names().collect();
    let name = names[board_field(&names, looks, request)?].to_owned();
    dialect.notes.push(format!("reading boards from the field {name}"));
    dialect.board_names.push(name);
    Ok(())
}
