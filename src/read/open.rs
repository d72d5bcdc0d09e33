//! Opens one source: through its container and its encoding, as far as knowing its dialect.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

#[cfg(not(feature = "parquet"))]
use super::no_parquet::OpenParquet;
#[cfg(feature = "parquet")]
use super::parquet::open::OpenParquet;

use super::cut::chunks::Chunks;
use super::cut::input::{InputChunks, OpenText};
use super::cut::span::{MAX_RECORD, Position};
use super::detect::detect;
use super::detect::objects::is_one_array;
use super::detect::sample::{Refusal, Wanted};
use super::dialect::Dialect;
use super::options::{InputFormat, Origin, ReadOptions};
use super::reading::Reading;
use super::record::RecordGroups;
use super::schema::Schema;
use super::text::TextInput;
use crate::error::Error;
use crate::io::bytes::ByteStream;
use crate::io::change::Stamp;
use crate::io::charset::encoding_named;
use crate::io::container::{Unpacked, decompressed};
use crate::io::digest::Meter;
use crate::io::encoding::{Decoded, Findings};
use crate::io::shared_file::SharedFile;
use crate::io::source::{Source, is_named_parquet};
use crate::tuning::TUNING;

const FIRST_HEAD: usize = 256 << 10;
/// Room for the longest record, and for a sample after it.
const LONGEST_HEAD: usize = MAX_RECORD + 2 * FIRST_HEAD;

/// How every source of a job is opened.
#[derive(Clone)]
pub struct Opener {
    pub options: ReadOptions,
    pub wanted: Wanted,
    pub origin: Option<Origin>,
}

/// An input whose fields are known, and whose records are still to be read.
pub struct OpenInput {
    pub name: String,
    pub dialect: Dialect,
    /// Watches the source's own bytes.
    pub meter: Meter,
    body: Body,
}

enum Body {
    Text(Box<OpenText>),
    /// With the source's stream, unless that has been read to its end.
    Parquet(OpenParquet, Option<ByteStream>),
}

impl OpenInput {
    /// Whether the meter will see every byte that is read.
    pub fn is_metered(&self, needs_digest: bool) -> bool {
        needs_digest || !matches!(self.body, Body::Parquet(_, Some(_)))
    }

    /// Begins to read, and says what was inferred.
    pub fn records(self, reading: &Reading<'_>) -> Result<RecordGroups, Error> {
        let Self { name, mut dialect, body, .. } = self;
        if let Some(id_name) = &reading.extras.id {
            dialect.id_name.clone_from(id_name);
        }
        for note in &dialect.notes {
            reading.log.warn(format!("{name}: {note}"));
        }
        let schema = Schema::new(&dialect, reading.options, reading.extras);
        let schema = schema.map_err(|cause| Error::input(&name, cause))?;
        match body {
            Body::Text(text) => {
                let chunks = InputChunks::new(*text, reading.pool.clone(), reading.needs_digest);
                Ok(Box::new(TextInput::new(chunks, dialect, schema, reading.log.clone())))
            }
            Body::Parquet(parquet, stream) => {
                if reading.needs_digest
                    && let Some(mut stream) = stream
                {
                    let mut drain = io::BufWriter::with_capacity(FIRST_HEAD, io::sink());
                    io::copy(&mut stream, &mut drain)
                        .map_err(|cause| Error::input(&name, cause))?;
                }
                parquet
                    .records(name.clone(), schema, reading)
                    .map_err(|cause| Error::input(name, cause))
            }
        }
    }
}

/// A source whose container is open.
struct Raw {
    name: String,
    stream: ByteStream,
    /// The source, if it is a regular file whose bytes are the stream's.
    file: Option<SharedFile>,
    meter: Meter,
}

