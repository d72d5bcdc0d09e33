//! The fast path for JSON records. The text between the values must repeat byte for byte, and each
//! value is checked as strictly as serde_json would.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};
use serde::de::IgnoredAny;

use super::stencil::{BoardReader, BoardStart};
use crate::base::live_lanes;
use crate::notation::{Extent, Form, non_finite, outside_strings, read_lists};
use crate::read::formats::json;
use crate::read::formats::json::{MAX_NESTING, Member};
use crate::read::schema::{Slots, slot};

const MAX_LAYOUTS: usize = 32;
/// Bounds on the memory of all layouts together: their text, and their members.
const MAX_LITERAL_BYTES: usize = 1 << 20;
const MAX_STEPS: usize = 1 << 14;

const MAX_USUAL_BYTES: usize = 128;
/// Not UTF-8, so no record that reaches the fast path has it.
const NEVER_SEEN: &[u8] = b"\xFF";

/// Text that must stand at some place.
#[derive(PartialEq)]
struct FixedText {
    head: [u8; 32],
    head_lanes: u64,
    text: Vec<u8>,
}

/// One member of a record.
struct LayoutMember {
    /// The text before its value.
    literal: FixedText,
    /// The text before the value, the value that the layout was learned from, and the byte after it. Many fields
    /// never change, and then one comparison does for all three.
    usual: FixedText,
    /// Where that value lies, from the start of the step.
    usual_extent: Extent,
    /// The value would hold a wanted field if it were an object or a list.
    is_never_nested: bool,
}

pub struct ObjectLayout {
    steps: Vec<LayoutMember>,
    closing: FixedText,
    board: usize,
    /// The byte after the board.
    follower: u8,
    pub slots: Slots,
}

#[derive(Default)]
pub struct ObjectLayouts {
    layouts: Vec<ObjectLayout>,
    latest: usize,
}

impl ObjectLayouts {
    pub fn len(&self) -> usize {
        self.layouts.len()
    }

    pub fn turn_to_next(&mut self) {
        self.latest = (self.latest + 1) % self.layouts.len();
    }

    /// The layout of the record that was just read.
    #[inline(always)]
    pub fn latest(&self) -> &ObjectLayout {
        &self.layouts[self.latest]
    }

    pub fn learn(&mut self, record: &[u8], members: &[Member], slots: &Slots) {
        let Some(layout) = ObjectLayout::new(record, members, slots) else { return };
        if self.layouts.iter().any(|known| known.literals().eq(layout.literals())) {
            return;
        }
        let all = || self.layouts.iter().chain([&layout]);
        let steps: usize = all().map(|layout| layout.steps.len()).sum();
        let bytes: usize = all().map(ObjectLayout::literal_bytes).sum();
        if self.layouts.len() == MAX_LAYOUTS || steps > MAX_STEPS || bytes > MAX_LITERAL_BYTES {
            self.layouts.clear();
        }
        self.latest = self.layouts.len();
        self.layouts.push(layout);
    }
}

impl ObjectLayout {
    fn new(record: &[u8], members: &[Member], slots: &Slots) -> Option<Self> {
        // An opened object is part of the literals, so only the other members are values here.
        let mut slots = slots.clone();
        let mut step_of_member = Vec::with_capacity(members.len());
        let mut values = 0;
        for member in members {
            step_of_member.push((!member.is_opened).then_some(values));
            values += usize::from(!member.is_opened);
        }
        for field in slots.fields.iter_mut().filter(|field| **field < members.len()) {
            *field = step_of_member[*field]?;
        }
        let mut steps = Vec::new();
        let mut at = 0;
        for member in members.iter().filter(|member| !member.is_opened) {
            let text = record.get(at..=member.range.end)?;
            // An item comes twice if it is wanted from both ends of its list.
            let value = member.range.start.checked_sub(at)?..member.range.end - at;
            let usual = if text.len() <= MAX_USUAL_BYTES { text } else { NEVER_SEEN };
            steps.push(LayoutMember {
                literal: FixedText::new(&text[..value.start]),
                usual: FixedText::new(usual),
                usual_extent: Extent::of_json(text, value),
                is_never_nested: member.is_reached_into,
            });
            at = member.range.end;
        }
        let closing = FixedText::new(&record[at..]);
        let board = slots.fields[slot::BOARD];
        let follower = steps.get(board + 1).map_or(&closing, |step| &step.literal).head[0];
        let layout = Self { steps, closing, board, follower, slots };
        (layout.literal_bytes() <= MAX_LITERAL_BYTES).then_some(layout)
    }

    pub fn width(&self) -> usize {
        self.steps.len()
    }

    fn literal_bytes(&self) -> usize {
        self.literals().map(|literal| literal.text.len()).sum()
    }

