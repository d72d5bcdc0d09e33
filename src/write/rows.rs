//! Some rows of one table, from the worker that makes them to the sink.

use super::typed::TypedRows;
use crate::io::compression::Compression;
use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumns;
use crate::report::failure::Failure;

#[derive(Default)]
pub struct Rows {
    pub(super) text: Vec<u8>,
    /// If the format is typed, this takes the values, and the text is only room to work in.
    pub(super) typed: Option<Box<dyn TypedRows>>,
}

impl Rows {
    /// The rows' length as text.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.typed.as_ref().map_or(self.text.len(), |typed| typed.len())
    }

    /// The last step on a worker. No row may be added afterwards.
    pub fn pack(
        &mut self,
        compression: Option<Compression>,
        stored: StoredColumns<'_>,
    ) -> Result<(), Failure> {
        if let Some(typed) = &mut self.typed {
            return typed.pack(stored);
        }
        if let Some(compression) = compression {
            let member = compression.compress(&self.text);
            self.text.clone_from(
                &member.map_err(|cause| Failure::output("the compressed output", cause))?,
            );
        }
        Ok(())
    }

    /// Writes the packed rows, and forgets them.
    pub fn write_to(&mut self, sink: &mut Sink) -> Result<(), Failure> {
        match &mut self.typed {
            Some(typed) => typed.write_to(sink)?,
            None => sink.write(&self.text)?,
        }
        self.text.clear();
        Ok(())
    }

    /// How much memory is kept for the next rows.
    pub fn capacity(&self) -> usize {
        self.text.capacity()
    }
}
