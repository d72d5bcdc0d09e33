//! Cuts JSON that is not a record a line, by following its strings and brackets.

use fearless_simd::{prelude::*, u8x64};

use super::span::{Lost, ScanPosition, Span};

#[derive(Clone, Copy)]
pub struct ValueScanner {
    /// Records are the elements of top-level arrays, not the top-level values themselves.
    elements: bool,
    /// The line on which the open top-level array began.
    open_array: Option<u64>,
    in_record: bool,
    /// Brackets open within the record.
    depth: u64,
    in_string: bool,
    escaped: bool,
}

impl ValueScanner {
    pub fn new(elements: bool) -> Self {
        Self {
            elements,
            open_array: None,
            in_record: false,
            depth: 0,
            in_string: false,
            escaped: false,
        }
    }

    #[inline(always)]
    pub fn scan<S: Simd>(
        &mut self,
        simd: S,
        padded: &[u8],
        len: usize,
        until: usize,
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        let mut scanner = *self;
        let mut here = *cursor;
        let bytes = &padded[..len];
        while here.at < until {
            if scanner.depth > 0 && !scanner.escaped {
                here.at += scanner
                    .skip(u8x64::from_slice(simd, &padded[here.at..here.at + 64]), until - here.at);
                if here.at == until {
                    break;
                }
            }
            scanner.step(bytes, &mut here, spans)?;
            here.at += 1;
        }
        if !scanner.in_record {
            here.start = here.at;
        }
        *self = scanner;
        *cursor = here;
        Ok(())
    }

    /// Passes over bytes that cannot end a string, a line or the record, and returns how many.
    #[inline(always)]
    fn skip<S: Simd>(&mut self, block: u8x64<S>, left: usize) -> usize {
        let stops = block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_le(b'\r');
        let length = (stops.to_bitmask().trailing_zeros() as usize).min(left).min(63);
        if self.in_string {
            return length;
        }
        // Setting bit 5 turns square brackets into curly ones.
        let folded = block | 0x20;
        let before = |end: usize| (1u64 << end) - 1;
        let opens = folded.simd_eq(b'{').to_bitmask() & before(length);
        let mut closes = folded.simd_eq(b'}').to_bitmask() & before(length);
        // The record ends at the first closing bracket that outnumbers what is open before it.
        //
        //   text    1, [2]], [3     with a depth of 1
        //   opens   ...1.....1.
        //   closes  .....11....     the second: 1 + 1 opened, and 2 closed
        let mut closed = 0;
        while closes != 0 {
            let at = closes.trailing_zeros() as usize;
            if self.depth + u64::from((opens & before(at)).count_ones()) == closed + 1 {
                self.depth = 1;
                return at;
            }
            closed += 1;
            closes = closes & (closes - 1);
        }
        self.depth = self.depth + u64::from(opens.count_ones()) - closed;
        length
    }

    #[inline(always)]
    fn step(
        &mut self,
        bytes: &[u8],
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        let at = cursor.at;
        let byte = bytes[cursor.at];
        if matches!(byte, b'\n' | b'\r') {
            if self.in_string {
                return Err(Lost { line: cursor.line, cause: "a JSON string never closes".into() });
            }
            cursor.line += u64::from(byte == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        }
        if self.in_string {
            self.in_string = self.escaped || byte != b'"';
            self.escaped = !self.escaped && byte == b'\\';
            return Ok(());
        }
        let is_gap = byte.is_ascii_whitespace() || byte == b',';
        if self.depth == 0 && self.in_record && (is_gap || byte == b']') {
            self.in_record = false;
            cursor.end_record(at, spans);
        }
        if !self.in_record {
            match (byte, self.open_array) {
                _ if is_gap => {}
                (b'[', None) if self.elements => self.open_array = Some(cursor.line),
                (b']', Some(_)) => self.open_array = None,
                (_, None) if self.elements => {
                    return Err(Lost {
                        line: cursor.line,
                        cause: "text stands outside the JSON array".into(),
                    });
                }
                _ => {
                    self.in_record = true;
                    cursor.start = at;
                    cursor.start_line = cursor.line;
                }
            }
        }
        match byte {
            _ if !self.in_record => {}
            b'"' => self.in_string = true,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' if self.depth > 1 => self.depth -= 1,
            b']' | b'}' => {
                self.depth = 0;
                self.in_record = false;
                cursor.end_record(at + 1, spans);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn finish(
        self,
        bytes: &[u8],
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        if self.depth > 0 || self.in_string {
            let cause = "the JSON record that starts here never closes".into();
            return Err(Lost { line: cursor.start_line, cause });
        }
        if let Some(line) = self.open_array {
            return Err(Lost {
                line,
                cause: "the JSON array that starts here never closes".into(),
            });
        }
        if self.in_record {
            cursor.end_record(bytes.len(), spans);
        }
        Ok(())
    }
}
