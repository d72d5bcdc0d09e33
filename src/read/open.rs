//! Opens one source: through its container and its encoding, as far as knowing its dialect.

use std::io::{self};
use std::sync::Arc;

#[cfg(feature = "parquet")]
use super::formats::parquet::open::OpenParquet;
#[cfg(not(feature = "parquet"))]
use super::no_parquet::OpenParquet;

use super::cut::chunks::Chunks;
use super::cut::input::{InputChunks, OpenText};
use super::cut::span::{Framing, MAX_RECORD, Position};
use super::dialect::Dialect;
use super::formats::text::decode::{Decoded, Findings};
use super::formats::text::records::TextInput;
use super::options::{InputFormat, Origin, ReadOptions};
use super::reading::Reading;
use super::record::RecordGroups;
use super::rewrite::pieces::Remarks;
use super::rewrite::{Rewritten, rewrite};
use super::schema::Schema;
use super::sniff::charset::encoding_named;
use super::sniff::sample::{Refusal, Wanted};
use super::start::FileStart;
use crate::io::bytes::ByteStream;
use crate::io::change::Stamp;
use crate::io::compression::{Unpacked, decompressed};
use crate::io::digest::Meter;
use crate::io::live::{Gathered, Patient, put_back};
use crate::io::shared_file::SharedFile;
use crate::io::source::{Source, is_named_parquet};
use crate::report::failure::Failure;
use crate::work::tuning::TUNING;

/// How every source of a job is opened.
#[derive(Clone)]
pub struct Opener {
    pub options: ReadOptions,
    pub wanted: Wanted,
    pub origin: Option<Origin>,
    /// Whether to answer what has come when a pipe goes idle.
    pub is_live: bool,
}

/// An input whose fields are known, and whose records are still to be read.
pub struct OpenInput {
    pub name: String,
    pub dialect: Dialect,
    /// Watches the source's own bytes.
    pub meter: Meter,
    /// Those of the job, with what the input says of all its records.
    options: ReadOptions,
    body: Body,
}

enum Body {
    Text(Box<OpenText>, Remarks),
    /// With the source's stream, unless that has been read to its end.
    Parquet(OpenParquet, Option<ByteStream>),
}

impl OpenInput {
    /// Whether it could be cut into pieces at its line ends, as it lies on disk.
    pub fn is_plain_lines(&self) -> bool {
        let Body::Text(text, _) = &self.body else { return false };
        let is_lines = matches!(text.framing, Framing::Lines | Framing::Rows { escape: None, .. });
        is_lines && text.file.is_some() && !text.findings.is_transcoded()
    }

    /// Whether the meter will see every byte that is read.
    pub fn is_metered(&self, needs_digest: bool) -> bool {
        needs_digest || !matches!(self.body, Body::Parquet(_, Some(_)))
    }

