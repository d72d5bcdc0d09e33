//! Tells a JSON document that holds records from an object that is one.

use super::head::{DocumentDefaults, Head, Refusal, Sample, Wrapper};
use super::look::{Look, is_never_board, is_valid_alone, look};
use super::objects::{could_be_flat_boards, starts_object};
use crate::base::{Flaw, listed};
use crate::notation::{JsonPart, ValueEnd, parse_board, parts_of, spelling};
use crate::puzzles::{Grid, Kind, Variant, check_states};
use crate::read::formats::json::columns::split_parts;
use crate::read::names::{MAX_FIELDS, same_name};
use crate::read::options::ReadOptions;
use crate::read::request::ReadRequest;

/// JSON by column must be held whole. This is the limit for that.
const MOST_HELD: usize = 32 << 20;
/// A shorter document is seen whole before its key is chosen.
const LEAST_STREAMED: usize = 1 << 20;
/// The sizes of the samples to try. The first one already holds a second line of most JSONL.
const SAMPLES: [usize; 8] =
    [4 << 10, 16 << 10, 64 << 10, 256 << 10, LEAST_STREAMED, 4 << 20, 16 << 20, MOST_HELD + 1];
/// How many objects deep a list of records is looked for, and how many of its items are looked at.
const DEEPEST: usize = 3;
const FIRST_ITEMS: usize = 8;

enum DocumentShape {
    /// The text is records as it stands.
    Plain,
    Under(String),
    Columns,
}

/// `None` if the text is no document.
pub fn sniff(head: &Head, request: &ReadRequest) -> Result<Option<Wrapper>, Refusal> {
    head.look(&SAMPLES, request, |sample| {
        let shape = Chooser::new(request).choose(sample)?;
        let Some(shape) = shape else { return Ok(None) };
        Ok(Some(match shape {
            DocumentShape::Plain => None,
            DocumentShape::Under(key) => Some(Wrapper::UnderKey(key, shared_fields(sample)?)),
            DocumentShape::Columns => Some(Wrapper::Columns),
        }))
    })
}

fn shared_fields(sample: Sample<'_>) -> Result<DocumentDefaults, Flaw> {
    let mut members = parts_of(sample.text.trim_ascii_start()).filter(|member| member.is_whole);
    let chooser = Chooser::new(sample.request);
    members.try_fold(DocumentDefaults::default(), |shared, member| {
        chooser.adopt(shared, &member.name(), member)
    })
}

#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    options: &'a ReadOptions,
    request: &'a ReadRequest,
}

impl<'r> Chooser<'r> {
    pub fn new(request: &'r ReadRequest) -> Self {
        Self { options: &request.options, request }
    }

    /// `None` if more must be read.
    fn choose(self, sample: Sample<'_>) -> Result<Option<DocumentShape>, Flaw> {
        let text = sample.text.trim_ascii_start();
        if sample.can_grow && matches!(text.trim_ascii_end(), b"" | b"{") {
            return Ok(None);
        }
        let given_key = self.options.records.as_ref();
        let is_path_into_list =
            text.starts_with(b"[") && given_key.is_some_and(|key| key.starts_with("*."));
        if !starts_object(text) && !is_path_into_list {
            return Ok(Some(DocumentShape::Plain));
        }
        match given_key {
            Some(key) => Ok(may_stream(sample).then(|| DocumentShape::Under(key.clone()))),
            None => self.shape_of_object(text, sample),
        }
    }

    /// Tells the shape from the members of the object that `text` starts with, once enough of
    /// that is in sight. `None` if more must be read.
    fn shape_of_object(
        self,
        text: &[u8],
        sample: Sample<'_>,
    ) -> Result<Option<DocumentShape>, Flaw> {
        let mut end = ValueEnd::default();
        let length = end.find(text);
        let is_followed = length.is_some_and(|length| !text[length..].trim_ascii().is_empty());
        let is_one_of_many = end.is_broken || is_followed;
        let members =
            Vec::from_iter(parts_of(text).take(if is_one_of_many { 0 } else { MAX_FIELDS }));
        let has_own_board =
            self.board_among(&members).is_some_and(|board| !board.is_list() && !board.is_object());
        if is_one_of_many || has_own_board {
            return Ok(Some(DocumentShape::Plain));
        }

        let shape = self.shape_of(&members);
        let has_seen_enough = match shape {
            Ok(DocumentShape::Plain) => length.is_some(),
            Ok(DocumentShape::Under(_)) => may_stream(sample),
            // Columns are held whole, and a later member may settle a doubt.
            Ok(DocumentShape::Columns) | Err(_) => false,
        };
        if has_seen_enough || sample.is_whole {
            return shape.map(Some);
        }
        if sample.can_grow {
            return Ok(None);
        }
        // The object goes on past all that can be held.
        match shape? {
            DocumentShape::Plain if !starts_long_column(&members) => Ok(Some(DocumentShape::Plain)),
            _ => Err(format!(
                "JSON by column is read up to {} MiB; convert it with \
                 pandas.read_json(FILE, dtype=False).to_json(NEW, orient=\"records\", lines=True), \
                 or if the records are a list under some key, name that with {}records",
                MOST_HELD >> 20,
                self.request.flags
            )),
        }
    }

