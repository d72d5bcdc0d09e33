//! Opens a source: asks `sniff` what its head is, and unwraps it until records are in sight.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::channel;

use rayon::ThreadPool;

use super::cut::span::{Framing, MAX_RECORD, Position};
use super::dialect::Dialect;
use super::formats::document::{columns, under_key};
use super::formats::text::decode::Charset;
use super::formats::{self, grids, text};
use super::input::{Begin, Input};
use super::options::ReadOptions;
use super::record::RecordGroups;
use super::request::Request;
use super::schema::Schema;
use super::sniff::head::{Head, Layer};
use super::sniff::layout::{Layout, Refusal, Wrapper};
use super::sniff::sniff;
use crate::io::change::Stamp;
use crate::io::digest::Meter;
use crate::io::shared_file::SharedFile;
use crate::io::source::Source;
use crate::io::stream::{Filled, Stream};
use crate::report::failure::Failure;
use crate::report::log::Log;
use crate::report::words::listed;
use crate::work::tuning::TUNING;

/// An input whose fields are known, and whose records are still to be read.
pub struct OpenInput {
    pub name: String,
    pub dialect: Dialect,
    /// Watches the source's own bytes.
    pub meter: Meter,
    /// Whether the meter sees all that is read, even if no digest is needed.
    pub is_metered: bool,
    /// Whether it could be cut into pieces at its line ends, as it lies on disk.
    pub is_plain_lines: bool,
    /// Those of the job, with what the input says of all its records.
    options: ReadOptions,
    begin: Begin,
}

impl OpenInput {
    pub fn new(source: &Source, request: &Request) -> Result<Self, Failure> {
        let origin = request.origin.as_ref();
        let name = origin.map_or_else(|| source.name(), |origin| origin.name.clone());
        let lines_before = origin.map_or(0, |origin| origin.lines_before);
        let unreadable = |cause| Failure::input(&name, cause);
        let mut opening = Opening {
            input: input_of(source, request).map_err(unreadable)?,
            head: Head { name: name.clone(), lines_before, ..Head::default() },
            request: request.clone(),
            options: request.options.clone(),
        };
        if let Source::Board(_) = source {
            // It is in a record of our own making, of which the flags say nothing.
            opening.request = Request::default();
        }
        loop {
            let Opening { input, head, request, .. } = &mut opening;
            match sniff(head, request) {
                Ok(Layout::Wrapped(wrapper)) => opening.unwrap(wrapper).map_err(unreadable)?,
                Ok(Layout::Parquet) => return opening.finish(None),
                Ok(Layout::Records(dialect)) => return opening.finish(Some(dialect)),
                Err(Refusal::NeedsMore(goal)) => {
                    head.read(&mut input.stream, goal).map_err(unreadable)?
                }
                Err(Refusal::Because(cause)) => return Err(Failure::input(name, cause)),
                Err(Refusal::Lost(lost)) => {
                    return Err(Failure::input_at(
                        &name,
                        head.lines_before + lost.line,
                        lost.cause,
                    ));
                }
            }
        }
    }

    /// Begins to read, and says what was inferred.
    pub fn records(
        self,
        request: &Request,
        pool: &Arc<ThreadPool>,
        log: &Log,
    ) -> Result<RecordGroups, Failure> {
        let Self { name, mut dialect, options, begin, .. } = self;
        if let Some(id_name) = &request.id {
            dialect.rename_id(id_name);
        }
        for note in &dialect.notes {
            log.warn(format!("{name}: {note}"));
        }
        let unreadable = |cause| Failure::input(&name, cause);
        let schema = Schema::new(&dialect, &options, request).map_err(unreadable)?;
        begin(name.clone(), schema, request, pool, log).map_err(unreadable)
    }
}

fn input_of(source: &Source, request: &Request) -> io::Result<Input> {
    // Only a regular file can be read again, to be compared with a hash.
    let meter = Meter::new(Stamp::of(source).is_some());
    let file = SharedFile::open(source)?;
    let stream = match &file {
        Some(file) => Stream::new(file.at(0)),
        None if request.is_awaited => source.open()?,
        None => Stream::new(source.open()?),
    };
    let (sender, notes) = channel();
    Ok(Input {
        stream: meter.over(stream, 0),
        start: Position { offset: 0, line: 1 },
        chunk_bytes: TUNING.chunk_bytes,
        file,
        meter,
        charset: Charset { encoding: Arc::default(), notes: sender },
        notes,
    })
}

