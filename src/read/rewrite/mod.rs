//! Layouts whose records the cutter cannot see, rewritten on the fly as plain JSON.
//!
//! ```text
//! grids      010 ⏎ 111 ⏎                     →  {"board":"010/111/"}
//! document   {"data": [ … ], "version": 1}   →  [ … ]
//! columns    {"id": [1], "board": ["AA"]}    →  {"id":1,"board":"AA"}
//! ```
//!
//! Each record stays on its own line, and is then detected, cut and parsed as any other is.

pub mod pieces;

use std::io::{self, BufReader};

use self::pieces::{Remarks, Rewriter, stream_of};
use super::formats::document::columns::ColumnRecords;
use super::formats::document::under_key::{Document, with_shared_fields};
use super::formats::grids::boards::Grids;
use super::options::{InputFormat, ReadOptions};
use super::sniff::document::{Chooser, Layout, MOST_HELD};
use super::sniff::sample::Wanted;
use crate::io::bytes::ByteStream;
use crate::io::live::{Gathered, Patient, gather, put_back};
use crate::report::words::listed;

/// The first look. It shows a second line in most JSONL.
const FIRST_GOAL: usize = 4 << 10;
/// Up to this much, the text is looked at again whenever a pipe goes idle.
const MOST_EARLY: usize = 256 << 10;

/// A text as the rest of the reader is to see it.
pub struct Rewritten {
    pub stream: ByteStream,
    /// How to read it.
    pub options: ReadOptions,
    /// Whether it differs from the input's own text.
    pub is_changed: bool,
    /// The lines that were left out at the start.
    pub lines_before: u64,
    pub remarks: Remarks,
}

impl Rewritten {
    pub fn unchanged(stream: ByteStream, options: &ReadOptions) -> Self {
        let options = options.clone();
        Self { stream, options, is_changed: false, lines_before: 0, remarks: Remarks::default() }
    }

    fn of(
        rewriter: impl Rewriter,
        format: InputFormat,
        options: ReadOptions,
        remarks: Remarks,
    ) -> Self {
        let options = ReadOptions { format: Some(format), ..options };
        Self { stream: stream_of(rewriter), options, is_changed: true, lines_before: 0, remarks }
    }
}

pub fn rewrite(
    mut stream: ByteStream,
    options: &ReadOptions,
    wanted: &Wanted,
) -> io::Result<Rewritten> {
    let remarks = Remarks::default();
    if options.format == Some(InputFormat::Blocks) {
        let grids = Grids::new(BufReader::new(Patient(stream)), options, remarks.clone());
        return Ok(Rewritten::of(grids, InputFormat::Jsonl, options.clone(), remarks));
    }
    let may_be_document = match options.format {
        None | Some(InputFormat::Json) => true,
        Some(InputFormat::Jsonl) => options.records.is_some(),
        Some(_) => false,
    };
    if !may_be_document {
        return Ok(Rewritten::unchanged(stream, options));
    }

    let mut head = Vec::new();
    let (layout, gathered) = find_layout(&mut stream, &mut head, Chooser { options, wanted })?;
    match layout {
        Layout::Plain => Ok(Rewritten::unchanged(put_back(head, gathered, stream), options)),
        Layout::Columns => {
            let columns = ColumnRecords::new(head).map_err(io::Error::other)?;
            Ok(Rewritten::of(columns, InputFormat::Jsonl, options.clone(), remarks))
        }
        Layout::Under(key) => {
            if options.records.is_none() {
                remarks.add(format!("reading the records under {}", listed([&key])));
            }
            let adopted = with_shared_fields(&head, options, &remarks);
            let stream = Box::new(Patient(put_back(head, gathered, stream)));
            let mut document = Document::new(stream, key, options, &adopted, wanted);
            let lines_before = document.skip_to_records()?;
            Ok(Rewritten {
                lines_before,
                ..Rewritten::of(document, InputFormat::Json, adopted, remarks)
            })
        }
    }
}

/// Reads into `head` until the layout is known. For columns, that is the whole text.
fn find_layout(
    stream: &mut ByteStream,
    head: &mut Vec<u8>,
    chooser: Chooser<'_>,
) -> io::Result<(Layout, Gathered)> {
    let mut goal = FIRST_GOAL;
    loop {
        let gathered = gather(stream, head, goal)?;
        if gathered == Gathered::Idle && head.len() > MOST_EARLY {
            continue;
        }
        if let Some(layout) =
            chooser.choose(head, gathered == Gathered::Ended).map_err(io::Error::other)?
        {
            return Ok((layout, gathered));
        }
        if gathered == Gathered::Enough {
            goal = (4 * goal).min(MOST_HELD + 1);
        }
    }
}
