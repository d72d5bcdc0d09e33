//! Spells rows as JSON objects.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayAccessor, GenericStringArray, OffsetSizeTrait, RecordBatch};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, FieldRef};

use crate::read::cut::chunk::Buffers;
use crate::read::cut::span::Span;
use crate::report::words::Flaw;
use crate::vector::append::Snippet;

static OPTIONS: LazyLock<EncoderOptions> = LazyLock::new(|| {
    EncoderOptions::default().with_explicit_nulls(true).with_encoder_factory(Arc::new(Strings))
});

pub struct JsonRows<'a> {
    /// What stands before each column's value, and what spells that.
    columns: Vec<(Snippet, NullableEncoder<'a>)>,
    /// Why each of the other columns cannot be spelled.
    pub left_out: Vec<Flaw>,
}

impl<'a> JsonRows<'a> {
    pub fn new(batch: &'a RecordBatch) -> Self {
        let mut rows = Self { columns: Vec::new(), left_out: Vec::new() };
        for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            let comma = if rows.columns.is_empty() { "" } else { "," };
            let key = format!("{comma}{}:", serde_json::Value::from(field.name().as_str()));
            match make_encoder(field, array, &OPTIONS) {
                Ok(encoder) => rows.columns.push((Snippet::new(key.into()), encoder)),
                Err(cause) => rows
                    .left_out
                    .push(format!("the column {} cannot be read ({cause})", field.name())),
            }
        }
        rows
    }

    /// Replaces the text with a line for each of `rows`. A span's line is its row, from 1.
    pub fn spell(&mut self, rows: Range<usize>, (text, spans): &mut Buffers) {
        text.clear();
        spans.clear();
        for row in rows {
            let start = text.len() as u32;
            text.push(b'{');
            for (key, encoder) in &mut self.columns {
                key.append_to(text);
                if encoder.is_null(row) {
                    text.extend_from_slice(b"null");
                } else {
                    encoder.encode(row, text);
                }
            }
            text.extend_from_slice(b"}\n");
            spans.push(Span { start, end: text.len() as u32 - 1, line: row as u64 + 1 });
        }
    }
}

/// Spells strings with one copy where nothing needs an escape. Bytes that are text are spelled so
/// too: some writers do not mark their strings, and a board in hexadecimal would be another board.
#[derive(Debug)]
struct Strings;

impl EncoderFactory for Strings {
    fn make_default_encoder<'a>(
        &self,
        _: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let encoder: Box<dyn Encoder> = match array.data_type() {
            DataType::Utf8 => string_encoder(array.as_string::<i32>()),
            DataType::LargeUtf8 => string_encoder(array.as_string::<i64>()),
            DataType::Utf8View => Box::new(StringEncoder(array.as_string_view())),
            DataType::Binary => Box::new(StringEncoder(array.as_binary::<i32>())),
            DataType::LargeBinary => Box::new(StringEncoder(array.as_binary::<i64>())),
            DataType::BinaryView => Box::new(StringEncoder(array.as_binary_view())),
            _ => return Ok(None),
        };
        Ok(Some(NullableEncoder::new(encoder, array.nulls().cloned())))
    }
}

/// One look at all of a column's bytes is quicker than a look at each string.
fn string_encoder<O: OffsetSizeTrait>(array: &GenericStringArray<O>) -> Box<dyn Encoder + '_> {
    if needs_no_escape(array.value_data()) {
        Box::new(PlainEncoder(array))
    } else {
        Box::new(StringEncoder(array))
    }
}

fn needs_no_escape(bytes: &[u8]) -> bool {
    let is_special = |byte: u8| !(b' '..0x80).contains(&byte) | (byte == b'"') | (byte == b'\\');
    !bytes.iter().fold(false, |any, &byte| any | is_special(byte))
}

fn append_quoted(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(bytes);
    out.push(b'"');
}

struct PlainEncoder<'a, O: OffsetSizeTrait>(&'a GenericStringArray<O>);

impl<O: OffsetSizeTrait> Encoder for PlainEncoder<'_, O> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        append_quoted(self.0.value(row).as_bytes(), out);
    }
}

struct StringEncoder<A>(A);

impl<A: ArrayAccessor<Item: AsRef<[u8]>>> Encoder for StringEncoder<A> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        let value = self.0.value(row);
        let bytes = value.as_ref();
        if needs_no_escape(bytes) {
            return append_quoted(bytes, out);
        }
        // Writing a string to memory cannot fail.
        let _ = match str::from_utf8(bytes) {
            Ok(text) => serde_json::to_writer(out, text),
            Err(_) => serde_json::to_writer(out, &bytes.escape_ascii().to_string()),
        };
    }
}
