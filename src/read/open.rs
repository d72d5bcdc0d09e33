//! Opens a source: asks `sniff` what its head is, and unwraps it until records are in sight.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use rayon::ThreadPool;

use super::cut::TextChunks;
use super::cut::chunk::{CUT_SHORT, Chunk, Lost, Position};
use super::dialect::{Dialect, Syntax};
use super::formats::csv::escape_advice;
use super::formats::encoding::Charset;
use super::formats::{parquet, unwrap};
use super::input::{Input, RecordChunks};
use super::options::ReadOptions;
use super::records::InputChunk;
use super::request::{Flags, ReadRequest};
use super::schema::Schema;
use super::sniff::boards::HeadBoards;
use super::sniff::head::{Head, Refusal, Sniffed};
use super::sniff::sniff;
use crate::base::{CHUNK_BYTES, Failure, Log, Recycler};
use crate::io::{Meter, SharedFile, Source, Stamp, Stream};

/// All the records of one input, in order.
pub type InputChunks = Box<dyn Iterator<Item = Result<InputChunk, Failure>> + Send>;

/// An input whose fields are known, and whose records are still to be read.
pub struct OpenInput {
    pub name: String,
    pub dialect: Dialect,
    pub input: Input,
    /// The job's options, with what the input says of all its records.
    options: ReadOptions,
    /// What the input's layers infer or pass over as they go.
    notes: Receiver<String>,
}

impl OpenInput {
    pub fn new(source: &Source, request: &ReadRequest) -> Result<Self, Failure> {
        let name = source.name();
        let flags = request.flags;
        Self::open(source, name.clone(), request).map_err(|lost| failure(lost, &name, flags))
    }

    fn open(source: &Source, name: String, given: &ReadRequest) -> Result<Self, Lost> {
        // Only a regular file can be read again, to be compared with a hash.
        let meter = Meter::new(Stamp::of(source).is_some());
        let file = SharedFile::open(source)?;
        let stream = match &file {
            Some(file) => Stream::new(file.at(0)),
            None if given.is_awaited => source.open()?,
            None => Stream::new(source.open()?),
        };
        let (sender, notes) = channel();
        let charset = Charset { encoding: Arc::default(), notes: sender, flags: given.flags };
        let stream = meter.over(stream, 0);
        let mut input =
            Input { stream, start: Position { offset: 0, line: 1 }, file, meter, charset };

        let mut request = given.clone();
        if let Source::Board(_) = source {
            // A typed board is in a record of our own making, of which the flags say nothing.
            request = ReadRequest::new(&given.options.of_cells_alone());
        }
        let mut head = Head { name, ..Head::default() };
        request.folder_fields = source.folder_fields();
        let mut dialect = loop {
            match sniff(&head, &request) {
                Err(Refusal::NeedsMore(goal)) => head.read(&mut input.stream, goal)?,
                Err(Refusal::Because(lost)) => return Err(lost),
                Ok(Sniffed::Wrapped(wrapper)) => {
                    unwrap(wrapper, &mut input, &mut head, &mut request)?
                }
                Ok(layout) => {
                    input.stream = input.stream.after(head.bytes);
                    let Sniffed::Records(dialect) = layout else {
                        break parquet::dialect(&mut input, &request)?;
                    };
                    break dialect;
                }
            }
        };
        dialect.add_folder_fields();
        Ok(Self { name: head.name, dialect, input, options: request.options, notes })
    }

    /// The meter sees all of a text. Any other input is read in parts, and looks for changes itself.
    pub fn is_text(&self) -> bool {
        !matches!(self.dialect.syntax, Syntax::Typed)
    }

    /// Begins to read, and says what was inferred.
    pub fn records(
        self,
        request: &ReadRequest,
        pool: Arc<ThreadPool>,
        log: Log,
    ) -> Result<InputChunks, Failure> {
        let flags = request.flags;
        let is_text = self.is_text();
        let Self { name, mut dialect, input, options, notes } = self;
        dialect.rename_id(&request.id_names);
        for note in &dialect.notes {
            log.warn(format!("{name}: {}", flags.advise(note.clone())));
        }
        // A pipe that is answered early has the rest of its head checked as it comes.
        let mut unchecked =
            dialect.is_early.then(|| HeadBoards::new(&dialect, request).ok()).flatten();
        let mut schema =
            Schema::new(dialect, options, request).map_err(|cause| Failure::input(&name, cause))?;
        let mut chunks: RecordChunks = if is_text {
            Box::new(TextChunks::new(
                input,
                schema.dialect.framing,
                pool,
                (*CHUNK_BYTES, request.needs_digest),
            ))
        } else {
            parquet::chunks(input, &mut schema, request, pool)
                .map_err(|lost| failure(lost, &name, flags))?
        };

        let name = Arc::<str>::from(name);
        let schema = Arc::new(schema);
        let readers = Recycler::default();
        Ok(Box::new(std::iter::from_fn(move || {
            let chunk = chunks.next();
            for note in notes.try_iter() {
                log.warn(format!("{name}: {}", flags.advise(note)));
            }
            let chunk = chunk?.and_then(|mut chunk| {
                keep_records(&mut chunk, &schema.dialect);
                let (name, schema, readers) = (name.clone(), schema.clone(), readers.clone());
                let chunk = InputChunk { raw: chunk, name, schema, readers };
                if let Some((boards, _)) =
                    unchecked.as_mut().filter(|(boards, _)| !boards.is_full())
                {
                    boards.add(&chunk);
                    boards.check()?;
                }
                Ok(chunk)
            });
            Some(chunk.map_err(|lost| failure(lost, &name, flags)))
        })))
    }
}

fn failure(Lost { line, cause, may_need_escape }: Lost, name: &str, flags: Flags) -> Failure {
    let cause = if may_need_escape { format!("{cause}; {}", escape_advice(flags)) } else { cause };
    Failure::Unreadable { name: name.into(), line, cause: flags.advise(cause) }
}

/// Drops the titles and the header, and marks a last row that was cut short.
fn keep_records(chunk: &mut Chunk, dialect: &Dialect) {
    let Chunk { buffer, spans, lines_before, is_unended, .. } = chunk;
    let headings =
        spans.partition_point(|span| *lines_before + span.line <= dialect.last_heading_line);
    spans.drain(..headings);
    if let Some(last) = spans.last_mut()
        && *is_unended
        && !last.is_too_long()
        && dialect.cells_in(&buffer[last.range()]) < dialect.fewest_cells
    {
        buffer.insert(last.range().end, CUT_SHORT);
        last.end += 1;
    }
}
