//! The bytes that may fill a stencil's holes, and the cells that they stand for.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u8x64};

use crate::notation::symbols::Symbols;
use crate::puzzles::list::Kind;

/// No puzzle's check lets this pass.
const NO_CELL: u8 = 0xFF;

#[derive(PartialEq)]
pub enum Letters {
    /// The puzzle's own cells.
    Cells(Kind),
    /// The symbol of each hand, from 0 up.
    Symbols(Vec<u8>),
}

impl Letters {
    /// `None` unless each cell is one byte.
    pub fn new(kind: Kind, symbols: Option<Symbols>) -> Option<Self> {
        let Some(symbols) = symbols else {
            return (!kind.descriptor().cells.are_words).then_some(Self::Cells(kind));
        };
        let text = symbols.to_string();
        text.is_ascii().then(|| Self::Symbols(text.into()))
    }

    pub fn cell_of(&self, byte: u8) -> Option<u8> {
        match self {
            Self::Cells(kind) => (Kind::of_cell(byte) == Some(*kind)).then_some(byte),
            Self::Symbols(symbols) => memchr::memchr(byte, symbols).map(|hand| b'0' + hand as u8),
        }
    }

    /// Runs that may mean something else in some spelling.
    pub fn risky_runs(&self) -> Vec<&[u8]> {
        match self {
            Self::Cells(kind) => kind.descriptor().cells.risky_runs.to_vec(),
            Self::Symbols(symbols) => symbols.chunks(1).collect(),
        }
    }

    /// The narrowest range that holds them all.
    pub fn span(&self) -> RangeInclusive<u8> {
        match self {
            Self::Cells(kind) => kind.descriptor().cells.span(),
            Self::Symbols(symbols) => {
                let all = || symbols.iter().copied();
                all().min().unwrap_or(0)..=all().max().unwrap_or(0)
            }
        }
    }

    /// Turns the first `count` bytes into their cells. Whole vectors are stored.
    #[inline(always)]
    pub fn translate<S: Simd>(&self, simd: S, bytes: &mut [u8], count: usize) {
        let Self::Symbols(symbols) = self else { return };
        for block in bytes[..count.next_multiple_of(64)].chunks_exact_mut(64) {
            let written = u8x64::from_slice(simd, block);
            let mut cells = u8x64::splat(simd, NO_CELL);
            for (&symbol, digit) in symbols.iter().zip(b'0'..) {
                cells = written.simd_eq(symbol).select(u8x64::splat(simd, digit), cells);
            }
            cells.store_slice(block);
        }
    }
}
