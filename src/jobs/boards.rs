//! The boards of a file or a reader, one at a time.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Error, Failure, Log, no_thread};
use crate::engine::{Batch, Batches, Context, Pipeline};
use crate::io::{Source, Stream};
use crate::notation::BoardError;
use crate::puzzles::Board;
use crate::read::{ReadOptions, ReadRequest, Record};

/// How many records are parsed ahead. A board in memory is far larger than its text.
const AHEAD: usize = 64;

/// An iterator over the records of one input, in any format that a job reads.
///
/// A record whose board is not valid is an item like any other. An [`Error`] means that the input
/// cannot be read on, and is the last item.
///
/// ```
/// use puzzlekey::{Boards, ReadOptions};
///
/// let text = "id,board\nfirst,NRYN/ARYA\nsecond,AAA/...\n";
/// let mut lines = Vec::new();
/// for record in Boards::from_reader(text.as_bytes(), &ReadOptions::default())? {
///     let record = record?;
///     lines.push(match record.board {
///         Ok(board) => format!("{}: {}", record.id, board.solve().answer()),
///         Err(error) => format!("{} on line {}: {error}", record.id, record.line),
///     });
/// }
/// assert_eq!(lines[0], "first: RYAN");
/// assert!(lines[1].starts_with("second on line 3: tile A appears 3 times"));
/// # Ok::<(), puzzlekey::Error>(())
/// ```
pub struct Boards {
    context: Context,
    /// `None` once the input has ended or failed.
    batches: Option<Batches>,
    current: Option<Batch>,
    ahead: std::vec::IntoIter<Item>,
}

type Item = Result<BoardRecord, Error>;

/// One item of [`Boards`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoardRecord {
    /// The record's own id as text, or else its number, counted from 1.
    pub id: String,
    /// The line on which it starts, or its row in a format that has no lines.
    pub line: u64,
    /// The board, or what is wrong with the record.
    pub board: Result<Board, BoardError>,
}

impl Boards {
    /// Opens a file. It fails at once if the file's layout cannot be told.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::of(Source::File(path.as_ref().into()), options).map_err(Error::of)
    }

    /// [`Boards::open`] for any stream of bytes. It is read some hundred KiB ahead.
    pub fn from_reader(
        reader: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        Self::of(Source::given(Stream::new(reader)), options).map_err(Error::of)
    }

    /// What has been inferred or passed over so far, such as a guessed encoding.
    pub fn warnings(&self) -> Vec<String> {
        self.context.log.warnings()
    }

    fn of(source: Source, options: &ReadOptions) -> Result<Self, Failure> {
        options.check_for_files()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).panic_handler(drop).build();
        let pipeline = Pipeline::new(pool.map_err(no_thread)?);
        let context = Context::new(pipeline, Log::new(Arc::new(|_| {})), Source::Stdin, None);
        let batches = Batches::new(&context, ReadRequest::new(options), vec![source]);
        let (batches, ()) = batches.survey((), |(), _| {})?;
        Ok(Self { context, batches: Some(batches), current: None, ahead: Vec::new().into_iter() })
    }

    /// The next records, or none at the end.
    fn read_ahead(&mut self) -> Result<Vec<Item>, Failure> {
        let Some(mut batches) = self.batches.take() else { return Ok(Vec::new()) };
        let rest = self.current.take().filter(|batch| !batch.records.is_empty());
        let Some(mut batch) = rest.map(Ok).or_else(|| batches.next()).transpose()? else {
            return batches.inputs_read.check_unchanged(&self.context).map(|()| Vec::new());
        };
        let mut records = Vec::new();
        batch.split_front(AHEAD).for_each(|record| {
            if records.last().is_none_or(Result::is_ok) {
                records.push(item_of(record));
            }
        });
        self.batches = records.iter().all(Result::is_ok).then_some(batches);
        self.current = Some(batch);
        Ok(records)
    }
}

fn item_of(record: &Record<'_>) -> Item {
    let at = record.at;
    if let Some(cause) = record.refusal {
        return Err(Error::of(Failure::Record(format!("{at}: {cause}"))));
    }
    let board = record.board.cloned().map_err(Clone::clone);
    Ok(BoardRecord { id: record.id_text().into_owned(), line: at.line, board })
}

impl Iterator for Boards {
    type Item = Result<BoardRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ahead.as_slice().is_empty() {
            match self.read_ahead() {
                Ok(records) => self.ahead = records.into_iter(),
                Err(failure) => return Some(Err(Error::of(failure))),
            }
        }
        self.ahead.next()
    }
}

impl fmt::Debug for Boards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boards").finish_non_exhaustive()
    }
}
