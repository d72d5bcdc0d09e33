//! Reads one record at a time: by the fast path if it will, and else by the general parsers.

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::cut::chunk::{CUT_SHORT, MAX_RECORD, PADDING, Span};
use super::dialect::{CsvLayout, Syntax};
use super::fast::FastPath;
use super::fields::{Doubt, Doubts, Fields};
use super::formats::csv::{escape_advice, needs_escape};
use super::formats::json::Member;
use super::formats::{csv, json, typed};
use super::record::{Location, Record, Series};
use super::schema::{Schema, Slots, slot};
use crate::base::{Flaw, dispatch, excerpt};
use crate::notation::{BoardError, Extent, Form, Spelled};
use crate::notation::{board, spelling};
use crate::puzzles::{Board, Stack, Variant};

const LAST_ROW_CUT: &str =
    "the last row has no line end, and fewer cells than the others; the file may be cut short";
const OTHER_HEADER: &str =
    "a second header has other columns than the first; split the file above this line";

/// Holds what has been learned of a file, and the memory that records are read into.
pub struct Reader {
    pub(crate) level: Level,
    schema: Arc<Schema>,
    fast: FastPath,
    pub doubts: Doubts,
    raised: Vec<Doubt>,
    board: Board,
    extents: Vec<Extent>,
    stack: Stack,
    series_extents: Vec<Extent>,
    // The rest serves the general path.
    slots: Slots,
    splitter: Option<csv::Splitter>,
    members: Vec<Member>,
    cells: Vec<u8>,
    /// How the latest board was written, or what is wrong with its record.
    parsed: Result<Spelled, BoardError>,
    refusal: Option<Flaw>,
}

impl Reader {
    pub fn new(schema: Arc<Schema>) -> Self {
        let splitter = match &schema.dialect.syntax {
            Syntax::Csv(table) => Some(csv::Splitter::new(table.quotes)),
            _ => None,
        };
        Self {
            level: Level::new(),
            fast: FastPath::new(&schema),
            slots: schema.slots.clone(),
            schema,
            doubts: Doubts::default(),
            raised: Vec::new(),
            board: Board::blank(),
            extents: Vec::new(),
            stack: Stack::default(),
            series_extents: Vec::new(),
            splitter,
            members: Vec::new(),
            cells: Vec::new(),
            parsed: Err(BoardError::new(None, "")),
            refusal: None,
        }
    }

    /// Reads the record at `span` if the fast path takes it and it is valid. The buffer must be UTF-8,
    /// and end in the cutter's padding.
    #[inline(always)]
    pub fn read_fast<S: Simd>(&mut self, simd: S, buffer: &[u8], span: Span) -> Option<Spelled> {
        debug_assert!(
            buffer.len() >= span.range().end + PADDING,
            "vector loads run past the record"
        );
        let spelled =
            self.fast.read(simd, buffer, span.range(), &mut self.extents, self.board.grid_mut())?;
        let fields = Fields { buffer, extents: &self.extents, slots: self.fast.slots() };
        if self.doubts.are_due(fields, spelled.kind) {
            return None;
        }
        let mut context = self.schema.context;
        fields.add_context(&mut context, spelled).ok()?;
        board::finish(&mut self.board, spelled, &context).ok()?;
        Some(spelled)
    }