struct Opening {
    input: Input,
    head: Head,
    request: Request,
    options: ReadOptions,
}

impl Opening {
    fn unwrap(&mut self, wrapper: Wrapper) -> io::Result<()> {
        let Self { input, head, request, options } = self;
        let notes = input.charset.notes.clone();
        let mut bytes = std::mem::take(&mut head.bytes);
        let mut stream = std::mem::take(&mut input.stream);
        (input.stream, head.layer) = match wrapper {
            Wrapper::Compressed(compression) => {
                (compression.decompress(stream.after(bytes))?, Layer::Decompressed)
            }
            Wrapper::Encoded { encoding, is_guessed, mark_length } => {
                if let Some(encoding) = encoding {
                    input.charset.set(encoding, is_guessed.then(|| encoding.name()));
                }
                input.start.offset = mark_length as u64;
                (input.charset.decoded(stream.after(bytes.split_off(mark_length))), Layer::Text)
            }
            Wrapper::LongFirstLine => {
                shorten_first_line(&mut bytes, &mut stream)?;
                (stream.after(bytes), Layer::Shortened)
            }
            Wrapper::Grids => (
                grids::boards::open(stream.after(bytes), options, notes),
                Layer::Rewritten(Framing::Lines),
            ),
            Wrapper::Columns => {
                (columns::open(bytes).map_err(io::Error::other)?, Layer::Rewritten(Framing::Lines))
            }
            Wrapper::UnderKey(key, shared) => {
                if options.records.is_none() {
                    let _ = notes.send(format!("reading the records under {}", listed([&key])));
                }
                if let Some(states) = shared.states {
                    let _ = notes.send(format!("taking {states} states from the document"));
                }
                let (lists, lines_before) =
                    under_key::open(stream.after(bytes), key, shared, request)?;
                head.lines_before += lines_before;
                options.states = options.states.or(shared.states);
                options.puzzle = options.puzzle.or(shared.puzzle);
                request.options.clone_from(options);
                (lists, Layer::Rewritten(Framing::Elements))
            }
        };
        head.end = Filled::Enough;
        if head.layer != Layer::Text {
            input.file = None;
        }
        Ok(())
    }

    /// Hands the input to its format. Only Parquet finds its own dialect.
    fn finish(self, dialect: Option<Dialect>) -> Result<OpenInput, Failure> {
        let Self { mut input, head, request, options } = self;
        if head.end == Filled::Ended {
            input.chunk_bytes = input.chunk_bytes.min(head.bytes.len() + 1);
        }
        input.start.line += head.lines_before;
        input.stream = input.stream.after(head.bytes);
        let meter = input.meter.clone();
        let is_in_place = input.file.is_some() && !input.charset.is_transcoded();
        let has_lines = |dialect: &Dialect| {
            matches!(dialect.framing, Framing::Lines | Framing::Rows { escape: None, .. })
        };
        let is_plain_lines = is_in_place && dialect.as_ref().is_some_and(has_lines);
        let is_metered = !is_in_place || dialect.is_some();
        let (dialect, begin) = match dialect {
            Some(dialect) => (dialect.clone(), text::records::open(input, dialect)),
            None => formats::open_parquet(input, &request)
                .map_err(|cause| Failure::input(&head.name, cause))?,
        };
        Ok(OpenInput {
            name: head.name,
            dialect,
            meter,
            is_metered,
            is_plain_lines,
            options,
            begin,
        })
    }
}

/// The line is invalid whatever its middle holds, so that is let go until its end is in sight.
fn shorten_first_line(bytes: &mut Vec<u8>, stream: &mut Stream) -> io::Result<()> {
    const TOO_LONG: usize = MAX_RECORD + 1;
    let mut filled = Filled::Enough;
    loop {
        let end = memchr::memchr2(b'\n', b'\r', &bytes[TOO_LONG..]);
        let middle = end.unwrap_or(bytes.len() - TOO_LONG).saturating_sub(64);
        bytes.drain(TOO_LONG..TOO_LONG + middle);
        if end.is_some() || filled == Filled::Ended {
            return Ok(());
        }
        filled = stream.gather(bytes, TOO_LONG + (256 << 10))?;
    }
}