    fn literals(&self) -> impl Iterator<Item = &FixedText> {
        self.steps.iter().map(|step| &step.literal).chain([&self.closing])
    }

    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        buffer: &[u8],
        Range { start: mut at, end }: Range<usize>,
        extents: &mut [Extent],
        board: &mut impl BoardReader,
    ) -> Option<()> {
        for (index, (step, extent)) in self.steps.iter().zip(extents).enumerate() {
            if index == self.board {
                at = step.literal.pass(simd, buffer, at, end)?;
                (at, *extent) = board
                    .read(simd, BoardStart { buffer, rest: at..end, follower: self.follower })?;
            } else if let Some(after) = step.usual.pass(simd, buffer, at, end) {
                let Extent { start, end, form } = step.usual_extent;
                *extent = Extent { start: start + at as u32, end: end + at as u32, form };
                at = after - 1;
            } else {
                at = step.literal.pass(simd, buffer, at, end)?;
                (at, *extent) = value(simd, buffer, at, end)?;
                if extent.form == Form::Json
                    && b"}]".contains(&buffer[at - 1])
                    && step.is_never_nested
                {
                    return None;
                }
            }
        }
        (self.closing.pass(simd, buffer, at, end)? == end).then_some(())
    }
}

impl FixedText {
    fn new(text: &[u8]) -> Self {
        let mut head = [0; 32];
        let length = text.len().min(32);
        head[..length].copy_from_slice(&text[..length]);
        Self { head, head_lanes: live_lanes(length), text: text.to_vec() }
    }

    /// The offset after this text, if it stands at `at`.
    #[inline(always)]
    fn pass<S: Simd>(&self, simd: S, buffer: &[u8], at: usize, end: usize) -> Option<usize> {
        let stop = at + self.text.len();
        if stop > end {
            return None;
        }
        let same = u8x32::from_slice(simd, &buffer[at..at + 32])
            .simd_eq(u8x32::load_array_ref(simd, &self.head));
        let fits = !same.to_bitmask() & self.head_lanes == 0
            && (self.text.len() <= 32 || buffer[at..stop] == self.text);
        fits.then_some(stop)
    }
}

/// The value of some raw text, if it is JSON.
pub fn whole_value(raw: &[u8]) -> Option<Extent> {
    json::check(raw).ok().map(|()| Extent::of_json(raw, 0..raw.len()))
}

/// Returns the offset after the value at `start`, and the value.
#[inline(always)]
pub fn value<S: Simd>(simd: S, buffer: &[u8], start: usize, end: usize) -> Option<(usize, Extent)> {
    let first = u8x32::from_slice(simd, &buffer[start..start + 32]);
    let digits = (first - b'0').simd_le(9).to_bitmask().trailing_ones() as usize;
    let (stop, extent) = if buffer[start] == b'"' {
        let (stop, has_escapes) = string(simd, buffer, start, end)?;
        if has_escapes {
            (stop, Extent::new(start..stop, Form::Json))
        } else {
            (stop, Extent::new(start + 1..stop - 1, Form::Text))
        }
    } else if (1..32).contains(&digits)
        && (digits == 1 || buffer[start] != b'0')
        && !matches!(buffer[start + digits], b'.' | b'e' | b'E')
    {
        (start + digits, Extent::new(start..start + digits, Form::Digits))
    } else {
        let stop = start + any_value(&buffer[start..end])?;
        (stop, Extent::of_json(buffer, start..stop))
    };
    (stop <= end).then_some((stop, extent))
}

/// Returns the offset after the closing quote, and whether the string has escapes.
#[inline(always)]
fn string<S: Simd>(simd: S, buffer: &[u8], start: usize, end: usize) -> Option<(usize, bool)> {
    let mut at = start + 1;
    let mut has_escapes = false;
    while at < end {
        let bytes = u8x32::from_slice(simd, &buffer[at..at + 32]);
        let marks = (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_lt(b' ')).to_bitmask();
        if marks == 0 {
            at += 32;
            continue;
        }
        at += marks.trailing_zeros() as usize;
        at += match buffer[at..] {
            [b'"', ..] => return (at < end).then_some((at + 1, has_escapes)),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
        has_escapes = true;
    }
    None
}

/// The length of the value that `text` starts with.
#[inline(never)]
fn any_value(text: &[u8]) -> Option<usize> {
    if let Some(length) = read_lists(text, |_| {}).or_else(|| non_finite(text)) {
        return Some(length);
    }
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let value = &text[..values.byte_offset()];
    // The record's own braces count towards the limit too, so what comes near it is declined.
    let is_deep = value.len() as u64 > MAX_NESTING
        && outside_strings(value).any(|(.., depth)| depth > MAX_NESTING / 2);
    (!is_deep && !value[0].is_ascii_whitespace()).then_some(value.len())
}
