//! The one place that decides how a source is read. It reads nothing itself.
//!
//! 1. What is named beats what is inferred: a flag, then a name in the file, then the cells' look.
//! 2. A line that could be a record is never passed over: it gets a row, or the file is refused.
//! 3. Whatever was inferred or passed over is told to the user.
//!
//! `sniff` asks `bytes` and `charset` first, then `document` and `objects` about JSON, and last `grids`,
//! `table` and `header`. `boards` refuses what a default would misread. Start with this file.

pub mod boards;
pub mod bytes;
pub mod charset;
pub mod document;
pub mod grids;
pub mod head;
pub mod header;
pub mod look;
pub mod objects;
pub mod table;
#[cfg(test)]
pub mod tests;

use self::boards::HeadBoards;
use self::head::{HEAD_BYTES, Head, Layer, Refusal, Sample, Sniffed, Wrapper};
use super::cut::chunk::{Chunk, MAX_RECORD, PADDING};
use super::dialect::Dialect;
use super::options::InputFormat;
use super::records::InputChunk;
use super::request::ReadRequest;

/// The sizes of the samples to try. The last has room for the longest record, and for a sample after it.
const SAMPLES: [usize; 4] = [HEAD_BYTES, 2 << 20, MAX_RECORD, MAX_RECORD + 2 * HEAD_BYTES];

pub fn sniff(head: &Head, request: &ReadRequest) -> Result<Sniffed, Refusal> {
    if matches!(head.layer, Layer::Source | Layer::Decompressed) {
        return head.look(&[512], request, |Sample { text, is_early, .. }| {
            // A whole line shows that the source is text, and how that is encoded.
            let is_enough = !is_early || text.len() >= 4 && text.contains(&b'\n');
            Ok(is_enough.then(|| bytes::sniff(head, text, request)).transpose()?)
        });
    }
    if head.layer == Layer::Text
        && let Some(wrapper) = wrapper_of_text(head, request)?
    {
        return Ok(Sniffed::Wrapped(wrapper));
    }
    head.look(&SAMPLES, request, |sample| records(head, sample))
}

fn wrapper_of_text(head: &Head, request: &ReadRequest) -> Result<Option<Wrapper>, Refusal> {
    match request.options.format {
        Some(InputFormat::Blocks) => Ok(Some(Wrapper::Grids)),
        Some(InputFormat::Jsonl) if request.options.records.is_some() => {
            document::sniff(head, request)
        }
        None | Some(InputFormat::Json) => document::sniff(head, request),
        Some(_) => Ok(None),
    }
}

fn records(head: &Head, sample: Sample<'_>) -> Result<Option<Sniffed>, Refusal> {
    if sample.is_early {
        return settled_dialect(head, sample).map(|dialect| checked(dialect, sample)).transpose();
    }
    let first_line = memchr::memchr2(b'\n', b'\r', sample.text).unwrap_or(sample.text.len());
    if !sample.is_whole
        && first_line > MAX_RECORD + HEAD_BYTES
        && !objects::is_one_array(&sample.text[..HEAD_BYTES], &sample.request.options)
    {
        return Ok(Some(Sniffed::Wrapped(Wrapper::LongFirstLine)));
    }
    dialect(head, sample)?.map(|dialect| checked(dialect, sample)).transpose()
}

/// Reads the sample's records by `dialect`, to see whether its defaults suit them.
fn checked(mut dialect: Dialect, sample: Sample<'_>) -> Result<Sniffed, Refusal> {
    dialect.is_early = sample.is_early;
    let (mut spans, _) = sample.cut(dialect.framing);
    spans.retain(|span| span.line > dialect.last_heading_line && !span.is_too_long());
    let ended = spans.iter().filter(|span| span.range().end < sample.text.len());
    let cells = ended.map(|span| dialect.cells_in(&sample.text[span.range()]));
    let columns = if dialect.is_csv() { dialect.fields.len() } else { 0 };
    dialect.fewest_cells = cells.min().unwrap_or(columns);

    let (mut boards, schema) = HeadBoards::new(&dialect, sample.request)?;
    let mut chunk = Chunk::default();
    chunk.buffer = [sample.text, &[0; PADDING]].concat();
    chunk.spans = spans;
    boards.add(&InputChunk::alone(chunk, "", schema.into()));
    boards.check()?;
    Ok(Sniffed::Records(dialect))
}

/// The dialect, if the whole lines so far settle it and the types of the kept fields.
fn settled_dialect(head: &Head, sample: Sample<'_>) -> Option<Dialect> {
    let text = &sample.text[..=memchr::memrchr(b'\n', sample.text)?];
    let dialect = dialect(head, Sample { text, can_grow: false, ..sample }).ok()??;
    let ReadRequest { kept, keeps_all, .. } = sample.request;
    let has_type = |name: &String| {
        dialect.field(name).is_some_and(|field| field.has_strings || field.has_others)
    };
    let has_columns = dialect.fields_are_complete || !keeps_all && kept.iter().all(has_type);
    (dialect.is_settled && has_columns).then_some(dialect)
}

/// `None` if the sample holds too few records to tell.
fn dialect(head: &Head, sample: Sample<'_>) -> Result<Option<Dialect>, Refusal> {
    let json_framing = match head.layer {
        Layer::Rewritten(framing) => Some(framing),
        _ => objects::framing(sample)?,
    };
    let sniffed = match json_framing {
        Some(framing) => objects::sniff(sample, framing)?,
        None => table::sniff(sample, head)?,
    };
    let Some(dialect) = sniffed else { return Ok(None) };
    dialect.check_named_fields(&sample.request.options)?;
    Ok(Some(dialect))
}
