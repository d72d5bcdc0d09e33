//! Reads one record at a time: by the fast lane if it will, and else by the general parsers.

use std::sync::Arc;

use fearless_simd::Simd;

use super::board::{self, Hints};
use super::cut::{MAX_RECORD, Span};
use super::detect::Syntax;
use super::json::{self, Member};
use super::lane::Lane;
use super::schema::{Schema, Slots, same_name, slot};
use super::spelling::{self, Spelled};
use super::value::{Form, Place, Value};
use super::{BoardError, csv};
use crate::puzzles::{Board, Flaw, check_states};

pub const NOT_TEXT: &str =
    "the record holds bytes that are not text in the file's encoding (see --encoding)";

/// A record's fields, found by slot.
#[derive(Clone, Copy)]
struct Fields<'a> {
    buffer: &'a [u8],
    places: &'a [Place],
    slots: &'a Slots,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    fn get(self, slot: usize) -> Value<'a> {
        let place = self.slots.fields.get(slot).and_then(|&field| self.places.get(field));
        place.map_or_else(Value::default, |place| place.value(self.buffer))
    }

    /// Adds the record's own size and states to the run's.
    #[inline(always)]
    fn hints(self, mut hints: Hints, spelled: Spelled) -> Result<Hints, Flaw> {
        if spelled.kind.is_numeric()
            && let Some(states) = self.count(slot::STATES, "states")?
        {
            hints.states = check_states(states)?;
        }
        if self.slots.has_sizes {
            (hints.rows, hints.cols) = self.sizes()?;
        }
        Ok(hints)
    }

    fn sizes(self) -> Result<(Option<usize>, Option<usize>), Flaw> {
        let named = (self.count(slot::ROWS, "rows")?, self.count(slot::COLS, "cols")?);
        // One of `m` and `n` alone is too common a name to be taken for a size.
        if self.get(slot::M).is_null() || self.get(slot::N).is_null() {
            return Ok(named);
        }
        let (m, n) = (self.count(slot::M, "m")?, self.count(slot::N, "n")?);
        if [m.zip(named.0), n.zip(named.1)].into_iter().flatten().any(|(a, b)| a != b) {
            return Err("the size fields m and n disagree with rows and cols".into());
        }
        Ok((m.or(named.0), n.or(named.1)))
    }

    #[inline(always)]
    fn count(self, slot: usize, name: &str) -> Result<Option<usize>, Flaw> {
        self.get(slot)
            .count()
            .map_err(|text| format!("{name} is '{text}', which is not a whole number"))
    }
}

pub struct Record<'a> {
    fields: Fields<'a>,
    pub board: Result<&'a Board, &'a BoardError>,
    /// A key that the schema watches for and does not know.
    pub new_field: Option<&'a str>,
    /// Whether the record's own syntax is sound, whatever its board is.
    pub is_sound: bool,
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub fn id(&self) -> Value<'a> {
        self.fields.get(slot::ID)
    }

    /// One of the fields that the job named to [`Schema::new`].
    pub fn extra(&self, index: usize) -> Value<'a> {
        self.fields.get(slot::EXTRA + index)
    }
}

/// Holds what has been learned of a file, and the memory that records are read into.
pub struct Reader {
    schema: Arc<Schema>,
    lane: Lane,
    board: Board,
    places: Vec<Place>,
    // The rest serves the general path.
    slots: Slots,
    splitter: Option<csv::Splitter>,
    members: Vec<Member>,
    cells: Vec<u8>,
    error: Option<BoardError>,
}

impl Reader {
    pub fn new(schema: Arc<Schema>) -> Self {
        let mut slots = Slots::default();
        let splitter = match &schema.syntax {
            Syntax::Csv { delimiter, names } => {
                // Detection has made the names distinct.
                let _ = schema
                    .resolve(&names.iter().map(String::as_str).collect::<Vec<_>>(), &mut slots);
                Some(csv::Splitter::new(*delimiter))
            }
            Syntax::Json { .. } => None,
        };
        let (lane, board) = (Lane::new(&schema.syntax, &slots), Board::blank());
        let (places, members, cells, error) = Default::default();
        Self { schema, lane, board, places, slots, splitter, members, cells, error }
    }

    pub fn reads(&self, schema: &Arc<Schema>) -> bool {
        Arc::ptr_eq(&self.schema, schema)
    }