    /// The record that [`Reader::read_fast`] has just read.
    #[inline(always)]
    pub fn fast_record<'a>(
        &'a self,
        buffer: &'a [u8],
        spelled: Spelled,
        at: Location<'a>,
    ) -> Record<'a> {
        Record {
            at,
            fields: Fields { buffer, extents: &self.extents, slots: self.fast.slots() },
            board: Ok(&self.board),
            spelled: Some(spelled),
            is_sound: true,
            refusal: None,
            doubts: &[],
        }
    }

    /// The board of the record that [`Reader::read_fast`] has just read, if the few before it were
    /// like it, so that a series is likely to follow. With it, whether that would mix shapes.
    #[inline(always)]
    pub fn series_model(&self) -> Option<(&Board, bool)> {
        self.fast.is_on_a_streak().then(|| (&self.board, self.fast.should_mix()))
    }

    /// Reads the first of `spans`, as far as they are like the record that [`Reader::read_fast`]
    /// has last read from the same buffer.
    pub fn read_series<'a>(&'a mut self, buffer: &'a [u8], spans: &[Span]) -> Series<'a> {
        touch(buffer, spans);
        let width = self.extents.len();
        self.series_extents.resize(width * Stack::CAPACITY, Extent::default());
        dispatch!(self.level, simd => self.fast.read_series(simd, buffer, spans, (&self.extents, self.board.grid().size()), &mut self.series_extents, &mut self.stack));
        let may_be_null = |form| matches!(form, Form::Absent | Form::Json);
        if self.doubts.watches_ids() && !self.series(buffer).has_ids_that(|form| !may_be_null(form))
        {
            let doubtful =
                self.series(buffer).fields().position(|fields| self.doubts.is_id_due(fields));
            self.stack.len = doubtful.unwrap_or(self.stack.len);
        }
        self.series(buffer)
    }

    #[inline(always)]
    fn series<'a>(&'a self, buffer: &'a [u8]) -> Series<'a> {
        let width = self.extents.len();
        let extents = &self.series_extents[..width * self.stack.len];
        let fields = Fields { buffer, extents, slots: self.fast.slots() };
        Series { model: &self.board, stack: &self.stack, fields, width }
    }

    /// Reads any record, and teaches the fast path its layout.
    pub fn read_generally<'a>(
        &'a mut self,
        buffer: &'a [u8],
        span: Span,
        at: Location<'a>,
    ) -> Record<'a> {
        let record = &buffer[span.range()];
        self.extents.clear();
        self.members.clear();
        self.raised.clear();
        let split = if span.is_too_long() {
            Err(format!("the record is longer than the limit of {} MiB", MAX_RECORD >> 20))
        } else {
            self.split(record)
        };
        let is_sound = split.is_ok();
        self.refusal = self.late_key().filter(|_| is_sound);
        let fields = Fields {
            buffer: if self.splitter.is_some() { &self.cells } else { record },
            extents: &self.extents,
            slots: &self.slots,
        };
        if is_sound && self.schema.dialect.board_names.is_empty() {
            // A file of answers has no boards.
            self.parsed = Err(BoardError::new(None, ""));
            return self.record(record, at);
        }
        let named = fields.variant(&self.schema.context);
        let variant = named.clone().unwrap_or_else(|_| fields.stated_kind().map(Variant::from));
        let notation = self.schema.notation.of_record(variant);
        self.parsed =
            split.and(named).map_err(|cause| BoardError::new(None, cause)).and_then(|_| {
                let spelled =
                    spelling::parse(fields.get(slot::BOARD), notation, self.board.grid_mut())?;
                let mut context = self.schema.context;
                fields
                    .add_context(&mut context, spelled)
                    .map_err(|cause| BoardError::new(Some(spelled.kind), cause))?;
                board::finish(&mut self.board, spelled, &context)?;
                self.doubts.raise(fields, spelled.kind, &mut self.raised);
                Ok(spelled)
            });
        if let Err(error) = &mut self.parsed {
            error.variant = variant.or(error.variant);
            if let Some(advice) =
                board::suggest_symbols(fields.get(slot::BOARD), notation, &self.schema.context)
            {
                error.cause = format!("{}; {advice}", error.cause);
            }
            if self.schema.is_header(fields.all()) {
                *error = BoardError::new(None, "this row is a header again, and no record");
                if !self.schema.is_first_header(fields.all()) {
                    self.refusal = Some(OTHER_HEADER.into());
                }
            }
        } else {
            self.fast.learn(record, &self.members, &self.slots, notation);
        }
        Record { is_sound, ..self.record(record, at) }
    }

    /// The refusal of a key that `--keep-all` would lose, because the columns were settled without it.
    fn late_key(&self) -> Option<Flaw> {
        let known = self.schema.known.as_ref()?;
        let is_late = |member: &&Member| !member.is_nested && !known.contains(&member.name);
        let name = excerpt(self.members.iter().find(is_late)?.name.as_bytes());
        Some(format!("the field {name} first appears too late for --keep-all; add --keep {name}"))
    }

    /// What the general path has made of `record`.
    fn record<'a>(&'a self, record: &'a [u8], at: Location<'a>) -> Record<'a> {
        let buffer = if self.splitter.is_some() { &self.cells } else { record };
        Record {
            at,
            fields: Fields { buffer, extents: &self.extents, slots: &self.slots },
            board: self.parsed.as_ref().map(|_| &self.board),
            spelled: self.parsed.as_ref().ok().copied(),
            is_sound: true,
            refusal: self.refusal.as_deref(),
            doubts: &self.raised,
        }
    }

    /// Fills `extents` and `slots`, as far as the record can be read.
    fn split(&mut self, record: &[u8]) -> Result<(), Flaw> {
        let flags = self.schema.flags;
        let check_is_text = || match str::from_utf8(record) {
            Ok(_) => Ok(()),
            Err(_) => Err(format!(
                "the record holds bytes that are not text in the file's encoding (see {flags}encoding)"
            )),
        };
        match (&self.schema.dialect.syntax, &mut self.splitter) {
            (Syntax::Csv(CsvLayout { names, is_spaced, quotes, .. }), Some(splitter)) => {
                let cut_short = record.strip_suffix(&[CUT_SHORT]);
                let record = cut_short.unwrap_or(record);
                let row = splitter.split(record)?;
                self.cells.clear();
                let is_text = str::from_utf8(record).is_ok();
                for cell in row {
                    let start = self.cells.len();
                    let mended = (!is_text).then(|| String::from_utf8_lossy(cell));
                    self.cells.extend_from_slice(mended.as_deref().map_or(cell, str::as_bytes));
                    self.extents.push(Extent::new(start..self.cells.len(), Form::Text));
                }
                if *is_spaced && let Some(id) = self.extents.get_mut(self.slots.fields[slot::ID]) {
                    id.trim(&self.cells);
                }
                if cut_short.is_some() {
                    return Err(LAST_ROW_CUT.into());
                }
                let is_escape_settled = quotes.escape.or(self.schema.options.escape).is_some();
                if !is_escape_settled && needs_escape(record, quotes.delimiter) {
                    return Err(format!(
                        "a cell goes on after its quote; {}",
                        escape_advice(flags)
                    ));
                }
                if row.iter().skip(names.len()).any(|cell| !cell.trim_ascii().is_empty()) {
                    return Err(format!(
                        "the row has {} cells, but the header has {}; a cell that holds the \
                         delimiter, such as a list, must be in quotes",
                        row.len(),
                        names.len()
                    ));
                }
                check_is_text()
            }
            (Syntax::Typed, _) => {
                self.extents.extend(typed::values(record, 0..record.len()));
                Ok(())
            }
            (Syntax::Json { bare: true }, _) if !record.trim_ascii_start().starts_with(b"{") => {
                check_is_text().and(json::check(record))?;
                let start = record.len() - record.trim_ascii_start().len();
                self.extents.push(Extent::of_json(record, start..record.trim_ascii_end().len()));
                self.schema.resolve([("board", false)].into_iter(), &mut self.slots)
            }
            _ => {
                let split = json::split(record, &self.schema.paths, &mut self.members);
                self.extents.extend(
                    self.members.iter().map(|member| Extent::of_json(record, member.range.clone())),
                );
                let names = self.members.iter().map(|member| (&*member.name, member.is_nested));
                check_is_text().and(split).and(self.schema.resolve(names, &mut self.slots))
            }
        }
    }
}

/// Asks for the text of a series all at once. It was read a while ago, often on another core, and
/// parsing would wait for one cache line after another.
#[inline(always)]
fn touch(buffer: &[u8], spans: &[Span]) {
    let spans = &spans[..spans.len().min(Stack::CAPACITY)];
    let Some((first, last)) = spans.first().zip(spans.last()) else { return };
    let text = &buffer[first.range().start..last.range().end];
    let lines = text.iter().step_by(64).take(8 * Stack::CAPACITY);
    std::hint::black_box(lines.fold(0, |any, byte| any | byte));
}
