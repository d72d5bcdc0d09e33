//! Why a job could not finish.

use std::fmt::Display;
use std::io;

/// Why a job could not finish. A bad record is no error: it becomes an `invalid` row.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options contradict each other, or ask for what does not exist.
    #[error("{0}")]
    Options(String),
    /// An input cannot be read to its end. The message names the file and the cause.
    #[error("{0}")]
    Input(String),
    /// An output cannot be written. The message names the file and the cause.
    #[error("{0}")]
    Output(String),
    /// The system refused a thread, or puzzlekey has a bug.
    #[error("{0}")]
    Internal(String),
    /// [`Runner::interrupt`](crate::Runner::interrupt) was called.
    #[error("interrupted")]
    Interrupted,
    /// Whatever was reading the output has gone.
    #[error("the output pipe was closed")]
    ClosedPipe,
}

impl Error {
    pub(crate) fn input(name: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{name}: {cause}"))
    }

    pub(crate) fn output(name: impl Display, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Output(format!("cannot write {name}: {cause}")),
        }
    }

    pub(crate) fn map_message(mut self, change: impl FnOnce(&str) -> String) -> Self {
        if let Self::Options(message) | Self::Input(message) | Self::Output(message) = &mut self {
            *message = change(message);
        }
        self
    }
}