impl Opener {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), wanted: Wanted::Boards, origin: None }
    }

    pub fn open(&self, source: &Source) -> Result<OpenInput, Error> {
        let name = self.origin.as_ref().map_or_else(|| source.name(), |origin| origin.name.clone());
        let unreadable = |cause| Error::input(&name, cause);
        // Only a regular file can be read again, to be compared with a hash.
        let meter = Meter::new(Stamp::of(source).is_some());
        let file = SharedFile::open(source).map_err(unreadable)?;
        let stream = match &file {
            Some(file) => Box::new(file.at(0)),
            None => source.open().map_err(unreadable)?,
        };
        let Unpacked { stream, was_compressed, is_parquet } =
            decompressed(meter.over(stream, 0)).map_err(unreadable)?;
        let file = if was_compressed { None } else { file };
        let raw = Raw { name, stream, file, meter };
        match source {
            _ if is_parquet => self.open_parquet(raw),
            Source::File(path) if is_named_parquet(path) => Err(Error::input(
                raw.name,
                "the file is named as Parquet, but does not start as one; it is empty or damaged",
            )),
            Source::Board(_) => self.open_text(
                raw,
                &ReadOptions { format: Some(InputFormat::Jsonl), ..ReadOptions::default() },
            ),
            _ => self.open_text(raw, &self.options),
        }
    }

    fn open_parquet(&self, Raw { name, stream, file, meter }: Raw) -> Result<OpenInput, Error> {
        // Its footer is read first, so a stream must wait in a file.
        let (file, stream) = match file {
            Some(file) => (file, Some(stream)),
            None => (SharedFile::spool(stream).map_err(|cause| Error::input(&name, cause))?, None),
        };
        let opened = OpenParquet::open(file, &self.options, &self.wanted);
        let (parquet, dialect) = opened.map_err(|cause| Error::input(&name, cause))?;
        Ok(OpenInput { name, dialect, meter, body: Body::Parquet(parquet, stream) })
    }

    fn open_text(
        &self,
        Raw { name, stream, file, meter }: Raw,
        options: &ReadOptions,
    ) -> Result<OpenInput, Error> {
        let unreadable = |cause| Error::input(&name, cause);
        let lines_before = self.origin.as_ref().map_or(0, |origin| origin.lines_before);
        let encoding = options.encoding.as_deref().map(encoding_named).transpose()?;
        let findings = Arc::<Findings>::default();
        let decoded = Decoded::new(stream, encoding, findings.clone()).map_err(unreadable)?;
        let start = Position { offset: decoded.mark_length as u64, line: lines_before + 1 };
        let mut stream: ByteStream = Box::new(decoded);

        let mut head = Vec::new();
        let mut goal = FIRST_HEAD;
        let (mut dialect, is_whole) = loop {
            let is_whole = read_head(&mut stream, &mut head, goal, options).map_err(unreadable)?;
            match detect(&mut head, is_whole, goal < LONGEST_HEAD, options, &self.wanted) {
                Ok(dialect) => break (dialect, is_whole),
                Err(Refusal::NeedsMore) => goal = LONGEST_HEAD.min(8 * goal),
                Err(Refusal::Because(cause)) => return Err(Error::input(name, cause)),
                Err(Refusal::Lost(lost)) => {
                    return Err(Error::input(
                        format!("{name}:{}", lines_before + lost.line),
                        lost.cause,
                    ));
                }
            }
        };
        // A single column with no header is a table only if its name says so.
        let endings =
            name.rsplit(std::path::is_separator).next().unwrap_or_default().split('.').skip(1);
        let is_named_csv =
            endings.map(str::to_lowercase).any(|ending| ending == "csv" || ending == "tsv");
        dialect.is_table |= is_named_csv && !dialect.is_json();

        dialect.last_heading_line += lines_before;

        let chunk_bytes =
            TUNING.chunk_bytes.min(if is_whole { head.len() + 1 } else { usize::MAX });
        // A head this long may have let go of part of its first line.
        let file = if head.len() <= MAX_RECORD { file } else { None };
        let framing = dialect.framing;
        let stream = Box::new(Cursor::new(head).chain(stream));
        let serial = Chunks::new(name.clone(), stream, framing, start, chunk_bytes);
        let text = OpenText {
            name: name.clone(),
            framing,
            serial,
            chunk_bytes,
            file,
            meter: meter.clone(),
            findings,
        };
        Ok(OpenInput { name, dialect, meter, body: Body::Text(Box::new(text)) })
    }
}

/// Reads until `head` has `goal` bytes, and returns whether the stream ended first.
fn read_head(
    stream: &mut ByteStream,
    head: &mut Vec<u8>,
    goal: usize,
    options: &ReadOptions,
) -> io::Result<bool> {
    const TOO_LONG: usize = MAX_RECORD + 1;
    loop {
        let missing = goal - head.len();
        if stream.by_ref().take(missing as u64).read_to_end(head)? < missing {
            return Ok(true);
        }
        // A first line past the limit would hide the rest of the file. It is invalid whatever its
        // middle holds, so that is let go until the lines after it are in sight.
        let first_break = memchr::memchr2(b'\n', b'\r', head).unwrap_or(head.len());
        if first_break <= TOO_LONG + FIRST_HEAD || is_one_array(&head[..FIRST_HEAD], options) {
            return Ok(false);
        }
        head.drain(TOO_LONG..first_break - 64);
    }
}