    /// Reads the record at `span`. The lane relies on `is_utf8` being true only of a buffer that
    /// is, and on the cutter's padding.
    #[inline(always)]
    pub fn read<'a, S: Simd>(
        &'a mut self,
        simd: S,
        buffer: &'a [u8],
        span: Span,
        is_utf8: bool,
    ) -> Record<'a> {
        if is_utf8 && self.read_fast(simd, buffer, span) {
            let fields = Fields { buffer, places: &self.places, slots: self.lane.slots() };
            return Record { fields, board: Ok(&self.board), new_field: None, is_sound: true };
        }
        self.read_generally(buffer, span)
    }

    #[inline(always)]
    pub(super) fn read_fast<S: Simd>(&mut self, simd: S, buffer: &[u8], span: Span) -> bool {
        let Some(spelled) =
            self.lane.read(simd, buffer, span.range(), &mut self.places, &mut self.board.grid)
        else {
            return false;
        };
        let fields = Fields { buffer, places: &self.places, slots: self.lane.slots() };
        match fields.hints(self.schema.hints, spelled) {
            Ok(hints) => board::finish(simd, &mut self.board, spelled, &hints).is_ok(),
            Err(_) => false,
        }
    }

    #[inline(never)]
    fn read_generally<'a>(&'a mut self, buffer: &'a [u8], span: Span) -> Record<'a> {
        let record = &buffer[span.range()];
        self.places.clear();
        self.members.clear();
        let split = match span.is_too_long() {
            true => Err(format!("the record is longer than the limit of {} MiB", MAX_RECORD >> 20)),
            false => self.split(record),
        };
        let is_sound = split.is_ok();
        let fields = Fields {
            buffer: if self.splitter.is_some() { &self.cells } else { record },
            places: &self.places,
            slots: &self.slots,
        };
        let parsed = split.map_err(|cause| BoardError::new(None, cause)).and_then(|()| {
            let spelled = spelling::parse(fields.get(slot::BOARD), &mut self.board.grid)?;
            let hints = fields.hints(self.schema.hints, spelled);
            let hints = hints.map_err(|cause| BoardError::new(Some(spelled.kind), cause))?;
            board::finish_anywhere(&mut self.board, spelled, &hints)
        });
        let new_field = self.schema.known.as_ref().and_then(|known| {
            let mut keys =
                self.members.iter().filter(|member| !member.is_nested).map(|member| &*member.name);
            keys.find(|key| !known.iter().any(|name| same_name(name, key)))
        });
        self.error = parsed.err();
        if self.error.is_none() {
            self.lane.learn(record, &self.members, &self.slots);
        }
        let board = self.error.as_ref().map_or(Ok(&self.board), Err);
        Record { fields, board, new_field, is_sound }
    }

    /// Fills `places` and `slots`, as far as the record can be read.
    fn split(&mut self, record: &[u8]) -> Result<(), Flaw> {
        match (&self.schema.syntax, &mut self.splitter) {
            (Syntax::Csv { names, .. }, Some(splitter)) => {
                let row = splitter.split(record)?;
                self.cells.clear();
                for cell in row {
                    let start = self.cells.len();
                    self.cells.extend_from_slice(String::from_utf8_lossy(cell).as_bytes());
                    self.places.push(Place::new(start..self.cells.len(), Form::Text));
                }
                if row.iter().skip(names.len()).any(|cell| !cell.trim_ascii().is_empty()) {
                    return Err(format!(
                        "the row has {} cells, but the header has {}; a cell that holds the \
                         delimiter, such as a list, must be in quotes",
                        row.len(),
                        names.len()
                    ));
                }
                str::from_utf8(record).map(drop).map_err(|_| NOT_TEXT.into())
            }
            (Syntax::Json { bare: true }, _) if !record.trim_ascii_start().starts_with(b"{") => {
                json::check(record)?;
                let start = record.len() - record.trim_ascii_start().len();
                self.places.push(Place::of_json(record, start..record.trim_ascii_end().len()));
                self.schema.resolve(&["board"], &mut self.slots)
            }
            _ => {
                let split =
                    json::split(record, &|name| self.schema.reaches_into(name), &mut self.members);
                self.places.extend(
                    self.members.iter().map(|member| Place::of_json(record, member.range.clone())),
                );
                let names: Vec<_> = self.members.iter().map(|member| &*member.name).collect();
                split.and(self.schema.resolve(&names, &mut self.slots))
            }
        }
    }
}
