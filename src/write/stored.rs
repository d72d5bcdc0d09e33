//! The rows of a finished key, read back to be copied into its successor.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use super::rows::Rows;
use super::spelling::Spelling;
use super::typed::{OnRow, StoredTyped};
use crate::work::tuning::UNIT_OUTPUT;

pub enum StoredRows {
    Text(StoredText),
    Typed(Box<dyn StoredTyped>),
}

impl StoredRows {
    /// At least one of the next rows and at most so many, already packed.
    pub fn take(&mut self, most: u64, on_row: OnRow<'_>) -> io::Result<Rows> {
        Ok(match self {
            Self::Text(stored) => Rows { text: stored.take(most, on_row)?, typed: None },
            Self::Typed(stored) => {
                Rows { text: Vec::new(), typed: Some(stored.take(most, on_row)?) }
            }
        })
    }
}

pub struct StoredText {
    file: BufReader<File>,
    spelling: Spelling,
}

impl StoredText {
    pub fn new(file: File, spelling: Spelling) -> io::Result<Self> {
        let mut stored = Self { file: BufReader::with_capacity(1 << 18, file), spelling };
        if let Spelling::Cells { .. } = spelling {
            stored.append_row(&mut Vec::new())?;
        }
        Ok(stored)
    }

    /// Our own cells have quotes only in pairs, so a line with an odd number ends inside one.
    fn append_row(&mut self, text: &mut Vec<u8>) -> io::Result<()> {
        let mut quotes = 0;
        loop {
            let start = text.len();
            if self.file.read_until(b'\n', text)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if self.spelling != Spelling::Json {
                quotes += text[start..].iter().filter(|&&byte| byte == b'"').count();
            }
            if quotes.is_multiple_of(2) {
                return Ok(());
            }
        }
    }

    fn kind_and_status<'a>(&self, row: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let Spelling::Cells { delimiter, .. } = self.spelling else {
            #[derive(serde::Deserialize)]
            struct Start<'a> {
                kind: &'a str,
                status: &'a str,
            }
            let Start { kind, status } = serde_json::from_slice(row).ok()?;
            return Some((kind.as_bytes(), status.as_bytes()));
        };
        let mut is_quoted = false;
        let mut cells = row.split(|&byte| {
            is_quoted ^= byte == b'"';
            byte == delimiter && !is_quoted
        });
        cells.nth(1).zip(cells.next())
    }

    fn take(&mut self, most: u64, on_row: OnRow<'_>) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        for _ in 0..most {
            let start = text.len();
            self.append_row(&mut text)?;
            let (kind, status) =
                self.kind_and_status(&text[start..]).ok_or(io::ErrorKind::InvalidData)?;
            on_row(kind, status);
            if text.len() >= UNIT_OUTPUT {
                break;
            }
        }
        Ok(text)
    }
}