    pub fn several_keys(self, keys: &[String]) -> Flaw {
        let flags = self.request.flags;
        format!("several keys hold records ({}); choose one with {flags}records", listed(keys))
    }

    /// `shared`, with what one more member of the document says. A flag wins over it.
    pub fn adopt(
        self,
        mut shared: DocumentDefaults,
        name: &str,
        member: JsonPart<'_>,
    ) -> Result<DocumentDefaults, Flaw> {
        let ReadOptions { states, cells, .. } = self.options;
        if same_name(name, "kind") && self.options.puzzle.is_none() {
            let text = member.value().text();
            shared.puzzle = Kind::mentioned_in(&text).map(|_| Variant::parse(&text)).transpose()?;
        }
        if same_name(name, "states") && states.is_none() && cells.is_none() {
            let count = member.value().count().ok().flatten();
            shared.states = count.and_then(|states| check_states(states).ok());
        }
        Ok(shared)
    }

    fn shape_of(self, members: &[JsonPart<'_>]) -> Result<DocumentShape, Flaw> {
        if self.is_pandas(members) {
            return Ok(DocumentShape::Columns);
        }
        if let Some(board) = self.board_among(members) {
            return self.shape_with_board(board, members);
        }
        let mut keys = Vec::new();
        for &member in members {
            self.find_records(&member.name(), member, 0, &mut keys);
        }
        let has_objects =
            |member: &JsonPart<'_>| member.parts().next().is_some_and(JsonPart::is_object);
        let are_columns = self.has_column_of_ids(members)
            || keys.len() == 1 && members.len() > 1 && are_equal_lists(members);
        match &keys[..] {
            _ if are_columns && !members.iter().any(has_objects) && are_equal_lists(members) => {
                Ok(DocumentShape::Columns)
            }
            [key] => Ok(DocumentShape::Under(key.clone())),
            [] => self.refuse_flat_boards(members).map(|()| DocumentShape::Plain),
            _ => Err(self.several_keys(&keys)),
        }
    }

    fn shape_with_board(
        self,
        board: JsonPart<'_>,
        members: &[JsonPart<'_>],
    ) -> Result<DocumentShape, Flaw> {
        if !board.is_list() || !self.is_wanted_whole(&board.name()) {
            return Ok(DocumentShape::Plain);
        }
        // The rows of one board have no row breaks, though a list of letters also reads as a column.
        let has_rows = |item: JsonPart<'_>| {
            let mut grid = Grid::default();
            let spelled = spelling::parse(item.value(), self.options.notation(), &mut grid);
            let is_row = item.is_list() && grid.size().1 == 1;
            item.is_whole && spelled.is_ok_and(|spelled| !spelled.flat) && !is_row
        };
        let has_board = self.request.in_place_of_board.is_empty();
        if self.has_column_of_ids(members)
            || has_board && board.parts().take(FIRST_ITEMS).any(has_rows)
        {
            return Ok(DocumentShape::Columns);
        }
        let is_other =
            |member: &&JsonPart<'_>| member.key != board.key && !is_never_board(&member.name());
        let is_board = |item: JsonPart<'_>| is_valid_alone(item.value(), self.options);
        match members.iter().find(is_other) {
            Some(other)
                if has_board
                    && self.options.format.is_none()
                    && are_equal_lists(members)
                    && board.parts().nth(1).is_some()
                    && board.parts().all(is_board) =>
            {
                Err(format!(
                    "the object could be one record, or columns of many; give {flags}input-format json \
                     for one record, or {flags}id-field {} for columns",
                    listed([other.name()]),
                    flags = self.request.flags
                ))
            }
            _ => Ok(DocumentShape::Plain),
        }
    }

    /// pandas' `orient="split"`, or its default, which has an object for each column.
    fn is_pandas(self, members: &[JsonPart<'_>]) -> bool {
        if self.board_among(members).is_none() && split_parts(members).is_some() {
            return true;
        }
        let first_label = |member: &JsonPart<'_>| member.parts().next().map(JsonPart::name);
        let Some(first) = members.first() else { return false };
        let label = first_label(first);
        let is_column = |member: &JsonPart<'_>| {
            member.is_object() && (first_label(member) == label || !member.is_whole)
        };
        let is_named = members.iter().any(|member| self.is_wanted_whole(&member.name()));
        let is_numbered = label.as_ref().is_some_and(|label| label.parse::<i64>().is_ok());
        let starts_with_board = first.parts().next().is_some_and(|item| self.is_bare_board(item));
        members.iter().all(is_column)
            && (is_numbered
                || is_named && (members.len() > 1 || label.is_none() || starts_with_board))
    }

    /// The member that is the board, or that a dotted name for it reaches into.
    fn board_among<'a>(self, members: &[JsonPart<'a>]) -> Option<JsonPart<'a>> {
        let names = self.request.names();
        let mut starts =
            names.iter().flat_map(|name| [name, name.split('.').next().unwrap_or(name)]);
        starts
            .find_map(|name| members.iter().copied().find(|member| same_name(&member.name(), name)))
    }

    pub fn is_wanted_whole(self, name: &str) -> bool {
        self.request.names().iter().any(|wanted| same_name(wanted, name))
    }

    /// One record has no list for an id, a kind or its states.
    pub fn is_column_of_ids(self, name: &str, member: JsonPart<'_>) -> bool {
        let names = [&self.options.id_name(), self.options.states_name(), "kind"];
        member.is_list() && names.iter().any(|known| same_name(known, name))
    }

    fn has_column_of_ids(self, members: &[JsonPart<'_>]) -> bool {
        members.iter().any(|&member| self.is_column_of_ids(&member.name(), member))
    }

    /// Adds to `keys` each list of records that `part` is or holds.
    pub fn find_records(
        self,
        name: &str,
        part: JsonPart<'_>,
        depth: usize,
        keys: &mut Vec<String>,
    ) {
        let is_record = |item: JsonPart<'_>| {
            if item.is_object() {
                self.holds_board(item, 0)
            } else {
                !is_never_board(name) && self.is_bare_board(item)
            }
        };
        if part.is_list() && part.parts().take(FIRST_ITEMS).any(is_record) {
            keys.push(name.into());
        } else if part.is_object() && depth < DEEPEST {
            for member in part
                .parts()
                .take(MAX_FIELDS)
                .filter(|member| member.is_list() || member.is_object())
            {
                self.find_records(
                    &format!("{}.{}", excerpt_of_key(name), member.name()),
                    member,
                    depth + 1,
                    keys,
                );
            }
        }
    }

    fn is_bare_board(self, item: JsonPart<'_>) -> bool {
        let value = item.value();
        let has_given_size = || self.options.size.is_some() && is_valid_alone(value, self.options);
        item.is_whole
            && self.request.may_infer()
            && match look(value, self.options) {
                Look::Rows => true,
                Look::Flat => has_given_size(),
                _ => false,
            }
    }

    fn holds_board(self, object: JsonPart<'_>, depth: usize) -> bool {
        let members: Vec<_> = object.parts().take(MAX_FIELDS).collect();
        let is_board = |member: &JsonPart<'_>| match look(member.value(), self.options) {
            _ if member.is_object() => depth < DEEPEST && self.holds_board(*member, depth + 1),
            _ if is_never_board(&member.name()) => false,
            Look::Rows => true,
            // `Anna` is a valid board.
            Look::Flat => !member.text.iter().any(u8::is_ascii_lowercase),
            _ => false,
        };
        self.board_among(&members).is_some()
            || self.request.may_infer() && members.iter().any(is_board)
    }

    /// A list of flat boards could also be the rows of one, and surely is if they make a square.
    fn refuse_flat_boards(self, members: &[JsonPart<'_>]) -> Result<(), Flaw> {
        let is_in_doubt = |member: &&JsonPart<'_>| {
            let board =
                || parse_board(member.value(), self.options.notation(), &self.options.context());
            self.request.may_infer()
                && could_be_flat_boards(member.text, self.options)
                && !board().is_ok_and(|board| board.rows() == board.cols())
        };
        match members.iter().find(is_in_doubt).map(|member| listed([member.name()])) {
            Some(key) => Err(format!(
                "the list {key} could hold a board each, or the rows of one; give {}records {key} \
                 for a board each, or --board-field {key}",
                self.request.flags
            )),
            None => Ok(()),
        }
    }
}

/// Whether all that has come is columns, which may lead up to that of the boards.
fn starts_long_column(members: &[JsonPart<'_>]) -> bool {
    let is_long = |member: &JsonPart<'_>| member.parts().nth(MAX_FIELDS).is_some();
    members.first().is_some_and(is_long)
}

/// A long key is repeated in the name of all that lies under it, so only its start is kept.
fn excerpt_of_key(name: &str) -> &str {
    &name[..name.floor_char_boundary(1024)]
}

/// Whether they are lists of one length, as far as the text shows.
fn are_equal_lists(members: &[JsonPart<'_>]) -> bool {
    let length = members.first().map_or(0, |first| first.parts().count());
    let fits = |member: &JsonPart<'_>| match member.parts().count() {
        count if member.is_whole => count == length,
        count => count <= length,
    };
    members.iter().all(|member| member.is_list() && fits(member))
}

/// A short document is seen whole first, so that a second list of records is refused at once.
fn may_stream(sample: Sample<'_>) -> bool {
    sample.is_whole || sample.text.len() >= LEAST_STREAMED
}