    /// Begins to read, and says what was inferred.
    pub fn records(self, reading: &Reading<'_>) -> Result<RecordGroups, Failure> {
        let Self { name, mut dialect, options, body, .. } = self;
        if let Some(id_name) = &reading.extras.id {
            dialect.rename_id(id_name);
        }
        for note in &dialect.notes {
            reading.log.warn(format!("{name}: {note}"));
        }
        let schema = Schema::new(&dialect, &options, reading.extras);
        let schema = schema.map_err(|cause| Failure::input(&name, cause))?;
        match body {
            Body::Text(text, remarks) => {
                let chunks = InputChunks::new(*text, reading.pool.clone(), reading.needs_digest);
                Ok(Box::new(TextInput::new(chunks, dialect, schema, remarks, reading.log.clone())))
            }
            Body::Parquet(parquet, stream) => {
                if reading.needs_digest
                    && let Some(mut stream) = stream
                {
                    let mut drain = io::BufWriter::with_capacity(TUNING.chunk_bytes, io::sink());
                    io::copy(&mut stream, &mut drain)
                        .map_err(|cause| Failure::input(&name, cause))?;
                }
                parquet
                    .records(name.clone(), schema, reading)
                    .map_err(|cause| Failure::input(name, cause))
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
        Self { options: options.clone(), wanted: Wanted::default(), origin: None, is_live: false }
    }

    pub fn open(&self, source: &Source) -> Result<OpenInput, Failure> {
        let name = self.origin.as_ref().map_or_else(|| source.name(), |origin| origin.name.clone());
        let unreadable = |cause| Failure::input(&name, cause);
        // Only a regular file can be read again, to be compared with a hash.
        let meter = Meter::new(Stamp::of(source).is_some());
        let file = SharedFile::open(source).map_err(unreadable)?;
        let stream = match &file {
            Some(file) => Box::new(file.at(0)),
            None if self.is_live => source.open_live().map_err(unreadable)?,
            None => source.open().map_err(unreadable)?,
        };
        let Unpacked { stream, was_compressed, is_parquet } =
            decompressed(meter.over(stream, 0)).map_err(unreadable)?;
        let file = if was_compressed { None } else { file };
        let raw = Raw { name, stream, file, meter };
        match source {
            _ if is_parquet => self.open_parquet(raw),
            Source::File(path) if is_named_parquet(path) => Err(Failure::input(
                raw.name,
                "the file is named as Parquet, but does not start as one; it is empty or damaged",
            )),
            Source::Board(_) => {
                let plain =
                    ReadOptions { format: Some(InputFormat::Jsonl), ..ReadOptions::default() };
                Ok(OpenInput { options: self.options.clone(), ..self.open_text(raw, &plain)? })
            }
            _ => self.open_text(raw, &self.options),
        }
    }

    /// For a piece: the dialect of its own file, and then that of every input of the whole job.
    pub fn given_dialects(&self) -> Result<Vec<Dialect>, Failure> {
        let lines = self.origin.iter().flat_map(|origin| origin.dialects.lines());
        lines.map(Dialect::from_json).collect::<Result<_, _>>().map_err(Failure::Options)
    }

    fn open_parquet(&self, Raw { name, stream, file, meter }: Raw) -> Result<OpenInput, Failure> {
        // Its footer is read first, so a stream must wait in a file.
        let (file, stream) = match file {
            Some(file) => (file, Some(stream)),
            None => (
                SharedFile::spool(Patient(stream)).map_err(|cause| Failure::input(&name, cause))?,
                None,
            ),
        };
        let opened = OpenParquet::open(file, &self.options, &self.wanted);
        let (parquet, dialect) = opened.map_err(|cause| Failure::input(&name, cause))?;
        Ok(OpenInput {
            name,
            dialect,
            meter,
            options: self.options.clone(),
            body: Body::Parquet(parquet, stream),
        })
    }

    fn open_text(
        &self,
        Raw { name, stream, file, meter }: Raw,
        options: &ReadOptions,
    ) -> Result<OpenInput, Failure> {
        let unreadable = |cause| Failure::input(&name, cause);
        let encoding = options.encoding.as_deref().map(encoding_named).transpose()?;
        let findings = Arc::<Findings>::default();
        let decoded = Decoded::new(stream, encoding, findings.clone()).map_err(unreadable)?;
        let offset = decoded.mark_length as u64;

        let given = self.given_dialects()?.into_iter().next();
        let is_given = given.is_some();
        // A piece of JSONL could look like a document.
        let rewritten = if given.as_ref().is_some_and(|dialect| !dialect.is_rewritten) {
            Rewritten::unchanged(Box::new(decoded), options)
        } else {
            rewrite(Box::new(decoded), options, &self.wanted).map_err(unreadable)?
        };
        let Rewritten { mut stream, is_changed, lines_before, remarks, .. } = rewritten;
        let lines_before =
            lines_before + self.origin.as_ref().map_or(0, |origin| origin.lines_before);
        let start = Position { offset, line: lines_before + 1 };

        let mut head = FileStart { text: Vec::new(), gathered: Gathered::Enough };
        let detected = match given {
            Some(dialect) => Ok(dialect),
            None => {
                head.detect(&mut stream, &rewritten.options, &self.wanted).map_err(unreadable)?
            }
        };
        let mut dialect = detected.map_err(|refusal| match refusal {
            Refusal::Lost(lost) => {
                Failure::input(format!("{name}:{}", lines_before + lost.line), lost.cause)
            }
            Refusal::Because(cause) => Failure::input(&name, cause),
            Refusal::NeedsMore => {
                Failure::input(&name, "the first records are too long to tell how it is read")
            }
        })?;
        let FileStart { text: head, gathered } = head;
        // A single column with no header is a table only if its name says so.
        let endings =
            name.rsplit(std::path::is_separator).next().unwrap_or_default().split('.').skip(1);
        let is_named_csv =
            endings.map(str::to_lowercase).any(|ending| ending == "csv" || ending == "tsv");
        dialect.is_table |= is_named_csv && !dialect.is_json();

        dialect.is_rewritten = is_changed;
        if !is_given {
            dialect.last_heading_line += lines_before;
        }

        let chunk_bytes = TUNING.chunk_bytes.min(if gathered == Gathered::Ended {
            head.len() + 1
        } else {
            usize::MAX
        });
        // A head this long may have let go of part of its first line.
        let file = if head.len() <= MAX_RECORD && !is_changed { file } else { None };
        let framing = dialect.framing;
        let stream = put_back(head, gathered, stream);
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
        let options = ReadOptions { format: options.format, ..rewritten.options };
        Ok(OpenInput { name, dialect, meter, options, body: Body::Text(Box::new(text), remarks) })
    }
}
