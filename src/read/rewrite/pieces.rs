//! A rewriter's text as a stream, and what it has to tell.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use crate::io::bytes::ByteStream;

pub trait Rewriter: Send + 'static {
    /// Appends the next piece of text. Returns `false` once there is no more.
    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<bool>;
}

pub fn stream_of(rewriter: impl Rewriter) -> ByteStream {
    Box::new(Pieces { rewriter, piece: Vec::new(), taken: 0, has_more: true })
}

struct Pieces<R> {
    rewriter: R,
    piece: Vec<u8>,
    taken: usize,
    has_more: bool,
}

impl<R: Rewriter> Read for Pieces<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.piece.len() && self.has_more {
            self.piece.clear();
            self.taken = 0;
            self.has_more = self.rewriter.write_next(&mut self.piece)?;
        }
        let length = (&self.piece[self.taken..]).read(buffer)?;
        self.taken += length;
        Ok(length)
    }
}

/// What was inferred or passed over, until the user is told. Clones share one list.
#[derive(Clone, Default)]
pub struct Remarks(Arc<Mutex<Vec<String>>>);

impl Remarks {
    pub fn add(&self, remark: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(remark);
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
