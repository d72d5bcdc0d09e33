//! A column of texts. The kind, the status and the error are mostly one value, which is kept once.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, BinaryBuilder};
use arrow_array::{ArrayRef, DictionaryArray, Int8Array, StringArray};

use crate::report::words::Flaw;

#[derive(Default)]
pub struct Texts {
    /// The one value so far, and how often it has come.
    only: Vec<u8>,
    repeats: usize,
    /// All values, once two differ.
    all: BinaryBuilder,
}

impl Texts {
    #[inline(always)]
    pub fn push(&mut self, text: Option<&[u8]>) {
        match text {
            Some(text) if self.repeats > 0 && text.iter().eq(&self.only) => self.repeats += 1,
            Some(text) if self.repeats == 0 && self.all.is_empty() => {
                text.clone_into(&mut self.only);
                self.repeats = 1;
            }
            _ => {
                for _ in 0..std::mem::take(&mut self.repeats) {
                    self.all.append_value(&self.only);
                }
                self.all.append_option(text);
            }
        }
    }

    /// One value becomes a dictionary, so that the writer looks it up once.
    pub fn finish(&mut self) -> Result<ArrayRef, Flaw> {
        let repeats = std::mem::take(&mut self.repeats);
        if repeats > 0 {
            self.all.append_value(&self.only);
        }
        let texts =
            StringArray::try_from_binary(self.all.finish()).map_err(|cause| cause.to_string())?;
        if repeats == 0 {
            return Ok(Arc::new(texts));
        }
        Ok(Arc::new(DictionaryArray::new(Int8Array::from(vec![0; repeats]), Arc::new(texts))))
    }
}
